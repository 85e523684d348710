import json
import shutil
import zipfile
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from modedetect import __version__
from modedetect.analysis.scoring import findings
from modedetect.api import Refusal, open_study, score_model, train, withdraw
from modedetect.formats.contents import FIX_COLUMNS
from modedetect.methods.model import Model
from modedetect.study.fixes import read_fixes
from modedetect.study.importing.imports import store_fixes
from modedetect.study.modelling.models import chosen_model, export_model
from modedetect.study.scoring.comparison import compare
from modedetect.study.scoring.measured_legs import all_true_legs
from tests.study.scoring.test_comparison import label


@pytest.fixture(scope="module")
def pilot(built_study, tmp_path_factory):
    """The file of a forest that was fitted to everyone but S04."""
    folder = tmp_path_factory.mktemp("pilot")
    study = open_study(shutil.copytree(built_study.folder.path, folder / "study"))
    withdraw(study, "S04")
    train(study, "forest")
    export_model(study, folder / "pilot.model")
    return folder / "pilot.model"


def test_a_model_file_says_when_by_which_version_and_on_how_many_legs_it_was_fitted(pilot, study):
    origin = json.loads(zipfile.ZipFile(pilot).read("model.json"))["origin"]
    legs = all_true_legs(study).query("participant != 'S04'")["mode"].value_counts().to_dict()
    assert (datetime.now(UTC).date() - date.fromisoformat(origin.pop("date"))).days in (0, 1)
    assert origin == {"version": __version__, "participants": 3, "legs": legs}


def test_a_model_is_scored_only_on_people_whom_it_was_not_fitted_to(pilot, study, command):
    # The fold that holds S04 out is fitted to the same three people.
    expected = compare(study, ["forest"]).rows.query("participant == 'S04'")
    scored = score_model(study, pilot)
    assert scored.rows[["start", "model"]].to_numpy().tolist() == expected[["start", "forest"]].to_numpy().tolist()
    seen = len(all_true_legs(study)) - len(expected)
    assert f"{seen} of participants whose traces the model was fitted to" in findings.describe_left_out(scored)
    assert chosen_model(study).model is None

    printed = json.loads(command("evaluate", study.folder.path, "--model", pilot, "--json").stdout)
    assert printed["methods"]["model"]["accuracy"] == pytest.approx((expected["mode"] == expected["forest"]).mean())


def test_its_training_traces_are_known_under_other_ids_and_in_another_time_zone(pilot, study, empty_study):
    legs = all_true_legs(study)
    for id in ("S01", "S02", "S03"):
        fixes = read_fixes(study, id, 0, 2**33)[list(FIX_COLUMNS)]
        store_fixes(empty_study, f"new {id}", "shifted", fixes.assign(t=fixes["t"] + 7200))
        own = legs[legs["participant"] == id]
        label(empty_study, own.assign(participant=f"new {id}", start=own["start"] + 7200, end=own["end"] + 7200))
    with pytest.raises(Refusal, match="fitted to the traces of every labelled participant"):
        score_model(empty_study, pilot)


def test_a_file_that_cannot_tell_what_it_saw_is_scored_only_if_someone_vouches_for_it(pilot, study, tmp_path, command):
    old = tmp_path / "old.model"
    old.write_bytes(replace(Model.from_bytes(pilot.read_bytes()), origin=None).to_bytes())
    refused = command("evaluate", study.folder.path, "--model", old)
    assert refused.returncode == 1
    assert "old.model" in refused.stderr
    assert "--other-people" in refused.stderr
    assert score_model(study, old, other_people=True).rows["participant"].nunique() == 4
