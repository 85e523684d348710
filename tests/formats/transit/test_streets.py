import numpy as np
import pytest
import shapely

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.reading import read_stops
from modedetect.formats.sources import limits
from modedetect.formats.sources.finding import find_sources
from modedetect.formats.transit.map_grid import SQUARES, Selection
from modedetect.formats.transit.pbf_blocks import read_blocks
from tests.openstreetmap import node, relation, village, way, write_extract

SAVED_AS = [("a.osm", ""), ("a.pbf", ""), ("a.pbf", ",pbf_dense_nodes=false"), ("a.pbf", ",pbf_compression=none")]
CORNERS = [(0, 0), (0, 1), (1, 1), (1, 0)]
HERE = frozenset([int(SQUARES.at(52.1, 5.1))])


def read(path, squares=None):
    (source,), _ = find_sources([path])
    return read_stops(source, Answers(), lambda: Selection(squares))


@pytest.mark.parametrize(("name", "options"), SAVED_AS)
def test_an_extract_gives_streets_by_class_with_water_and_names(tmp_path, name, options):
    elements = [
        *(node(1 + n, 52.1 + 0.04 * north, 5.1 + 0.04 * east) for n, (north, east) in enumerate(CORNERS)),
        *(node(5 + n, 52.11 + 0.01 * north, 5.11 + 0.01 * east) for n, (north, east) in enumerate(CORNERS)),
        node(9, 52.1, 5.1, place="village", name="Dorp"),
        way(1, [1, 2], highway="trunk", name="Ring"),
        way(2, [1, 2, 99, 3, 4], highway="residential", name="Leaves the file"),
        way(3, [1, 2], highway="path", bicycle="designated", name="Fietspad"),
        way(4, [1, 2], highway="steps", name="Trap"),
        way(5, [1, 2], railway="tram", name="Spoor"),
        way(6, [1, 2], highway="proposed", name="Plan"),
        way(7, [1, 2, 3, 4, 1], building="yes", name="Huis"),
        way(8, [1, 2, 3]),
        way(9, [1, 4, 3]),
        way(10, [5, 6, 7, 8, 5]),
        relation(1, [("way", 8, "outer"), ("way", 9, "outer"), ("way", 10, "inner")], natural="water", name="Meer"),
        relation(2, [("way", 8, "outer"), ("way", 98, "outer"), ("way", 10, "inner")], natural="water", name="Zee"),
    ]
    streets = read(write_extract(tmp_path / name, elements, options)).streets.set_index("name")
    assert streets["kind"].to_dict() == {
        "Dorp": "village",
        "Ring": "motorway",
        "Leaves the file": "street",
        "Fietspad": "cycleway",
        "Trap": "footway",
        "Spoor": "tram",
        "Meer": "water",
        "Zee": "shore",
    }
    assert shapely.from_wkb(streets["shape"]["Meer"]).area == pytest.approx(0.04**2 - 0.01**2)
    assert shapely.from_wkb(streets["shape"]["Leaves the file"]).length == pytest.approx(0.08)


@pytest.mark.parametrize(("name", "options"), SAVED_AS)
def test_only_what_touches_the_selected_squares_is_read(tmp_path, name, options):
    elements = [*village("Far", 48.1, 5.1, 10), *village("Near", 52.1, 5.1, 20), *village("East", 52.1, 6.1, 30)]
    elements.append(way(40, [30, 20], highway="motorway", name="Into it"))
    got = read(write_extract(tmp_path / name, elements, options), HERE)
    assert (set(got.stops["name"]), set(got.lines["name"])) == ({"Near"}, {"Near"})
    assert set(got.streets["name"]) == {"Near", "Into it"}


def test_the_limit_counts_only_the_points_that_are_kept_of_a_pbf(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAP_POINTS", 5)
    elements = [one for n in range(5) for one in village(f"V{n}", 52.1 + n, 5.1, 10 * (n + 1))]
    path = write_extract(tmp_path / "a.pbf", elements)
    assert list(read(path, HERE).streets["name"]) == ["V0"]
    with pytest.raises(Refusal, match="add the traces first"):
        read(path)


def test_nodes_anywhere_on_earth_are_read_as_osmium_wrote_them(tmp_path):
    rng = np.random.default_rng(0)
    ids = np.unique(rng.integers(-(2**20), 2**40, 9000))
    places = rng.uniform((-90, -180), (90, 180), (len(ids), 2)).round(7)
    path = write_extract(tmp_path / "a.pbf", [node(id, *place) for id, place in zip(ids, places, strict=True)])
    with path.open("rb") as file:
        found_ids, found_places = zip(*(block.nodes() for block in read_blocks(file)), strict=True)
    assert len(found_ids) > 1
    assert np.concatenate(found_ids).tolist() == ids.tolist()
    assert np.concatenate(found_places) == pytest.approx(places, abs=1e-9)
