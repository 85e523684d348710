import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modedetect.traces.limits import TraceLimits
from modedetect.traces.sequences import METRICS, SequenceLimits, find_sequences, observed_seconds

T0 = 1_700_000_000


def trace(speeds_kmh, seconds=None, logged=True):
    seconds = np.arange(len(speeds_kmh)) if seconds is None else np.array(seconds)
    columns = {"t": T0 + seconds.astype(float), "speed": np.array(speeds_kmh) / 3.6}
    return pd.DataFrame({**columns, "logged": logged, "inferred": False})


def intervals(*edges):
    return pd.DataFrame(T0 + np.array(edges, dtype=np.int64).reshape(-1, 2), columns=["start", "end"])


def cut(fixes, *edges):
    return find_sequences(fixes, intervals(*edges or [(0, 100_000)]), SequenceLimits(), TraceLimits())


def spans(found):
    return list(zip(found["start"] - T0, found["end"] - T0, strict=True))


def test_the_seven_metrics_match_a_case_worked_by_hand():
    # Deviations from 5 are -3, -1, 3, 1, and the differences are 2, 4, -2.
    (found,) = cut(trace([0, 2, 4, 8, 6, 0])).to_dict("records")
    expected = [5, 8, (20 / 3) ** 0.5, 8**0.5, 1.2**0.5, 4, -2]
    assert [found[name] for name in METRICS] == pytest.approx(expected)
    assert (found["start"] - T0, found["end"] - T0) == (1, 5)


def test_a_percentile_that_falls_between_two_speeds_is_their_mean():
    assert cut(trace(range(1, 21)))["p95_kmh"].item() == pytest.approx(19.5)


def test_differences_are_divided_by_their_interval():
    found = cut(trace([10, 20, 14], seconds=[0, 5, 7]))
    assert found[["acceleration", "deceleration", "rcm"]].iloc[0].tolist() == pytest.approx([2, -3, 6.5**0.5])


def test_a_single_fix_has_no_metrics_and_constant_speed_no_standardised_rate():
    single, constant = cut(trace([0, 7, 0, 3.3, 3.3, 3.3])).to_dict("records")
    assert single["fixes"] == 1
    assert all(np.isnan(single[name]) for name in METRICS)
    assert [name for name in METRICS if np.isnan(constant[name])] == ["rcm_standardised"]


def test_a_change_of_label_ends_a_sequence_and_time_between_labels_is_left_out():
    found = cut(trace([5] * 30), (0, 10), (10, 15), (20, 30))
    assert spans(found) == [(0, 10), (10, 15), (20, 30)]
    assert found["interval"].tolist() == [0, 1, 2]


def test_a_gap_ends_a_sequence_but_a_few_missing_fixes_do_not():
    assert spans(cut(trace([5] * 8, seconds=[0, 1, 2, 8, 9, 50, 51, 52]))) == [(0, 10), (50, 53)]


def test_the_usual_spacing_of_a_slow_logger_is_no_gap():
    assert spans(cut(trace([30] * 6, seconds=[0, 60, 120, 180, 420, 480]))) == [(0, 240), (420, 540)]


def test_a_crawl_counts_as_zero_only_where_it_was_not_logged():
    assert spans(cut(trace([5, 5, 1, 5, 5]))) == [(0, 5)]
    assert spans(cut(trace([5, 5, 1, 5, 5], logged=False))) == [(0, 2), (3, 5)]


def test_observed_time_includes_standing_but_not_gaps():
    fixes = trace([0, 0, 5, 5, 5, 0], seconds=[0, 1, 2, 3, 500, 501])
    found = observed_seconds(fixes, intervals((0, 600), (700, 800)), SequenceLimits(), TraceLimits())
    assert found.tolist() == [6, 0]


@pytest.mark.parametrize(("speeds", "edges"), [([], [(0, 9)]), ([5, 5], []), ([0, 0], [(0, 9)])])
def test_nothing_to_cut_gives_an_empty_table(speeds, edges):
    found = find_sequences(trace(speeds), intervals(*edges), SequenceLimits(), TraceLimits())
    assert found.empty
    assert set(METRICS) <= set(found)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 14), st.integers(1, 6)), min_size=1, max_size=120))
def test_metrics_agree_with_a_plain_loop(fixes):
    speed, steps = np.array(fixes, dtype=float).T
    seconds = np.cumsum(steps)
    expected = []
    for rows in np.split(np.arange(len(speed)), np.flatnonzero(speed == 0)):
        rows = rows[speed[rows] > 0]
        if len(rows) > 1:
            run, change = speed[rows], np.diff(speed[rows]) / np.diff(seconds[rows])
            rcm, sd = np.sqrt(np.sum(change**2) / (len(run) - 1)), run.std(ddof=1)
            top, low = np.percentile(change, [95, 5], method="averaged_inverted_cdf")
            p95 = np.percentile(run, 95, method="averaged_inverted_cdf")
            expected.append([run.mean(), p95, sd, rcm, rcm / sd if sd else np.nan, top, low])
    found = cut(trace(speed, seconds)).query("fixes > 1")[list(METRICS)]
    np.testing.assert_allclose(found, np.reshape(expected, (-1, 7)), atol=1e-7)
