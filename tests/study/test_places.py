"""Naming, merging and parting places, purposes from diaries, and who may see what."""

import io
import json
import zipfile
from datetime import date

import pandas as pd
import pytest
from pydantic_core import to_json

from modedetect import api
from modedetect.errors import Forbidden, Refusal
from modedetect.study.labels.imported import label_imports, unknown_modes
from modedetect.study.people.my_trips import my_day
from modedetect.study.people.own_data import zip_own_data
from modedetect.study.places import plan_merging
from modedetect.study.reviewing.day_view import day_view
from tests.commuter import at
from tests.people import study_as

NAME = "Aunt Mai's flat"


def own(study, what, **options):
    return api.table(study, what, **options).query("participant == 'P1'")


def iso(clock, day):
    return pd.Timestamp(at(clock, day), unit="s", tz="UTC").isoformat()


def test_a_name_outlasts_new_settings_and_another_method_and_gives_trips_their_purpose(routine):
    before = own(routine, "trips")
    assert before["purpose"].tolist()[:7] == ["work", "home"] * 3 + ["other"]
    api.set_place(routine, "P1", 3, name=NAME, kind="visit")
    api.set_purpose(routine, "P1", before["start"].iloc[0], before["end"].iloc[0], "business")
    api.change_settings(routine, api.TraceLimits, stay_s=600, stay_m=90)
    api.detect(routine, "context")
    assert own(routine, "places")[["name", "kind", "proposed"]].values.tolist() == [
        ["", "home", True],
        ["", "work", True],
        [NAME, "visit", False],
    ]
    assert own(routine, "trips")["purpose"].tolist()[:7] == ["business", "home", *["work", "home"] * 2, "visit"]


def test_merged_places_keep_the_name_and_come_apart_again(routine):
    api.set_place(routine, "P1", 3, name=NAME)
    minutes = own(routine, "places")["stay_min"].tolist()
    api.merge_places(routine, "P1", 2, 3)
    assert own(routine, "places")[["name", "visits"]].values.tolist()[1:] == [[NAME, 4]]
    api.part_place(routine, "P1", iso("12:00", 2))
    places = own(routine, "places")
    assert (places["name"].tolist(), places["stay_min"].tolist()) == (["", "", NAME], minutes)
    with pytest.raises(Refusal, match="cannot be told apart"):
        api.part_place(routine, "P1", iso("12:00", 2))
    with pytest.raises(Refusal, match="no place 9"):
        api.set_place(routine, "P1", 9, name="x")
    with pytest.raises(Refusal, match="not a kind of place"):
        api.set_place(routine, "P1", 1, kind=NAME)


def test_a_diarys_purposes_come_in_under_what_people_said_and_are_no_labels(routine, tmp_path):
    api.set_purpose(routine, "P1", iso("17:00", 2), iso("17:35", 2), "escort")
    rows = [(2, "08:00", "08:10", "walk", "Change mode"), (2, "08:10", "08:25", "bus", "Education")]
    rows += [(2, "17:10", "17:25", "bus", "shopping"), (3, "08:35", "17:00", "stationary", "Job interview")]
    lines = [f"P1,{iso(start, day)},{iso(end, day)},{mode},{purpose}" for day, start, end, mode, purpose in rows]
    (tmp_path / "diary.csv").write_text("\n".join(["participant,start,end,mode,Trip purpose", *lines]))
    [outcome] = api.import_labels(routine, tmp_path / "diary.csv")
    assert outcome.labels == label_imports(routine)["labels"].sum() == 4
    assert unknown_modes(routine) == {}
    assert own(routine, "trips")["purpose"].tolist()[:4] == ["education", "escort", "Job interview", "home"]


def test_a_places_name_reaches_its_participant_but_no_shared_table_blind_rater_or_other_reviewer(routine):
    api.set_place(routine, "P1", 3, name=NAME, kind="visit")
    shared = api.table(routine, "places", coordinates=True, share=True)
    assert set(shared["name"]) == {""}
    assert shared[["lat", "lon"]].isna().all(axis=None)
    assert sorted(shared["kind"]) == ["home", "home", "other", "visit", "work", "work"]
    assert api.table(routine, "trips", share=True)["purpose"].value_counts()["work"] == 6

    assert NAME.encode() in to_json(day_view(routine, "P1", date(2025, 6, 5)))
    blind = day_view(routine, "P1", date(2025, 6, 5), blind=True)
    assert (blind["places"], blind["visits"], blind["waits"], blind["edits"]) == ([], [], [], [])
    api.assign(routine, "Lan", ["P2"])
    reviewer = study_as(routine, "reviewer", "Lan")
    for forbidden in (lambda: plan_merging(reviewer, "P1", ["a", "b"]), lambda: api.set_place(reviewer, "P1", 1, "x")):
        with pytest.raises(Forbidden):
            forbidden()

    me = study_as(routine, "participant", "P1")
    assert NAME in json.dumps(my_day(me, "2025-06-05")["places"])
    with zipfile.ZipFile(io.BytesIO(zip_own_data(me))) as archive:
        assert pd.read_csv(archive.open("places.csv"))["kind"].tolist() == ["home", "work", "visit"]

    api.withdraw(routine, "P1")
    assert not any(b"Aunt Mai" in file.read_bytes() for file in routine.folder.path.rglob("*") if file.is_file())


def test_a_withdrawal_erases_a_place_that_was_named_while_the_trace_was_misfiled(routine):
    api.set_place(routine, "P1", 1, name=NAME)
    api.set_place(routine, "P2", 1, name="Own flat")
    api.move_recordings(routine, api.list_recordings(routine).query("participant == 'P1'")["recording"], "P3")
    api.withdraw(routine, "P3")
    assert not any(b"Aunt Mai" in file.read_bytes() for file in routine.folder.path.rglob("*") if file.is_file())
    assert api.table(routine, "places")["name"].tolist() == ["Own flat", "", ""]
