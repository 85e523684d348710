import asyncio
from concurrent.futures import ThreadPoolExecutor

from starlette.responses import Response
from starlette.routing import Route

from modedetect.server import gate, rate_limit, visitors
from modedetect.study.people.links import make_link
from tests.people import study_as


def test_a_participant_who_asks_too_fast_waits_and_nobody_else_does(study, monkeypatch):
    now, statuses = [0.0], []
    monkeypatch.setattr(rate_limit, "monotonic", lambda: now[0])
    people = {name: study_as(study, "participant", name) for name in ("S01", "S02")} | {"owner": study}
    monkeypatch.setattr(gate, "visitors", lambda cookies: [people[cookies["who"]]])
    guarded = gate.Gate(Response(), [], [Route("/api/edits", Response())])

    async def note(message):
        statuses.extend(filter(None, [message.get("status")]))

    async def ask(*names):
        for name in names:
            headers = [(b"cookie", f"who={name}".encode())]
            await guarded({"type": "http", "method": "POST", "path": "/api/edits", "headers": headers}, None, note)

    async def a_minute():
        await ask(*["S01"] * 1201, "S02", *["owner"] * 1201)
        now[0] = 60.5
        await ask("S01")

    with ThreadPoolExecutor() as pool:  # The browser tests keep an event loop running on this thread.
        pool.submit(asyncio.run, a_minute()).result()
    assert statuses == [200] * 1200 + [429] + [200] * 1203


def test_the_link_that_starts_the_browser_works_once(study, monkeypatch):
    monkeypatch.setattr(visitors, "_served", lambda: study)
    monkeypatch.setattr(visitors, "cookie_for", str)
    link = make_link(study, "owner")
    stand_in = visitors.make_one_time_link(link).partition("=")[2]
    assert stand_in not in link
    assert visitors.admit(stand_in)[0] == "owner"
    assert visitors.admit(stand_in) is None
