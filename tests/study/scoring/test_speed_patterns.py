import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modedetect.errors import Cancelled, Forbidden, Refusal
from modedetect.methods.settings import DiscriminantChoice
from modedetect.study.access import Actor
from modedetect.study.edits import act
from modedetect.study.importing.imports import store_fixes
from modedetect.study.modelling.models import ModelChoice, choice_for, chosen_model, load_model
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.scoring.speed_patterns import analyse, last_analysis, sequences, use_metrics
from modedetect.study.settings import change_settings, read_settings
from modedetect.timeline.actions import Action, Span
from modedetect.traces.sequences import SequenceLimits

T0 = 1_700_000_000


def log_speeds(study, participant, speeds_kmh, lat=52.0):
    """A fix each second, going north at the logged speed."""
    speed = np.array(speeds_kmh) / 3.6
    fixes = {"t": T0 + np.arange(len(speed), dtype=float), "lat": lat + np.cumsum(speed) / 111_195, "lon": 5.0}
    store_fixes(study, participant, participant, pd.DataFrame({**fixes, "logged_speed": speed, "accuracy": np.nan}))


def label(study, participant, *spans, action="label"):
    spans = [Span(start=T0 + start, end=T0 + end, mode=mode) for start, end, mode in spans]
    act(study, participant, [Action(id=f"{participant} {spans[0].start}", action=action, spans=spans)])


def commute(study, participant, vehicle, seed):
    """Three walks and three rides, each of 100 s and followed by a halt of 20 s."""
    rng = np.random.default_rng(seed)
    runs = [np.r_[rng.normal(kmh, kmh / 20, 100), np.zeros(20)] for kmh in (5, 5, 5, 40, 40, 40)]
    log_speeds(study, participant, np.concatenate(runs), lat=50 + seed)
    label(study, participant, (0, 360, "walk"), (360, 720, vehicle))


@pytest.fixture
def commuters(empty_study):
    for seed, vehicle in enumerate(["car", "car", "car", "car", "car", "bus"]):
        commute(empty_study, f"P{seed}", vehicle, seed)
    return empty_study


def test_indoor_and_unsure_time_is_removed_and_its_share_is_told(empty_study):
    log_speeds(empty_study, "A", [4] * 40 + [0] * 10 + [4] + [0] * 9 + [4] * 40)
    label(empty_study, "A", (0, 10, "indoor"), (10, 15, "unsure"), (15, 100, "walk"))
    found = sequences(empty_study)
    assert (found[["start", "end"]] - T0).to_numpy().tolist() == [[15, 40], [60, 100]]
    time = analyse(empty_study).time.set_index("time")
    assert time["seconds"][time["seconds"] > 0].to_dict() == {
        "In sequences": 65,
        "In sequences of one fix (1)": 1,
        "At zero speed during travel": 19,
        "Labelled indoor": 10,
        "Labelled unsure": 5,
    }
    assert time["share"]["Labelled indoor"] == pytest.approx(0.1)


def test_only_a_change_of_label_ends_a_sequence_and_bulk_labels_give_none(empty_study):
    log_speeds(empty_study, "A", [15] * 100)
    label(empty_study, "A", (0, 20, "bike"), (20, 40, "bike"), (40, 60, "car"))
    act(empty_study, "A", [Action(id="cut", action="split", at=T0 + 20, spans=[Span(start=T0, end=T0 + 40)])])
    label(empty_study, "A", (60, 100, "bus"), action="route")
    assert sequences(empty_study)[["mode", "duration_s"]].to_numpy().tolist() == [["bike", 40], ["car", 20]]


def test_a_study_without_labels_has_no_sequences_and_is_told_what_to_do(empty_study):
    assert sequences(empty_study).empty
    log_speeds(empty_study, "A", [15] * 100)
    assert sequences(empty_study).empty
    with pytest.raises(Refusal, match="Confirm or correct"):
        analyse(empty_study)


def test_one_person_gets_the_tables_and_the_reason_for_no_scores(empty_study):
    commute(empty_study, "A", "car", seed=0)
    patterns = analyse(empty_study)
    assert patterns.table_one["sequences"].tolist() == [3, 3]
    assert (patterns.left_out, patterns.best_metrics) == (["walk", "car"], ())
    assert "two people or more" in patterns.why_no_scores


def test_modes_that_speed_separates_score_one_in_every_variant(commuters):
    patterns = analyse(commuters)
    assert (patterns.modes, patterns.left_out) == (["walk", "car"], ["bus"])
    merged = replace(patterns, merged=True, both_sides=False)
    assert (merged.modes, merged.left_out) == (["walk", "motorised"], [])
    for variant in (patterns, merged):
        assert variant.best_metrics == ("mean_kmh",)
        assert variant.ranking[["kappa_median", "splits"]].iloc[0].tolist() == [1, 15]
        assert set(variant.by_duration(["p95_kmh"]).dropna()["kappa"]) == {1}


def test_a_recording_filed_under_two_people_cannot_vouch_for_itself(empty_study):
    commute(empty_study, "A", "car", seed=0)
    commute(empty_study, "B", "car", seed=0)
    assert analyse(empty_study).left_out == ["walk", "car"]


def test_the_analysis_is_kept_until_labels_or_its_settings_change(commuters):
    def never(share, text):
        raise AssertionError(text)

    analyse(commuters)
    analyse(commuters, never)
    label(commuters, "P0", (10, 120, "bike"))
    stale, current = last_analysis(commuters)
    assert (stale.left_out, current) == (["bus"], False)
    assert analyse(commuters).left_out == ["bike", "bus"]
    change_settings(commuters, SequenceLimits, zero_kmh=3)
    assert not last_analysis(commuters)[1]


def test_a_cancelled_analysis_keeps_nothing(commuters):
    def cancel(share, text):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        analyse(commuters, cancel)
    assert last_analysis(commuters)[0] is None


def test_someone_withdrawn_during_the_analysis_is_not_kept_in_it(commuters):
    pending = ["P0"]

    def withdraw_halfway(share, text):
        if share > 0.5 and pending:
            withdraw(commuters, pending.pop())

    with pytest.raises(Cancelled, match="withdrawn"):
        analyse(commuters, withdraw_halfway)
    assert last_analysis(commuters)[0] is None


def test_the_best_combination_becomes_the_discriminant_and_the_analysis_stays_current(commuters):
    before = chosen_model(commuters, ModelChoice)
    use_metrics(commuters, analyse(commuters).best_metrics)
    assert load_model(commuters, choice_for(commuters, "discriminant")).features == ("mean_kmh",)
    assert chosen_model(commuters, ModelChoice) == before
    assert last_analysis(commuters)[1]


def test_metrics_that_cannot_be_fitted_are_not_taken_up(empty_study):
    commute(empty_study, "A", "car", seed=0)
    with pytest.raises(Refusal, match="at least 10 labelled legs"):
        use_metrics(empty_study, ["rcm"])
    assert read_settings(empty_study, DiscriminantChoice) == DiscriminantChoice()


@pytest.mark.parametrize("operation", [analyse, last_analysis, sequences])
def test_only_the_owner_sees_the_whole_study(empty_study, operation):
    with pytest.raises(Forbidden):
        operation(replace(empty_study, actor=Actor("reviewer", "R", key=1)))


def test_the_command_prints_the_chosen_variant_as_text_or_json(commuters, command):
    text = command("speed-patterns", commuters.folder.path, "--use-best")
    assert text.returncode == 0, text.stderr
    assert "only one person used it: bus" in text.stdout
    assert "0.73 (0.72–0.74)" in text.stdout
    assert read_settings(commuters, DiscriminantChoice).metrics == ("mean_kmh",)
    result = json.loads(
        command("speed-patterns", commuters.folder.path, "--merged", "--metric", "rcm", "--json").stdout
    )
    assert (result["modes"], result["duration_metrics"]) == (["walk", "motorised"], ["rcm"])
    assert len(result["ranking"]) == 63
    assert [band["sequences"] for band in result["durations"]] == [0, 0, 0, 36]


def test_the_command_names_a_metric_that_it_does_not_know(empty_study, command):
    refused = command("speed-patterns", empty_study.folder.path, "--metric", "top")
    assert refused.returncode
    assert refused.stderr.startswith("There is no metric top.")


def test_exported_sequences_hold_the_metrics_worked_by_hand(empty_study, command, tmp_path):
    log_speeds(empty_study, "007", [0, 2, 4, 8, 6, 0])
    label(empty_study, "007", (0, 6, "walk"))
    done = command("export", empty_study.folder.path, "sequences", tmp_path / "out.csv")
    assert done.returncode == 0, done.stderr
    (row,) = pd.read_csv(tmp_path / "out.csv", dtype={"participant": str}).to_dict("records")
    assert (row["participant"], row["start"], row["duration_s"]) == ("007", "2023-11-14T23:13:21+01:00", 4)
    assert [row["sd_kmh"], row["rcm"], row["deceleration"]] == pytest.approx([(20 / 3) ** 0.5, 8**0.5, -2], abs=1e-4)


def test_one_variant_is_computed_alone_and_the_other_is_added_later(commuters):
    alone = analyse(commuters, merged=True)
    assert "motorised" in alone.modes
    assert last_analysis(commuters) == (None, False)
    whole = analyse(commuters)
    assert last_analysis(commuters)[1]
    assert "motorised" not in whole.modes
    assert replace(whole, merged=True).ranking.equals(alone.ranking)
