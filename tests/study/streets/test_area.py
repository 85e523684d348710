import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from modedetect.errors import Cancelled
from modedetect.progress import silent
from modedetect.store.maps import stops
from modedetect.store.upkeep.integrity import find_faults
from modedetect.study.access import Actor, require_participant
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.stops import import_stops, remove_stops, stop_sources
from modedetect.study.modelling.method_inputs import read_network
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.streets.area import area_warning
from modedetect.study.streets.tiles import read_street_tile
from tests.openstreetmap import village, write_extract
from tests.pictures import tile_at
from tests.study.walks import walk, write

VILLAGES = {"West": 4.9, "Middle": 5.9, "East": 6.9}


@pytest.fixture
def extract(tmp_path):
    elements = [one for n, (name, lon) in enumerate(VILLAGES.items()) for one in village(name, 52.3, lon, 10 * n + 10)]
    return write_extract(tmp_path / "country.osm.pbf", elements)


def visit(study, participant, place, day=4):
    path = study.folder.path.parent / f"{participant} {place}.csv"
    import_traces(study, [write(path, walk(f"2024-06-0{day}T08:00", lon=VILLAGES[place]))], participant)


def seen(study, participant=None):
    """The villages whose street the owner, or a participant, gets in a tile."""
    if participant:
        study = replace(study, actor=Actor("participant", participant, require_participant(study, participant)))
    tiles = {name: read_street_tile(study, 14, *map(int, tile_at(52.31, lon, 14))) for name, lon in VILLAGES.items()}
    assert all([one["text"] for one in tile["names"]] == [name] * len(tile["paths"]) for name, tile in tiles.items())
    return {name for name, tile in tiles.items() if tile["paths"]}


def test_what_lies_near_the_traces_is_kept_and_later_traces_that_leave_it_are_pointed_out(empty_study, extract):
    visit(empty_study, "A", "West")
    [outcome] = import_stops(empty_study, [extract])
    assert outcome.in_words == "1 stop, 1 line and 1 street."
    assert (seen(empty_study), area_warning(empty_study)) == ({"West"}, None)
    assert import_stops(empty_study, [extract])[0].status == "unchanged"
    visit(empty_study, "B", "East")
    assert "1 participant leave the area" in area_warning(empty_study)
    import_stops(empty_study, [extract])
    assert (seen(empty_study), area_warning(empty_study)) == ({"West", "East"}, None)
    assert list(read_network(empty_study).stops["name"]) == ["West", "East"]
    remove_stops(empty_study, stop_sources(empty_study)["key"].item())
    assert seen(empty_study) == set()


def test_a_flight_over_a_village_does_not_keep_it(empty_study, extract, tmp_path):
    flight = walk("12:00", 15).assign(lat=52.3, lon=lambda rows: 4.9 + rows.index / 45)
    import_traces(empty_study, [write(tmp_path / "A.csv", walk("08:00"), flight)])
    import_stops(empty_study, [extract])
    assert seen(empty_study) == {"West"}


def test_an_extract_before_any_trace_is_kept_whole_and_tells_nothing_about_anyone(empty_study, extract):
    import_stops(empty_study, [extract])
    visit(empty_study, "A", "West")
    visit(empty_study, "B", "East")
    assert (seen(empty_study, "A"), area_warning(empty_study)) == (set(VILLAGES), None)
    withdraw(empty_study, "B")
    assert seen(empty_study) == set(VILLAGES)


def test_an_extract_of_another_place_is_said_to_lie_far_off(empty_study, tmp_path):
    visit(empty_study, "A", "West")
    [outcome] = import_stops(empty_study, [write_extract(tmp_path / "a.osm", village("Far", 48.3, 4.9, 1))])
    assert "about 440 km away" in outcome.warnings[0]


def test_a_participant_cannot_find_out_where_another_goes_even_with_a_trace_there(empty_study, extract):
    visit(empty_study, "A", "West")
    visit(empty_study, "B", "East")
    import_stops(empty_study, [extract])
    assert (seen(empty_study, "A"), seen(empty_study, "B")) == ({"West"}, {"East"})
    visit(empty_study, "A", "East", day=5)
    assert seen(empty_study, "A") == {"West"}
    assert "My trips shows 1 participant no streets" in area_warning(empty_study)
    import_stops(empty_study, [extract])
    assert (seen(empty_study, "A"), area_warning(empty_study)) == ({"West", "East"}, None)


def test_a_place_where_many_go_is_shown_to_newcomers_and_outlasts_the_first_visitor(empty_study, extract):
    visit(empty_study, "A", "West")
    visit(empty_study, "E", "East")
    import_stops(empty_study, [extract])
    for day, participant in enumerate("BCD", 5):
        visit(empty_study, participant, "West", day)
    assert (seen(empty_study, "D"), seen(empty_study, "E")) == ({"West"}, {"East"})
    withdraw(empty_study, "A")
    assert seen(empty_study, "D") == {"West"}


def test_a_withdrawal_erases_what_was_kept_for_that_participant_alone(empty_study, extract):
    visit(empty_study, "A", "West")
    import_stops(empty_study, [extract])
    earlier = empty_study.as_of(stop_sources(empty_study)["at"].item())
    visit(empty_study, "B", "East")
    import_stops(empty_study, [extract])
    assert seen(empty_study) == {"West", "East"}
    withdraw(empty_study, "A")
    network = read_network(empty_study)
    assert (list(network.stops["name"]), set(network.lines["name"])) == (["East"], {"East"})
    assert network.calls.to_numpy().tolist() == [[0, 0]]
    assert (seen(empty_study), seen(earlier), stops.read(earlier.folder)) == ({"East"}, set(), [])
    assert not list(find_faults(empty_study.folder, silent))


def test_a_check_finds_damaged_streets(empty_study, extract):
    import_stops(empty_study, [extract])
    with closing(sqlite3.connect(empty_study.folder.path / "study.sqlite")) as db, db:
        db.execute("UPDATE street_cells SET data = substr(data, 2) WHERE rowid = 1")
    assert list(find_faults(empty_study.folder, silent)) == [
        "The streets from country.osm.pbf are damaged. Restore a backup."
    ]


def test_reading_an_extract_can_be_cancelled(empty_study, extract):
    def cancel(share, text):
        if text == "Finding streets":
            raise Cancelled

    with pytest.raises(Cancelled):
        import_stops(empty_study, [extract], progress=cancel)
    assert stop_sources(empty_study).empty


def test_two_neighbouring_extracts_of_one_name_add_up(empty_study, tmp_path):
    for name, lon, first in [("One", 4.91, 10), ("Other", 4.92, 20)]:
        import_stops(empty_study, [write_extract(tmp_path / "map.osm", village(name, 52.31, lon, first))])
    assert list(read_network(empty_study).stops["name"]) == ["One", "Other"]
