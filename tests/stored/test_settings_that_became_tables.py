"""Format 1 kept attributes, scores and requests to withdraw among the settings."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

from modedetect.api import check, open_study, withdraw
from modedetect.study.people.withdrawal_requests import open_requests
from modedetect.study.reporting.attributes import read_attributes
from modedetect.study.scoring.retraining import history

T = 1_900_000_000
SETTINGS = [
    ("attributes", 1, {"values": {"sex": "f", "age": "031"}}, T),
    ("attributes", 2, {"values": {"sex": "m", "age": "40"}}, T),
    ("attributes", 1, {"values": {"sex": "f", "a.rm": 'Hà "B"'}}, T + 10),
    ("attributes", 2, {"values": {}}, T + 10),
    ("past scores", None, {"scores": {"1": {"accuracy": 0.5, "kappa": 0.25}}}, T),
    ("past scores", None, {"scores": {"1": {"accuracy": 0.75, "kappa": 0.625}}}, T + 10),
    ("leaving", 1, {"asked_at": T + 1}, T + 1),
    ("leaving", 2, {"asked_at": T + 2}, T + 2),
    ("leaving", 2, {"asked_at": None}, T + 3),
]


def test_they_keep_their_values_and_history_and_leave_with_the_participant(tmp_path):
    with zipfile.ZipFile(Path(__file__).parent / "study-1.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as db, db:
        rows = [(key, participant, json.dumps(value), at) for key, participant, value, at in SETTINGS]
        db.executemany("INSERT INTO settings (key, participant, value, at) VALUES (?, ?, ?, ?)", rows)

    study = open_study(tmp_path)

    assert read_attributes(study).to_dict("split")["data"] == [["f", 'Hà "B"'], ["", ""], ["", ""]]
    assert read_attributes(study.as_of(T + 5)).to_dict("list") == {"sex": ["f", "m", ""], "age": ["031", "40", ""]}
    assert history(study).loc[0, ["accuracy", "kappa"]].tolist() == [0.75, 0.625]
    assert open_requests(study) == {"S01": T + 1}
    withdraw(study, "S01")
    assert not open_requests(study)
    assert b'"B' not in (tmp_path / "study.sqlite").read_bytes()
    assert not check(study)
