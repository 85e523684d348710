import json
from http.cookies import SimpleCookie

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from modedetect.study.people.links import list_links, make_link, revoke_link
from modedetect.study.timelines import read_log
from tests.people import Client, action

NOON = 1741150800


def websocket(server, client, session="", **headers):
    return connect(
        f"ws://127.0.0.1:{server.port}/_stcore/stream",
        subprotocols=["streamlit", "none", *filter(None, [session])],
        additional_headers={"Cookie": client.cookie, **headers},
        proxy=None,
    )


def session_of(socket):
    """Ask Streamlit to run the app, and return the ID of the session that does."""
    socket.send(BackMsg(rerun_script={}).SerializeToString())
    while not (message := ForwardMsg.FromString(socket.recv(60))).HasField("new_session"):
        pass
    return message.new_session.initialize.session_id


def until_closed(socket):
    with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
        while True:
            socket.recv(60)
    return closed.value.rcvd.code


def test_a_link_becomes_a_cookie_that_scripts_cannot_read_and_only_hashes_are_stored(server):
    link = make_link(server.study, "participant", "S01")
    answer = Client(server).ask("GET", link + "&day=1", headers={"X-Forwarded-Proto": "https"})
    [cookie] = SimpleCookie(answer.headers["set-cookie"]).values()
    assert (answer.status, answer.headers["location"]) == (303, "/my-trips?day=1")
    assert (cookie["httponly"], cookie["secure"], cookie["samesite"]) == (True, True, "lax")
    stored = b"".join(file.read_bytes() for file in server.study.folder.path.glob("*.sqlite*"))
    for token in (link.partition("=")[2], cookie.value):
        assert len(token) >= 43
        assert token.encode() not in stored


def test_a_link_leads_to_no_other_site(server):
    key = make_link(server.study, "participant", "S01").partition("?")[2]
    for path in ("//example.org", "/%5Cexample.org", "/%09/example.org"):
        location = Client(server).ask("GET", f"{path}?{key}").headers["location"]
        assert location in ("/example.org", "/%09/example.org")


def test_a_participants_session_is_no_owners_under_another_name(server, client):
    participant = client("participant", "S01")
    participant.cookie = participant.cookie.replace("-participant=", "-owner=")
    assert participant.ask("GET", "/api/review/map").status in (401, 403)


@pytest.mark.parametrize("path", ["/assets/../app.py", "/assets/%2e%2e/app.py", "/static/../api/imagery"])
def test_the_public_files_lead_nowhere_else(server, path):
    body = Client(server).ask("GET", path).body
    assert b"PAGES" not in body
    assert b"may_turn_on" not in body


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/media/0123.csv"),
        ("PUT", "/_stcore/upload_file/a/b"),
        ("DELETE", "/_stcore/upload_file/a/b"),
        ("GET", "/_stcore/metrics"),
        ("POST", "/_stcore/agent/interact"),
        ("POST", "/_stcore/agent/mcp"),
        ("GET", "/auth/login"),
        ("GET", "/component/streamlit_folium.st_folium/index.html"),
        ("GET", "/a-route-of-a-later-streamlit"),
        ("GET", "/api/a-route-of-a-later-streamlit"),
        ("POST", "/my-trips"),
    ],
)
def test_streamlits_own_routes_are_the_owners(server, client, method, path):
    assert Client(server).ask(method, path).status == 401
    for other in (client("participant", "S01"), client("reviewer", "first reviewer")):
        assert json.loads(other.ask(method, path).body) == {"message": "Only the study's owner can do this."}


def test_a_page_on_another_port_cannot_act_with_the_owners_cookie(server, client):
    owner, origin = client("owner"), {"Origin": "http://127.0.0.1:1"}
    assert owner.ask("POST", "/api/sign-out", headers=origin).status == 403
    for visitor, headers in ((owner, origin), (Client(server), {})):
        with pytest.raises(InvalidStatus), websocket(server, visitor, **headers):
            pass


def test_only_its_own_link_resumes_a_streamlit_session(server, client):
    owner = client("owner")
    claim = {"X-Modedetect-Links": str(list_links(server.study)[-1].key)}
    with websocket(server, owner) as socket:
        session = session_of(socket)
    with websocket(server, client("participant", "S01"), session, **claim) as socket:
        assert session_of(socket) != session
    with websocket(server, owner, session) as socket:
        assert session_of(socket) == session


def test_revoking_closes_an_open_websocket(server, client):
    with websocket(server, client("reviewer", "first reviewer")) as socket:
        session_of(socket)
        revoke_link(server.study, list_links(server.study)[-1].key)
        socket.send(BackMsg(rerun_script={}).SerializeToString())
        assert until_closed(socket) == 1008


def test_signing_out_ends_the_session_but_not_the_link(server):
    link = make_link(server.study, "participant", "S01")
    first, second = Client(server, link), Client(server, link)
    first.ask("POST", "/api/sign-out")
    assert [one.ask("GET", "/api/session").status for one in (first, second, Client(server, link))] == [401, 200, 200]


def test_an_old_tab_keeps_its_answers_when_the_browser_gets_anothers_link(server, client):
    who = client("participant", "S03").get("/api/my-trips")["outbox"].replace(" ", "+")
    answer = action("label", NOON, NOON + 60, mode="bus")
    assert client("participant", "S04").save("S03", answer, query=f"?who={who}") == 401
    assert client("participant", "S03").save("S03", answer, query=f"?who={who}") == 200
    assert read_log(server.study, "S03")[-1].edit.id == answer["id"]


def test_a_participant_can_send_nothing_large(server, client):
    participant = client("participant", "S01")
    assert participant.ask("POST", "/api/edits", b" " * (4 * 2**20 + 1)).status == 413
    assert participant.ask("POST", "/api/my-trips/upload", headers={"Content-Length": str(10**9)}).status == 413
    with websocket(server, participant) as socket:
        socket.send(bytes(65 * 1024))
        assert until_closed(socket) == 1008
