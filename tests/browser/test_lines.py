from playwright.sync_api import expect

from modedetect.study.people.links import make_link
from modedetect.study.reporting.exports import table
from tests.browser.reviewing import Review
from tests.bus_lines import ODD_NAME, RIDE, add_rider


def test_a_reviewer_sees_a_rides_line_and_chooses_another_which_the_participant_then_sees(empty_study, serve, visit):
    study = add_rider(empty_study)
    server = serve(study)
    review = Review.open(visit, server, f"participant=P1&at={RIDE[0] + 60}")
    expect(review.details).to_contain_text(f"Follows line {ODD_NAME} for 100%, from 2000 m to 4500 m; halts at 4 of 4")
    expect(review.map.locator("path.transit-line")).to_have_count(1)
    expect(review.map.locator("path.call.halted")).to_have_count(6)

    review.press("Shift+K", "ArrowDown")
    expect(review.map.locator("path.call")).to_have_count(3)
    review.press("Enter")
    expect(review.details).to_contain_text("Follows line 7 for 100%")
    review.press("Shift+K")
    review.page.get_by_role("radio", name="None of these").click()
    review.page.get_by_role("dialog").get_by_role("button", name="Choose").click()
    expect(review.details).to_contain_text("No line.Chosen by you.")
    expect(review.map.locator("path.transit-line")).to_have_count(0)
    review.press("Control+z")
    expect(review.details).to_contain_text("Follows line 7")
    review.saved()
    assert table(study, "legs")["line"].tolist() == ["", "7", ""]

    phone = visit(server.address + make_link(study, "participant", "P1"), locale="vi")
    expect(phone.locator(".my-trips").get_by_role("heading", level=2)).to_contain_text("xe buýt 7,")

    review.press("?")
    expect(review.page.locator(".sheet")).to_contain_text("Choose the line of a ride")
    keys = review.page.locator(".sheet kbd").all_text_contents()
    assert len(keys) == len(set(keys))
    review.press("Escape", "4")
    expect(review.details).to_contain_text(f"Follows bus line {ODD_NAME}")
    review.press("ArrowUp")
    expect(review.details).not_to_contain_text("Follows")
    expect(review.map.locator("path.call")).to_have_count(0)
