import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from modedetect.analysis.travel.counting import Counting
from modedetect.api import Habits, Modes, change_settings, compare, detect, open_study, read_settings, table, train
from modedetect.errors import Refusal
from modedetect.methods import registry
from modedetect.study.modelling.models import chosen_model, export_model, import_model, load_model
from modedetect.study.scoring.tuning import fit_thresholds
from modedetect.study.timelines import read_detections, read_true_labels
from tests.commuter import add_commuter, at
from tests.people import action, apply_actions
from tests.renaming import NEW_BUS, rename


def travel(study, participant="P1"):
    return read_true_labels(study, participant).query("mode != 'stationary'")["mode"].tolist()


@pytest.fixture
def commuter(empty_study):
    return add_commuter(empty_study)


def test_renaming_changes_no_score_and_no_result_under_any_method_or_stored_model(study):
    names = {"walk": "on foot", "bike": "zippy", "car": "bus", "bus": "car", "motorcycle": "a moto", "train": "tram"}
    back = {new: old for old, new in names.items()}
    for method in registry.METHODS:
        train(study, method)

    def outcomes(original_names):
        comparison = compare(study)
        found = {
            "scores": comparison.scores().table(),
            "fit": pd.DataFrame(dict(fit_thresholds(study, comparison)), [0]),
        }
        for method in registry.METHODS:
            detect(study, method)
            found[f"{method} legs"] = table(study, "legs")[["start", "mode", "confidence"]].replace(original_names)
            found[f"{method} days"] = table(study, "days")[["active_min"]]
        return found

    before = outcomes({})
    rename(study, names)
    for name, after in outcomes(back).items():
        pd.testing.assert_frame_equal(after, before[name], obj=name)


def test_labels_stay_with_a_renamed_mode_when_a_new_one_takes_its_name(commuter):
    apply_actions(commuter, "P1", action("label", at("13:00"), at("13:20"), mode="bus"))
    rename(commuter, {"bus": "coach"}, NEW_BUS)
    apply_actions(commuter, "P1", action("label", at("18:00"), at("18:20"), mode="bus"))
    assert travel(commuter) == ["coach", "walk", "train", "coach", "walk", "bus"]
    assert travel(add_commuter(commuter, "imported later"), "imported later")[0] == "bus"
    rename(commuter, {"bus": "minibus", "coach": "bus"})
    assert travel(commuter) == ["bus", "walk", "train", "bus", "walk", "minibus"]


def test_labels_of_a_removed_mode_are_other_until_it_comes_back(commuter):
    rename(commuter, {"bus": "shuttle"})
    rename(commuter, {"car": "bus"}, without=["shuttle"])
    assert travel(commuter)[:4] == ["other", "walk", "train", "bus"]
    rename(commuter, {}, NEW_BUS | {"name": "shuttle"})
    assert travel(commuter)[:4] == ["shuttle", "walk", "train", "bus"]


def test_answers_from_a_page_that_opened_before_a_change_keep_their_modes(commuter):
    page = {"mode_ids": read_settings(commuter, Modes).ids}
    rename(commuter, {"bus": "coach", "bike": "zippy"}, NEW_BUS, without=["motorcycle"])
    apply_actions(
        commuter,
        "P1",
        action("label", at("10:00"), at("10:10"), mode="bus", **page),
        action("label", at("13:00"), at("13:20"), mode="motorcycle", **page),
        action("label", at("15:00"), at("15:10"), mode="bike"),
    )
    rename(commuter, {}, NEW_BUS | {"name": "motorcycle"})
    assert travel(commuter) == ["coach", "coach", "train", "motorcycle", "zippy", "zippy"]
    with pytest.raises(Refusal, match="not one of this study's modes"):
        apply_actions(commuter, "P1", action("label", 100, 200, mode="bus", mode_ids={"bus": "rocket"}))


def test_detections_take_the_new_names_before_they_are_made_again(commuter):
    before = read_detections(commuter, "P1")
    rename(commuter, {"walk": "bike", "bike": "walk"})
    after = read_detections(commuter, "P1")
    assert "walk" in set(before["mode"])
    assert after["mode"].eq("bike").equals(before["mode"].eq("walk"))
    assert after["p_bike"].equals(before["p_walk"])


def test_settings_and_imported_names_follow_a_renamed_mode(commuter):
    change_settings(commuter, Habits, "P1", never=("bus",))
    change_settings(commuter, Counting, ranking=("train", "bus"))
    change_settings(commuter, Modes, aliases={"shuttle": "bus"})
    rename(commuter, {"bus": "express", "bike": "zippy"}, NEW_BUS)
    assert read_settings(commuter, Habits, "P1").never == ("express",)
    assert read_settings(commuter, Counting).ranking == ("train", "express")
    meanings = map(read_settings(commuter, Modes).meaning, ["shuttle", "Bus", "Bike", "cycling"])
    assert list(meanings) == ["express", "bus", "zippy", "zippy"]
    with pytest.raises(Refusal, match="Cannot rename ferry"):
        rename(commuter, {"ferry": "boat"})


def test_a_model_file_finds_its_renamed_modes_in_another_study(study, empty_study, tmp_path):
    rename(study, {"walk": "zippy"})
    train(study, "forest")
    export_model(study, tmp_path / "forest.model")
    rename(empty_study, {"walk": "strolling"})
    model = load_model(empty_study, import_model(empty_study, tmp_path / "forest.model"))
    assert model.modes.index("strolling") == load_model(study, chosen_model(study)).modes.index("zippy")


def test_a_study_of_format_1_keeps_its_labels_and_model_with_the_modes_that_it_renamed(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / "study-1.zip") as archive:
        archive.extractall(tmp_path / "study")
    with closing(sqlite3.connect(tmp_path / "study" / "study.sqlite")) as db, db:
        saved = json.loads(db.execute("SELECT value FROM settings WHERE key = 'modes'").fetchall()[-1][0])
        [last] = db.execute("SELECT max(at) FROM (SELECT at FROM edits UNION SELECT at FROM models)").fetchone()
        walk, *others = saved["modes"]

        def save(after_s, *modes, **aliases):
            value = json.dumps(saved | {"modes": [*others, *modes], "aliases": aliases})
            db.execute("INSERT INTO settings (key, value, at) VALUES ('modes', ?, ?)", (value, last + after_s))

        save(1, walk | {"name": "stroll"}, walk="stroll")
        save(2, walk | {"name": "stroll"}, walk, walk="stroll")
        save(4, walk | {"name": "amble"}, walk, walk="amble", stroll="amble")
        row = ("later", 1, "owner", last + 3, "label", "corrected", "", 0, 0, 0)
        seq = db.execute("INSERT INTO edits VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?, NULL, ?, ?, ?, ?)", row).lastrowid
        db.execute("INSERT INTO marks VALUES (?, 'label', 100, 200, 'walk', 'stroll')", (seq,))

    study = open_study(tmp_path / "study")
    released = pd.read_csv(Path(__file__).parents[1] / "stored" / "labels-1.csv").query("participant == 'S01'")["mode"]
    labels = read_true_labels(study, "S01")
    assert "walk" in set(released)
    assert labels["mode"].tolist() == ["walk", *released.replace("walk", "amble")]
    assert labels["shown"][0] == "amble"
    assert load_model(study, chosen_model(study)).modes[0] == "amble"
    assert read_settings(study, Modes).standing_for("walk") == "amble"
