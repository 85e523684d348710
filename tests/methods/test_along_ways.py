from dataclasses import replace

import numpy as np
import pytest
import shapely

from modedetect.formats.transit.streets import street_table
from modedetect.methods import context
from modedetect.methods.along_ways import adjust_by_ways
from modedetect.traces.ticks import Ticks
from modedetect.transit.network import Network
from modedetect.transit.ways import Ways
from tests.journeys import degrees, intervals, method_inputs_with, trace_of

ORIGIN = (52.02, 5.01)
SIDE_STREETS = [("street", (-9000, north), (9000, north)) for north in (-500, 500)]
ROAD = ("main", (-100, 10), (9000, 10))
RAILS, PATH = ("rail", (-100, -5), (9000, -5)), ("cycleway", (-100, 3), (9000, 3))
LIKE_A_CAR = np.array([0.01, 0.09, 0.2, 0.5, 0.15, 0.05], np.float32)
"""Of walk, bike, motorcycle, car, bus and train."""


def inputs_with(*ways, never=()):
    shapes = [shapely.linestrings(*degrees(*np.array(way[1:], float).T, ORIGIN)[::-1]) for way in ways]
    table = street_table(range(len(ways)), [way[0] for way in ways], [""] * len(ways), shapes)
    return replace(method_inputs_with(never=never), network=Network.of([], Ways.of(table)))


def adjusted(inputs, speed=8, before=LIKE_A_CAR):
    ticks = Ticks.of(intervals((0, 300)))
    probabilities = np.tile(before[:, None], len(ticks.start))
    after = adjust_by_ways(probabilities, trace_of((300, speed), jitter_m=3, origin=ORIGIN), ticks, inputs)
    assert after.sum(axis=0) == pytest.approx(1)
    return after[:, 1:-1]


def test_along_rails_and_off_the_roads_is_a_train_also_where_a_road_then_runs_beside_them():
    assert (adjusted(inputs_with(*SIDE_STREETS, RAILS))[5] > 0.95).all()
    assert (adjusted(inputs_with(*SIDE_STREETS, RAILS, ("main", (1000, 10), (9000, 10))))[5] > 0.85).all()


def test_along_a_path_and_off_the_roads_is_no_car_bus_or_train_but_may_be_a_moped():
    after = adjusted(inputs_with(*SIDE_STREETS, PATH))
    assert (after[3:].sum(axis=0) < 0.02).all()
    assert after[2] / after[1] == pytest.approx(0.2 / 0.09)


def test_a_cyclist_on_a_path_beside_the_rails_stays_a_cyclist():
    assert adjusted(inputs_with(*SIDE_STREETS, RAILS, PATH))[1] == pytest.approx(0.09)


@pytest.mark.parametrize(
    ("ways", "speed"),
    [
        ([*SIDE_STREETS, ROAD, RAILS, PATH], 8),  # A tram in the street, and its pavement.
        ([*SIDE_STREETS, ("rail", (1000, -900), (1000, 900))], 8),  # A level crossing.
        ([RAILS], 8),  # A map without roads.
        ([*SIDE_STREETS, PATH], 20),  # Too fast for a path: the road is missing.
        ([*SIDE_STREETS, RAILS], 0.5),
    ],
)
def test_what_is_not_plain_changes_nothing(ways, speed):
    assert (adjusted(inputs_with(*ways), speed) == LIKE_A_CAR[:, None]).all()


def test_nothing_changes_without_ways_or_for_someone_who_never_takes_a_train():
    assert (adjusted(method_inputs_with()) == LIKE_A_CAR[:, None]).all()
    no_train = np.array([0.01, 0.09, 0.2, 0.5, 0.2, 0], np.float32)
    assert (adjusted(inputs_with(*SIDE_STREETS, RAILS), before=no_train) == no_train[:, None]).all()


def test_the_detector_calls_a_slow_ride_with_halts_a_train_only_on_rails_of_its_own():
    trace = trace_of((900, 0), *[(60, 9), (20, 0)] * 8, (900, 0), jitter_m=2, origin=ORIGIN)

    def longest_mode(inputs):
        legs = context.detect(context.untrained(inputs), trace, inputs).query("mode != 'stationary'")
        return legs["mode"][(legs["end"] - legs["start"]).idxmax()]

    assert longest_mode(inputs_with(*SIDE_STREETS, ROAD)) != "train"
    assert longest_mode(inputs_with(*SIDE_STREETS, RAILS)) == "train"
