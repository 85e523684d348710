"""Every route of the app, found by walking them, so that a new one is covered too."""

import re

import pytest
from starlette.routing import Mount, Route

from modedetect.server.routes import routes
from modedetect.study.timelines import read_log
from tests.people import Client, action, apply_actions

NOON = 1741150800  # 2025-03-05 in the simulated town
ABOUT_S02 = f"participant=S02&only=S02&day=2025-03-05&date=2025-03-05&at={NOON}&start={NOON}&end={NOON + 60}&order=days"
ABOUT_S02 += "&name=pm25&place=a&other=b"
BODY = {
    "participant": "S02",
    "actions": [action("label", NOON, NOON + 60, mode="bus")],
    "action": action("area", area={"id": "a", "corners": [[0, 0], [0, 170], [80, 100]]}),
    "spans": [{"start": NOON, "end": NOON + 60}],
    "edits": ["a"],
    "asks": False,
}
CALLS = [
    (method, re.sub(r"\{.*?\}", "1", route.path))
    for route in routes()
    if isinstance(route, Route)
    for method in route.methods - {"HEAD"}
]
# A route that joins these lists must hold nothing of other people's.
FOR_ANYONE = {"/api/imagery", "/api/tiles/1/1/1", "/api/streets/1/1/1", "/api/session", "/api/sign-out"}
FOR_PARTICIPANTS = {f"/api/my-trips{end}" for end in ("", "/day", "/data", "/leaving", "/upload")}
FOR_REVIEWERS = {"/api/review/map", "/api/review/queue", "/api/review/participants"}


def test_only_the_programs_own_files_are_mounted():
    assert all(route.path.startswith("/assets") if isinstance(route, Mount) else route.methods for route in routes())
    assert not [path for _, path in CALLS if not path.startswith("/api/")]


@pytest.mark.parametrize(("method", "path"), CALLS)
def test_a_stranger_is_turned_away(server, method, path):
    stranger = Client(server)
    for query in (ABOUT_S02, "as=participant", "key=guessed"):
        assert stranger.ask(method, f"{path}?{query}", BODY).status == 401


@pytest.mark.parametrize(("method", "path"), CALLS)
@pytest.mark.parametrize(
    ("role", "name", "theirs"),
    [("participant", "S01", FOR_PARTICIPANTS), ("reviewer", "first reviewer", FOR_REVIEWERS)],
)
def test_nobody_reaches_a_participant_who_is_not_theirs(server, client, role, name, theirs, method, path):
    before = read_log(server.study, "S02")
    answer = client(role, name).ask(method, f"{path}?{ABOUT_S02}", BODY)
    assert answer.status == 403 or (path in theirs | FOR_ANYONE and answer.status < 500)
    assert b"S02" not in answer.body
    assert read_log(server.study, "S02") == before


@pytest.mark.parametrize(("method", "path"), CALLS)
def test_a_participant_reads_no_note_of_a_researchers_about_them(server, client, method, path):
    apply_actions(server.study, "S02", action("note", NOON - 20_000, NOON + 40_000, text="seems unreliable"))
    answer = client("participant", "S02").ask(method, f"{path}?{ABOUT_S02}", BODY)
    assert answer.status == 403 or path in {"/api/edits", *FOR_ANYONE, *FOR_PARTICIPANTS}
    assert b"unreliable" not in answer.body
