import numpy as np
import pandas as pd
import pytest
import shapely
from tzfpy import get_tz

from modedetect.demo.phones import PHONES
from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.formats.contents import FIX_COLUMNS

SIX_MODES = {"walk", "bike", "motorcycle", "car", "bus", "train"}
METRE = 1 / 110_000


@pytest.fixture(scope="module")
def town():
    return build_town()


@pytest.fixture(scope="module")
def dozen(town):
    return [simulate(town, number, days=2, spacing_s=2) for number in range(1, 13)]


def legs(travellers, mode):
    for traveller in travellers:
        for leg in traveller.truth[traveller.truth["mode"] == mode].itertuples():
            yield traveller.fixes[traveller.fixes["t"].between(leg.start, leg.end, inclusive="left")]


def drawn(town, *kinds):
    streets = town.stops.streets
    return shapely.GeometryCollection(list(shapely.from_wkb(streets["shape"][streets["kind"].isin(kinds)])))


def test_the_town_lies_in_its_time_zone(town):
    assert {get_tz(stop.lon, stop.lat) for stop in town.stops.stops.itertuples()} == {"Asia/Ho_Chi_Minh"}


def test_every_call_lies_on_its_line(town):
    for call in town.stops.calls.itertuples():
        line, stop = town.stops.lines.query(f"line == {call.line}"), town.stops.stops.iloc[call.stop]
        assert np.hypot(line["lat"] - stop["lat"], line["lon"] - stop["lon"]).min() < METRE
        assert set(line["kind"]) == {stop["kind"]}


def test_a_day_is_the_same_however_many_follow_and_differs_by_seed(town):
    short, long = simulate(town, 4, days=1), simulate(town, 4, days=3)
    pd.testing.assert_frame_equal(short.fixes, long.fixes.iloc[: len(short.fixes)])
    assert not simulate(town, 4, days=1, seed=1).fixes.equals(short.fixes)


def test_the_first_three_travellers_use_all_six_modes_in_a_day(town):
    used = {mode for number in (1, 2, 3) for mode in simulate(town, number, days=1).truth["mode"]}
    assert used == SIX_MODES | {"stationary"}


def test_each_mode_is_used_by_several_of_a_dozen(dozen):
    users = pd.Series([mode for traveller in dozen for mode in set(traveller.truth["mode"])]).value_counts()
    assert users[list(SIX_MODES)].min() >= 4


@pytest.mark.parametrize("number", range(1, 13))
def test_the_truth_fills_the_time_of_well_formed_fixes(town, number):
    traveller = simulate(town, number, days=7, seed=number, spacing_s=20)
    t, truth = traveller.fixes["t"], traveller.truth
    assert list(traveller.fixes) == FIX_COLUMNS
    assert (np.diff(t) > 0).all()
    assert (truth["end"] > truth["start"]).all()
    assert list(truth["start"]) == [t.iloc[0], *truth["end"].iloc[:-1]]
    assert truth["end"].iloc[-1] == t.iloc[-1] + 1


@pytest.mark.parametrize(("mode", "kinds"), [("car", ("street", "main")), ("bus", ("main",)), ("train", ("rail",))])
def test_vehicles_keep_to_the_ways_that_the_map_draws(town, dozen, mode, kinds):
    fixes = pd.concat(legs(dozen, mode)).iloc[::25]
    off = shapely.distance(shapely.points(fixes["lon"], fixes["lat"]), drawn(town, *kinds))
    assert np.percentile(off, 90) < 15 * METRE


@pytest.mark.parametrize(
    ("mode", "low", "high"),
    [("walk", 3, 6), ("bike", 10, 20), ("motorcycle", 18, 35), ("car", 18, 35), ("bus", 12, 25), ("train", 35, 70)],
)
def test_mean_speeds_are_those_of_a_town(dozen, mode, low, high):
    assert low < 3.6 * pd.concat(legs(dozen, mode))["logged_speed"].mean() < high


def test_trips_join_up_from_door_to_door_with_transfers_and_errands(dozen):
    for one in dozen:
        assert list(one.trips["origin"]) == ["home", *one.trips["destination"].iloc[:-1]]
        lasting = (one.legs["end"] - one.legs["start"]).groupby(one.legs["trip"]).sum()
        assert list(lasting) == list(one.trips["end"] - one.trips["start"])
    trips = pd.concat(one.trips.assign(stay_s=one.trips["start"].shift(-1) - one.trips["end"]) for one in dozen)
    errands = trips["stay_s"][trips["destination"] == "errand"]
    assert len(errands) >= 4
    assert errands.between(180, 900).all()
    assert sum((one.legs["line"].ne("").groupby(one.legs["trip"]).sum() == 2).sum() for one in dozen) >= 4


def test_a_ride_begins_and_ends_at_the_stops_that_the_truth_names(town, dozen):
    stops = town.stops.stops.set_index("name")
    for one in dozen:
        for ride in one.legs[one.legs["mode"].isin(["bus", "train"])].itertuples():
            for name, t in ((ride.board_stop, ride.start), (ride.alight_stop, ride.end)):
                off = [np.interp(t, one.fixes["t"], one.fixes[axis]) - stops[axis][name] for axis in ("lat", "lon")]
                assert np.hypot(*off) < 150 * METRE


@pytest.mark.parametrize("name", PHONES)
def test_a_phone_changes_the_fixes_but_not_the_travel(town, name):
    plain, spoilt = simulate(town, 3, days=2, spacing_s=5), simulate(town, 3, days=2, phone=PHONES[name])
    pd.testing.assert_frame_equal(plain.legs, spoilt.legs)
    assert list(spoilt.fixes) == FIX_COLUMNS
    assert 100 < len(spoilt.fixes) < 2 * 86_400 / PHONES[name].spacing_s + 1
    assert (np.diff(spoilt.fixes["t"]) > 0).all()


def test_a_phone_in_a_train_gives_a_few_masts(town):
    fixes = pd.concat(legs([simulate(town, 3, days=1, phone=PHONES["masts"])], "train"))
    assert fixes["accuracy"].min() >= 700
    assert len(fixes.drop_duplicates(["lat", "lon"])) < len(fixes) / 2


def test_a_phone_that_logs_on_the_move_wakes_far_from_home(town):
    one = simulate(town, 2, days=1, phone=PHONES["on the move"])
    first = one.fixes[one.fixes["t"] > one.trips["start"].iloc[0]].iloc[0]
    assert 250 * METRE < np.hypot(*(first[["lat", "lon"]].to_numpy() - one.home)) < 500 * METRE
