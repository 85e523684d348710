"""Attempts to find people's homes from tables for sharing. Positions are metres east + north * 1j, on the equator."""

import shutil
import time

import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import least_squares

from modedetect.analysis.travel.daily_totals import day_table
from modedetect.analysis.travel.timeline_tables import leg_table
from modedetect.exports.masking.circles import (
    OFFSETS_M,
    HiddenAreas,
    HiddenPlace,
    draw_centres,
    frequent_places,
    new_hidden_places,
)
from modedetect.exports.masking.hidden_travel import AMOUNTS, find_hidden_travel, fit_factors
from modedetect.exports.masking.masked_timeline import SHORT_PAUSE_S, mask_timeline
from modedetect.exports.sharing import Sharing
from modedetect.store import hidden_places
from modedetect.study.access import open_study, visible_participants
from modedetect.study.edits import act, set_purpose
from modedetect.study.importing.imports import store_fixes
from modedetect.study.importing.recordings import list_recordings, move_recordings
from modedetect.study.importing.sensors import import_sensors
from modedetect.study.importing.stops import store_stops
from modedetect.study.importing.zones import store_zones
from modedetect.study.modelling.detection import detect
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.places import merge_places, set_place
from modedetect.study.reporting.exports import TABLES, WITH_COORDINATES, export, table
from modedetect.study.settings import change_settings
from modedetect.study.upkeep import backup, restore
from modedetect.timeline.actions import Action, Span
from modedetect.traces.geometry import METRES_PER_DEGREE
from modedetect.traces.limits import TraceLimits
from tests.bus_lines import lines_of
from tests.measured_timelines import HOUR, SPEEDS, at, measured_timeline, trace_at

MORNING = at("2025-03-03T05:00Z")
KINDS = ["walk", "bus", "stationary", "indoor", "unsure", "gap"]
HOMES = {f"P{number}": 20_000 * number for number in range(8)}


def new_study(path):
    """Return a study whose secret is fixed, so that its circles are the same in every run."""
    study = open_study(path)
    with study.folder.writing() as db:
        db.execute("UPDATE study SET uid = 'not secret'")
    return study


def add_moves(study, id, moves, silent=(0, 0), label=True):
    """Store a trace through `moves`: a time after MORNING, a position, and the mode from there on."""
    times, points, modes = zip(*moves, strict=True)
    times = MORNING + np.rint(times).astype(int)
    t = np.arange(times[0] // 10 * 10, times[-1] + 10, 10.0)
    t = t[(t <= MORNING + silent[0]) | (t >= MORNING + silent[1])]
    where = np.interp(t, times, np.array(points, complex))
    store_fixes(
        study, id, f"{id} {t[0]}", trace_at(t, where.real, where.imag).assign(logged_speed=np.nan, accuracy=5.0)
    )
    if label:
        spans = [
            Span(start=a, end=b, mode=m)
            for a, b, m in zip(times[:-1].tolist(), times[1:].tolist(), modes, strict=False)
        ]
        act(study, id, [Action(id=f"labels {t[0]}", action="label", spans=spans)])


def errands(home, seed, start=0):
    """Return five return trips in straight lines, on foot or by bike, each to a place that is visited once."""
    random, now, moves = np.random.default_rng(seed), start + 2 * HOUR, [(start, home, "stationary")]
    for number in range(5):
        mode, metres = ("walk", "bike")[number % 2], random.uniform(1500, 2500)
        shop, seconds = home + metres * np.exp(2j * np.pi * (number + random.random() / 2) / 5), metres / SPEEDS[mode]
        moves += [(now, home, mode), (now + seconds, shop, "stationary"), (now + seconds + 600, shop, mode)]
        moves.append((now + 2 * seconds + 600, home, "stationary"))
        now += 3 * HOUR
    return [*moves, (now, home, "")]


@pytest.fixture(scope="module")
def built_town(tmp_path_factory):
    study = new_study(tmp_path_factory.mktemp("town") / "study")
    for seed, (id, home) in enumerate(HOMES.items()):
        add_moves(study, id, errands(home, seed))
    detect(study, "rules")
    return study


@pytest.fixture
def town(built_town, tmp_path):
    return open_study(shutil.copytree(built_town.folder.path, tmp_path / "town"))


@pytest.fixture
def alone(tmp_path):
    study = new_study(tmp_path / "alone")
    add_moves(study, "A", errands(0, 0))
    detect(study, "rules")
    return study


def metres(lat, lon):
    return (np.asarray(lon) + 1j * np.asarray(lat)) * METRES_PER_DEGREE


def circles(study, id):
    return hidden_places.read_all(study.folder)[visible_participants(study)[id]]


def outward_legs(study, path):
    """Return the shared legs that leave home, with the `rim` at which their line begins and its `drawn_m`."""
    legs = pyogrio.read_arrow(export(study, "legs", path, share=True).files[0])[1].to_pandas()
    lines = shapely.from_wkb(legs["geom"])
    rim = [metres(*shapely.get_coordinates(line)[0, ::-1]) for line in lines]
    legs = legs.assign(rim=rim, drawn_m=shapely.length(lines) * METRES_PER_DEGREE)
    ids = table(study, "codes").set_index("code")["participant"]
    return legs.assign(participant=legs["participant"].map(ids))[legs["leg"] % 2 == 1]


def trilaterate(points, distances=None):
    """Return the point at these distances from the points, or at one unknown distance from them all."""
    points = np.asarray(points)

    def misfit(guess):
        apart = np.abs(points - complex(*guess))
        return apart - (apart.mean() if distances is None else np.asarray(distances))

    return complex(*least_squares(misfit, [points.mean().real, points.mean().imag]).x)


def test_hidden_lengths_and_times_point_at_the_centre_of_the_circle_and_not_at_home(town, tmp_path):
    errors = []
    for id, legs in outward_legs(town, tmp_path / "legs.gpkg").groupby("participant"):
        by_time = legs["duration_s"] * legs["mode"].map(SPEEDS)
        guesses = [trilaterate(legs["rim"], whole - legs["drawn_m"]) for whole in (legs["distance_m"], by_time)]
        errors.append(np.abs(np.array([*guesses, metres(*circles(town, id)[0].centres[0])]) - HOMES[id]))
    by_distance, by_time, by_circle = np.mean(errors, axis=0)
    assert by_circle > 125
    assert min(by_distance, by_time) > 0.9 * by_circle


def test_two_sizes_of_circle_do_not_line_up_with_home(town, tmp_path):
    centres = []
    for hidden_m in (500, 250):
        change_settings(town, Sharing, hidden_m=hidden_m)
        centres.append(outward_legs(town, tmp_path / "legs.gpkg").groupby("participant")["rim"].apply(trilaterate))
    (large, small), homes = centres, pd.Series(HOMES)
    assert np.abs(large - small).to_numpy() == pytest.approx(250, abs=50), "the small circle lies within the large"
    assert np.abs(2 * small - large - homes).mean() > np.abs(small - homes).mean() > 125


def test_each_size_of_circle_adds_a_step_that_does_not_depend_on_the_place():
    random = np.random.default_rng(0)
    centres = metres(*np.array([draw_centres((0, 0), random.bytes(32)) for _ in range(2000)]).T)
    assert (np.abs(centres) <= np.array(OFFSETS_M)[:, None] + 0.1).all()
    assert np.quantile(np.abs(centres[0]), [0, 0.5]) == pytest.approx([125, 198], abs=5), "even over the ring"
    assert np.abs(np.exp(1j * np.angle(np.diff(centres, axis=0) / centres[0])).mean(axis=1)).max() < 0.06


@pytest.mark.parametrize("hidden_m", [100, 250, 251, 700, 5000])
def test_at_least_the_distance_asked_for_is_hidden_around_every_place(hidden_m):
    random = np.random.default_rng(1)
    positions = random.uniform(0, 0.03, (30, 2))
    areas = HiddenAreas([HiddenPlace(p, 0, draw_centres(p, random.bytes(32))) for p in map(tuple, positions)], hidden_m)
    around = (metres(*positions.T)[:, None] + hidden_m * np.exp(1j * np.arange(24))).ravel() / METRES_PER_DEGREE
    assert areas.hides(around.imag, around.real).all()


def test_shared_totals_by_mode_are_close_to_the_true_ones_and_the_tables_agree(town):
    columns = ["walk_min", "walk_km", "bike_min", "bike_km", "active_min", "trips"]
    true, shared = (table(town, "days", share=share)[columns].sum() for share in (False, True))
    assert shared.to_numpy() == pytest.approx(true.to_numpy(), rel=0.03)
    legs = table(town, "legs", share=True).query("mode == 'walk'")
    assert [legs["duration_s"].sum() / 60, legs["distance_m"].sum() / 1000] == pytest.approx(shared[:2].tolist(), 1e-4)
    assert table(town, "minutes", share=True)["walk_s"].sum() == legs["duration_s"].sum()


def day_from(home):
    """Return a day that is the same for every home, except within 300 m of the origin."""

    def walk_s(point):
        return abs(point - home) / SPEEDS["walk"]

    return [
        (1000 - walk_s(300), home, "walk"),  # The logger is switched on at the door.
        (1000, 300, "walk"),
        (2000, 1550, "stationary"),
        (2600, 1550, "bike"),
        (2850, 300, "bike"),
        (2850 + walk_s(300) / 4, home, "indoor"),
        (9000, home, "walk"),  # To a shop and back, all within the circle.
        (9000 + walk_s(-290), -290, "stationary"),
        (9500 + walk_s(-290), -290, "walk"),
        (9500 + 2 * walk_s(-290), home, "stationary"),
        (18_000 - walk_s(290j), home, "walk"),  # To a bus stop within the circle.
        (18_000, 290j, "stationary"),
        (18_120, 290j, "bus"),
        (18_720, 6290j, "stationary"),
        (19_500, 6290j, "train"),  # Underground, without fixes until home.
        (19_800 + walk_s(290j) / 4, home, "stationary"),
        (30_000 - walk_s(300), home, "walk"),  # A walk that halts at home on its way.
        (30_000, 300, "walk"),
        (31_000, 1550, "walk"),
        (32_000, 300, "walk"),
        (32_000 + walk_s(300), home, "walk"),
        (33_000 - walk_s(290j), home, "walk"),
        (33_000, 290j, "walk"),
        (34_000, 1540j, "walk"),
        (35_000, 290j, "walk"),
        (35_000 + walk_s(290j), home, "stationary"),
        (30 * HOUR, home, ""),
    ]


def add_surroundings(study, home):
    """Add what points at a home: a zone and a stop at its door, its name, and a monitor that tells its distance."""
    block = shapely.Point(home.real / METRES_PER_DEGREE, home.imag / METRES_PER_DEGREE).buffer(0.0004)
    shapes = shapely.to_wkb([block, shapely.box(-1, -1, 1, 1)])
    store_zones(study, "zones", "test", pd.DataFrame({"name": [f"Block {home}", "Town"], "shape": shapes}))
    store_stops(study, "lines", lines_of((f"Line {home}", [(home.real, home.imag), (0, 290), (0, 3000), (0, 6290)])))
    times, points, _ = zip(*day_from(home), strict=True)
    t = np.arange(0, 30 * HOUR, 10)
    where = np.interp(t, times, np.array(points, complex))
    readings = pd.DataFrame({"time": MORNING + t, "noise": np.where(np.abs(where) < 300, np.abs(where - home), 1)})
    readings.to_csv(study.folder.path.parent / "A.csv", index=False)
    import_sensors(study, [study.folder.path.parent / "A.csv"])
    detect(study, "rules")
    set_place(study, "A", 1, name=f"Number {home}", kind="home")
    set_purpose(study, "A", *(pd.Timestamp(MORNING + s, unit="s", tz="UTC") for s in (1000, 2000)), f"From {home}")


def test_two_homes_under_one_circle_give_the_same_tables(tmp_path):
    studies = [new_study(tmp_path / name) for name in "ab"]
    for study, home in zip(studies, (0, 110 - 90j), strict=True):
        add_moves(study, "A", day_from(home), silent=(19_500, 19_900))
        left = Span(start=MORNING + 24 * HOUR, end=MORNING + 26 * HOUR)
        act(study, "A", [Action(id="left", action="not_carried", spans=[left])])
        wait = Span(start=MORNING + 18_720, end=MORNING + 19_500)
        act(study, "A", [Action(id="wait", action="wait", spans=[wait])])
        add_surroundings(study, complex(home))
    table(studies[0], "legs", share=True)
    hidden_places.add(studies[1].folder, 1, circles(studies[0], "A"))

    true, shared = (table(studies[1], "trips", share=share) for share in (False, True))
    assert (true["from_zone"][0], true["purpose"][0]) == ("Block (110-90j)", "From (110-90j)")
    assert "Line (110-90j)" in set(table(studies[1], "legs")["line"])
    assert shared.loc[0, ["from_zone", "to_zone", "purpose", "noise_mean"]].tolist() == ["", "Town", "other", 1]
    kept = ["trip", "modes", "from_place", "to_place", "transfers", "seen", "time_known"]
    pd.testing.assert_frame_equal(shared[kept], true[kept])
    assert shared["purpose"][1:].tolist() == true["purpose"][1:].tolist()
    assert (true["wait_s"].max(), shared["wait_s"].max()) == (780 + 120, 780 + SHORT_PAUSE_S)

    for hidden_m in (250, 1000):
        for study in studies:
            change_settings(study, Sharing, hidden_m=hidden_m)
        for what in sorted(set(TABLES) - {"codes"}) if hidden_m == 250 else ["legs"]:
            a, b = (table(study, what, what in WITH_COORDINATES, share=True) for study in studies)
            assert len(a), what
            pd.testing.assert_frame_equal(*(x.drop(columns="saved", errors="ignore") for x in (a, b)), obj=what)
    assert list(a["mode"]) == list(table(studies[0], "legs")["mode"])

    a, b = (export(study, "report", tmp_path / "r.html", share=True).files[0].read_text("utf-8") for study in studies)
    assert a[a.index("<h2>Results") : a.index("<h2>The model")] == b[b.index("<h2>Results") : b.index("<h2>The model")]


def test_two_homes_give_the_same_detected_legs_also_where_the_way_home_was_unseen(tmp_path):
    studies = [new_study(tmp_path / name) for name in "ab"]
    for study, home in zip(studies, (0, 110 - 90j), strict=True):
        moves = [(0, home, ""), (7200 - abs(300 - home) / 1.25, home, ""), (7200, 300, ""), (8200, 1550, "")]
        moves += [(9000, 1550, ""), (9600, home, ""), (6 * HOUR, home, "")]
        add_moves(study, "A", moves, silent=(9000, 9600), label=False)
        detect(study, "context")
    table(studies[0], "legs", share=True)
    hidden_places.add(studies[1].folder, 1, circles(studies[0], "A"))
    a, b = (table(study, "legs") for study in studies)
    assert (a["seen"].tolist(), (a["confidence"] != b["confidence"]).any()) == ([True, False], True)
    for what in ("legs", "trips", "stays", "places", "days"):
        pd.testing.assert_frame_equal(*(table(study, what, what != "days", share=True) for study in studies), obj=what)


def test_a_brief_stay_is_hidden_once_it_is_merged_with_a_frequent_place(alone):
    assert table(alone, "stays", coordinates=True, share=True).set_index("place").loc[2, "lat"] > 0
    merge_places(alone, "A", 1, 2)
    stays = table(alone, "stays", coordinates=True, share=True)
    assert stays["lat"].isna().tolist() == (stays["place"] == 1).tolist()


@given(
    parts=st.lists(st.tuples(st.sampled_from(KINDS), st.integers(1, 9000)), min_size=1, max_size=12),
    hidden_m=st.sampled_from([100, 5000]),
)
def test_any_masked_timeline_fills_its_time_and_shows_nothing_in_a_circle(parts, hidden_m):
    true = measured_timeline("2025-03-03T05:00Z", parts, spacing_s=20)
    areas = HiddenAreas(new_hidden_places(frequent_places(true), [], [], lambda number: bytes(32)), hidden_m)
    masked = mask_timeline(true, find_hidden_travel(true, areas), fit_factors([]))
    start, end = masked.spans
    assert (start < end).all()
    assert list(start[1:]) == list(end[:-1])
    assert not areas.hides(masked.path["lat"].to_numpy(), masked.path["lon"].to_numpy()).any()
    assert (masked.path["step_m"] > -1e-6).all()
    assert day_table(masked)["travel_min"].sum() * 60 == pytest.approx(leg_table(masked)["duration_s"].sum())


def test_a_circle_outlasts_new_stays_other_settings_and_an_older_backup(alone, tmp_path):
    backup(alone, tmp_path / "before.zip")
    fixes = table(alone, "fixes", share=True)
    drawn = circles(alone, "A")
    add_moves(alone, "A", errands(90 + 60j, 1, start=-48 * HOUR), label=False)
    change_settings(alone, TraceLimits, stay_s=900, stay_m=120)
    again = table(alone, "fixes", share=True)
    assert circles(alone, "A")[: len(drawn)] == drawn
    assert not [place for place in circles(alone, "A")[len(drawn) :] if abs(metres(*place.position)) < 1000]
    assert set(again["time"][again["time"] >= fixes["time"].min()]) <= set(fixes["time"])

    restored = restore(tmp_path / "before.zip", tmp_path / "restored")
    table(restored, "days", share=True)
    assert circles(restored, "A") == drawn


def test_a_place_that_became_frequent_is_announced_and_hidden_in_the_past_too(alone, tmp_path):
    first = export(alone, "stays", tmp_path / "stays.csv", coordinates=True, share=True)
    shop = metres(*pd.read_csv(first.files[0]).loc[1, ["lat", "lon"]])
    time.sleep(0.01)
    add_moves(alone, "A", [(48 * HOUR, shop, "stationary"), (52 * HOUR, shop, "")])
    past = export(alone, "stays", tmp_path / "past.csv", coordinates=True, share=True, as_of=first.as_of)
    assert np.isnan(pd.read_csv(past.files[0]).loc[1, "lat"])
    assert (first.warnings, "have become frequent" in past.warnings[0]) == ([], True)


def test_the_totals_of_people_who_live_together_are_not_fitted_to_the_true_ones():
    def sums(circle):
        kinds = {"true": 80, "base": 100, "extra": 0}
        amounts = {f"{kind}_{name}": [value] for kind, value in kinds.items() for name in AMOUNTS}
        return pd.DataFrame(amounts, pd.MultiIndex.from_tuples([("walk", circle)], names=["mode", "circle"]))

    assert fit_factors([sums(circle) for circle in range(4)])["metres"] == {"walk": pytest.approx(0.8, rel=0.05)}
    assert fit_factors([sums(0)] * 4)["metres"] == fit_factors([sums(0), sums(1)])["metres"] == {}


def test_a_long_walk_within_a_circle_keeps_about_its_length_and_its_halts(alone):
    laps = [(49 * HOUR + 160 * n + 300 * (n > 10), 200 * (n % 2), "walk") for n in range(21)]
    halt = (49 * HOUR + 1900, 0, "walk")
    home = [(48 * HOUR, 0, "stationary"), (laps[-1][0], 0, "stationary"), (52 * HOUR, 0, "")]
    add_moves(alone, "A", sorted([*laps[:-1], halt, *home]))
    true, shared = (table(alone, "legs", share=share).iloc[-1] for share in (False, True))
    assert (true["halt_s"], shared["halt_s"]) == pytest.approx((330, 330), abs=35)
    assert 0 < abs(shared["distance_m"] - true["distance_m"]) < 1300 < true["distance_m"] / 2


def test_people_who_live_together_share_a_circle(alone):
    add_moves(alone, "B", errands(15j, 1))
    table(alone, "days", share=True)
    assert circles(alone, "A")[0].centres == circles(alone, "B")[0].centres


def test_withdrawal_erases_the_circles_also_those_drawn_while_the_trace_was_misfiled(alone):
    add_moves(alone, "B", errands(20_000, 1))
    misfiled = list_recordings(alone).query("participant == 'B'")
    add_moves(alone, "B", errands(40_000, 2, start=48 * HOUR))
    table(alone, "days", share=True)
    move_recordings(alone, misfiled["recording"].tolist(), "A")
    withdraw(alone, "A")
    (left,) = hidden_places.read_all(alone.folder).values()
    assert [metres(*place.position) for place in left] == pytest.approx([40_000], abs=1)
