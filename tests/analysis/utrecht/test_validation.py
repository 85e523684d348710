from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score
from sklearn.neighbors import KNeighborsClassifier

from modedetect.analysis.utrecht import paper, summaries, validation
from modedetect.errors import Cancelled
from modedetect.modes import Modes
from modedetect.traces.sequences import METRICS

ORDER = ("walk", "bike", "car", "bus", "motorised")


def sample(people=6, each=60, seed=0):
    """Only the 95th percentile tells the modes apart."""
    rng = np.random.default_rng(seed)
    count = people * each
    mode = rng.choice(4, count, p=[0.4, 0.3, 0.2, 0.1])
    table = pd.DataFrame(rng.normal(size=(count, 7)), columns=list(METRICS))
    return table.assign(
        p95_kmh=table["p95_kmh"] + 2.5 * mode,
        mode=np.array(ORDER)[mode],
        participant=np.repeat([f"P{n:02d}" for n in range(people)], each),
        duration_s=rng.choice([10, 20, 45, 100, 200], count),
    )


def using(**modes):
    return pd.DataFrame(
        [(person, mode) for person, used in modes.items() for mode in used.split()], columns=["participant", "mode"]
    )


def test_there_are_63_combinations_and_all_495_splits_of_12_people():
    assert len(set(validation.COMBINATIONS)) == 7 + 21 + 35
    assert {tuple(np.flatnonzero(split)) for split in validation.splits(12).T} == set(combinations(range(12), 4))


@pytest.mark.parametrize(("people", "held"), [(13, 4), (46, 15), (500, 167)])
def test_more_people_get_a_seeded_sample_of_distinct_splits(people, held):
    drawn = validation.splits(people)
    assert np.unique(drawn, axis=1).shape == (people, 495)
    assert set(drawn.sum(axis=0)) == {held}
    assert (drawn == validation.splits(people)).all()


def test_the_two_rules_count_splits_as_worked_by_hand():
    # Two of six are held out in 15 ways. One takes both cyclists away; 2 x 4 take exactly one.
    plan = validation.make_design(using(a="walk bike", b="walk bike", c="walk", d="walk", e="walk", f="walk"), ORDER)
    assert (plan.tried, plan.held_out.shape[1], plan.both_sides.sum()) == (15, 14, 8)


def test_a_mode_of_one_person_is_left_out_unless_it_is_merged():
    table = using(a="walk bike car", b="walk bike bus", c="walk bike")
    plan = validation.make_design(table, ORDER)
    assert (plan.modes, plan.left_out) == (("walk", "bike"), ("car", "bus"))
    merged = validation.make_design(validation.merge_motorised(table, Modes().groups), ORDER)
    assert (merged.modes, merged.left_out) == (("walk", "bike", "motorised"), ())


@pytest.mark.parametrize("modes", [{}, {"a": "walk bike"}, {"a": "walk", "b": "walk bike"}])
def test_too_few_people_or_modes_give_no_split(modes):
    assert validation.make_design(using(**modes), ORDER).held_out.shape[1] == 0


def test_bands_include_their_upper_edge():
    assert validation.duration_band(pd.Series([2, 15, 16, 30, 31, 60, 61])).tolist() == [0, 0, 1, 1, 2, 2, 3]


def refitted(table, held_out, metrics, durations):
    held = table["participant"].isin(np.unique(table["participant"])[held_out])
    known, unknown = table[~held], table[held & table["duration_s"].isin(durations)]
    near = KNeighborsClassifier(5).fit(known[metrics], known["mode"]).predict_proba(unknown[metrics])
    votes = pd.DataFrame((5 * near).round() / known["mode"].value_counts().sort_index().to_numpy())
    named = votes.set_axis(np.unique(known["mode"]), axis=1)[list(ORDER[:4])].idxmax(axis=1).to_numpy()
    return cohen_kappa_score(unknown["mode"], named), np.mean(unknown["mode"] == named)


def test_the_sweep_agrees_with_refitting_scikit_learn():
    table = sample()
    plan = validation.make_design(table, ORDER)
    scores = validation.score_combinations(plan, k=5)
    assert len(scores) == 63 * 15
    for row in scores.sample(100, random_state=0).itertuples():
        metrics = list(validation.COMBINATIONS[row.combination])
        expected = refitted(table, plan.held_out[:, row.split], metrics, [100, 200])
        assert (row.kappa, row.agreement) == pytest.approx(expected)


def test_each_band_agrees_with_refitting_scikit_learn():
    table, metrics = sample(), list(paper.FIGURE_2_METRICS)
    plan = validation.make_design(table, ORDER)
    durations = dict(zip(validation.BANDS, [[10], [20], [45], [100, 200]], strict=True))
    for row in validation.by_duration(plan, metrics, k=5).itertuples():
        expected = refitted(table, plan.held_out[:, row.split], metrics, durations[row.band])
        assert (row.kappa, row.agreement) == pytest.approx(expected)


def test_the_telling_metric_ranks_first_and_shuffled_labels_leave_no_kappa():
    table = sample(people=9, each=300)
    best = summaries.ranking(validation.score_combinations(validation.make_design(table, ORDER), k=5)).iloc[0]
    assert "95th percentile" in best["metrics"]
    assert best["kappa_median"] > 0.6
    shuffled = table.assign(mode=np.random.default_rng(0).permutation(table["mode"].tolist()))
    ranked = summaries.ranking(validation.score_combinations(validation.make_design(shuffled, ORDER), k=5))
    assert ranked["kappa_median"].abs().max() < 0.07


def test_a_sequence_without_one_of_the_metrics_takes_no_part():
    table = sample()
    table.loc[::3, "rcm_standardised"] = np.nan
    counts = validation.confusions(validation.make_design(table, ORDER), ["rcm_standardised"], k=5)
    assert set(counts.sum(axis=(1, 2, 3))) == {2 * 40}


def test_the_sweep_can_be_cancelled():
    def cancel(share, text):
        if share > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        validation.score_combinations(validation.make_design(sample(), ORDER), k=5, progress=cancel)


def test_table_one_matches_a_case_worked_by_hand():
    table = pd.DataFrame(
        {"participant": list("aabb"), "mode": "bike", "duration_s": [2, 10, 60, 100], "mean_kmh": [4, 8, 12, 18]}
    )
    found = summaries.table_one(table, ORDER)
    assert list(found) == list(paper.table_one(merged=False))
    assert found.iloc[0].tolist() == ["bike", 2, 4, 35, 6, 80, 10, 6, 15, 2, 80, 60, 100, 15, 12, 18]


def test_each_band_has_its_share_of_the_time():
    scores = pd.DataFrame({"band": "Over a minute", "kappa": [0.2, np.nan, 0.6], "agreement": 1.0})
    found = summaries.duration_table(pd.DataFrame({"duration_s": [5, 15, 30, 150]}), scores)
    assert found["time_share"].tolist() == [0.1, 0.15, 0, 0.75]
    assert found["splits"].tolist() == [0, 0, 0, 2]
    assert found["kappa_median"].iloc[-1] == pytest.approx(0.4)
