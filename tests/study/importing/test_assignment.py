"""Two people stay two, and one stays one."""

import shutil

import numpy as np
import pandas as pd
import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.store import participants as stored_participants
from modedetect.study.access import require_participant
from modedetect.study.importing import parallel_reading
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.recordings import list_recordings
from modedetect.study.labels.diaries import import_labels
from modedetect.study.participants import participants
from modedetect.study.people.links import list_links, make_link
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.reporting.attributes import import_attributes
from modedetect.traces.two_places import find_separation, thin_track
from tests.study.walks import HOUR, at, fixes_on_disk, labels, table, times, walk, write

FAR = 5.5
"""A longitude 41 km east of the usual walk."""


def owners(study, tmp_path, names, **options):
    for hour, name in enumerate(names):
        write(tmp_path / "in" / name, walk(f"{hour:02}:00"))
    outcomes = {o.name: o for o in import_traces(study, [tmp_path / "in"], **options)}
    return ["".join(outcomes[f"in/{name}"].participants) or "?" for name in names]


@pytest.mark.parametrize(
    "expected",
    [
        {"S1/gps/a.csv": "S1", "S2/gps/a.csv": "S2", "P3/a.csv": "P3"},
        {"rec/p1/phone/a.csv": "p1", "rec/p1/tablet/a.csv": "p1", "rec/p2/Phone/a.csv": "p2"},
        {"p1/2023/gps/a.csv": "p1", "p1/2024/gps/a.csv": "p1", "p2/2024/gps/a.csv": "p2"},
        {"S1/2024-06-04/a.csv": "S1", "S1/2024-06-05/a.csv": "S1"},
        {"wave 1/P1/a.csv": "P1", "wave 2/P1/a.csv": "P1", "wave 2/P2/a.csv": "P2"},
        {"P1/Semantic Location History/2024/2024_JUNE.csv": "P1"},
        {"R1_day1.csv": "?", "R1_day2.csv": "?", "R2.csv": "R2"},
        {"R1.csv": "R1", "R1_phone.csv": "?", "R3_phone.csv": "R3_phone", "R2_phone.csv": "?", "R2_watch.csv": "?"},
        {"2024-06-04.csv": "?", "2024-06-05.csv": "?"},
        {"P_01.csv": "P_01", "P_02.csv": "P_02", "2024_001.csv": "2024_001", "2024_002.csv": "2024_002"},
        {"Anna/a.csv": "Anna", "anna.csv": "Anna"},
    ],
)
def test_folders_and_names_give_each_person_one_id_or_a_question(empty_study, tmp_path, expected):
    assert owners(empty_study, tmp_path, list(expected)) == list(expected.values())


@pytest.mark.parametrize(
    ("id_from", "ids"), [("start", ["R1", "R1"]), ("name", ["R1_day1", "R1_day2"]), (2, ["x", "x"])]
)
def test_the_user_can_say_which_part_of_a_path_is_the_id(empty_study, tmp_path, id_from, ids):
    assert owners(empty_study, tmp_path, ["x/gps/R1_day1.csv", "x/gps/R1_day2.csv"], id_from=id_from) == ids


def test_a_later_file_of_a_series_is_asked_about_too(empty_study, tmp_path):
    import_traces(empty_study, [write(tmp_path / "R1_day1.csv", walk("08:00"))])
    [later] = import_traces(empty_study, [write(tmp_path / "R1_day2.csv", walk("09:00"))])
    assert (later.question.topic, "--id-from start" in later.with_hint(later.cause)) == ("whose", True)


def test_diaries_in_a_tree_of_their_own_do_not_make_the_traces_folder_a_participant(empty_study, tmp_path):
    (tmp_path / "in/diaries/P1").mkdir(parents=True)
    table(tmp_path / "in/diaries/P1/june.csv", "start,end,mode", "2024-06-04T08:00Z,2024-06-04T08:10Z,walk")
    assert owners(empty_study, tmp_path, ["gps/P1/a.csv", "gps/P2/a.csv"]) == ["P1", "P2"]


@pytest.fixture
def export(tmp_path):
    """Writes an app's zip, with a file for each walk in a folder that the app names."""

    def zipped(name, *walks):
        shutil.rmtree(tmp_path / "made", ignore_errors=True)
        for number, one in enumerate(walks):
            write(tmp_path / f"made/activities/{number}.csv", one)
        return shutil.make_archive(tmp_path / name, "zip", tmp_path / "made")

    return zipped


def test_two_zips_of_one_app_are_two_people_and_that_is_said_and_holds_for_later_zips(empty_study, export):
    outcomes = import_traces(empty_study, [export("p01", walk("08:00")), export("p02", walk("08:00", lon=FAR))])
    assert [(o.participants, "higher folder" in o.warnings[0]) for o in outcomes] == [(["p01"], True), (["p02"], True)]
    later = import_traces(empty_study, [export("p01", walk("08:00"), walk("12:00"))])
    assert [(o.status, o.participants) for o in later] == [("unchanged", []), ("imported", ["p01"])]


def test_a_second_persons_zip_waits_whole_until_it_is_said_whose_it_is(empty_study, export, monkeypatch):
    monkeypatch.setattr(parallel_reading, "_BATCH_FILES", 1)
    import_traces(empty_study, [export("p01", walk("08:00"))])
    second = export("p02", walk("06:00", lon=FAR), walk("08:00", lon=FAR))
    outcomes = import_traces(empty_study, [second])
    assert [o.question.topic for o in outcomes] == ["two_places"] * 2
    assert ("41 km apart" in outcomes[0].cause, fixes_on_disk(empty_study)) == (True, 60)
    assert [o.participants for o in import_traces(empty_study, [second], id_from=1)] == [["p02"]] * 2


def test_a_second_zip_that_does_not_overlap_the_first_says_whom_it_joins(empty_study, export):
    import_traces(empty_study, [export("p01", walk("08:00"))])
    [second] = import_traces(empty_study, [export("p02", walk("12:00", lon=FAR))])
    assert second.warnings[0].startswith("It joins activities, whose earlier files came from p01.zip.")


def test_one_id_over_a_column_of_several_people_is_asked_about(empty_study, tmp_path):
    path = write(tmp_path / "all.csv", walk("08:00").assign(user="A"), walk("08:00", lon=FAR).assign(user="B"))
    [asked] = import_traces(empty_study, [path], "C")
    assert (asked.question.topic, participants(empty_study)) == ("two_places", [])
    [confirmed] = import_traces(empty_study, [path], "C", same_person=True)
    assert (confirmed.fixes, "names A and B" in confirmed.warnings[0]) == (120, True)


def test_a_device_that_is_left_at_home_or_carried_along_is_not_another_person(empty_study, tmp_path):
    write(tmp_path / "in/A/phone.csv", walk("08:00", 60, speed=10))
    write(tmp_path / "in/A/tablet.csv", walk("07:30", 120, speed=0))
    write(tmp_path / "in/A/watch.csv", walk("08:00", 60, speed=10, step=120, lon=4.9003))
    lost = walk("08:00", 60, speed=10)
    lost.loc[100:160, "lon"] = 5.0
    write(tmp_path / "in/A/lost in a tunnel.csv", lost)
    assert [o.status for o in import_traces(empty_study, [tmp_path / "in"])] == ["imported"] * 4


def test_the_devices_of_one_google_account_never_ask_even_in_a_later_export(empty_study, tmp_path):
    for minutes in (10, 20):
        rows = pd.concat([walk("08:00", minutes).assign(tag=1), walk("08:00", minutes, lon=FAR).assign(tag=2)])
        records = {"timestampMs": rows["t"] * 1000, "deviceTag": rows["tag"]}
        records |= {"latitudeE7": (rows["lat"] * 1e7).astype(int), "longitudeE7": (rows["lon"] * 1e7).astype(int)}
        path = table(tmp_path / "A.json", f'{{"locations": {pd.DataFrame(records).to_json(orient="records")}}}')
        assert import_traces(empty_study, [path])[0].status == "imported"


@pytest.mark.parametrize("seed", range(10))
def test_drift_and_jumps_to_masts_are_no_travel_but_a_walk_at_any_time_is(seed):
    random, t = np.random.default_rng(seed), np.arange(0, 8 * HOUR, 30.0)

    def track(north_m, east_m):
        return thin_track(np.array([t, 52 + north_m / 111_195, 5 + east_m / 68_000, t * np.nan, t * np.nan]))

    masts = random.uniform(-1500, 1500, (2, 3))[:, random.integers(3, size=len(t))] * (random.random(len(t)) < 0.1)
    north, east = random.normal(0, 20, (2, len(t))) + masts
    commuter = track(np.clip(t * 10, 0, 20_000) + 5000, 0 * t)
    assert find_separation(commuter, track(north, east)) is None
    walked = np.clip(t - random.uniform(HOUR, 6 * HOUR), 0, 900) * 1.4
    assert find_separation(commuter, track(north - masts[0], east - masts[1] + walked)).distance_m > 20_000


def test_an_id_means_the_same_person_in_any_letter_case(empty_study, tmp_path):
    import_traces(empty_study, [write(tmp_path / "Anna.csv", walk("08:00"))])
    import_traces(empty_study, [write(tmp_path / "x.csv", walk("09:00"), participant="ANNA")])
    rows = [f"{id},2024-06-04T0{n}:00Z,2024-06-04T0{n}:10Z,walk" for n, id in enumerate(["anna", "Anna", "bo", "Bo"])]
    import_labels(empty_study, table(tmp_path / "diary.csv", "participant,start,end,mode", *rows))
    make_link(empty_study, "participant", "aNNa")
    assert (participants(empty_study), [link.name for link in list_links(empty_study)]) == (["Anna", "Bo"], ["Anna"])
    assert (len(times(empty_study, "anna")), len(labels(empty_study, "Anna"))) == (120, 2)
    with pytest.raises(Refusal, match="more than one row"):
        import_attributes(empty_study, table(tmp_path / "people.csv", "participant,age", "Anna,30", "anna,40"))
    withdraw(empty_study, "anna")
    assert participants(empty_study) == ["Bo"]


def test_an_older_studys_two_spellings_stay_apart_also_when_one_withdraws(empty_study):
    keys = [stored_participants.add(empty_study.folder, id) for id in ("anna", "Anna")]
    with pytest.raises(Refusal, match="could be Anna or anna"):
        make_link(empty_study, "participant", "ANNA")
    for _ in range(2):
        withdraw(empty_study, "anna")
    with pytest.raises(Refusal, match="no participant"):
        require_participant(empty_study, "anna")
    assert require_participant(empty_study, "Anna") == keys[1]


def test_local_time_is_each_persons_own(empty_study, tmp_path):
    hanoi = walk("08:00", lon=105.85).assign(lat=21.03)
    write(tmp_path / "in/A.csv", walk("08:00"), zone="")
    write(tmp_path / "in/B.csv", hanoi, zone="")
    write(tmp_path / "in/both.csv", walk("08:00").assign(user="C"), hanoi.assign(user="D"), zone="", mode="walk")
    import_traces(empty_study, [tmp_path / "in"], answers=Answers("local"))
    assert [times(empty_study, id)[0] for id in "ABCD"] == [at("06:00"), at("01:00")] * 2
    assert [labels(empty_study, id)[0][0] for id in "CD"] == [at("06:00"), at("01:00")]
    assert set(list_recordings(empty_study)["zone"]) < {"Europe/Amsterdam", "Asia/Bangkok", "Asia/Ho_Chi_Minh"}
