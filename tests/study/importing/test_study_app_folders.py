"""Study apps' downloads, imported as they come."""

import json
import zipfile

import pytest

from modedetect import api

T = 1_718_445_600  # 2024-06-15 10:00:00 UTC


@pytest.fixture
def imported(tmp_path):
    """Imports zips, given as texts by path for each, and gives the number of fixes of each participant."""

    def load(*downloads):
        paths = [tmp_path / f"data ({number}).zip" for number in range(len(downloads))]
        for path, files in zip(paths, downloads, strict=True):
            with zipfile.ZipFile(path, "w") as archive:
                for name, text in files.items():
                    archive.writestr(name, text)
        study = api.open_study(tmp_path / "study", create=True)
        outcomes = api.import_traces(study, paths)
        assert [(one.name, one.cause) for one in outcomes if one.status not in ("imported", "skipped")] == []
        return api.list_recordings(study).groupby("participant")["fixes"].sum().to_dict()

    return load


def beiwe(id, hour, lat=52):
    name, stamp = f"2024-06-15 {10 + hour}_00_00+00_00.csv", f"{T + hour * 3600}000,2024-06-15T{10 + hour}:00:00.000"
    return {
        f"{id}/gps/{name}": f"timestamp,UTC time,latitude,longitude,altitude,accuracy\n{stamp},{lat},5,0,20\n",
        f"{id}/accelerometer/{name}": f"timestamp,UTC time,accuracy,x,y,z\n{stamp},unknown,0,0,1\n",
        f"{id}/survey_answers/5f3a/{name}": "question id,question type,question text,answer\n1,slider,Mood?,3\n",
        "registry": '{"CHUNKED_DATA/a/b/gps/c.csv": "d"}',
    }


def test_beiwes_folder_above_gps_is_the_participant(imported):
    assert imported(beiwe("abcd1234", 0) | beiwe("abcd1234", 1)) == {"abcd1234": 2}


def test_a_beiwe_participant_is_the_same_in_each_download(imported):
    downloads = [beiwe("abcd1234", hour) | beiwe("qrstuvwx", hour, 53) for hour in (0, 1)]
    assert imported(*downloads) == {"abcd1234": 2, "qrstuvwx": 2}


def test_awares_tables_give_a_participant_for_each_phone(imported):
    locations = f"_id,timestamp,device_id,double_latitude,double_longitude\n1,{T}000,a,52,5\n2,{T}000,b,53,5\n"
    files = {"db/locations.csv": locations, "db/screen.csv": f"_id,timestamp,device_id,screen_status\n1,{T}000,a,2\n"}
    assert imported(files) == {"a": 1, "b": 1}


def test_openpaths_files_go_by_their_user(imported):
    def timeline(t):
        data = {"ts": t, "latitude": 52, "longitude": 5}
        return json.dumps([{"metadata": {"key": "background/location"}, "data": data, "user_id": "u1"}])

    files = {"2024-06-15.timeline": timeline(T), "2024-06-16.timeline": timeline(T + 86_400)}
    assert imported(files | {"dump_pipelinestate_u1": '[{"pipeline_stage": 0}]'}) == {"u1": 2}


def test_folders_of_years_and_months_are_no_participants(imported):
    about = {"timestamp": T, "horizontal_accuracy": 5, "motion": []}
    line = "2024-06-15 10:00:00.000000 " + json.dumps({"geometry": {"coordinates": [5, 52]}, "properties": about})
    assert imported({"anna/2024/06/15.txt": line}) == {"anna": 1}


def test_googles_semantic_history_is_read_only_where_there_is_no_records_json(imported):
    place = {"latitudeE7": 520_000_000, "longitudeE7": 50_000_000}
    visit = {"location": place, "duration": {"startTimestamp": T, "endTimestamp": T + 600}}
    month = "Takeout/Location History/Semantic Location History/2024/2024_JUNE.json"
    files = {f"{id}/{month}": json.dumps({"timelineObjects": [{"placeVisit": visit}]}) for id in ("p1", "p2")}
    files["p2/Takeout/Location History/Records.json"] = json.dumps({"locations": [place | {"timestamp": T}]})
    assert imported(files) == {"p1": 2, "p2": 1}
