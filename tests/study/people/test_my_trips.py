import io
import json
import re
import time
import zipfile

import pytest

from modedetect.errors import Forbidden, Refusal, Unavailable
from modedetect.locations import ASSETS
from modedetect.study.importing.imports import import_traces
from modedetect.study.modelling.detection import detect
from modedetect.study.people.answers import answers_by_day
from modedetect.study.people.links import assign, make_link
from modedetect.study.people.my_trips import detect_my_new_fixes, my_day, my_overview
from modedetect.study.people.own_data import zip_own_data
from modedetect.study.people.withdrawal_requests import ask_to_withdraw, open_requests
from modedetect.study.running.jobs import latest_job
from modedetect.study.timelines import read_log
from tests.commuter import add_commuter, at, gpx
from tests.people import action, apply_actions, study_as


@pytest.fixture
def owner(empty_study):
    return add_commuter(empty_study)


@pytest.fixture
def me(owner):
    return study_as(owner, "participant", "P1")


def test_days_come_newest_first_with_their_trips(me):
    assert my_overview(me)["days"] == [
        {"date": "2025-06-03", "trips": 5, "answered": False},
        {"date": "2025-06-02", "trips": 0, "answered": False},
    ]
    with pytest.raises(Refusal, match="Nothing was recorded"):
        my_day(me, "2025-06-04")


def test_a_day_with_too_little_data_to_ask_about_is_not_called_answered(owner, me, tmp_path):
    (tmp_path / "short.gpx").write_bytes(re.sub(rb'lat="[^"]*"', b'lat="52"', gpx(9)))
    import_traces(owner, [tmp_path / "short.gpx"], "P1")
    detect(owner)
    assert my_overview(me)["days"][0] == {"date": "2025-06-09", "trips": 0, "answered": None}


def test_my_data_holds_my_words_and_nobody_elses(owner, me):
    add_commuter(owner, "someone else")
    assign(owner, "first reviewer", ["P1"])
    bus = at("08:12"), at("08:41")
    words = [action(kind, *bus, text="their words") for kind in ("note", "purpose")]
    apply_actions(study_as(owner, "reviewer", "first reviewer"), "P1", action("label", *bus, mode="car"), *words)
    apply_actions(me, "P1", action("note", *bus, text="=my words"))

    with zipfile.ZipFile(io.BytesIO(zip_own_data(me))) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    assert "2025-06-03T08:12:00+02:00,2025-06-03T08:41:00+02:00,note,'=my words" in files["answers.csv"]
    assert len(files["fixes.csv"].splitlines()) == 1 + 39 * 180 + 1
    assert len(files["legs.csv"].splitlines()) == 1 + 6
    shown = f"{files} {my_overview(me)} {my_day(me, '2025-06-03')}"
    assert not re.search("their words|first reviewer|someone else", shown)
    assert not list((owner.folder.path / "scratch").iterdir())


def test_someone_without_fixes_can_download_too(owner):
    with zipfile.ZipFile(io.BytesIO(zip_own_data(study_as(owner, "participant", "new")))) as archive:
        assert [len(archive.read(f"{name}.csv").splitlines()) for name in ("fixes", "legs", "answers")] == [1, 1, 1]


def test_fixes_imported_by_command_are_detected_when_the_participant_looks(owner, me, tmp_path):
    detect_my_new_fixes(me)
    assert latest_job(me, "detect") is None
    (tmp_path / "later.gpx").write_bytes(gpx(5))
    import_traces(owner, [tmp_path / "later.gpx"], "P1")
    detect_my_new_fixes(me)
    while my_overview(me)["busy"]:
        time.sleep(0.2)
    assert my_overview(me)["days"][0] == {"date": "2025-06-05", "trips": 1, "answered": False}


def test_the_team_sees_who_answered_among_those_with_a_link(owner, me):
    add_commuter(owner, "no link")
    make_link(add_commuter(owner, "P2"), "participant", "P2")
    assign(owner, "first reviewer", ["P1", "no link"])
    apply_actions(me, "P1", action("label", at("08:12"), at("08:41"), mode="bus"))
    days = answers_by_day(study_as(owner, "reviewer", "first reviewer"))
    assert days[["participant", "trips", "open", "answered"]].to_numpy().tolist() == [
        ["P1", 0, 0, False],
        ["P1", 5, 4, False],
    ]
    assert days["delay_s"][1] == read_log(owner, "P1")[-1].at - at("08:41")
    with pytest.raises(Forbidden):
        answers_by_day(me)


def test_a_request_to_withdraw_stands_until_it_is_taken_back(owner, me):
    ask_to_withdraw(me, "P1")
    first = open_requests(owner)
    ask_to_withdraw(me, "P1")
    assert open_requests(owner) == first == {"P1": pytest.approx(time.time(), abs=600)}
    assign(owner, "first reviewer", ["P1"])
    for other in (study_as(owner, "participant", "P2"), study_as(owner, "reviewer", "first reviewer")):
        with pytest.raises(Forbidden):
            ask_to_withdraw(other, "P1", asks=False)
    ask_to_withdraw(me, "P1", asks=False)
    assert open_requests(owner) == {}


def test_a_participant_cannot_pass_for_a_review_order_stretch_the_study_or_flood_the_log(owner, me):
    t = at("08:00")
    for circumstance in ({"order": "audit"}, {"blind": True}, {"ruling": True}):
        with pytest.raises(Forbidden):
            apply_actions(me, "P1", action("label", t, t + 60, mode="bus", **circumstance))
    for start, end in ((t - 4 * 86_400, t + 4 * 86_400), (0, 60), (at("08:00", 11), at("09:00", 11))):
        with pytest.raises(Refusal, match="at most 7 days"):
            apply_actions(me, "P1", action("label", start, end, mode="bus"))
    apply_actions(
        me, "P1", action("label", spans=[{"start": n, "end": n + 1, "mode": "bus"} for n in range(t, t + 5000)])
    )
    with pytest.raises(Unavailable, match="5000 answers a day"):
        apply_actions(me, "P1", action("label", t, t + 60, mode="bus"))
    apply_actions(owner, "P1", action("label", t, t + 60, mode="bus"))


def test_each_language_has_every_text_with_the_same_blanks():
    files = {file.stem: json.loads(file.read_bytes()) for file in (ASSETS / "languages").glob("*.json")}
    marked = {code: file["machine_translation"] for code, file in files.items()}
    assert marked.items() >= {"en": False, "vi": True, "nl": True}.items()

    def blanks(file):
        return {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in (file["text"] | file["modes"]).items()}

    assert all(blanks(file) == blanks(files["en"]) for file in files.values())
    scripts = "".join(file.read_text(encoding="utf-8") for file in (ASSETS / "my_trips").glob("*.js"))
    assert set(re.findall(r'\.text\("(\w+)"', scripts)) <= set(files["en"]["text"])
