import re

from playwright.sync_api import expect

from modedetect.study.modelling.detection import detect
from modedetect.study.reviewing.queues import review_queue
from tests.browser.reviewing import Review, labels


def test_a_correction_teaches_the_other_legs_but_never_the_selected_one(routine, serve, visit):
    detect(routine, "context")
    server = serve(routine)
    review = Review.open(visit, server, "participant=P1&day=2025-06-02")
    page, dialog, modes = review.page, review.page.get_by_role("dialog"), review.options.locator("b")
    was = modes.nth(4).inner_text().rstrip("?")
    key, mode = ("4", "car") if was == "bus" else ("5", "bus")

    review.press("ArrowDown", key)
    expect(page.get_by_text(re.compile(rf"\d more legs now say {mode}\."))).to_be_visible()
    expect(modes.nth(4)).to_have_text(f"{mode}?")
    review.press("Control+z")
    expect(page.get_by_text(re.compile(rf"\d other legs now say {was}\."))).to_be_visible()
    expect(modes.nth(4)).to_have_text(f"{was}?")

    held = []
    page.route("**/api/edits*", held.append, times=1)
    review.press(key, *["ArrowDown"] * 3)
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(review.details).to_contain_text(f"The latest labels suggest {mode}")
    expect(review.selected).to_contain_text(was)
    review.press("ArrowUp")
    expect(modes.nth(4)).to_have_text(f"{mode}?")
    review.press("ArrowDown")
    expect(review.details).to_contain_text("Like the trip of Monday 2 June, 08:")

    page.get_by_role("button", name="Show them").click()
    dialog.get_by_role("button", name=re.compile("3 Jun 2025, 08:")).click()
    expect(page).to_have_url(re.compile("day=2025-06-03"))
    review.press("ArrowUp", "Enter", "Enter", "Enter")
    page.get_by_role("button", name="Confirm together").click()
    expect(dialog.frame_locator("iframe").locator("path.repeat")).to_have_count(3 * 5)
    dialog.get_by_role("checkbox").first.uncheck()
    dialog.get_by_role("button", name="Confirm these trips").click()
    expect(page.get_by_text("Labelled 3 trips in bulk")).to_be_visible()
    review.saved()
    rides = [source for name, source in labels(routine, columns=["mode", "source"]) if name == mode]
    assert rides == ["corrected", "confirmed", "bulk", "bulk", "bulk"]

    page.goto(server.address)
    expect(page.get_by_text("of the travel time probably has the right mode")).to_be_visible()

    review = Review.open(visit, server, "order=queue&only=P2")
    expect(review.page.locator(".progress")).to_contain_text("0 of")
    review.press(key)
    expect(review.page.locator(".progress")).to_contain_text("1 of")
    for leg in review_queue(routine, "queue", "P2").query("not done").head(6).itertuples():
        review.press("n")
        expect(review.selected).to_have_attribute("data-start", str(leg.start))
