import pickle
from dataclasses import replace

import numpy as np
import pytest
import shapely

from modedetect.formats.transit.streets import RAILS, ROADS, street_table
from modedetect.study.importing.stops import store_stops
from modedetect.study.modelling.method_inputs import read_network
from modedetect.transit.ways import Ways
from tests.journeys import stops_at

DEGREE_M = 111_195
# The street lies just south of the edge between two cells, at 60°, where a degree east is half as long.
STREETS = street_table(
    [1, 2, 3],
    ["street", "street", "rail"],
    ["Quay", "Lane", ""],
    [
        shapely.LineString([(4.9, 59.9999), (5.2, 59.9999)]),
        shapely.LineString([(5.01, 59.99), (5.01, 60.01)]),
        shapely.LineString([(5.02, 59.9), (5.02, 60.1)]),
    ],
)


def test_distances_are_in_metres_and_reach_across_the_edge_of_a_cell():
    ways = Ways.of(STREETS)
    lat, lon = np.array([59.9999 + 40 / DEGREE_M, 60.02, np.nan, 10]), np.array([5.1, 5.02 + 60 / DEGREE_M, 5, 10])
    assert ways.distance_m(lat, lon, ROADS) == pytest.approx([40, np.inf, np.inf, np.inf], abs=0.1)
    assert ways.distance_m(lat, lon, RAILS) == pytest.approx([np.inf, 30, np.inf, np.inf], abs=0.1)


def test_only_positions_among_side_streets_are_covered():
    assert Ways.of(STREETS).covers(np.array([60.005, 60.04, 60.09]), np.full(3, 5.02)).tolist() == [True, False, False]
    assert not Ways()


def test_a_study_hands_its_ways_to_the_methods_in_any_process(empty_study):
    assert store_stops(empty_study, "town", replace(stops_at(0, 100), streets=STREETS))
    assert not store_stops(empty_study, "again", replace(stops_at(0, 100), streets=STREETS))
    ways = pickle.loads(pickle.dumps(read_network(empty_study))).ways
    assert ways.distance_m(np.array([60.05]), np.array([5.02]), RAILS).tolist() == [0]
