import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.transit.following import match_transit
from modedetect.transit.network import Network
from tests.journeys import degrees, stops_at


def test_without_stops_nothing_is_near():
    distance, stop = Network.of([]).nearest([1], [2])
    assert (distance.tolist(), stop.tolist()) == ([np.inf], [-1])
    assert Network.of([]).near([1], [2], 1000).empty


def test_files_add_up_and_their_calls_keep_their_stops():
    network = Network.of([stops_at(0, 100), stops_at(500, 900, kind="train")])
    assert network.calls.to_numpy().tolist() == [[0, 0], [0, 1], [1, 2], [1, 3]]
    assert network.lines["line"].tolist() == [0, 0, 1, 1]


def test_the_nearest_stop_is_of_the_kind_asked_for_also_after_pickling():
    network = Network.of([stops_at(0, 100), stops_at(500, 900, kind="train")])
    assert network.nearest(*degrees([130], 40)) == ([pytest.approx(50, abs=0.1)], [1])
    copy = pickle.loads(pickle.dumps(network))
    assert copy.nearest(*degrees([130], 0), ["train"]) == ([pytest.approx(370, abs=0.1)], [2])
    assert copy.near(*degrees([130, 1000], 0), 110)["name"].tolist() == ["100 m", "900 m"]


@given(st.floats(-75, 75), st.sampled_from([-180, -71.3, 0, 179.98]))
def test_a_line_is_followed_and_its_stops_are_passed_anywhere_on_earth(lat, lon):
    # The course joins a line after 1 km and leaves it 3 km on. Another line has a stop at 2,500 m.
    network = Network.of([stops_at(1000, 2000, 4000, origin=(lat, lon)), stops_at(2500, 2550, origin=(lat, lon))])
    along = np.arange(0, 6000, 50.0)
    near = match_transit(network, ["bus"], *degrees(along, 20, (lat, lon)), along)
    assert near.followed_m[(along >= 1100) & (along <= 3900)] == pytest.approx(3000, abs=300)
    assert not near.followed_m[(along < 800) | (along > 4200)].any()
    assert (near.stop_m[40], near.call_m[40]) == pytest.approx((20, 20), abs=0.5)
    assert (near.stop_m[50], near.call_m[50]) == pytest.approx((20, 150), abs=0.5)
