"""A simulated study and a model as each released format stored them. Never rebuild these files."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

from modedetect.api import Habits, Modes, TraceLimits, check, detect, export, open_study, read_settings, table
from modedetect.store import hidden_places
from modedetect.study.importing.stops import stop_sources
from modedetect.study.modelling.models import chosen_model
from modedetect.study.people.links import list_links, reviewers
from modedetect.study.timelines import read_log

HERE = Path(__file__).parent


def open_stored(name, folder):
    with zipfile.ZipFile(HERE / name) as archive:
        archive.extractall(folder)
    study = open_study(folder)
    assert not check(study)
    return study


def test_a_study_of_format_1_opens_whole(tmp_path):
    study = open_stored("study-1.zip", tmp_path / "study")
    export(study, "labels", tmp_path / "labels.csv")
    labels = pd.read_csv(HERE / "labels-1.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "labels.csv")[labels.columns], labels)
    fixes = table(study, "fixes")
    assert fixes.groupby("participant").size().to_dict() == {"S01": 480, "S02": 728, "S03": 740}
    assert fixes["lat"].sum() == pytest.approx(21522.899614, abs=1e-5)
    assert [entry.edit.action for entry in read_log(study, "S02")] == ["import", "note", "split", "label", "undo"]
    assert (read_settings(study, TraceLimits).stay_s, read_settings(study, Habits, "S03").never) == (420, ("bike",))
    assert (reviewers(study), [link.name for link in list_links(study)]) == ({"second rater": ["S02"]}, ["S01"])
    assert stop_sources(study)["stops"].tolist() == [164]
    assert (chosen_model(study).method, chosen_model(study).model) == ("context", 1)


def test_a_study_of_format_2_opens_whole(tmp_path):
    study = open_stored("study-2.zip", tmp_path / "study")
    circles = hidden_places.read_all(study.folder)
    assert [len(places) for places in circles.values()] == [3, 2, 2]
    assert circles[1][0].centres[0] == pytest.approx((11.0360219, 106.3500038), abs=1e-7)
    assert table(study, "codes")["code"][0] == "PF3C03C73BD"

    fixes = table(study, "fixes")
    assert fixes.groupby("participant").size().to_dict() == {"S01": 1295, "S02": 1051, "S03": 877}
    assert fixes["lat"].sum() == pytest.approx(35606.139132, abs=1e-5)
    assert (chosen_model(study).method, chosen_model(study).model) == ("context", 1)
    legs, trips = table(study, "legs"), table(study, "trips")
    assert ((legs["mode"] == "scooter").sum(), read_settings(study, Modes).ids["scooter"]) == (2, "motorcycle")
    assert set(legs["line"]) == {"", "06", "R1"}
    assert trips.iloc[-1][["purpose", "from_zone"]].tolist() == ["Simulated outing", "Tây Nam"]
    assert trips["wait_s"].max() == 2499
    assert table(study, "places").loc[0, ["name", "kind", "proposed"]].tolist() == ["Simulated flat", "home", False]
    assert table(study, "days")["steps_sum"].tolist() == pytest.approx([8597, 10388, 4806])


def test_a_model_of_format_1_still_detects(study):
    detect(study, model=HERE / "context-1.model")
    assert {"walk", "motorcycle"} <= set(table(study, "legs").query("source == 'detected'")["mode"])
