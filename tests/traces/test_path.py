import numpy as np
import pytest

from modedetect.traces.path import LONGEST_THINNED_S, build_path
from tests.measured_timelines import trace_at


@pytest.mark.parametrize("speed", [1.3, 4.5, 12])
@pytest.mark.parametrize("spacing_s", [1, 5, 15])
@pytest.mark.parametrize("jitter_m", [0, 5, 10])
def test_distance_does_not_grow_with_jitter(speed, spacing_s, jitter_m):
    t = np.arange(0.0, 1801, spacing_s)
    east, north = np.random.default_rng(1).normal(0, jitter_m, (2, len(t)))
    assert build_path(trace_at(t, speed * t + east, north))["step_m"].sum() == pytest.approx(speed * 1800, rel=0.06)


def test_an_hour_of_standing_with_a_wandering_position_covers_no_distance():
    t = np.arange(0.0, 3600)
    assert build_path(trace_at(t, *np.random.default_rng(1).normal(0, 5, (2, len(t)))))["step_m"].sum() < 10


def test_corners_cost_little_distance():
    t = np.arange(0.0, 1801)
    sides, along = np.divmod(10 * t, 600)
    east, north = np.ceil(sides / 2) * 600 + along * (sides % 2 == 0), sides // 2 * 600 + along * (sides % 2)
    assert build_path(trace_at(t, east, north))["step_m"].sum() == pytest.approx(18_000, rel=0.03)


@pytest.mark.parametrize("spacing_s", [1, 7, 59, 170])
def test_a_thinned_halt_cannot_be_taken_for_a_gap(spacing_s):
    t = np.concatenate([np.arange(0.0, 5000, spacing_s), np.arange(9000.0, 12_000, spacing_s)])
    kept = build_path(trace_at(t, 0 * t))["t"].to_numpy()
    (gap,) = np.flatnonzero(np.diff(kept) > LONGEST_THINNED_S)
    assert (kept[gap], kept[gap + 1]) == (t[t < 5000][-1], 9000)
