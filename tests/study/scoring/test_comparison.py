import json
import shutil
import time
import uuid

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from modedetect.analysis.scoring import findings
from modedetect.errors import Cancelled, Refusal
from modedetect.formats.contents import FIX_COLUMNS
from modedetect.methods.hanoi_features import FEATURES
from modedetect.methods.model import Model
from modedetect.methods.settings import RuleLimits
from modedetect.modes import DEFAULT_MODES
from modedetect.study.access import open_study
from modedetect.study.audit import Audit, audit_days
from modedetect.study.demo import build_demo
from modedetect.study.edits import save_edits
from modedetect.study.fixes import read_fixes
from modedetect.study.importing.imports import store_fixes
from modedetect.study.modelling.detection import detect, stale_detections
from modedetect.study.modelling.models import ModelChoice, chosen_model, import_model_bytes, model_file
from modedetect.study.modelling.training import examples, train
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.scoring import experiments, retraining, tuning
from modedetect.study.scoring.comparison import compare, compare_in_turn, last_comparison
from modedetect.study.scoring.cross_validation import cross_validation_models, held_out_detections, study_folds
from modedetect.study.scoring.measured_legs import all_true_legs
from modedetect.study.settings import change_settings, read_settings
from modedetect.timeline.edits import Circumstances, Edit, Mark

METHODS = ("rules", "forest", "discriminant", "context")
MODES = [mode.name for mode in DEFAULT_MODES]


@pytest.fixture(scope="module")
def built_comparison(built_study, tmp_path_factory):
    study = open_study(shutil.copytree(built_study.folder.path, tmp_path_factory.mktemp("compared") / "study"))
    compare(study)
    return study


@pytest.fixture
def compared(built_comparison, tmp_path):
    return open_study(shutil.copytree(built_comparison.folder.path, tmp_path / "compared"))


def label(study, legs, source="corrected", **circumstances):
    for id, rows in legs.groupby("participant"):
        marks = tuple(Mark("label", *leg) for leg in rows[["start", "end", "mode"]].itertuples(index=False))
        cuts = tuple(Mark("cut", mark.start, mark.start) for mark in marks)
        edit = Edit(uuid.uuid4().hex, "label", source, marks + cuts, None, Circumstances(**circumstances))
        save_edits(study, id, [edit])


def shuffled(legs):
    return legs.assign(mode=np.random.default_rng(0).permutation(legs["mode"].to_numpy()))


def test_the_command_agrees_with_a_plain_loop_over_scikit_learn(compared, command):
    # A seeded forest depends on the order of its rows.
    legs, true, named = examples(compared, "forest").sort_values(["start", "end", "mode"]), [], []
    for id in legs["participant"].unique():
        fitted, held = legs[legs["participant"] != id], legs[legs["participant"] == id]
        forest = RandomForestClassifier(100, random_state=0).fit(fitted[list(FEATURES)], fitted["mode"])
        true += list(held["mode"])
        votes = pd.DataFrame(forest.predict_proba(held[list(FEATURES)]), columns=forest.classes_)
        named += list(votes.filter(MODES).round(6).idxmax(axis=1))  # A tie goes to the first in the study's list.

    printed = json.loads(command("evaluate", compared.folder.path, "--method", "forest", "--json").stdout)
    assert list(printed["methods"]) == ["forest"]
    forest = printed["methods"]["forest"]
    assert forest["modes"] == MODES
    assert forest["confusion"] == confusion_matrix(true, named, labels=MODES).tolist()
    assert forest["kappa"] == pytest.approx(cohen_kappa_score(true, named))
    assert forest["accuracy"] == pytest.approx(np.mean(np.equal(true, named)))


def test_the_command_prints_all_methods_and_refuses_an_unknown_one(compared, command):
    text = command(
        "evaluate", compared.folder.path, "--groups", "--by", "device", "--since", 0, "--fit-thresholds"
    ).stdout
    assert all(word in text for word in (*METHODS, "never saw that participant", "motorised", "Simulated logger"))
    assert all(word in text for word in ("Did the labels since model 0 help?", "Thresholds on unseen legs"))
    refused = command("evaluate", compared.folder.path, "--method", "magic")
    assert refused.returncode == 1
    assert refused.stderr.startswith("There is no method magic")


def test_no_answer_for_a_person_depends_on_their_own_labels(compared):
    before = compare(compared).rows.query("participant == 'S02'")
    label(compared, before.assign(mode="train"))
    after = compare(compared).rows.query("participant == 'S02'")
    assert set(after["mode"]) == {"train"}
    pd.testing.assert_frame_equal(after[list(METHODS)], before[list(METHODS)])


def test_with_shuffled_labels_every_kappa_is_about_zero(tmp_path):
    study = build_demo(tmp_path / "study", people=4, days=7, labelled_days=7, spacing_s=20)
    label(study, shuffled(all_true_legs(study)))
    found = compare(study)
    assert found.methods == METHODS
    assert found.scores().table()["kappa"].abs().max() < 2.5 / np.sqrt(len(found.rows)) < 0.2


def test_bulk_and_blind_labels_are_never_the_truth(study):
    before = compare(study, ["forest"]).rows
    days_later = before.assign(start=before["start"] + 2 * 86_400, end=before["end"] + 2 * 86_400, mode="train")
    label(study, pd.concat([before.assign(mode="train"), days_later]), source="bulk")
    label(study, pd.concat([before.assign(mode="car"), days_later]), blind=True)
    columns = ["participant", "start", "mode", "forest"]
    pd.testing.assert_frame_equal(compare(study, ["forest"]).rows[columns], before[columns])


def test_part_of_a_recording_filed_under_another_person_stays_on_their_side(study):
    legs = all_true_legs(study).query("participant == 'S03'")[:4]
    fixes = read_fixes(study, "S03", float(legs["start"].min()), float(legs["end"].max()))
    store_fixes(study, "twin", "a part", fixes[list(FIX_COLUMNS)])
    label(study, legs.assign(participant="twin"))
    for found in (compare(study, ["forest"]), experiments.compare_at_random(study, ["forest"])):
        assert "share a recording" in findings.describe_split(found)
    folds = study_folds(study)
    assert not folds.training_rows(legs, folds.fold_of(legs.assign(participant="twin"))[0]).any()
    assert len(set(folds.groups.values())) == 4


def test_two_people_are_split_by_day_and_it_says_so(tmp_path):
    study = build_demo(tmp_path / "study", people=2, days=3, labelled_days=3, spacing_s=20)
    found = compare(study, ["forest"])
    assert "the split is by day" in findings.describe_split(found)
    dates = pd.to_datetime(found.rows["start"] + 7 * 3600, unit="s").dt.date
    assert sorted(pd.Series(found.folds.fold_of(found.rows)).groupby(dates).agg(set).map(tuple)) == [(0,), (1,), (2,)]

    detected = held_out_detections(study, "S01", cross_validation_models(study, "forest"))
    assert (detected["start"].to_numpy()[1:] == detected["end"].to_numpy()[:-1]).all()


def test_with_too_few_labels_it_says_what_is_missing(empty_study, study):
    with pytest.raises(Refusal, match="at least 10 labelled legs, and there are 0"):
        compare(empty_study)
    legs = all_true_legs(study)
    first_day = legs["start"] < legs["start"].min() + 18 * 3600
    label(study, legs[~first_day].assign(mode="unsure"))
    label(study, legs[first_day].groupby("participant").tail(-3).assign(mode="unsure"))
    few = compare(study, ["rules", "forest"])
    assert few.methods == ("rules",)
    assert "needs at least 10 labelled legs, and there are 9" in few.missing["forest"]

    label(study, legs[first_day])
    label(study, legs[legs["participant"] > "S02"].assign(mode="unsure"))
    with pytest.raises(Refusal, match="Label a second day"):
        study_folds(study)
    label(study, legs.assign(mode="walk"))
    with pytest.raises(Refusal, match="at least two modes, and all are walk"):
        compare(study)


def test_scores_are_kept_until_a_label_changes_and_a_cancel_keeps_the_old_ones(compared):
    def cancel(share, text):
        raise Cancelled

    old = compare(compared, progress=cancel)
    assert last_comparison(compared)[1]
    label(compared, old.rows[:1].assign(mode="bus"))
    with pytest.raises(Cancelled):
        compare(compared, progress=cancel)
    stale, current = last_comparison(compared)
    assert not current
    pd.testing.assert_frame_equal(stale.rows, old.rows)


def test_the_audit_sample_and_the_queue_are_scored_on_their_own(study):
    change_settings(study, Audit, share=1)
    legs = all_true_legs(study)
    label(study, legs[:3], order="queue")
    label(study, legs[3:5], source="confirmed", order="days")
    label(study, legs[:1].assign(start=lambda leg: leg["start"] + 2 * 86_400, end=lambda leg: leg["start"] + 90))
    found = compare(study, ["rules"])
    counts = found.subset_sizes()
    assert [counts[name] for name in ("hard", "confirmed", "imported")] == [3, 2, len(legs) - 5]
    days = audit_days(study).query("checked").itertuples()
    expected = sum(((legs["participant"] == d.participant) & legs["start"].between(d.start, d.end)).sum() for d in days)
    assert 0 < expected == found.only("audit").scores().confusion("rules").sum()
    assert "tend to confirm the mode that they are shown" in findings.describe_labels(found)


def test_the_audit_sample_is_the_same_whichever_model_is_in_use(study):
    change_settings(study, Audit, share=1)
    legs = all_true_legs(study).query("participant == 'S01'")
    label(study, legs[:1].assign(start=lambda leg: leg["start"] + 2 * 86_400, end=lambda leg: leg["start"] + 90))
    before = compare(study, ["rules"]).rows["audit"]
    assert before.tolist().count(False) == 1  # The only label of its day.
    detect(study, "rules")
    assert last_comparison(study)[1]
    change_settings(study, Audit, seed=1)  # The same days, worked out afresh.
    assert compare(study, ["rules"]).rows["audit"].tolist() == before.tolist()


def test_it_says_why_labels_are_not_scored(study):
    legs = all_true_legs(study)
    stays = compare(study, ["rules"]).left_out["stay"]
    label(study, legs[:3].assign(mode=["unsure", "other", "indoor"]))
    label(study, legs[:2].assign(start=legs["start"] + 30 * 86_400, end=legs["end"] + 30 * 86_400))
    assert findings.describe_left_out(compare(study, ["rules"])) == (
        f"Of the study's {len(legs) + stays + 2} labels, {stays + 5} cannot be scored: {stays + 1} stationary or"
        " indoor, 1 unsure, 1 of a mode that the study does not list, 2 with fewer than two fixes."
    )


def test_methods_scored_in_turn_appear_one_by_one_and_score_as_they_do_together(study, compared):
    ready = []
    compare_in_turn(study, lambda share, text: ready.append(getattr(last_comparison(study)[0], "methods", ())))
    assert list(dict.fromkeys(ready)) == [METHODS[:count] for count in range(4)]
    pd.testing.assert_frame_equal(last_comparison(study)[0].rows, compare(compared).rows)


def test_raw_traces_are_scored_on_the_same_recorded_time_as_given_legs(compared):
    given, raw = compare(compared), experiments.compare_on_traces(compared)
    for method in METHODS:
        labelled = given.scores(minutes=True).confusion(method).sum(axis=1)[:6]
        assert raw.scores().confusion(method).sum(axis=1)[:6] == pytest.approx(labelled)
    assert raw.details["leg_f1"].between(0.3, 1).all()


def test_the_learning_curve_ends_in_the_main_comparison(compared):
    curve = experiments.learning_curve(compared)
    assert curve.query("method == 'context'")["legs"].tolist()[:2] == [0, 20]
    assert curve.query("method == 'forest'")["legs"].tolist()[0] == 20
    ends = curve.groupby("method")["kappa"].last()
    assert ends.to_dict() == compare(compared).scores().table().set_index("method")["kappa"][ends.index].to_dict()


def test_before_and_after_meet_the_same_legs_with_todays_labels(compared):
    right = compare(compared).rows
    label(compared, shuffled(right))
    then = time.time()
    label(compared, right)
    found = experiments.before_and_after(compared, "forest", then)
    before, after = found.scores().table()["kappa"]
    assert found.rows["mode"].tolist() == right["mode"].tolist()
    assert found.rows["after"].tolist() == right["forest"].tolist()
    assert before < after - 0.3
    unchanged = experiments.before_and_after(compared, "forest", time.time())
    assert findings.describe_change(unchanged, unchanged.scores()).startswith("No change")


def test_tuned_thresholds_are_scored_only_on_people_whom_they_were_not_tuned_on(compared):
    found = compare(compared)
    shown, held = (set(side.rows["participant"]) for side in tuning.tuning_split(compared, found))
    assert (len(shown), len(held)) == (3, 1)
    tuning.save_thresholds(compared, found, RuleLimits(walk_p95=50, walk_median=50))

    # Other labels deal the folds anew, but those who were seen stay seen.
    label(compared, found.rows[found.rows["participant"].isin(held)][:6].assign(mode="train"))
    later = compare(compared, ["rules"])
    assert set(tuning.tuning_split(compared, later)[1].rows["participant"]) == held
    assert later.rows["rules"].tolist() == found.rows["rules"].tolist()
    assert "tuned on these labels" in later.notes["rules"]

    tuning.reset_thresholds(compared)
    assert read_settings(compared, RuleLimits) == RuleLimits()
    change_settings(compared, RuleLimits, walk_p95=50, walk_median=50)
    assert set(compare(compared, ["rules"]).rows["rules"]) == {"walk"}


def test_retraining_detects_with_the_new_model_and_keeps_its_scores(compared):
    retraining.retrain(compared, "forest")
    first = chosen_model(compared)
    assert first.method == "forest"
    assert not stale_detections(compared)
    kappa = compare(compared).scores().table()["kappa"][1]

    label(compared, all_true_legs(compared)[:5].assign(mode="unsure"))
    train(compared, "forest")
    retraining.switch_model(compared, first)
    new, old = retraining.history(compared).itertuples()
    assert (old.kappa, old.in_use, old.current, old.legs) == (kappa, True, False, new.legs + 5)
    assert np.isnan(new.kappa)


def test_a_model_moves_to_another_study_and_one_that_cannot_detect_is_not_kept_in_use(compared, study):
    train(compared, "forest")
    retraining.switch_model(study, import_model_bytes(study, "theirs.model", model_file(compared)))
    assert model_file(study) == model_file(compared)
    good = chosen_model(study)
    with pytest.raises(Refusal, match="other features"):
        retraining.switch_model(study, import_model_bytes(study, "odd.model", Model("forest", ("a",), ()).to_bytes()))
    assert chosen_model(study) == chosen_model(study, ModelChoice) == good
    with pytest.raises(Refusal, match=r"notes\.txt: This is not a modedetect model"):
        import_model_bytes(study, "notes.txt", b"hello")


def test_a_withdrawal_takes_the_scores_with_it(compared):
    tuning.save_thresholds(compared, compare(compared), RuleLimits(walk_p95=3))
    withdraw(compared, "S02")
    assert last_comparison(compared) == (None, False)
    assert set(compare(compared, ["rules"]).rows["participant"]) == {"S01", "S03", "S04"}
