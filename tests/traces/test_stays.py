import numpy as np
import pytest

from modedetect.demo.movement import drift
from modedetect.traces.cleaning import clean
from modedetect.traces.legs import cut_at_walking_pace
from modedetect.traces.limits import TraceLimits
from modedetect.traces.stays import segment_trace
from tests.journeys import LIMITS, METRES_A_DEGREE, T0, intervals, journey, trace_of

REST, WALK, DRIVE = (3600, 0), (600, 1.4), (600, 12)


def kinds(*parts, limits=LIMITS, **options):
    return segment_trace(trace_of(*parts, **options), limits)["mode"].tolist()


@pytest.mark.parametrize("spacing_s", [1, 10, 60, 120])
def test_a_trip_lies_between_two_stays_at_any_spacing(spacing_s):
    found = segment_trace(trace_of(REST, WALK, REST, spacing_s=spacing_s, jitter_m=3), LIMITS)
    assert found["mode"].tolist() == ["stationary", "travel", "stationary"]
    assert (found["end"] - T0).tolist() == pytest.approx([3600, 4200, 7800], abs=max(30, spacing_s))


@pytest.mark.parametrize("spacing_s", [11, 15, 30, 60])
def test_one_stray_fix_in_a_stay_is_no_trip(spacing_s):
    fixes = journey(REST, spacing_s=spacing_s)
    fixes.loc[len(fixes) // 2, "lat"] += 300 / METRES_A_DEGREE
    assert segment_trace(clean(fixes, LIMITS), LIMITS)["mode"].tolist() == ["stationary"]


@pytest.mark.parametrize("spacing_s", [1, 15, 60])
@pytest.mark.parametrize(("spread_m", "memory_s"), [(40, 0.1), (15, 120), (30, 300)])
def test_a_wandering_position_is_not_travel(spacing_s, spread_m, memory_s):
    fixes, rng = journey((8 * 3600, 0), spacing_s=spacing_s), np.random.default_rng(1)
    for axis in ("lat", "lon"):
        fixes[axis] += spread_m * drift(rng, len(fixes), memory_s / spacing_s) / METRES_A_DEGREE
    found = segment_trace(clean(fixes, LIMITS), LIMITS).query("mode == 'travel'")
    assert (found["end"] - found["start"]).sum() < 0.01 * 8 * 3600


def test_a_short_walk_between_two_quiet_stays_is_kept():
    assert kinds(REST, (150, 1.4), REST, jitter_m=2) == ["stationary", "travel", "stationary"]


def test_a_light_or_a_jam_does_not_end_a_trip():
    assert kinds(DRIVE, (120, 0), DRIVE, (720, 0), DRIVE, jitter_m=2) == ["travel"]


def test_turning_back_after_a_halt_makes_it_a_stay():
    assert kinds(DRIVE, (720, 0), (600, -12)) == ["travel", "stationary", "travel"]


def test_the_shortest_stay_is_a_setting():
    assert kinds(WALK, (200, 0), WALK) == ["travel"]
    assert kinds(WALK, (200, 0), WALK, limits=TraceLimits(stay_s=150)) == ["travel", "stationary", "travel"]


def test_a_logger_that_sleeps_at_home_is_at_home():
    assert kinds(WALK, (10 * 3600, 0.001, "silent"), WALK) == ["travel", "stationary", "travel"]


@pytest.mark.parametrize("silence", [(900, 8, "silent"), (3 * 86_400, 0, "silent")])
def test_a_silence_that_ends_elsewhere_or_lasts_for_days_is_a_gap(silence):
    found = segment_trace(trace_of(WALK, silence, WALK), LIMITS)
    assert found["mode"].tolist() == ["travel", "gap", "travel"]
    assert (found["end"] - T0).tolist() == [600, 600 + silence[0], 1200 + silence[0]]


def test_legs_are_cut_where_walking_pace_is_crossed_but_not_at_a_light():
    trace = trace_of(WALK, DRIVE, (200, 0), DRIVE, WALK)
    legs = cut_at_walking_pace(trace, intervals((0, 2600)))
    assert (legs["end"] - T0).tolist() == pytest.approx([600, 2000, 2600], abs=20)
