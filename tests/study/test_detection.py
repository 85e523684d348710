import time

import pandas as pd
import pytest

from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.errors import Refusal
from modedetect.methods.settings import RuleLimits
from modedetect.modes import Modes
from modedetect.study.access import open_study
from modedetect.study.edits import set_label
from modedetect.study.importing.imports import store_fixes
from modedetect.study.modelling import detection
from modedetect.study.modelling.detection import detect, refresh_detections, stale_detections
from modedetect.study.modelling.models import chosen_model, export_model
from modedetect.study.modelling.training import train
from modedetect.study.modes import set_modes
from modedetect.study.participants import Habits
from modedetect.study.settings import change_settings, read_settings
from modedetect.study.timelines import read_detections, read_path, read_timeline
from modedetect.traces.limits import TraceLimits


@pytest.fixture(scope="module")
def week():
    fixes = simulate(build_town(), 2, days=7, spacing_s=10).fixes
    return [day for _, day in fixes.groupby((fixes["t"] + 6 * 3600) // 86_400)]  # Cut in the night.


def detected_at_once(path, days):
    study = open_study(path)
    store_fixes(study, "A", "all", pd.concat(days))
    refresh_detections(study)
    return study


def assert_same(one, other):
    pd.testing.assert_frame_equal(read_detections(one, "A"), read_detections(other, "A"), atol=1e-4)
    assert read_path(one, "A")["step_m"].sum() == pytest.approx(read_path(other, "A")["step_m"].sum(), rel=1e-3)


def test_days_that_come_in_any_order_give_what_one_import_gives(week, empty_study, tmp_path):
    for number in (3, 0, 6, 4, 1, 5, 2, *range(7, len(week))):
        store_fixes(empty_study, "A", f"day {number}", week[number])
        refresh_detections(empty_study)
    assert_same(empty_study, detected_at_once(tmp_path / "whole", week))


def test_a_long_trace_worked_in_pieces_gives_what_the_whole_gives(week, tmp_path, monkeypatch):
    whole = detected_at_once(tmp_path / "whole", week)
    monkeypatch.setattr(detection, "PIECE_FIXES", len(pd.concat(week)) // 3)
    assert_same(detected_at_once(tmp_path / "pieces", week), whole)


def test_a_new_day_reads_only_its_neighbours(week, tmp_path, monkeypatch):
    study, read, clean = detected_at_once(tmp_path / "study", week[:-1]), [], detection.clean
    monkeypatch.setattr(detection, "clean", lambda fixes, limits: read.append(len(fixes)) or clean(fixes, limits))
    store_fixes(study, "A", "last", week[-1])
    refresh_detections(study)
    assert len(week[-1]) <= sum(read) <= len(week[-1]) + len(week[-2])


def test_a_label_survives_retraining_a_threshold_and_reopening_to_the_second(study):
    set_label(study, "S01", "2025-03-05T08:01:07+07:00", "2025-03-05T08:09:53+07:00", "train")
    train(study, "forest")
    change_settings(study, TraceLimits, stay_s=900)
    detect(study)
    rows = read_timeline(open_study(study.folder.path), "S01")
    corrected = rows.loc[rows["source"] == "corrected", ["start", "end", "mode"]]
    assert corrected.to_numpy().tolist() == [[1741136467, 1741136993, "train"]]


def test_only_what_a_change_touches_is_out_of_date(study):
    modes = [mode.model_dump() for mode in read_settings(study, Modes).modes]
    set_modes(study, [{**mode, "colour": "#000000"} for mode in modes])
    set_label(study, "S01", "2025-03-05T08:00+07:00", "2025-03-05T08:10+07:00", "bus")
    assert not stale_detections(study)
    change_settings(study, Habits, "S02", never=("car",))
    assert list(stale_detections(study)) == ["S02"]


def test_the_study_as_of_an_earlier_time_keeps_its_thresholds_and_labels(study):
    detect(study, "rules")
    before, then = read_timeline(study, "S01"), time.time()
    time.sleep(0.05)
    change_settings(study, RuleLimits, walk_p95=0.5)
    set_label(study, "S01", "2025-03-05T08:00+07:00", "2025-03-05T08:10+07:00", "bus")
    refresh_detections(study)
    refresh_detections(study.as_of(then))
    pd.testing.assert_frame_equal(read_timeline(study.as_of(then), "S01"), before)
    assert "walk" not in set(read_detections(study, "S01")["mode"])


def test_a_named_method_is_used_until_the_studys_own_is_asked_for(study):
    train(study, "forest")
    detect(study, "rules")
    assert chosen_model(study).method == "rules"
    detect(study)
    assert chosen_model(study).method == "forest"


def test_a_model_file_detects_the_same_in_another_study(study, week, tmp_path):
    train(study, "rules")
    export_model(study, tmp_path / "pilot.model")
    by_file, by_name = (detected_at_once(tmp_path / name, week[:2]) for name in ("file", "name"))
    detect(by_file, model=tmp_path / "pilot.model")
    detect(by_name, "rules")
    assert_same(by_file, by_name)


def test_an_untrained_forest_and_a_file_that_is_no_model_are_refused(study, tmp_path):
    with pytest.raises(Refusal, match="train --method forest"):
        detect(study, "forest")
    (tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(Refusal, match=r"notes\.txt"):
        detect(study, model=tmp_path / "notes.txt")
