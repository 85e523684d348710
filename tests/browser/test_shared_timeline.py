"""The scripts' timeline is Python's. No server runs: the browser gets the scripts from disk."""

import json
from random import Random

import numpy as np
import pandas as pd
import pytest
from pydantic_core import to_json

from modedetect.intervals import containing_span, spans_of
from modedetect.locations import ASSETS
from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.study.people.my_trips import my_day
from modedetect.timeline.edits import in_force
from modedetect.timeline.legs import Wait, travelled_m, trip_numbers
from modedetect.timeline.measuring import overlay_on_path
from modedetect.timeline.records import detection_records, edit_record, silence_records
from modedetect.timeline.trips.waits import decided_waits
from modedetect.timeline.unseen import unseen_silences
from modedetect.traces.silences import Step
from tests.study.reviewing.test_one_timeline import DATE, edit_at_random, exported
from tests.timeline.random_edits import Editing, random_detections

COLUMNS = ["start", "end", "mode", "source", "confidence", "wording", "shown", "author", "present", "rank", "cut"]
COLUMNS += ["seen", "time_known"]
STAY_S = 180
PROPOSED = [Wait(1500, 2200, True)]
REPLAY = """async ({ detections, edits, steps, stayS, topSpeeds, proposed }) => {
  const { applyAction, waitsOf } = await import("/timeline/edits.js");
  const { overlay } = await import("/timeline/overlay.js");
  const { groupIntoTrips, isLeg } = await import("/timeline/rows.js");
  return steps.map(([author, action]) => {
    edits = applyAction(edits, action, author);
    const rows = overlay(detections, edits, topSpeeds);
    const trips = groupIntoTrips(rows.filter(isLeg), stayS, waitsOf(proposed, edits));
    return { rows, trips: trips.map(({ start, end }) => [start, end]) };
  });
}"""
PATH_TIMES = """async ({ silences, legs, topSpeeds }) => {
  const pathTime = (await import("/timeline/silent-steps.js")).pathClock(silences, legs, topSpeeds);
  return legs.map(({ start, end }) => [pathTime(start), pathTime(end)]);
}"""
MY_TRIPS = """async (asked) => {
  const { Day } = await import("/my_trips/day.js");
  return new Day(asked, asked.edits).trips.flatMap((trip) => trip.parts);
}"""


@pytest.fixture
def scripts(browser):
    """A page that can import from assets/."""

    def serve(route):
        name = route.request.url.removeprefix("http://127.0.0.1/")
        route.fulfill(path=ASSETS / name) if name else route.fulfill(body="", content_type="text/html")

    page = browser.new_page()
    page.route("**", serve)
    page.goto("http://127.0.0.1/")
    yield page
    page.close()


def as_json(value):
    return json.loads(to_json(value, inf_nan_mode="null"))


def described(timeline, log):
    number = trip_numbers(timeline, STAY_S, [*PROPOSED, *decided_waits(in_force(log))])
    trips = [timeline[number == trip] for trip in range(number.max() + 1)]
    edges = [[int(trip["start"].min()), int(trip["end"].max())] for trip in trips]
    return {"rows": as_json(timeline[COLUMNS].to_dict("records")), "trips": edges}


def test_the_scripts_make_the_same_rows_and_trips_of_random_actions_as_python(scripts):
    for seed in range(80):
        random = Random(seed)
        editing = Editing(random_detections(random))
        for _ in range(random.randrange(8)):
            editing.act_at_random(random)
        standing = in_force(editing.log)
        saved = [
            edit_record(entry, Modes(), 0, 10**6) | {"undone": entry not in standing}
            for entry in editing.log
            if not entry.edit.target
        ]
        steps, expected = [], []
        for _ in range(12):
            steps.append(editing.act_at_random(random))
            expected.append(described(editing.timeline, editing.log))
        case = {"detections": detection_records(editing.detections), "edits": saved, "steps": steps, "stayS": STAY_S}
        case["topSpeeds"] = Modes().top_speeds
        case["proposed"] = [wait._asdict() for wait in PROPOSED]
        assert scripts.evaluate(REPLAY, as_json(case)) == expected, f"seed {seed}"


def test_the_scripts_give_each_leg_in_a_silence_the_distance_that_python_does(scripts):
    for seed in range(60):
        random = Random(seed)
        editing = Editing(random_detections(random))
        for _ in range(random.randrange(6)):
            editing.act_at_random(random)
        t = np.unique(spans_of(editing.detections))
        start, end = spans_of(unseen_silences(editing.detections))
        t = t[containing_span((start + 1, end), t) < 0]
        steps = [random.choice(list(Step)) for _ in t]
        path = pd.DataFrame(
            {"t": t, "lat": 0.0, "lon": 0.0, "step": steps, "step_m": random.choices([51, 3001], k=len(t))}
        ).astype({"t": float, "step_m": float})
        entries = in_force(editing.log)
        rows, fitted = overlay_on_path(editing.detections, path, entries, Modes())
        legs = rows[~rows["mode"].isin(NOT_TRAVEL)]
        case = {
            "silences": silence_records(path, editing.detections, entries, 0, 10**6),
            "topSpeeds": Modes().top_speeds,
        }
        times = scripts.evaluate(
            PATH_TIMES, as_json(case | {"legs": legs[["start", "end", "mode", "seen"]].to_dict("records")})
        )
        expected = travelled_m(fitted, legs["start"], legs["end"])
        assert travelled_m(path, *np.reshape(times, (-1, 2)).T) == pytest.approx(expected, abs=0.01), f"seed {seed}"


@pytest.mark.parametrize("seed", range(3, 5))
def test_after_random_edits_by_everyone_my_trips_shows_the_legs_of_the_export(scripts, routine, seed):
    day = as_json(my_day(edit_at_random(routine, seed), DATE))
    parts = scripts.evaluate(MY_TRIPS, day)
    legs = exported(routine, "legs")[["start", "end", "mode"]].values.tolist()
    assert legs
    assert [[part["start"], part["end"], part["mode"]] for part in parts if part["mode"] not in NOT_TRAVEL] == legs
    assert "Lan" not in json.dumps(day)
    assert "corners" not in json.dumps(day)
