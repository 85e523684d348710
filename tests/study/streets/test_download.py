from dataclasses import replace
from types import SimpleNamespace

import pytest

from modedetect.errors import Forbidden, Refusal
from modedetect.study.access import Actor
from modedetect.study.importing.imports import import_traces
from modedetect.study.modelling.method_inputs import read_network
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.streets import download, overpass
from modedetect.study.streets.download import download_map, plan_download, set_overpass_address
from tests.overpass_server import overpass_server
from tests.study.walks import walk, write

WEST, EAST = (52.25, 4.75, 52.5, 5.0), (52.25, 6.75, 52.5, 7.0)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with overpass_server() as server:
        server.slept = []
        monkeypatch.setattr(overpass, "time", SimpleNamespace(sleep=server.slept.append))
        yield server


@pytest.fixture
def study(empty_study, server, tmp_path):
    set_overpass_address(empty_study, server.address)
    traces = write(tmp_path / "A.csv", walk("08:00")), write(tmp_path / "B.csv", walk("08:00", 20, lon=6.9))
    import_traces(empty_study, traces)
    return empty_study


def run(study):
    plan = plan_download(study)
    assert plan.address.startswith("http://127.0.0.1:")
    return download_map(study, plan)


def boxes(server):
    return [box for box, _ in server.asked]


def stops(study):
    return list(read_network(study).stops["name"])


def test_only_squares_of_the_grid_are_asked_for_and_each_once(study, server):
    assert "127.0.0.1 for the map of 2 squares" in plan_download(study).disclosure
    assert not server.asked
    assert run(study)[0].in_words == "2 stops, 2 lines and 2 streets."
    assert run(study)[0].status == "unchanged"
    assert boxes(server) == [WEST, EAST]
    assert all(headers["User-Agent"].startswith("modedetect/") for _, headers in server.asked)
    assert not list(study.folder.scratch_dir.rglob("*.json"))


def test_a_busy_server_is_waited_for_as_long_as_it_asks(study, server):
    server.replies = [(429, {}, b""), (504, {"Retry-After": "100"}, b"")]
    run(study)
    assert (boxes(server), sum(server.slept)) == ([WEST, WEST, WEST, EAST], 30 + 100 + 2)


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([(429, {}, b"")] * 5, "too busy"),
        ([(406, {}, b"")], "refused the request"),
        ([(302, {"Location": "/elsewhere"}, b"")], r"refused the request \(302"),
        ([(200, {}, b'{"elements": [{"type": "no')], "cut short"),
        ([(200, {}, b"<html>Sign in to the guest network</html>")], "not from Overpass"),
        ([(200, {"Content-Encoding": "gzip"}, b"\x1f\x8b\x08")], "connection to 127.0.0.1 failed"),
    ],
)
def test_a_download_goes_on_after_an_interruption(study, server, replies, cause):
    server.replies = [None, *replies]
    with pytest.raises(Refusal, match=cause):
        run(study)
    assert stops(study) == []
    run(study)
    assert (stops(study), boxes(server).count(WEST)) == (["At 4.75", "At 6.75"], 1)


def test_an_answer_with_a_remark_is_a_failure_and_its_square_is_asked_for_again(study, server):
    part = b'{"elements": [{"type": "node", "id": 1, "lat": 52.3, "lon": 4.9, "tags": {"highway": "bus_stop"}}], '
    server.replies = [(200, {}, part + b'"remark": "runtime error: Query timed out"}')]
    stored, failed = run(study)
    assert (stops(study), failed.status) == (["At 6.75"], "refused")
    assert "Query timed out" in failed.cause
    assert "Still to come: 1 square" in stored.warnings[0]
    run(study)
    assert boxes(server) == [WEST, EAST, WEST]


def test_past_the_limit_the_squares_with_most_fixes_come_first(study, server, monkeypatch):
    monkeypatch.setattr(download, "MOST_SQUARES", 1)
    run(study)
    run(study)
    assert boxes(server) == [EAST, WEST]


def test_nothing_is_kept_or_asked_of_somebody_who_withdrew_meanwhile(study, server):
    plan, server.replies = plan_download(study), [None, (500, {}, b"")]
    with pytest.raises(Refusal):
        download_map(study, plan)
    withdraw(study, "A")
    assert not list(study.folder.scratch_dir.rglob("*.json"))
    download_map(study, plan)
    assert (boxes(server), stops(study)) == ([WEST, EAST, EAST], ["At 6.75"])


def test_only_the_owner_downloads_and_only_from_a_web_address(study, server):
    with pytest.raises(Forbidden):
        download_map(replace(study, actor=Actor("reviewer", "R", 1)), plan_download(study))
    for address in ("", "file:///answer.json", "127.0.0.1", "http://127.0.0.1:port/"):
        with pytest.raises(Refusal, match="Overpass server"):
            set_overpass_address(study, address)
    assert not server.asked


def test_the_command_says_who_will_learn_what(study, server, command):
    withdraw(study, "B")
    done = command("stops", study.folder.path, "--download", "--overpass", server.address)
    assert "Imported 1 stop, 1 line and 1 street" in done.stdout
    assert done.stderr.startswith("This asks 127.0.0.1 for the map of 1 square")
