"""The editor: keys, mouse, and what is stored."""

import random
import re
import time

import pandas as pd
import pytest
from playwright.sync_api import expect

from modedetect.formats.contents import StopFile
from modedetect.study.importing.stops import store_stops
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.timelines import read_timeline
from modedetect.transit.network import Network
from tests.browser.reviewing import Review, labels
from tests.commuter import at
from tests.routine import STOP, WORK, add_routine, degrees, square

MODES = ["walk", "bike", "motorcycle", "car", "bus", "train"]
COMMUTE = ["walk?", "motorcycle?", "walk?"]


class SimpleEditor:
    """Legs in a list, each with a label or none. Neighbours with one label are one row."""

    def __init__(self, legs):
        self.legs, self.labels, self.place, self.done, self.undone = legs, {}, 0, [], []
        self.just_joined = None

    def rows(self):
        rows = [[0]]
        for n, leg in list(enumerate(self.legs))[1:]:
            joins = leg.start == self.legs[n - 1].end and self.labels.get(n, n) == self.labels.get(n - 1)
            rows[-1].append(n) if joins else rows.append([n])
        return rows

    @property
    def row(self):
        return next(row for row in self.rows() if self.place in row)

    def edit(self, labels):
        self.done.append(self.labels)
        self.labels, self.undone, self.just_joined = labels, [], None

    def press(self, key):
        if key.isdigit():
            chosen = self.just_joined or self.row
            self.edit(self.labels | dict.fromkeys(chosen, MODES[int(key) - 1]))
            self.just_joined = chosen if len(self.row) > len(chosen) else None
        elif key == "Enter" and self.place not in self.labels:
            self.edit(self.labels | {self.place: self.legs[self.place].mode})
        elif key == "Control+z" and self.done:
            self.undone.append(self.labels)
            self.labels, self.just_joined = self.done.pop(), None
        elif key == "Control+y" and self.undone:
            self.done.append(self.labels)
            self.labels, self.just_joined = self.undone.pop(), None
        step = {"ArrowDown": 1, "Enter": 1, "ArrowUp": -1}.get(key)
        if step and 0 <= (number := self.rows().index(self.row) + step) < len(self.rows()):
            row = self.rows()[number]
            middle = (self.legs[row[0]].start + self.legs[row[-1]].end) // 2
            self.place, self.just_joined = next(n for n in row if middle < self.legs[n].end), None


def test_200_random_edits_at_25_keys_a_second_are_stored_as_a_simple_editor_predicts(routine, serve, visit):
    legs = read_timeline(routine, "P1").query("mode != 'stationary'").head(6)
    model, chance = SimpleEditor(list(legs.itertuples())), random.Random(3)
    review = Review.open(visit, serve(routine))
    edits, due = 0, time.monotonic()
    while edits < 200:
        key = chance.choice([*"123456", "Enter", "ArrowUp", "ArrowUp", "ArrowDown", *["Control+z"] * 4, "Control+y"])
        before = model.labels
        model.press(key)
        review.press(key)
        edits += model.labels is not before
        time.sleep(max((due := due + 1 / 25) - time.monotonic(), 0))

    def expected():
        labelled = [row for row in model.rows() if row[0] in model.labels]
        return [(model.legs[row[0]].start, model.legs[row[-1]].end, model.labels[row[0]]) for row in labelled]

    review.saved()
    assert labels(routine, columns=["start", "end", "mode"]) == expected()
    expect(review.options.nth(model.rows().index(model.row))).to_have_attribute("aria-selected", "true")

    review.page.reload()
    review = Review(review.page)
    for key in [*["Control+z"] * 12, *["Control+y"] * 3]:
        model.press(key)
        review.press(key)
    review.saved()
    assert labels(routine, columns=["start", "end", "mode"]) == expected()


def test_edits_made_while_the_server_is_down_are_called_unsaved_and_saved_after_its_restart(routine, serve, visit):
    server = serve(routine)
    review = Review.open(visit, server)
    review.drawn()
    review.press("2")
    review.saved()
    review.page.reload()
    review.drawn()
    with review.page.expect_console_message(lambda message: "Streamlit server is not responding" in message.text):
        server.kill()
    assert labels(routine, columns=["mode"]) == [("bike",)]
    expect(review.page.get_by_role("dialog")).to_have_count(0)
    review.options.first.click()
    review.press("Control+z")
    review.expect_modes(*COMMUTE, *COMMUTE)
    review.press("Control+y")

    review.press("ArrowDown", "5", "Enter", "6")
    expect(review.state).to_have_text("Not saved: 4 edits")
    review.expect_modes("bike", "bus", "train", *COMMUTE)
    review.page.mouse.click(600, 5)  # Browsers only warn someone who has used the page.
    with review.page.expect_event("dialog") as warning:
        review.page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()

    server.start()
    review.saved()
    assert labels(routine, columns=["mode"]) == [("bike",), ("bus",), ("train",)]
    review.page.context.route("**/api/edits?*", lambda route: route.abort())
    review.press("Control+z")
    expect(review.state).to_have_text("Not saved: 1 edit")
    review.page.on("dialog", lambda dialog: dialog.accept())
    review.page.reload()
    expect(review.state).to_have_text("Not saved: 1 edit")
    review.page.context.unroute("**/api/edits?*")
    review.expect_modes("bike", "bus", "walk?", *COMMUTE)
    assert labels(routine, columns=["mode"]) == [("bike",), ("bus",)]


def test_the_views_are_linked_and_the_mouse_reshapes_legs_without_moving_the_map(routine, serve, visit):
    review = Review.open(visit, serve(routine), f"participant=P1&at={at('08:15')}")
    page, mouse = review.page, review.page.mouse
    review.drawn()
    expect(review.selected).to_contain_text("motorcycle?")
    expect(review.details).to_contain_text("Step 5")
    assert page.evaluate("[...document.querySelectorAll('.review')].every((e) => e.scrollHeight <= e.clientHeight)")
    view = review.view()

    page.get_by_role("button", name="Split").click()
    page.get_by_role("button", name="Cancel").click()
    mouse.click(*review.on_profile(0.5))
    review.expect_modes(*COMMUTE, *COMMUTE)
    review.press("Escape")
    mouse.move(*review.on_profile(0.51))
    mouse.move(*review.on_profile(0.5))
    expect(review.map.get_by_role("tooltip")).to_have_text(re.compile(r"08:17:\d0 · 36 km/h · ±7 m"))
    mouse.move(*review.on_map(*degrees(800, 3000)))
    expect(page.locator(".field .cursor")).to_have_text(re.compile(r"08:1(4:50|5:00|5:10) · 36 km/h"))
    review.press("s", "5")
    review.expect_modes("walk?", "bus", "motorcycle?", "walk?", *COMMUTE)

    handle = review.map.locator(".handle.end").bounding_box()
    review.drag((handle["x"] + 8, handle["y"] + 8), review.on_map(*degrees(800, 4800)))
    review.saved()
    assert labels(routine)[0][1] == pytest.approx(at("08:18"), abs=15)
    review.drag(review.on_profile(1), review.on_profile(0.5))
    review.saved()
    assert [row[2] for row in labels(routine)] == ["bus"]
    assert labels(routine)[0][1] == pytest.approx(at("08:14"), abs=25)

    mouse.click(*review.on_map(*degrees(800, 6000)))
    expect(review.selected).to_contain_text("motorcycle")
    page.keyboard.down("Shift")
    mouse.click(*review.on_map(*degrees(800, 7200)))
    page.keyboard.up("Shift")
    review.press("6")
    review.expect_modes("walk?", "bus", "motorcycle?", "train", "motorcycle?", "walk?", *COMMUTE)
    review.press("m", "Shift+M")
    review.expect_modes("walk?", "bus", "train", "walk?", *COMMUTE)
    review.saved()
    assert review.view() == view

    review.drag(review.on_profile(0.25), review.on_profile(0.5))
    page.get_by_role("button", name="unsure").click()
    review.press("Enter")
    review.expect_modes("walk?", "bus", "train", "unsure", "train", "walk?", *COMMUTE)
    expect(review.options.nth(4)).to_have_attribute("aria-selected", "true")
    review.press("h")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_count(8)

    review.press("Escape")
    top_of_scale = page.locator(".speed .ytick").last
    expect(top_of_scale).to_have_text("30")
    review.options.last.click()
    expect(top_of_scale).to_have_text("10")
    review.press(*[">"] * 6)
    expect(review.details).to_contain_text(re.compile("A stretch.*, 3 min"))


def test_false_trips_gaps_areas_routes_and_days_at_home_are_labelled_by_key(routine, serve, visit):
    review = Review.open(visit, serve(routine), "participant=P1&day=2025-06-02")
    page, dialog = review.page, review.page.get_by_role("dialog")
    review.drawn()
    review.press("Enter", "5", "Enter", "Enter", "x", "ArrowUp", "g")
    page.keyboard.type("wo\n")
    review.expect_modes("walk", "bus", "walk", "stationary")
    expect(review.details).to_contain_text("Purposework")

    review.press("r")
    expect(dialog).to_contain_text("4 unreviewed trips")
    assert len(labels(routine)) == 4
    review.press("Enter")
    review.saved()
    assert labels(routine, columns=["mode", "source"])[4:] == [("walk", "bulk"), ("bus", "bulk"), ("walk", "bulk")] * 4

    review.press("Shift+ArrowDown")
    expect(page.get_by_role("button", name="Not a trip")).to_be_disabled()
    review.press("x", "z", "a")
    review.drawn()
    for corner in square(WORK, 30):
        page.mouse.click(*review.on_map(*corner))
    review.press("Enter")
    expect(dialog).to_contain_text("on 3 days will be marked indoor")
    review.press("Enter")
    expect(review.selected).to_contain_text("indoor")

    page.reload()
    review.map.get_by_text("Indoor area").click()
    corner = review.map.locator(".area-handle.corner").first.bounding_box()
    review.drag((corner["x"] + 6, corner["y"] + 6), review.on_map(*degrees(WORK[0] + 20, WORK[1] + 20)))
    page.get_by_role("button", name="Save", exact=True).click()
    expect(dialog).to_contain_text("on 3 days will no longer be indoor")
    review.press("Enter")
    expect(review.selected).to_contain_text("stationary")
    review.press("Control+z")
    expect(page.get_by_text("3 days changed")).to_be_visible()
    review.press("Shift+A")
    dialog.get_by_role("button", name="Remove").click()
    dialog.get_by_role("button", name="Remove the area").click()
    expect(review.map.locator(".indoor-area")).to_have_count(0)
    expect(review.selected).to_contain_text("stationary")

    review.press("d")
    page.keyboard.type("5 Jun\n")
    expect(review.options.last).to_contain_text("unseen")
    review.press("ArrowDown", "5", "]")
    expect(page).to_have_url(re.compile("day=2025-06-06"))
    page.get_by_role("button", name="Confirm: no travel").click()
    expect(page.locator(".summary")).to_contain_text("Reviewed")
    review.saved()
    gap, home = labels(routine)[-2:]
    assert (*gap[2:], *home[2:]) == ("bus", "corrected", "stationary", "confirmed")
    assert [*gap[:2], home[0]] == pytest.approx([at("12:00", 5), at("12:20", 5), at("03:00", 6)], abs=1)

    review.press("Control+z", "Control+z")
    expect(page).to_have_url(re.compile("day=2025-06-05"))
    expect(review.selected).to_contain_text("unseen")


def test_names_and_notes_show_as_typed(empty_study, serve, visit):
    text = "{{7*7}} <img src=x> [a](b)"
    add_routine(empty_study, text)
    none, (lat, lon) = Network.of(), degrees(STOP[0] + 40, STOP[1] + 40)
    stops = pd.DataFrame({"name": [text], "lat": lat, "lon": lon, "kind": "bus"})
    store_stops(empty_study, "stops", StopFile("csv", stops, none.lines, none.calls))
    refresh_detections(empty_study)
    review = Review.open(visit, serve(empty_study))
    page = review.page
    review.drawn()

    review.press("t")
    page.keyboard.type(f"{text}\n")
    review.press("z")
    expect(page.get_by_role("button", name=text)).to_be_visible()
    expect(review.details.locator(".note")).to_contain_text(text)
    expect(review.details).to_contain_text(f"m from {text} (bus)")
    expect(review.map.get_by_text(text)).to_be_visible()
    review.press("h")
    expect(page.get_by_role("dialog")).to_contain_text(text)
    assert page.locator(".review :is(img, a)").count() == review.map.locator("img[src=x]").count() == 0
