import io

import pytest

from modedetect.errors import Cancelled, Forbidden, Refusal
from modedetect.store import uploads as stored
from modedetect.study.access import Actor, Study, require_participant
from modedetect.study.importing import participant_uploads, uploads
from modedetect.study.importing.assignment import EACH_FILE, START
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.outcomes import outcomes_of
from modedetect.study.importing.participant_uploads import send_own_files
from modedetect.study.importing.questions import remembered
from modedetect.study.importing.stops import stop_sources
from modedetect.study.importing.uploads import SAME_PERSON, Upload, answer, open_uploads, start_upload
from modedetect.study.modelling.detection import stale_detections
from modedetect.study.participants import participants
from modedetect.study.people.own_data import zip_own_data
from modedetect.study.people.withdrawal import withdraw
from tests.study.walks import at, finished, fixes_on_disk, labels, times, walk, write

DIARY = b"participant,start,end,mode\nA,2024-06-04 10:00,2024-06-04 10:10,walk\n"


@pytest.fixture
def csv(tmp_path):
    return lambda start, **options: write(tmp_path / "made.csv", walk(start), **options).read_bytes()


@pytest.fixture
def at_once(monkeypatch):
    """Jobs run here and now, without detection, and give their result in place of their key."""
    for module in (uploads, participant_uploads):
        monkeypatch.setattr(module, "start_job", lambda study, kind, title, work, *args: work(study, *args))
    monkeypatch.setattr(uploads, "refresh_for_pages", lambda *args: None)


def scratch(study):
    return list((study.folder.path / "scratch").iterdir())


def reply(study, *values):
    [(name, upload)] = open_uploads(study).items()
    return answer(study, name, list(zip((question for question, _ in upload.questions), values, strict=True)))


def test_one_job_takes_traces_a_diary_and_stops_then_detects_and_keeps_no_upload(empty_study, csv):
    files = [("diary.csv", DIARY), ("in/A/day.csv", io.BytesIO(csv("08:00"))), ("s.csv", b"stop,lat,lon\nX,52.3,4.9\n")]
    start_upload(empty_study, files)
    assert [outcome.status for outcome in outcomes_of(finished(empty_study))] == ["imported"] * 3
    assert (labels(empty_study, "A")[0], len(stop_sources(empty_study))) == ((at("08:00"), at("08:10"), "walk"), 1)
    assert (stale_detections(empty_study), scratch(empty_study)) == ({}, [])


@pytest.mark.usefixtures("at_once")
class TestQuestions:
    def test_one_answer_serves_the_batch_and_is_remembered_aloud(self, empty_study, csv):
        start_upload(
            empty_study, [("A.csv", csv("08:00", zone="")), ("B.csv", csv("09:00", zone="")), ("C.csv", csv("10:00"))]
        )
        [upload] = open_uploads(empty_study).values()
        [(question, files)] = upload.questions
        assert (len(files), question.zone, question.points[0]) == (2, "Europe/Amsterdam", [52.3, 4.9])
        assert question.preview["time"][0] == "2024-06-04T08:00:00"
        with pytest.raises(Refusal, match="no time zone"):
            reply(empty_study, "Mars")
        assert [outcome.fixes for outcome in reply(empty_study, "europe/amsterdam")] == [60] * 3
        assert (times(empty_study, "B")[0], scratch(empty_study)) == (at("07:00"), [])
        [later] = start_upload(empty_study, [("D.csv", csv("11:00", zone=""))])
        assert later.warnings == ["A remembered answer was used: times are in Europe/Amsterdam."]

    def test_an_answer_that_brings_nothing_in_is_not_remembered(self, empty_study):
        start_upload(empty_study, [("A.csv", b"time,up,text,lon\n2024-06-04T08:00:00Z,52.3,x,4.9\n")])
        assert reply(empty_study, "text")[0].status == "refused"
        assert remembered(empty_study) == {}

    def test_files_that_are_left_out_are_deleted(self, empty_study, csv):
        start_upload(empty_study, [("A.csv", csv("08:00", zone=""))])
        assert reply(empty_study, None)[0].status == "skipped"
        assert (participants(empty_study), scratch(empty_study)) == ([], [])

    def test_files_named_for_days_do_not_become_participants(self, empty_study, csv):
        names = ["Ann/2024-06-04.csv", "Ann/2024-06-05.csv", "all/P1_20240604.csv", "all/P2_20240604.csv"]
        start_upload(empty_study, [(name, csv(f"0{hour}:00")) for hour, name in enumerate(names)])
        assert participants(empty_study) == []
        reply(empty_study, "Ann", START)
        assert {id: len(times(empty_study, id)) for id in participants(empty_study)} == {"Ann": 120, "P1": 60, "P2": 60}

    def test_two_peoples_files_of_one_name_can_be_told_apart(self, empty_study, csv):
        start_upload(empty_study, [("Records.csv", csv("08:00")), ("Records.csv", csv("08:00", lon=5.5))])
        reply(empty_study, "Ann", "ann")
        assert [upload.owners for upload in open_uploads(empty_study).values()] == [
            [("Records.csv", ""), ("Records.csv (2)", "")]
        ]
        reply(empty_study, SAME_PERSON, "Bob")
        assert {id: len(times(empty_study, id)) for id in participants(empty_study)} == {"Ann": 60, "Bob": 60}

    def test_a_stray_file_can_be_taken_out_of_its_folder(self, empty_study, csv):
        start_upload(empty_study, [("A.csv", csv("08:00"))])
        start_upload(empty_study, [("in/A/own.csv", csv("12:00")), ("in/A/stray.csv", csv("08:00", lon=5.5))])
        assert [outcome.status for outcome in reply(empty_study, EACH_FILE)] == ["imported", "refused"]
        assert [outcome.participants for outcome in reply(empty_study, "B")] == [["A"], ["B"]]

    def test_an_encoding_is_asked_for_with_a_preview_and_is_not_remembered(self, empty_study, csv):
        files = [("a.csv", csv("08:00", participant="Hà").decode().encode("cp1252"))]
        assert start_upload(empty_study, files)[0].question.undecoded == ["48e0"]
        assert (reply(empty_study, "windows-1252")[0].participants, remembered(empty_study)) == (["Hà"], {})

    def test_tables_of_labels_in_a_folder_come_in_only_when_chosen(self, empty_study, csv):
        draft = DIARY.replace(b"walk", b"car")
        start_upload(empty_study, [("in/A/a.csv", csv("08:00")), ("in/diary.csv", DIARY), ("in/draft.csv", draft)])
        assert labels(empty_study, "A") == []
        reply(empty_study, "yes", None)
        assert labels(empty_study, "A")[0][2] == "walk"

    def test_someone_who_withdrew_comes_back_only_after_a_yes(self, empty_study, csv):
        start_upload(empty_study, [("A.csv", csv("08:00"))])
        withdraw(empty_study, "A")
        assert start_upload(empty_study, [("A.csv", csv("08:00"))])[0].question.topic == "readmit"
        assert participants(empty_study) == []
        reply(empty_study, "yes")
        assert participants(empty_study) == ["A"]


def test_any_name_stays_inside_the_upload_and_no_file_replaces_another(empty_study):
    names = [
        "../../out.csv",
        "/top/a.csv",
        "C:\\in\\a.csv",
        "a.csv",
        "a.csv",
        "a.csv/b.csv",
        "NUL.csv",
        "x" * 400,
        "..",
    ]
    name = stored.receive(empty_study.folder, [(name, name.encode()) for name in names], "{}")
    place = empty_study.folder.path / "scratch" / name
    assert sorted(path.read_text() for path in place.glob("*/**/*") if path.is_file()) == sorted(names)
    assert (place / "0/top/a.csv").is_file()


def test_a_cancelled_or_killed_upload_is_swept(empty_study, csv):
    def cancel(share, text):
        raise Cancelled

    files = [("A.csv", csv("08:00"))]
    with pytest.raises(Cancelled):
        uploads.import_upload(
            empty_study, stored.receive(empty_study.folder, files, Upload().model_dump_json()), cancel
        )
    stored.receive(empty_study.folder, files, Upload(state="importing").model_dump_json())
    assert (open_uploads(empty_study), scratch(empty_study), participants(empty_study)) == ({}, [], [])


@pytest.fixture
def ann(empty_study, tmp_path):
    import_traces(empty_study, [write(tmp_path / "Ann.csv", walk("01:00")), write(tmp_path / "Bob.csv", walk("08:00"))])
    return Study(empty_study.folder, Actor("participant", "Ann", require_participant(empty_study, "Ann")))


def test_a_participants_file_is_theirs_whatever_it_says_and_brings_no_labels(empty_study, ann, csv):
    send_own_files(ann, [("Bob/a.csv", csv("08:00", participant="Bob", mode="bus")), ("diary.csv", DIARY)])
    outcomes = outcomes_of(finished(ann))
    assert [(o.status, o.participants, o.warnings) for o in outcomes] == [
        ("imported", ["Ann"], []),
        ("refused", [], []),
    ]
    assert (len(times(ann, "Ann")), labels(ann, "Ann"), len(times(empty_study, "Bob"))) == (120, [], 60)
    assert (stale_detections(ann), scratch(ann)) == ({}, [])


@pytest.mark.usefixtures("at_once")
def test_sending_back_ones_own_download_or_someone_elses_file_adds_nothing(ann, csv):
    send_own_files(ann, [("a.csv", csv("12:00", lon=4.91234567891))])
    assert [outcome.status for outcome in send_own_files(ann, [("mine.zip", zip_own_data(ann))])] == ["unchanged"]
    assert "two places" in send_own_files(ann, [("b.csv", csv("12:00", lon=5.5))])[0].cause
    assert fixes_on_disk(ann) == 180


@pytest.mark.usefixtures("at_once")
def test_a_participants_zone_is_proposed_and_used_only_when_confirmed(ann, csv):
    files = [("a.csv", csv("12:00", zone=""))]
    [asked] = send_own_files(ann, files)
    assert (asked.question.zone, len(times(ann, "Ann")), scratch(ann)) == ("Europe/Amsterdam", 60, [])
    send_own_files(ann, files, asked.question.zone)
    assert times(ann, "Ann")[60] == at("10:00")


@pytest.mark.usefixtures("at_once")
def test_a_participants_uploads_have_limits_and_the_owners_way_is_closed(empty_study, ann, csv, monkeypatch):
    monkeypatch.setattr(participant_uploads, "MOST_A_DAY", 2)
    files = [("a.csv", csv("12:00"))]
    with pytest.raises(Refusal, match="too much"):
        send_own_files(ann, files * (participant_uploads.MOST_FILES + 1))
    for _ in range(2):
        send_own_files(ann, files)
    with pytest.raises(Refusal, match="tomorrow"):
        send_own_files(ann, files)
    with pytest.raises(Forbidden):
        start_upload(ann, files)
    with pytest.raises(Forbidden):
        send_own_files(empty_study, files)
