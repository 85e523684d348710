import json
import shutil
import time
from datetime import UTC, datetime

import numpy as np
import pyogrio
import pyproj
import pytest
import shapely

from modedetect.analysis.travel.zones import OUTSIDE, STAYS, UNKNOWN
from modedetect.errors import Refusal
from modedetect.figures.zone_maps import zones_map
from modedetect.formats.contents import Answers
from modedetect.study.importing.zones import import_zones, load_zones, remove_zones, zone_sources
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.reporting.exports import export, table
from modedetect.study.reporting.zone_results import cached_located_travel, zone_results
from tests.people import study_as
from tests.routine import HOME, WORK, add_routine, degrees


def box(place, metres):
    (south, west), (north, east) = (degrees(place[0] + step, place[1] + step) for step in (-metres, metres))
    return shapely.box(west, south, east, north)


ZONES = {"Làng": box(HOME, 2000), "Campus": box(WORK, 400), "City": box(WORK, 3000)}


def geojson(path, features):
    listed = [
        {"type": "Feature", "properties": properties, "geometry": shape and shape.__geo_interface__}
        for properties, shape in features
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": listed}), encoding="utf-8-sig")
    return path


def zones_file(path, zones=ZONES):
    return geojson(path / "zones.geojson", [({"name": name}, shape) for name, shape in zones.items()])


def in_dutch_grid(path, column):
    to_grid = pyproj.Transformer.from_crs(4326, 28992, always_xy=True).transform
    shapes = shapely.to_wkb(shapely.transform(list(ZONES.values()), to_grid, interleaved=False))
    values = [np.array(["Utrecht"] * 3, object), np.array(list(ZONES), object)]
    path.parent.mkdir(exist_ok=True)
    pyogrio.raw.write(path, shapes, values, ["GM_NAAM", column], crs="EPSG:28992", geometry_type="Polygon")
    return path


def zone_at(study, *places):
    return list(load_zones(study).smallest_at(*np.array([degrees(*place) for place in places]).T))


@pytest.mark.parametrize(
    "write",
    [
        zones_file,
        lambda path: in_dutch_grid(path / "zones.gpkg", "Name"),
        lambda path: shutil.make_archive(path / "zones", "zip", in_dutch_grid(path / "s" / "z.shp", "BU_NAAM").parent),
    ],
    ids=["GeoJSON", "GeoPackage", "zipped shapefile"],
)
def test_each_format_gives_the_same_zones_and_a_position_lies_in_the_smallest(empty_study, tmp_path, write):
    path = write(tmp_path)
    assert [outcome.zones for outcome in import_zones(empty_study, [path])] == [3]
    assert zone_at(empty_study, HOME, WORK, (1600, 8000), (9000, 0)) == ["Làng", "Campus", "City", ""]
    assert import_zones(empty_study, [path])[0].status == "unchanged"


def test_holes_crossed_outlines_repeated_names_and_stray_shapes_are_read_as_meant(empty_study, tmp_path):
    bow = shapely.Polygon([degrees(*corner)[::-1] for corner in ((0, 0), (900, 900), (0, 900), (900, 0))])
    features = [
        ({"name": "Ring"}, box(WORK, 900) - box(WORK, 100)),
        ({"name": "Ring"}, shapely.force_3d(box((5000, 0), 100), 12)),
        ({"name": 7}, bow),
        ({"name": None}, box((-5000, 0), 100)),
        ({"name": "Gate"}, box(HOME, 9).centroid),
        ({"name": "Lost"}, None),
    ]
    [outcome] = import_zones(empty_study, [geojson(tmp_path / "parks.json", features)])
    assert (outcome.zones, outcome.dropped, len(outcome.warnings)) == (3, {"no valid polygon": 2}, 2)
    places = WORK, (1600, 9500), (5000, 0), (450, 100), (450, 800), (-5000, 0)
    assert zone_at(empty_study, *places) == ["", "Ring", "Ring", "7", "7", "parks 4"]


def test_files_that_cannot_give_zones_are_refused_with_the_cause(empty_study, tmp_path):
    shapefile = in_dutch_grid(tmp_path / "z.shp", "name")
    shapefile.with_suffix(".prj").unlink()
    (tmp_path / "t.csv").write_text("name,lat,lon\na,52,5\n", encoding="utf-8")
    points = geojson(tmp_path / "p.geojson", [({"name": "a"}, shapely.Point(5, 52))])
    for path, cause in ((shapefile, ".prj"), (tmp_path / "t.csv", "GeoJSON, a GeoPackage"), (points, "no polygons")):
        assert cause in import_zones(empty_study, [path])[0].cause
    assert (
        "no column ward"
        in import_zones(empty_study, [zones_file(tmp_path)], Answers(columns={"name": "ward"}))[0].cause
    )
    assert zone_sources(empty_study).empty


def test_trips_get_their_zones_which_follow_later_files_and_can_be_looked_back_on(routine, command, tmp_path):
    def commute(**options):
        return table(routine, "trips", **options)[["from_zone", "to_zone"]][:2].to_numpy().tolist()

    assert commute() == [["", ""], ["", ""]]
    assert "3 zones" in command("zones", routine.folder.path, zones_file(tmp_path)).stdout
    before = datetime.now(UTC)
    time.sleep(0.01)
    [moved] = import_zones(routine, [zones_file(tmp_path, {"Campus": box((0, 400_000), 100)})])
    assert ["replace" in moved.warnings[0], "nowhere near" in moved.warnings[1]] == [True, True]
    assert commute() == [["Làng", "City"], ["City", "Làng"]]
    assert commute(as_of=before) == [["Làng", "Campus"], ["Campus", "Làng"]]
    remove_zones(routine, 2)
    assert commute() == commute(as_of=before)
    assert commute(share=True) == [["", ""], ["", ""]]
    with pytest.raises(Refusal, match="owner"):
        load_zones(study_as(routine, "participant", "P1"))


def test_results_by_zone_add_up_and_need_five_people(routine, tmp_path):
    import_zones(routine, [zones_file(tmp_path)])
    for participant in ("P3", "P4", "P5"):
        add_routine(routine, participant)
    found, days = zone_results(routine), table(routine, "days").query("counted")
    trips = found.trips.query("mode == 'all modes'").set_index(["from_zone", "to_zone"])
    assert trips.loc[("Làng", "Campus"), ["trips", "people"]].tolist() == [15, 5]
    assert trips["trips"].sum() == days["trips"].sum()
    minutes = found.minutes.set_index(["mode", "zone"])["minutes"]
    assert minutes[STAYS, "Campus"] == minutes[STAYS, "City"] == pytest.approx(3 * 505 / 5, abs=2)
    assert minutes["walk", "Campus"] == pytest.approx(6 * 5 / 5, abs=1)
    without_overlap = minutes["all time"].reindex(["Làng", "City", OUTSIDE, UNKNOWN]).sum()
    assert without_overlap == pytest.approx((days["stay_min"] + days["travel_min"]).mean())
    assert "<td>Campus</td>" in export(routine, "report", tmp_path / "r.html").files[0].read_text(encoding="utf-8")

    withdraw(routine, "P5")
    assert cached_located_travel(routine) is None
    found = zone_results(routine)
    assert (len(found.trips), len(found.minutes)) == (0, 0)


def test_a_zones_name_stays_text_on_the_map(empty_study, tmp_path):
    import_zones(empty_study, [zones_file(tmp_path, {"<img src=x> {{7*7}} {% `${a}`": box(HOME, 100)})])
    page = zones_map(load_zones(empty_study)).get_root().render()
    assert "&#60;img&#32;src&#61;x&#62;&#32;&#123;&#123;7&#42;7" in page
