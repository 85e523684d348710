import csv
import time

import pytest

from modedetect.errors import Forbidden, Refusal
from modedetect.exports.invitations import merge_table, sheets
from modedetect.study.participants import participants
from modedetect.study.people import links
from modedetect.study.settings import About, change_settings
from modedetect.study.timelines import read_timeline
from tests.browser.serving import Server
from tests.people import Client, study_as


def test_a_link_works_until_it_expires(empty_study, monkeypatch):
    token = links.make_link(empty_study, "participant", "007", days=2).partition("=")[2]
    _, session = links.start_session(empty_study, token)
    now = time.time()
    for days, works in ((1.9, True), (2.1, False)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86_400)
        assert (
            bool(links.start_session(empty_study, token)) == bool(links.resume_session(empty_study, session)) == works
        )


@pytest.mark.parametrize("days", [-1, float("nan"), float("inf")])
def test_a_lifetime_that_is_none_is_refused_and_enrols_nobody(empty_study, days):
    with pytest.raises(Refusal, match="0 to 3650 days"):
        links.make_link(empty_study, "participant", "007", days)
    assert participants(empty_study) == []


def test_a_link_opens_no_other_study(study, empty_study):
    assert links.start_session(empty_study, links.make_link(study, "owner").partition("=")[2]) is None
    assert links.cookie_name(study, "owner") != links.cookie_name(empty_study, "owner")


def test_what_a_page_still_holds_stops_working_on_unassigning_and_on_revoking(study):
    links.assign(study, "first reviewer", ["S01", "S02"])
    reviewer = study_as(study, "reviewer", "first reviewer")
    links.assign(study, "first reviewer", ["S02"])
    assert participants(reviewer) == ["S02"]
    for who in ("S01", "nobody"):
        with pytest.raises(Forbidden, match=r"^You have no access to this participant\.$"):
            read_timeline(reviewer, who)
    links.revoke_link(study, reviewer.actor.link)
    links.expire_link(study, reviewer.actor.link, days=None)
    with pytest.raises(Forbidden, match="revoked"):
        read_timeline(reviewer, "S02")


def test_only_the_owner_manages_links(study):
    links.assign(study, "first reviewer", ["S01"])
    for other in (study_as(study, "reviewer", "first reviewer"), study_as(study, "participant", "S01")):
        for attempt in (
            lambda s: links.make_link(s, "owner"),
            lambda s: links.assign(s, "first reviewer", ["S01"]),
            lambda s: links.expire_link(s, 1, days=None),
            lambda s: links.revoke_link(s, 1),
            links.make_links_for_all,
            links.list_links,
            links.reviewers,
        ):
            with pytest.raises(Forbidden):
                attempt(other)


def test_an_id_stays_text_in_a_mail_merge_and_on_a_sheet():
    addresses = {'=1+1,"<b>': "https://example.org/my-trips?key=k"}
    assert list(csv.reader(merge_table(addresses).splitlines()))[1] == ["'=1+1,\"<b>", *addresses.values()]
    assert "<b>" not in sheets("<b>", addresses)


def test_the_command_prints_links_that_work_where_the_study_is_served(study, command):
    path, server = study.folder.path, Server(study)
    try:
        made = [command("link", path, *who).stdout for who in (["S02"], ["--reviewer", "new", "--assign", "S03"])]
        assert all(link.startswith(server.address) for link in made)
        roles = [Client(server, link.strip()).get("/api/session")["role"] for link in made]
    finally:
        server.kill()
    assert roles == ["participant", "reviewer"]
    assert links.reviewers(study) == {"new": ["S03"]}

    change_settings(study, About, address="https://study.example.org/")
    everyone = command("link", path, "--all", "--qr", path.parent / "codes.html")
    assert everyone.stdout.splitlines()[4].startswith("S04,https://study.example.org/my-trips?key=")
    assert everyone.stderr == ""
    assert (path.parent / "codes.html").read_text(encoding="utf-8").count("<section>") == 4
    assert "add --new" in command("link", path, "S2").stderr
