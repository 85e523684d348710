import re

import pytest
from playwright.sync_api import expect

from modedetect.analysis.travel.timeline_tables import leg_table
from modedetect.study.people.answers import answers_by_day
from modedetect.study.people.links import make_link
from modedetect.study.reporting.timeline_loader import TimelineLoader
from tests.browser.reviewing import Review
from tests.browser.test_my_trips import PHONE, saved, sees, tap
from tests.people import action, apply_actions
from tests.silent_days import BACK, SILENT, add_silent_day
from tests.study.walks import HOUR


def legs(study):
    table = leg_table(TimelineLoader(study).of("P1"))
    return table.assign(km=(table["distance_m"] / 1000).round(1))


def test_an_unseen_trip_is_put_at_its_time_and_an_implausible_label_is_accepted(empty_study, tmp_path, serve, visit):
    study = add_silent_day(empty_study, tmp_path)
    server = serve(study)
    review = Review.open(visit, server)
    page = review.page
    expect(review.selected).to_contain_text("9.0 km unseen, time uncertain")
    expect(review.details).to_contain_text("No fixes 08:00–14:00, and the next is 9.0 km away. Was this trip made")
    expect(review.map.locator("path.dashed.selected")).to_be_attached()
    expect(page.locator(".band.unseen")).to_contain_text("unseen")

    review.press("4", "c")
    page.get_by_label("Left at").fill("09:00")
    page.get_by_label("Arrived at").fill("09:20")
    review.press("Enter")
    expect(review.selected).to_contain_text("20 min · 9.0 km unseen")
    review.saved()
    assert legs(study).loc[0, ["start", "mode", "km", "seen"]].tolist() == [SILENT + HOUR, "car", 9.0, False]
    assert len(legs(study)) == 2

    review.options.last.click()
    review.press("2")
    expect(review.details).to_contain_text("and bike averages at most 45.")
    expect(page.locator(".summary")).to_contain_text("1 to check")
    results = visit(server.owner_link.replace("?", "results?"))
    results.get_by_role("link", name="1 implausible leg is open").click()
    queued = Review(results)
    expect(queued.selected).to_contain_text("too fast")
    queued.press("k")
    expect(results.locator(".summary")).to_contain_text("Reviewed")
    queued.saved()
    assert legs(study).loc[1, "active_s"] == pytest.approx(900, abs=60)

    review.press("Control+z", "Control+z", "Control+z")
    expect(review.options.first).to_contain_text("time uncertain")
    review.saved()
    phone = visit(server.address + make_link(study, "participant", "P1"), **PHONE)
    sees(phone, "Did you travel like this?")
    expect(phone.locator("path.leg")).to_have_attribute("stroke-dasharray", "4 12")
    assert phone.locator(".my-trips .panel").evaluate("(panel) => panel.scrollHeight <= panel.clientHeight")
    tap(phone, "At another time")
    for arrived, problem in (("08:31", "too short for 9"), ("15:00", "from 08:00 to 14:00"), ("09:10", None)):
        phone.get_by_label("I left at").fill("08:30")
        phone.get_by_label("I arrived at").fill(arrived)
        tap(phone, "Save")
        if problem:
            expect(phone.get_by_role("alert")).to_contain_text(problem)
    saved(phone)
    expect(phone.locator(".my-trips").get_by_role("status").last).to_contain_text("08:30 to 09:10, 9 km")
    assert legs(study)[["km", "time_known"]].to_numpy().tolist()[:1] == [[9.0, True]]
    assert answers_by_day(study)["open"].tolist() == [1]

    unseen, seen = action("label", BACK - 1800, BACK, mode="car"), action("label", BACK, BACK + 300, mode="car")
    apply_actions(study, "P1", unseen, seen)
    phone.reload()
    sees(phone, re.compile(r"13:30 to 14:05, ([\d.]+\sk?m, )?car\."))
    expect(phone.locator("path.leg")).to_have_count(2)
