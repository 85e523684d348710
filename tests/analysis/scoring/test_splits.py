from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.analysis.scoring import duplicate_traces, splits

GROUPS = {"a": 0, "copy of a": 0, "b": 2, "c": 3, "d": 4, "e": 5}
spans = st.tuples(
    st.sampled_from(list(GROUPS)), st.integers(1, 400), st.integers(1, 150), st.sampled_from(["walk", "bus"])
)


def table(rows):
    legs = pd.DataFrame(rows, columns=["participant", "start", "seconds", "mode"])
    return legs.assign(end=legs["start"] + legs["seconds"])


@given(st.lists(spans, min_size=1, max_size=25), st.sampled_from(["participant", "day", "leg"]))
def test_no_model_is_fitted_to_a_moment_of_a_recording_that_it_is_scored_on(rows, by):
    legs = table(rows)
    folds = {
        "participant": lambda: splits.by_participant(legs, GROUPS),
        "day": lambda: splits.by_day(legs, GROUPS, np.arange(0, 600, 100)),
        "leg": lambda: splits.by_leg(legs, GROUPS),
    }[by]()
    for scored, fold in zip(legs.itertuples(), folds.fold_of(legs), strict=True):
        fitted = legs[folds.training_rows(legs, fold)]
        same = fitted[fitted["participant"].map(GROUPS) == GROUPS[scored.participant]]
        assert not ((same["start"] < scored.end) & (same["end"] > scored.start)).any()
        assert by != "participant" or same.empty


def test_a_leg_over_midnight_belongs_to_its_first_day():
    legs = table([("a", 10, 10, "walk"), ("a", 90, 20, "walk"), ("a", 150, 10, "walk")])
    folds = splits.by_day(legs, GROUPS, np.array([0, 100]))
    assert sorted(folds.training_rows(legs, fold).tolist() for fold in (0, 1)) == [
        [False, False, True],
        [True, True, False],
    ]


def test_the_only_two_cyclists_go_to_different_folds():
    rows = [(str(n), 1, 1, "walk") for n in range(12)] + [("0", 5, 1, "bike"), ("4", 5, 1, "bike")]
    legs = table(rows)
    folds = splits.by_participant(legs, {str(n): n for n in range(12)})
    assert len(set(folds.fold_of(legs[-2:]))) == 2
    assert np.bincount(folds.fold_of(legs[:12])).tolist() == [3, 3, 3, 3]


def ride(seed):
    """An hour along one road at 1 Hz, with a device's own error of about 4 m."""
    rng, t = np.random.default_rng(seed), np.arange(3600.0)
    return pd.DataFrame({"t": t, "lat": 21 + t * 6e-5 + rng.normal(0, 4e-5, 3600), "lon": rng.normal(105, 4e-5, 3600)})


def sharing(**traces):
    prints = [duplicate_traces.fingerprints(fixes).assign(participant=id) for id, fixes in traces.items()]
    return duplicate_traces.find_shared_fixes(pd.concat(prints))


@pytest.mark.parametrize(
    "copy",
    [lambda f: f, lambda f: f[1000:1700], lambda f: f[::3], lambda f: f.round(5)],
    ids=["whole", "part", "thinned", "rounded"],
)
def test_a_copy_of_a_recording_is_found(copy):
    assert sharing(a=ride(0), b=copy(ride(0)), c=ride(1)) == [{"a", "b"}]


def test_people_on_the_same_bus_are_no_copies():
    assert not any(sharing(a=ride(a), b=ride(b)) for a, b in combinations(range(4), 2))


def test_a_chain_of_copies_is_one_group():
    groups = duplicate_traces.group_people(list("abcde"), [{"a", "b"}, {"c", "d"}, {"b", "d"}])
    assert groups == {"a": 0, "b": 0, "c": 0, "d": 0, "e": 4}
