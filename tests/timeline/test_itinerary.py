"""Waits, trips, places and purposes, on days that are drawn by hand."""

from random import Random

import numpy as np
import pandas as pd
import pytest

from modedetect.analysis.travel.counting import Counting
from modedetect.analysis.travel.daily_totals import day_table
from modedetect.analysis.travel.measured_timeline import MeasuredTimeline, ResultSettings
from modedetect.analysis.travel.place_table import place_table
from modedetect.analysis.travel.timeline_tables import stay_table, trip_table
from modedetect.modes import OTHER, Modes
from modedetect.timeline.edits import Edit, Entry, Place
from modedetect.timeline.measuring import overlay_on_path
from modedetect.traces.geometry import METRES_PER_DEGREE
from modedetect.traces.limits import TraceLimits
from modedetect.traces.path import build_path
from modedetect.transit.network import Network
from tests.measured_timelines import at, log_entry, rows_from, trace_at

MONDAY = at("2025-06-02T00:00Z")
STAY = "stationary"


def timeline_of(parts, entries=(), stops=(), start=MONDAY, **counting):
    """Each part is a mode, its minutes, and for travel where it ends, in metres east."""
    rows, east = rows_from(start, [(part[0], 60 * part[1]) for part in parts]), [0]
    for part in parts:
        east.append(part[2] if len(part) > 2 else east[-1])
    spans = rows.loc[rows["mode"] != "gap", ["start", "end"]].to_numpy()
    t = np.unique(np.concatenate([np.append(np.arange(a, b, 30.0), b) for a, b in spans]))
    path = build_path(trace_at(t, np.interp(t, np.append(start, rows["end"]), east)))
    network, modes = Network.of(), Modes()
    if stops:
        table = pd.DataFrame({"name": "", "lat": 0.0, "lon": np.array(stops) / METRES_PER_DEGREE, "kind": "bus"})
        network = Network(table, network.lines, network.calls)
    rules = ResultSettings(modes, TraceLimits(), Counting(**counting), 3, (*modes.names, OTHER))
    return MeasuredTimeline(*overlay_on_path(rows, path, entries, modes), entries, (), "UTC", rules, network)


def said(*places):
    return Entry(Edit("e", "place", "corrected", places=places), 0, "owner", "owner", 0)


def point(east_m):
    return 0, east_m / METRES_PER_DEGREE


JOURNEY = [(STAY, 480), ("bike", 15, 4000), (STAY, 8), ("train", 20, 34_000), ("walk", 2, 34_150), (STAY, 19)]
JOURNEY += [("bus", 40, 74_000), ("walk", 5, 74_400), (STAY, 480)]


def test_a_journey_with_two_waits_is_one_trip_by_train_from_home_to_work():
    timeline = timeline_of(JOURNEY)
    [trip] = trip_table(timeline).to_dict("records")
    expected = {"main_mode": "train", "transfers": 1, "access_mode": "bike", "egress_mode": "walk", "purpose": "work"}
    expected |= {"wait_s": 27 * 60, "travel_s": 82 * 60, "active_s": 22 * 60, "from_place": 1, "to_place": 2}
    assert {name: trip[name] for name in expected} == expected
    assert stay_table(timeline)["kind"].tolist() == [STAY, "wait", "wait", STAY]
    assert place_table(timeline)[["kind", "visits", "stay_min"]].values.tolist() == [["home", 1, 480], ["work", 1, 480]]
    assert trip_table(timeline_of(JOURNEY, rail_percent=100))["main_mode"].tolist() == ["bus"]


@pytest.mark.parametrize(
    ("why", "before", "minutes", "after", "stops", "trips"),
    [
        ("a wait for a bus", "walk", 10, [("bus", 10, 6000)], [], 1),
        ("too long for a wait", "walk", 40, [("bus", 10, 6000)], [], 2),
        ("trains are waited for longer", "walk", 40, [("train", 10, 9000)], [], 1),
        ("an errand by car", "car", 6, [("car", 10, 6000)], [1000], 2),
        ("an errand on foot beside a stop", "walk", 6, [("walk", 10, 1800)], [1000], 2),
        ("an errand on the way to the stop", "walk", 6, [("walk", 5, 1400), ("bus", 10, 6000)], [], 2),
        ("there and back by bus", "bus", 10, [("bus", 10, 50)], [1000], 2),
        ("no stop is there", "walk", 10, [("bus", 10, 6000)], [1500], 2),
        ("a bus that looks like a car, at a stop", "walk", 10, [("car", 10, 6000)], [1000], 1),
        ("the same without a stop", "walk", 10, [("car", 10, 6000)], [], 2),
        ("a lift from the station", "train", 15, [("car", 10, 6000)], [], 1),
    ],
)
def test_a_wait_is_told_from_an_errand(why, before, minutes, after, stops, trips):
    parts = [(STAY, 480), (before, 12, 1000), (STAY, minutes), *after, (STAY, 60)]
    assert len(trip_table(timeline_of(parts, stops=stops))) == trips


def test_the_newest_word_of_a_person_decides_a_wait_also_after_its_edges_have_moved():
    start, end = MONDAY + 495 * 60 - 40, MONDAY + 503 * 60 - 90
    no, yes = log_entry("wait", start, end, "no"), log_entry("wait", start, end)
    assert trip_table(timeline_of(JOURNEY, [no]))["main_mode"].tolist() == ["bike", "train"]
    assert len(trip_table(timeline_of(JOURNEY, [no, yes]))) == 1
    assert len(trip_table(timeline_of([*JOURNEY[:2], (STAY, 300), ("walk", 5, 4400)], [yes]))) == 2


def test_two_purposes_end_a_trip_between_them_and_replace_those_of_the_destinations():
    arrival = MONDAY + 495 * 60
    first = log_entry("purpose", MONDAY + 480 * 60, arrival, "shopping")
    second = log_entry("purpose", arrival + 480, MONDAY + 589 * 60, "visit")
    assert trip_table(timeline_of(JOURNEY, [first, second]))["purpose"].tolist() == ["shopping", "visit"]


COMMUTE = [(STAY, 480), ("car", 20, 9000), (STAY, 480), ("car", 10, 5000), (STAY, 20), ("car", 10, 0), (STAY, 420)]


@pytest.mark.parametrize(
    "parts",
    [COMMUTE * 3, [("gap", part[1]) if part[0] == STAY and part[1] > 20 else part for part in COMMUTE * 3]],
    ids=["all day", "only while travelling"],
)
def test_trips_take_their_purposes_from_the_proposed_home_and_work(parts):
    assert trip_table(timeline_of(parts))["purpose"].tolist() == ["work", "other", "home"] * 3


def test_the_workplace_of_a_night_shift_is_not_the_home():
    night = [(STAY, 600), ("car", 20, 9000), (STAY, 520), ("car", 20, 0), (STAY, 280)]
    assert place_table(timeline_of(night * 4, start=MONDAY + 12 * 3600))["kind"].tolist() == ["home", "work"]


def test_nothing_is_proposed_from_a_few_hours_by_day():
    timeline = timeline_of([(STAY, 60), ("walk", 10, 800), (STAY, 60)], start=MONDAY + 11 * 3600)
    assert place_table(timeline)["kind"].tolist() == ["unknown", "unknown"]
    assert trip_table(timeline)["purpose"].tolist() == [""]


def test_a_given_home_replaces_the_proposed_one_and_an_outline_keeps_its_name():
    entries = [said(Place("a", "Flat", "home", (point(5040),)))]
    assert place_table(timeline_of(COMMUTE, entries))[["name", "kind"]].values.tolist() == [
        ["", "other"],
        ["", "work"],
        ["Flat", "home"],
    ]
    wide = ((-0.01, point(4800)[1]), (-0.01, point(9200)[1]), (0.01, point(9200)[1]), (0.01, point(4800)[1]))
    places = place_table(timeline_of(COMMUTE, [*entries, said(Place("b", corners=wide))]))
    assert places[["name", "visits", "stay_min"]].values.tolist() == [["", 2, 900], ["Flat", 2, 500]]


@pytest.mark.parametrize("seed", range(12))
def test_the_minutes_of_trips_stays_places_and_days_add_up(seed):
    random, parts = Random(seed), []
    for _ in range(30):
        mode = random.choice([STAY, STAY, STAY, "walk", "bus", "train", "car"])
        minutes = random.choice([2, 6, 12, 25, 200, 700] if mode == STAY else [3, 20])
        parts.append((mode, minutes) if mode == STAY else (mode, minutes, random.choice([0, 60, 900, 4000])))
    timeline = timeline_of(parts)
    days, trips, stays, places = (table(timeline) for table in (day_table, trip_table, stay_table, place_table))
    total, waits = days.select_dtypes(float).sum() * 60, stays["kind"] == "wait"
    assert (trips["travel_s"] + trips["wait_s"]).tolist() == trips["duration_s"].tolist()
    assert total["wait_min"] == pytest.approx(trips["wait_s"].sum()) == stays["duration_s"][waits].sum()
    assert total["stay_min"] == pytest.approx(total["wait_min"] + 60 * places["stay_min"].sum())
    assert total["home_min"] == pytest.approx(60 * places["stay_min"][places["kind"] == "home"].sum())
    assert set(stays["place"][~waits]) <= set(places["place"])
