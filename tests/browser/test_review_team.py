"""Queues, the desk, disagreements and blind labels."""

import re

from playwright.sync_api import expect

from modedetect.study.people.links import assign, make_link
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.reviewing.disagreements import disagreements
from modedetect.study.timelines import read_log
from tests.browser.reviewing import Review, labels
from tests.commuter import at
from tests.people import action, apply_actions, study_as


def test_a_queue_leads_across_the_study_and_the_desk_shows_one_participant(routine, serve, visit):
    review = Review.open(visit, serve(routine), "order=queue")
    page = review.page
    expect(page.locator(".progress")).to_have_text("0 of 40 legs")
    review.press("4", "Enter")
    expect(page).to_have_url(re.compile("participant=P2.*order=queue"))
    expect(page.locator(".progress")).to_have_text("1 of 40 legs")
    assert labels(routine, columns=["mode", "order", "present"]) == [("car", "queue", False)]

    expect(review.details).to_contain_text("Step 2")
    page.get_by_role("switch", name="With participant").click()
    clock = page.locator(".field .cursor")
    expect(clock).to_be_visible()
    expect(clock).not_to_have_text(clock.text_content())
    review.press("Space", "j", "q", "Control+z", "p")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert [word for word in ("P1", "Step 2", "Compare", "40 legs") if word in page.locator("body").inner_text()] == []
    review.options.first.click()
    review.press("5")
    review.saved()
    assert labels(routine, "P2", ["mode", "present"]) == [("bus", True)]


def test_a_queue_keeps_its_count_and_filters_and_the_page_drops_whom_a_reviewer_may_no_longer_see(
    routine, serve, visit
):
    assign(routine, "Lan", ["P1", "P2"])
    review = Review.open(visit, serve(routine), "order=queue&mode=motorcycle", make_link(routine, "reviewer", "Lan"))
    page, progress = review.page, review.page.locator(".progress")
    expect(progress).to_have_text("0 of 12 legs")
    first = re.search(r"participant=P\d", page.url)[0], review.selected.get_attribute("id")
    review.press(*"....s", "Enter")
    expect(progress).to_have_text("1 of 13 legs")
    expect(review.selected).to_contain_text("motorcycle?")
    assert int(review.selected.get_attribute("data-start")) == labels(routine)[0][1]
    page.get_by_role("toolbar").get_by_role("button", name="Confirm").dblclick(delay=150)
    expect(progress).to_have_text("2 of 13 legs")
    expect(review.selected).to_contain_text("motorcycle?")
    review.saved()
    assert len(labels(routine) + labels(routine, "P2")) == 2
    assert (re.search(r"participant=P\d", page.url)[0], review.selected.get_attribute("id")) != first

    review.press("]")
    expect(page).to_have_url(re.compile("order=queue&aside=1&mode=motorcycle"))
    page.reload()
    expect(page.get_by_role("button", name="Most doubtful first, filtered")).to_be_visible()
    expect(progress).to_have_text("2 of 13 legs")

    shown = re.search(r"participant=(P\d)", page.url)[1]
    other = {"P1": "P2", "P2": "P1"}[shown]
    assign(routine, "Lan", [other])
    expect(page.get_by_text("no longer available")).to_be_visible()
    expect(page.get_by_role("button", name=other)).to_be_visible()
    assert shown not in page.url + page.locator("body").inner_text()
    withdraw(routine, other)
    expect(page.get_by_role("alert")).to_contain_text("no longer available")
    expect(review.options).to_have_count(0)
    assert other not in page.url + page.locator("body").inner_text()


def test_a_participants_label_stands_until_the_owner_decides_and_blind_labels_change_nothing(routine, serve, visit):
    apply_actions(study_as(routine, "participant", "P2"), "P2", action("label", at("08:10"), at("08:25"), mode="bus"))
    assign(routine, "Lan", ["P2"])
    server = serve(routine)
    lan = Review.open(visit, server, f"participant=P2&at={at('08:15')}", make_link(routine, "reviewer", "Lan"))
    lan.press("4")
    expect(lan.details).to_contain_text("People disagree on 08:10–08:25")
    expect(lan.selected).to_contain_text("bus")
    expect(lan.details.get_by_role("button", name="Decide")).to_have_count(0)

    lan.press("q")
    lan.page.get_by_role("radio", name="Blind sample").check()
    lan.page.get_by_role("dialog").get_by_role("button", name="Tue 3 Jun").click()
    lan.expect_modes("which mode?", "which mode?")
    lan.press("Enter", "6", "Enter", "2")
    lan.expect_modes("train", "bike")
    lan.saved()
    assert [(entry.author, entry.edit.circumstances[:2]) for entry in read_log(routine, "P2")[-2:]] == [
        ("Lan", ("blind", True))
    ] * 2
    assert labels(routine, "P2", ["mode", "author"]) == [("bus", "participant")]
    lan.page.close()

    owner = Review.open(visit, server, "order=disputes")
    expect(owner.page.locator(".progress")).to_have_text("0 of 1 disagreement")
    owner.details.get_by_role("button", name="Decide for car").click()
    expect(owner.details).to_contain_text("Decided by you")
    owner.saved()
    assert labels(routine, "P2", ["mode", "author", "order"]) == [("car", "owner", "disputes")]
    assert disagreements(routine).empty
