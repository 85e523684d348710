"""The files of study apps, laid out as each app's own documentation or source has them."""

import json

import pandas as pd
import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, NotData
from modedetect.formats.reading import read_trace
from modedetect.formats.sources.finding import find_sources

T = 1_718_447_400  # 2024-06-15 10:30:00 UTC
USER = "0a1b2c3d-0000-4000-8000-00000000000f"


def rows(got, *more):
    return got.fixes[["t", "lat", "lon", "accuracy", *more]].to_numpy().tolist()


def entry(key, t, **more):
    data = {"ts": t, "latitude": 52, "longitude": 5, "accuracy": 900, "sensed_speed": 2}
    return {"metadata": {"key": key, "write_ts": t + 600}, "data": data, **more}


def test_openpath_gives_each_location_of_the_phone_once_and_none_of_the_servers(trace):
    keys = ["background/battery", "background/filtered_location", "background/location"]
    entries = [entry(key, T) for key in keys] + [entry(keys[1], T + 1), entry("analysis/recreated_location", T + 2)]
    got = trace(json.dumps(entries), "a.timeline")
    assert rows(got, "logged_speed") == [[T, 52, 5, 900, 2], [T + 1, 52, 5, 900, 2]]
    assert (got.format, got.dropped, "participant" in got.fixes) == ("OpenPATH", {}, False)


@pytest.mark.parametrize("id", [USER, {"$uuid": USER.replace("-", "")}, {"$binary": "ChssPQAAQACAAAAAAAAADw=="}])
def test_openpath_names_its_user(trace, id):
    got = trace(json.dumps({"phone_data": [entry("background/location", T, user_id=id)]}), "a.json")
    assert got.fixes["participant"].tolist() == [USER]


def test_openpath_keeps_entries_without_a_user_and_with_mongodbs_numbers(trace):
    entries = [entry("background/location", T, user_id=USER), entry("background/location", T)]
    entries[1]["data"]["ts"] = {"$numberLong": str(T + 1)}
    assert rows(trace(json.dumps(entries), "a.json"), "participant") == [[t, 52, 5, 900, USER] for t in (T, T + 1)]


def aware(device, t):
    place = {"double_latitude": 52.5, "double_longitude": 5.5, "double_bearing": 0, "double_speed": 1.5}
    return {
        "_id": 1,
        "timestamp": t * 1000,
        "device_id": device,
        **place,
        "provider": "network",
        "accuracy": 0,
        "label": "x",
    }


@pytest.mark.parametrize("layout", ["columns", "capitals", "data column", "json"])
def test_each_phone_in_awares_table_is_a_participant_and_its_label_is_no_mode(trace, layout):
    table = [aware("b", T), aware("a", T)]
    if layout == "capitals":
        table = [{key.upper(): value for key, value in row.items()} for row in table]
    if layout == "data column":
        table = [
            {key: row[key] for key in ("_id", "timestamp", "device_id")} | {"data": json.dumps(row)} for row in table
        ]
    got = trace(json.dumps(table) if layout == "json" else pd.DataFrame(table).to_csv(index=False))
    assert rows(got, "logged_speed", "participant") == [[T, 52.5, 5.5, 500, 1.5, id] for id in "ab"]
    assert (got.format, got.labels, got.warnings) == ("AWARE", None, [])


EVENTS = [
    {"timestamp": T * 1000 + 1000, "sensor": "lamp.accelerometer", "data": {"x": 0, "y": 1, "accuracy": 2}},
    {"timestamp": T * 1000, "sensor": "lamp.gps", "data": {"latitude": 52.5, "longitude": 5.5, "accuracy": 48}},
]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"data": EVENTS}),
        json.dumps(EVENTS),
        "\n".join(map(json.dumps, EVENTS)),
        pd.DataFrame(EVENTS).to_csv(),
    ],
)
def test_mindlamp_gives_its_gps_events(trace, text):
    got = trace(text, "events")
    assert (got.format, rows(got)) == ("mindLAMP", [[T, 52.5, 5.5, 48]])


def test_mindlamp_takes_participants_from_the_keys_or_the_files_name(trace):
    ids = ["U0000000001", "U0000000002"]
    assert trace(json.dumps(dict.fromkeys(ids, EVENTS)), "a.json").fixes["participant"].tolist() == ids
    assert trace(json.dumps(EVENTS), f"gps_{ids[0]}_2024-06-15.json").fixes["participant"].tolist() == ids[:1]


def feature(second, **more):
    about = {"timestamp": f"2024-06-15T12:30:0{second}+0200", "speed": -1, "horizontal_accuracy": 30, "motion": []}
    geometry = {"type": "Point", "coordinates": [5.5, 52.5]}
    return {"type": "Feature", "geometry": geometry, "properties": about | {"desired_accuracy": 100} | more}


FEATURES = [feature(0), feature(1, action="visit"), feature(2, type="trip", mode="car"), feature(3)]
BATCHES = [{"locations": FEATURES[:2], "current": feature(9)}, {"locations": FEATURES[2:]}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"locations": FEATURES}, indent=2),
        json.dumps(FEATURES),
        json.dumps(BATCHES),
        json.dumps({"type": "FeatureCollection", "features": FEATURES}),
        "\n".join(map(json.dumps, BATCHES)),
        "\n".join(map(json.dumps, FEATURES)),
        "".join(f"2024-06-15 10:30:00.000000 {json.dumps(one)}\n" for one in FEATURES),
    ],
)
def test_overland_gives_its_locations_without_visits_and_trips(trace, text):
    got = trace(text, "anna.json")
    assert rows(got) == [[T, 52.5, 5.5, 30], [T + 3, 52.5, 5.5, 30]]
    assert (got.format, got.labels, sum(got.dropped.values())) == ("Overland", None, 2)


def test_overlands_device_ids_are_participants_only_where_the_name_cannot_tell(trace):
    one, other = feature(0, device_id="p1"), feature(0, device_id="p2")
    assert trace(json.dumps([one, other]), "all.json").fixes["participant"].tolist() == ["p1", "p2"]
    assert trace(json.dumps([one]), "2024-06-15.json").fixes["participant"].tolist() == ["p1"]
    assert "participant" not in trace(json.dumps([one]), "anna.json").fixes


def place(lat):
    return {"latitudeE7": lat * 10**7, "longitudeE7": 5 * 10**7}


def semantic_history():
    path = {"points": [{"latE7": 53 * 10**7, "lngE7": 5 * 10**7, "timestampMs": f"{T + 90}000", "accuracyMeters": 9}]}
    visit = {"location": place(52), "duration": {"startTimestampMs": f"{T}000", "endTimestampMs": f"{T + 60}000"}}
    ride = {"startLocation": place(51), "endLocation": place(54), "simplifiedRawPath": path, "activityType": "CYCLING"}
    ride["duration"] = {"startTimestampMs": f"{T + 60}000", "endTimestamp": "2024-06-15T10:32:00Z"}
    return json.dumps({"timelineObjects": [{"placeVisit": visit}, {"activitySegment": ride}]})


def test_googles_semantic_history_gives_recorded_points_and_the_ends_of_visits_and_trips(trace):
    got = trace(semantic_history(), "2024_JUNE.json")
    assert rows(got) == [[T, 52, 5, 50], [T + 60, 52, 5, 50], [T + 90, 53, 5, 9], [T + 120, 54, 5, 50]]
    assert (got.labels, got.dropped) == (None, {})


@pytest.mark.parametrize(
    "text",
    [
        f"timestamp,UTC time,accuracy,x,y,z\n{T}000,2024-06-15T10:30:00.000,unknown,0.1,0.2,0.9\n",
        "timestamp,UTC time,latitude,longitude,altitude,accuracy\n",
        f"_id,timestamp,device_id,screen_status\n1,{T}000,a,2\n",
        json.dumps(EVENTS[:1]),
    ],
)
def test_an_apps_file_without_positions_is_skipped_in_a_folder_and_refused_alone(saved, tmp_path, text):
    with pytest.raises(Refusal, match="holds no positions") as alone:
        read_trace(saved(text, "export/data.txt"), Answers())
    assert not isinstance(alone.value, NotData)
    with pytest.raises(NotData):
        read_trace(find_sources([tmp_path / "export"])[0][0], Answers())
