"""One whole job of My trips and one of Review, in the browsers that the other tests do not use."""

import pytest
from selenium.webdriver import ActionChains, Keys

from modedetect.study.people.links import make_link
from tests.browser.other_engines import Page, firefox, private_home, webkit
from tests.browser.reviewing import labels
from tests.commuter import add_commuter, at


@pytest.fixture(params=[webkit, firefox])
def page(request, tmp_path):
    with request.param(private_home(tmp_path)) as browser:
        yield Page(browser)


def answers(study, participant):
    return [label[:3] for label in labels(study, participant) if label[3] != "imported"]


def answer_a_day(page):
    page.find("h2", "08:12 to 08:41, 6.2\xa0km, bus. Is that right?")
    # Neither browser's window gets as narrow as a phone.
    page.browser.execute_script("arguments[0].style.width = '390px'", page.find(".my-trips"))
    assert page.find(".map .leg").is_displayed()
    page.tap("Add a note")
    page.find("textarea").send_keys("rain")
    page.tap("Save")
    page.find(".note", "rain")
    page.tap("Yes", "Another mode", "10:10 to 10:30")
    page.browser.execute_script("history.back()")
    page.tap("Another mode", "10:10 to 10:30", "bus", "Yes", "I changed vehicle here")
    page.fill(page.find("[type=range]"), at("13:05"))
    page.find("output", "13:05")
    page.tap("Next", "bike", "car", "I did not travel", "I don't remember", "Add a missing trip")
    page.fill(page.find(".times label:first-child input"), "19:00")
    page.fill(page.find(".times label:last-child input"), "19:10")
    page.tap("Next", "walk")
    page.find("footer", "Saved.")
    page.browser.refresh()
    page.find("h2", "We saw no trips on this day.")


def review_a_day(page):
    page.find("[role=option][aria-selected=true]", "bus")
    page.find(".speed .js-line")
    symbol = page.find(".details .icon").size
    assert symbol["height"] < 1.5 * symbol["width"]
    selection = page.find(".selection")
    drag = ActionChains(page.browser).move_to_element_with_offset(selection, 0, selection.size["height"] // 4)
    drag.click_and_hold().move_by_offset(selection.size["width"] // 4, 0).release().perform()
    page.find(".details", "A stretch")
    assert page.browser.execute_script("return getSelection().toString()") == ""
    page.press("6")
    page.find("[role=option]", "train")
    page.press("h")
    page.find("dialog[open]", "train")
    page.press(Keys.ESCAPE)
    page.find(".saved", "Saved")


def test_a_participant_answers_a_day_and_a_researcher_corrects_one(page, empty_study, serve):
    study = add_commuter(empty_study)
    server = serve(study)
    page.open(server.address + make_link(study, "participant", "P1"), 390, 750)
    answer_a_day(page)
    assert answers(study, "P1") == [
        (at("08:12"), at("08:41"), "bus"),
        (at("10:00"), at("10:10"), "walk"),
        (at("10:10"), at("10:30"), "bus"),
        (at("13:00"), at("13:05"), "bike"),
        (at("13:05"), at("13:20"), "car"),
        (at("15:00"), at("15:10"), "stationary"),
        (at("18:00"), at("18:20"), "unsure"),
        (at("19:00"), at("19:10"), "walk"),
    ]

    study = add_commuter(study, "P2")
    page.open(server.owner_link.replace("/?", f"/review?participant=P2&at={at('08:20')}&"), 1366, 850)
    review_a_day(page)
    [(start, end, mode)] = answers(study, "P2")
    assert (start, end, mode) == (pytest.approx(at("08:26") + 30, abs=60), pytest.approx(at("08:34"), abs=60), "train")
