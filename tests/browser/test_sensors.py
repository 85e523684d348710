from playwright.sync_api import expect

from modedetect.study.reporting.exports import table as exported
from tests.browser.reviewing import Review
from tests.study.walks import table


def test_a_dropped_monitor_shows_on_traces_in_review_and_in_results(serve, visit, study, tmp_path):
    first = int(exported(study, "days")["start"].min().timestamp())
    rows = (f"S01,{first + 60 * minute},12.5,30" for minute in range(5 * 1440))
    server = serve(study)
    page = visit(server.owner_link)
    page.goto(f"{server.address}/traces")
    drop = page.get_by_test_id("stFileUploader").filter(has_text="Drop files or zips").locator("input[type=file]")
    expect(page.get_by_role("tab", name="Files")).to_be_visible()
    expect(page.get_by_role("tab", name="Sensors")).to_have_count(0)
    drop.set_input_files(table(tmp_path / "monitor.csv", "participant,time,PM2.5 (<b>*x*),steps", *rows))
    expect(page.get_by_text("Imported 14,400 readings from 1 file, for 1 participant (S01).")).to_be_visible()
    page.get_by_role("tab", name="Sensors").click()
    page.get_by_role("textbox", name="Name", exact=True).fill("fine")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()

    page.goto(f"{server.address}/review?participant=S01")
    review = Review(page)
    expect(page.locator(".speed .xy2 .js-line").first).to_be_attached()
    page.mouse.move(*review.on_profile(0.5))
    expect(page.locator(".field .cursor")).to_contain_text("fine 12.5 <b>*x*")
    page.get_by_title("Choose a series").click()
    page.get_by_role("button", name="No series").click()
    expect(page.locator(".speed .xy2")).to_have_count(0)

    page.goto(f"{server.address}/results")
    page.get_by_role("tab", name="Exposure").click()
    expect(page.get_by_text("fine (<b>*x*)").first).to_be_visible()
    expect(page.get_by_text("valid days with readings.")).to_be_visible()
