"""Waits and places, from Review to My trips and back."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from modedetect import api
from modedetect.study.importing.imports import store_fixes
from tests.browser.reviewing import Review
from tests.browser.test_my_trips import PHONE, saved, sees, tap
from tests.commuter import at
from tests.routine import degrees

DAY = {"08:00": 0, "08:10": 800, "08:20": 800, "08:35": 9800, "17:00": 9800, "17:15": 3000, "18:00": 3000, "18:10": 0}
"""Metres north. They wait ten minutes on the way to work, and shop on the way home."""


def add_shopper(study):
    north = {at("04:00", 2): 0, **{at(clock, day): m for day in (2, 3) for clock, m in DAY.items()}, at("23:00", 3): 0}
    t = np.arange(min(north), max(north), 10.0)
    lat, lon = degrees(np.interp(t, list(north), list(north.values())), 0 * t)
    fixes = pd.DataFrame({"t": t, "lat": lat, "lon": lon, "logged_speed": np.nan, "accuracy": 7.0})
    store_fixes(study, "P1", "logger", fixes)
    api.detect(study, "rules")
    for day in (2, 3):
        ride = (pd.Timestamp(at(clock, day), unit="s", tz="UTC") for clock in ("08:20", "08:35"))
        api.set_label(study, "P1", *ride, "bus")
    return study


def test_a_researcher_and_a_participant_change_waits_and_name_places(empty_study, serve, visit):
    study = add_shopper(empty_study)
    server = serve(study)
    review = Review.open(visit, server, "participant=P1&day=2025-06-02")
    trips, dialog = review.page.locator(".legs .trip"), review.page.get_by_role("dialog")
    expect(trips).to_have_text(
        [re.compile(r"Home to Work, 3\d min"), re.compile("Work to Place 3"), re.compile("Home")]
    )
    expect(review.options).to_have_count(4)
    review.press("y")
    expect(trips).to_have_count(4)
    review.press("Control+z")
    expect(trips).to_have_count(3)
    review.map.get_by_text("Work", exact=True).click()
    dialog.get_by_label("Name").fill("<b>Depot</b>")
    review.press("Enter")
    expect(trips.first).to_contain_text("Home to <b>Depot</b>")
    review.press("Shift+P")
    dialog.get_by_role("button", name="Merge").click()
    expect(trips.nth(1)).to_contain_text("<b>Depot</b> to <b>Depot</b>")
    review.press("Control+z")
    expect(trips.nth(1)).to_contain_text("to Place 3")
    review.saved()

    page = visit(server.address + api.make_link(study, "participant", "P1"), **PHONE)
    expect(page.locator(".ends")).to_have_text("Home to <b>Depot</b>")
    tap(page, "I did something there")
    expect(page.get_by_text("Trip 1 of 4")).to_be_visible()
    tap(page, "I was only waiting", "Another mode", "The whole trip", "bus", "Yes", "Yes")
    sees(page, "This day is done")
    page.get_by_role("textbox").fill("Market")
    tap(page, "Shop")
    expect(page.get_by_text("What is this place?")).to_have_count(0)
    saved(page)
    assert api.table(study, "places")["name"].tolist() == ["", "<b>Depot</b>", "Market"]
    exported = api.table(study, "trips")
    assert exported["purpose"].tolist() == ["work", "shopping", "home"] * 2
    assert (exported["wait_s"] > 480).tolist() == [True, False, False] * 2
