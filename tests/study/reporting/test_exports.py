import csv
import json
import time
from datetime import UTC, datetime

import numpy as np
import openpyxl
import pandas as pd
import pyogrio
import pytest
import shapely

from modedetect import __version__
from modedetect.analysis.travel.counting import Counting
from modedetect.errors import Cancelled, Forbidden, Refusal
from modedetect.exports import typed_formats
from modedetect.exports.writing import FORMATS, MAP_ENDINGS
from modedetect.modes import Modes
from modedetect.study import fixes
from modedetect.study.edits import act, set_label
from modedetect.study.importing.imports import store_fixes
from modedetect.study.labels.diaries import import_labels
from modedetect.study.modelling.detection import detect
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.reporting import export_rows
from modedetect.study.reporting.exports import SHAPES, TABLES, export, table
from modedetect.study.settings import change_settings
from modedetect.timeline.actions import Action, Span
from modedetect.traces.geometry import METRES_PER_DEGREE, distance_m
from tests.measured_timelines import HOUR, at, rows_from, trace_of
from tests.people import study_as

START = "2025-03-03T08:00+07:00"
HOME = 21.0, 105.8
PARTS = [("stationary", 900), ("walk", 600), ("bus", 600), ("stationary", 900)]


def add_commuter(study, id="007", start=START, spacing_s=10):
    """From home in Hanoi, 750 m on foot and 6 km by bus, due north. All of it is labelled."""
    rows = rows_from(at(start), PARTS)
    trace = trace_of(rows, spacing_s)
    trace = trace.assign(lat=HOME[0] + trace["lon"], lon=HOME[1], logged_speed=np.nan, accuracy=np.nan)
    store_fixes(study, id, f"{id} {start}", trace)
    spans = [Span(start=a, end=b, mode=mode) for a, b, mode in rows[["start", "end", "mode"]].to_numpy()]
    act(study, id, [Action(id=start, action="label", spans=spans)])


@pytest.fixture
def small(empty_study):
    add_commuter(empty_study)
    detect(empty_study, "rules")
    return empty_study


def give_purpose(study, id, text):
    span = Span(start=at(START), end=at(START) + HOUR)
    act(study, id, [Action(id="purpose", action="purpose", spans=[span], text=text)])


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read(path):
    if path.suffix in MAP_ENDINGS:
        return pyogrio.read_arrow(path)[1].to_pandas()
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path, read_only=True)["data"].values
        return pd.DataFrame([dict(zip(header, row, strict=False)) for row in rows], columns=header)
    readers = {".dta": pd.read_stata, ".parquet": pd.read_parquet}
    return readers[path.suffix](path) if path.suffix in readers else pd.read_csv(path, dtype={"participant": str})


def test_the_command_writes_legs_in_local_time_with_their_distances(small, command, tmp_path):
    done = command("export", small.folder.path, "legs", tmp_path / "legs.csv")
    assert done.returncode == 0, done.stderr
    walk, bus = rows_of(tmp_path / "legs.csv")
    assert ",".join(list(walk)[:8]) == "participant,start,end,mode,source,confidence,duration_s,distance_m"
    assert list(walk.values())[:5] == [
        "007",
        "2025-03-03T08:15:00+07:00",
        "2025-03-03T08:25:00+07:00",
        "walk",
        "corrected",
    ]
    assert [float(leg["distance_m"]) for leg in (walk, bus)] == pytest.approx([750, 6000], abs=40)


@pytest.mark.parametrize("ending", FORMATS)
def test_real_readers_open_every_table_and_the_codebook_names_every_column(small, tmp_path, ending):
    counts = {"legs": 2, "trips": 1, "stays": 2, "days": 1, "minutes": 1440, "fixes": 301, "labels": 4, "codes": 1}
    for what in SHAPES if ending in MAP_ENDINGS else TABLES:
        files = export(small, what, tmp_path / f"{what}{ending}").files
        rows = read(files[0])
        book = pd.read_excel(files[0], "codebook") if ending == ".xlsx" else pd.read_csv(files[1])
        assert set(rows["participant"]) == {"007"}
        assert len(rows) == counts.get(what, 2), what
        assert [name.replace("wkb_", "") for name in rows.columns if name not in set(book["column"])] in (
            [],
            ["geometry"],
            ["geom"],
        )
        assert book["meaning"].notna().all()


@pytest.mark.parametrize("ending", FORMATS)
def test_a_study_without_people_gives_a_table_without_rows(empty_study, tmp_path, ending):
    done = export(empty_study, "legs", tmp_path / f"legs{ending}")
    assert (len(read(done.files[0])), done.warnings) == (0, ["The study has no participants."])


def test_typed_formats_hold_both_the_instant_and_the_local_clock(small, tmp_path):
    stata, parquet, excel = (
        read(export(small, "legs", tmp_path / f"l{e}").files[0]) for e in (".dta", ".parquet", ".xlsx")
    )
    assert stata["start_utc"][0] == pd.Timestamp("2025-03-03 01:15")
    assert parquet["start"][0] == pd.Timestamp("2025-03-03 01:15Z") == pd.Timestamp(excel["start"][0])
    assert {rows["start_local"][0] for rows in (stata, parquet, excel)} == {pd.Timestamp("2025-03-03 08:15")}


@pytest.mark.parametrize("ending", MAP_ENDINGS)
def test_a_leg_on_the_map_runs_from_its_start_to_its_end(small, tmp_path, ending):
    path = export(small, "legs", tmp_path / f"legs{ending}").files[0]
    about, _, shapes, _ = pyogrio.raw.read(path)
    ends = shapely.get_coordinates(shapely.from_wkb(shapes[1]))[[0, -1]]
    assert (about["crs"], about["geometry_type"]) == ("EPSG:4326", "LineString")
    assert (ends[:, 1] - HOME[0]) * METRES_PER_DEGREE == pytest.approx([750, 6750], abs=1)
    assert list(ends[:, 0]) == [HOME[1]] * 2


@pytest.mark.parametrize("ending", MAP_ENDINGS)
def test_a_leg_across_the_antimeridian_is_cut_there(small, tmp_path, ending):
    trace = trace_of(rows_from(at(START), [("stationary", 900), ("bus", 600), ("stationary", 900)]), 10)
    trace = trace.assign(lat=-16.8, lon=(trace["lon"] + 359.97) % 360 - 180, logged_speed=np.nan, accuracy=np.nan)
    store_fixes(small, "Fiji", "Taveuni", trace)
    about, _, shapes, _ = pyogrio.raw.read(export(small, "trips", tmp_path / f"trips{ending}").files[0])
    west, east = shapely.from_wkb(shapes[-1]).geoms
    assert (about["geometry_type"], west.coords[-1], east.coords[0]) == ("MultiLineString", (180, -16.8), (-180, -16.8))
    assert (west.length + east.length) * METRES_PER_DEGREE == pytest.approx(6000, abs=150)


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".dta"])
def test_the_codebook_says_when_and_by_which_version_and_model_the_table_was_made(small, tmp_path, ending):
    done = export(small, "days", tmp_path / f"days{ending}")
    book = pd.read_excel(done.files[0], "codebook") if ending == ".xlsx" else pd.read_csv(done.files[1])
    assert book[["as_of", "version", "model"]].drop_duplicates().to_numpy().tolist() == [
        [done.as_of, f"modedetect {__version__}", "rules (not fitted to this study)"]
    ]


def test_tables_hold_coordinates_only_when_asked(small):
    for what in set(TABLES) - {"fixes"}:
        assert not [name for name in table(small, what) if name.endswith(("lat", "lon"))]
    assert table(small, "stays", coordinates=True).loc[0, ["lat", "lon"]].tolist() == list(HOME)
    assert table(small, "trips", coordinates=True).loc[0, "start_lat"] == pytest.approx(HOME[0], abs=2e-4)


def test_fixes_written_in_many_pieces_are_each_there_once_with_their_mode(small, tmp_path, monkeypatch):
    for date in (4, 5):
        add_commuter(small, start=f"2025-03-0{date}T02:30+07:00")  # Across the start of a day.
    monkeypatch.setattr(fixes, "PIECE_FIXES", 100)
    monkeypatch.setattr(export_rows, "BATCH_ROWS", 70)
    for ending in (".csv", ".parquet", ".gpkg"):
        rows = read(export(small, "fixes", tmp_path / f"fixes{ending}").files[0])
        assert rows["time"].is_unique
        assert rows["mode"].value_counts().to_dict() == {"stationary": 3 * 181, "walk": 3 * 60, "bus": 3 * 60}


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_text_like_a_formula_stays_text_and_labels_read_back_unchanged(small, study, tmp_path, ending):
    ids = ["=1+1", "+84", "-x", "@home", "'=a", 'Trần, "A"']
    for id in ids:
        add_commuter(small, id, spacing_s=60)
    path = export(small, "labels", tmp_path / f"labels{ending}").files[0]
    if ending == ".csv":
        assert not [row for row in rows_of(path) if row["participant"][0] in "=+-@"]
    else:
        assert {row[0].data_type for row in openpyxl.load_workbook(path)["data"].rows} == {"s"}
        assert set(read(path)["participant"]) > set(ids[:4])
    assert [outcome.status for outcome in import_labels(study, path)] == ["imported"]
    columns, again = ["participant", "start", "end", "mode"], table(study, "labels")
    again = again[~again["participant"].str.startswith("S")].reset_index(drop=True)
    pd.testing.assert_frame_equal(again[columns], table(small, "labels")[columns])


def test_stata_takes_modes_whose_names_are_no_variable_names(small, tmp_path):
    extra = {"name": "xe đạp-điện", "group": "bike", "colour": "#000000"}
    change_settings(small, Modes, modes=[*Modes().model_dump()["modes"], extra])
    assert "xe_đạp_điện_min" in read(export(small, "days", tmp_path / "days.dta").files[0])


def test_a_shared_export_holds_no_id_no_typed_text_and_nothing_near_home(small, tmp_path):
    give_purpose(small, "007", "to see Anna")
    code = table(small, "codes")["code"][0]
    for what in SHAPES:
        path = export(small, what, tmp_path / f"{what}.geojson", coordinates=True, share=True).files[0]
        features = json.loads(path.read_text(encoding="utf-8"))["features"]
        assert {feature["properties"]["participant"] for feature in features} == {code}
        assert "Anna" not in path.read_text(encoding="utf-8")
        shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features if feature["geometry"]]
        points = shapely.get_coordinates(shapes)
        assert len(points) == 0 if what == "places" else len(points) > 30 or what == "stays"
        values = [v for f in features for name, v in f["properties"].items() if name.endswith("lat") and v]
        north_m = (np.append(points[:, 1], values) - HOME[0]) * METRES_PER_DEGREE
        assert ((north_m > 250) & (north_m < 6750 - 250)).all()
    minutes = table(small, "minutes", coordinates=True, share=True).dropna(subset="lat")
    assert distance_m(minutes["lat"], minutes["lon"], *HOME).min() > 250


def test_an_export_detects_what_was_imported_since(small):
    add_commuter(small, "008")
    assert table(small, "legs").groupby("participant")["distance_m"].sum().tolist() == pytest.approx(
        [6750] * 2, rel=0.01
    )


def test_as_of_gives_the_same_bytes_after_imports_edits_settings_and_a_new_model(study, tmp_path):
    names = ["legs", "days", "labels"]
    stamps = [export(study, what, tmp_path / f"{what}-then.csv").as_of for what in names]
    time.sleep(0.05)
    add_commuter(study, "S01", "2025-04-01T08:00+07:00")
    add_commuter(study, "new")
    set_label(study, "S02", "2025-03-03T08:00+07:00", "2025-03-03T12:00+07:00", "car")
    change_settings(study, Counting, valid_day_h=23)
    detect(study, "rules")
    for what, stamp in zip(names, stamps, strict=True):
        then = (tmp_path / f"{what}-then.csv").read_bytes()
        assert export(study, what, tmp_path / "now.csv").files[0].read_bytes() != then
        assert export(study, what, tmp_path / "again.csv", as_of=stamp).files[0].read_bytes() == then
    withdraw(study, "S02")
    assert set(table(study, "legs", as_of=stamps[0])["participant"]) == {"S01", "S03", "S04"}
    assert table(study, "legs", as_of=datetime(2020, 1, 1, tzinfo=UTC)).empty


@pytest.mark.parametrize("ending", [".csv", ".parquet", ".gpkg", ".geojson"])
def test_a_cancelled_export_leaves_the_old_file_as_it_was(small, tmp_path, monkeypatch, ending):
    add_commuter(small, "008")
    add_commuter(small, "009")
    monkeypatch.setattr(export_rows, "BATCH_ROWS", 50)
    (tmp_path / "out").mkdir()
    path = tmp_path / "out" / f"fixes{ending}"
    path.write_text("old", encoding="utf-8")

    def cancel(share, text):
        if text.startswith("Writing fixes (3"):
            raise Cancelled

    with pytest.raises(Cancelled):
        export(small, "fixes", path, progress=cancel)
    assert [file.read_text(encoding="utf-8") for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("what", "name", "options", "cause"),
    [
        ("leggs", "a.csv", {}, "Choose from legs, trips"),
        ("legs", "a.sav", {}, "a.sav: end the name with one of .csv"),
        ("days", "a.gpkg", {}, "days cannot be a map"),
        ("days", "a.csv", {"coordinates": True}, "days has no coordinates"),
        ("codes", "a.csv", {"share": True}, "never for sharing"),
        ("report", "a.pdf", {}, "End the name with .html"),
        ("legs", "nowhere/a.csv", {}, "does not exist"),
        ("legs", "a.csv", {"as_of": "last week"}, "not a time"),
        ("legs", "a.csv", {"as_of": "2025-03-03 10:00"}, "no offset"),
        ("fixes", "a.xlsx", {}, "An Excel sheet holds 300 rows.*.csv or .parquet"),
        ("fixes", "a.dta", {}, "Stata file of up to 300 rows"),
    ],
)
def test_what_cannot_be_written_is_refused_with_its_cause(small, tmp_path, monkeypatch, what, name, options, cause):
    for limit in ("EXCEL_ROWS", "STATA_ROWS"):
        monkeypatch.setattr(typed_formats, limit, 300)
    with pytest.raises(Refusal, match=cause):
        export(small, what, tmp_path / name, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["empty"]


def test_only_the_owner_exports(small):
    with pytest.raises(Forbidden):
        table(study_as(small, "participant", "007"), "legs")
