"""A simulated study and a model as each released format stored them. Never rebuild these files."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

from modedetect.api import Habits, TraceLimits, check, detect, export, open_study, read_settings, table
from modedetect.study.importing.stops import stop_sources
from modedetect.study.modelling.models import chosen_model
from modedetect.study.people.links import list_links, reviewers
from modedetect.study.timelines import read_log

HERE = Path(__file__).parent


def test_a_study_of_format_1_opens_whole(tmp_path):
    with zipfile.ZipFile(HERE / "study-1.zip") as archive:
        archive.extractall(tmp_path / "study")
    study = open_study(tmp_path / "study")
    assert not check(study)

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


def test_a_model_of_format_1_still_detects(study):
    detect(study, model=HERE / "context-1.model")
    assert {"walk", "motorcycle"} <= set(table(study, "legs").query("source == 'detected'")["mode"])
