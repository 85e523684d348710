import pytest

from modedetect.errors import Refusal
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.stops import far_off_sources, import_stops, remove_stops, stop_sources
from modedetect.study.modelling.method_inputs import read_network
from tests.study.walks import table, walk, write


def add(study, tmp_path, name, *rows):
    return import_stops(study, [table(tmp_path / name, "name,lat,lon", *rows)])[0]


def test_sources_add_up_once_and_each_can_be_removed(empty_study, tmp_path):
    assert add(empty_study, tmp_path, "a.csv", "North,52.31,4.9", "South,52.29,4.9").stops == 2
    assert add(empty_study, tmp_path, "again.csv", "North,52.31,4.9", "South,52.29,4.9").status == "unchanged"
    add(empty_study, tmp_path, "b.csv", "East,52.3,4.91")
    assert sorted(read_network(empty_study).stops["name"]) == ["East", "North", "South"]
    remove_stops(empty_study, 1)
    assert (list(read_network(empty_study).stops["name"]), list(stop_sources(empty_study)["name"])) == (
        ["East"],
        ["b.csv"],
    )
    with pytest.raises(Refusal):
        remove_stops(empty_study, 1)


def test_stops_nowhere_near_the_traces_are_pointed_out_in_either_order(empty_study, tmp_path):
    assert add(empty_study, tmp_path, "far.csv", "Four degrees south,48.3,4.9").warnings == []
    import_traces(empty_study, [write(tmp_path / "A.csv", walk("08:00"))])
    assert add(empty_study, tmp_path, "near.csv", "Here,52.35,4.9").warnings == []
    assert "swapped" in add(empty_study, tmp_path, "swapped.csv", "Here,4.9,52.35").warnings[0]
    warnings = far_off_sources(empty_study)
    assert list(warnings) == [1, 3]
    assert "about 440 km" in warnings[1]
