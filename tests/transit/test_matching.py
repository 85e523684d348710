import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.intervals import spans_from
from modedetect.transit.naming import describe_candidates, name_rides
from modedetect.transit.network import BUS_KINDS, RAIL_KINDS, Network
from modedetect.transit.rides import measure_rides
from tests.bus_lines import HOP, lines_of
from tests.journeys import T0, degrees, journey

LOCAL = range(-1000, 4000, 500)
FOUR_HOPS = [*HOP * 3, HOP[0]]
NOTHING = ["", "", ""]


def whole(path):
    return measure_rides(path, spans_from([(path["t"].iloc[0], path["t"].iloc[-1])]))


def named(lines, path, kinds=BUS_KINDS, chosen=None):
    return (
        name_rides(Network.of([lines]), kinds, whole(path), [chosen])
        .loc[0, ["line", "board_stop", "alight_stop"]]
        .tolist()
    )


@given(st.floats(-70, 70), st.sampled_from([-71.3, 0, 179.99]), st.sampled_from([1, 5, 30]))
def test_the_line_that_goes_all_the_way_is_named_anywhere_on_earth_at_any_spacing(lat, lon, spacing_s):
    lines = lines_of(("turns off", [0, 500, 1000, (1000, 2000)]), ("32", LOCAL), origin=(lat, lon))
    path = journey(*FOUR_HOPS, spacing_s=spacing_s, jitter_m=5, origin=(lat, lon))
    assert named(lines, path) == ["32", "0 m", "2000 m"]


def test_halts_tell_a_local_line_from_an_express_on_the_same_street():
    lines = lines_of(("express", [-2000, 0, 2000, 4000]), ("local", LOCAL))
    assert named(lines, journey(*FOUR_HOPS))[0] == "local"
    assert named(lines, journey((200, 10)))[0] == "express"


def test_lines_that_share_the_whole_ride_give_the_stops_but_no_line_until_one_is_chosen():
    lines, path = lines_of(("1", LOCAL), ("2", [(0, 900), *LOCAL[2:]])), journey(*FOUR_HOPS)
    assert named(lines, path) == ["", "0 m", "2000 m"]
    assert named(lines, path, chosen="2") == ["2", "0 m", "2000 m"]
    assert named(lines, path, chosen="") == NOTHING
    assert named(lines, path, chosen="withdrawn line") == ["withdrawn line", "", ""]


def test_a_line_that_runs_the_other_way_here_is_no_candidate_unless_it_stands_for_both_directions():
    west, back = LOCAL[::-1], [(east, 800) for east in LOCAL]
    assert named(lines_of(("1", west), ("1", back)), journey(*FOUR_HOPS)) == NOTHING
    assert named(lines_of(("1", west), ("2", LOCAL)), journey(*FOUR_HOPS))[0] == "2"
    [only] = describe_candidates(Network.of([lines_of(("1", west))]), BUS_KINDS, whole(journey(*FOUR_HOPS)))
    assert (only["sure"], only["towards"]) == (True, "3500 m")
    assert [call["name"] for call in only["calls"]] == [f"{east} m" for east in range(0, 2500, 500)]


def test_a_ride_on_a_ring_may_pass_its_first_stop():
    ring = lines_of(("ring", [1000, 1500, 2000, (2000, 2000), (0, 2000), 0, 500, 1000]))
    [only] = describe_candidates(Network.of([ring]), BUS_KINDS, whole(journey(*HOP, (100, 10), *HOP[::-1])))
    assert (only["sure"], only["towards"], only["share"], only["stops"], only["halts"]) == (True, "", 1, 3, 2)
    assert [call["halted"] for call in only["calls"]] == [True, True, False, True, True]


def test_a_ride_that_leaves_the_line_is_described_but_not_named():
    lines, path = lines_of(("32", [0, 1000, 2000, 3000])), journey((500, 10))
    [only] = describe_candidates(Network.of([lines]), BUS_KINDS, whole(path))
    assert (only["share"], only["fits"]) == (pytest.approx(0.6, abs=0.03), False)
    assert named(lines, path) == NOTHING


def test_a_ride_underground_is_named_by_its_ends_but_an_unseen_bus_ride_is_not():
    lat, lon = degrees([100, 4000], [150, 100])
    path = pd.DataFrame({"t": [T0, T0 + 600], "lat": lat, "lon": lon})
    lines = [("M1", [0, (2000, 1000), 4000]), ("M2", [0, (0, 3000)])]
    assert named(lines_of(*lines, kind="subway"), path, RAIL_KINDS) == ["M1", "0 m", "4000 m"]
    assert named(lines_of(("32", [(100, 150), (4000, 100)])), path) == NOTHING


def test_a_label_far_from_any_fix_or_a_network_without_such_lines_names_nothing():
    path, network = journey(*FOUR_HOPS), Network.of([lines_of(("32", LOCAL))])
    rides = measure_rides(path, spans_from([(T0 - 9000, T0 - 8000), (T0, T0 + 290), (T0 + 9000, T0 + 9900)]))
    assert name_rides(network, BUS_KINDS, rides, [None] * 3)["line"].tolist() == ["", "32", ""]
    for other in (network, Network.of([])):
        assert np.isnan(name_rides(other, RAIL_KINDS, rides, [None] * 3)["board_lat"]).all()
        assert describe_candidates(other, RAIL_KINDS, whole(path)) == []
