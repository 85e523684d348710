import csv
import re
from pathlib import Path

from playwright.sync_api import expect

from modedetect.study.people.links import assign, expire_link, list_links, make_link, reviewers, revoke_link
from modedetect.study.running.jobs import active_jobs, cancel_job
from modedetect.study.timelines import read_log
from tests.people import Client, action

TEAM_PAGES = ["study", "traces", "review", "compare", "speed-patterns", "results", "settings"]
NOON = 1741150800


def closed(page):
    expect(page.get_by_role("heading", name="You need a personal link")).to_be_visible()


def post(page, participant, one):
    body = {"participant": participant, "actions": [one]}
    send = "async (body) => (await fetch('/api/edits', {method: 'POST', body: JSON.stringify(body)})).status"
    return page.evaluate(send, body)


def record_messages(page):
    """Everything that Streamlit tells the page from now on, shown or not."""
    messages = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda data: messages.append(data)))
    return messages


def test_each_role_tries_each_page_and_a_deep_link_just_after_a_restart(study, serve, visit):
    assign(study, "first reviewer", ["S01"])
    server = serve(study)
    roles = {
        "participant": ("S01", ["my-trips"]),
        "reviewer": ("first reviewer", ["study", "review"]),
        "owner": ("", TEAM_PAGES),
    }
    stranger = visit(server.address)
    for name in [*TEAM_PAGES, "my-trips"]:
        stranger.goto(f"{server.address}/{name}")
        closed(stranger)

    for role, (holder, allowed) in roles.items():
        cookie, _, value = Client(server, make_link(study, role, holder)).cookie.partition("=")
        page = visit("about:blank")
        page.context.add_cookies([{"name": cookie, "value": value, "url": server.address}])
        messages = record_messages(page)
        if role != "owner":
            server.kill()
            server.start()
        for name in ["my-trips", *TEAM_PAGES][::-1]:
            page.goto(f"{server.address}/{name}")
            landed = name if name in allowed else allowed[0]
            expect(page).to_have_title(re.compile(f"^{landed.replace('-', ' ')} · ", re.IGNORECASE))
            expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
            expect(page.get_by_text("Simulated data", exact=True).filter(visible=True)).to_have_count(1)
            expect(page.get_by_test_id("stException")).to_have_count(0)
        assert (b"S02" in b"".join(messages)) == (role == "owner")
        page.close()
    for job in active_jobs(study):  # Pages start work by themselves, which would outlive the test.
        cancel_job(study, job.key)


def test_another_persons_address_and_forged_edits_get_nowhere_and_ended_links_close_open_pages(study, serve, visit):
    assign(study, "first reviewer", ["S01"])
    server, address = serve(study), "participant=S02&day=2025-03-05"
    links = [make_link(study, "participant", "S01"), make_link(study, "reviewer", "first reviewer")]
    participant, reviewer = (visit(f"{server.address}{link}&{address}") for link in links)
    participant.get_by_role("button", name="Menu").click()
    expect(participant.get_by_text("You are participant S01")).to_be_visible()
    expect(reviewer.get_by_text("You have no access to this participant.")).to_be_visible()

    before = {id: read_log(study, id) for id in ("S01", "S02")}
    for page in (participant, reviewer):
        assert post(page, "S02", action("label", NOON, NOON + 60, mode="bus")) == 403
        assert post(page, "S01", action("label", NOON, NOON + 60, mode="bus", ruling=True)) == 403
        assert post(page, "S01", action("undo", target=before["S01"][0].edit.id)) == 403
        assert post(page, "S01", action("label", NOON, NOON + 60, mode="bus", author="owner", role="owner")) == 200
    assert read_log(study, "S02") == before["S02"]
    assert [entry.author for entry in read_log(study, "S01")[len(before["S01"]) :]] == ["participant", "first reviewer"]

    keys = {link.role: link.key for link in list_links(study)}
    expire_link(study, keys["participant"], days=0)
    revoke_link(study, keys["reviewer"])
    for page, link in zip((participant, reviewer), links, strict=True):
        closed(page)
        assert post(page, "S01", action("label", NOON, NOON + 60, mode="car")) == 401
        page.goto(server.address + link)
        closed(page)


def test_the_owner_makes_links_and_tries_one_without_being_locked_out(study, serve, visit):
    server = serve(study)
    page = visit(server.owner_link.replace("/?", "/settings?"))
    page.get_by_role("tab", name="People and links").click()
    page.get_by_text("Add a reviewer", exact=True).click()
    page.get_by_label("Reviewer's name").fill("[second](http://example.org)")
    page.get_by_role("combobox", name="Assigned participants").click()
    page.get_by_role("option", name="S03").click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Add reviewer").click()
    expect(page.get_by_text("1 assigned")).to_be_visible()
    assert reviewers(study) == {"[second](http://example.org)": ["S03"]}

    page.get_by_text("All participants", exact=True).click()
    page.get_by_role("button", name="Make links").click()
    files = []
    for name in ("Table for a mail merge", "QR sheet to print"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        files.append(Path(download.value.path()).read_text(encoding="utf-8-sig"))
    links = {row["participant"]: row["link"] for row in csv.DictReader(files[0].splitlines())}
    assert list(links) == ["S01", "S02", "S03", "S04"]
    assert files[1].count("<svg") == 4
    assert Client(server, links["S01"]).ask("GET", download.value.url.removeprefix(server.address)).status == 403

    trying = page.context.new_page()
    trying.goto(links["S04"])
    expect(trying.get_by_text("You are trying a participant's link.")).to_be_visible()
    trying.get_by_role("link", name="Settings").click()
    expect(trying.get_by_role("tab", name="People and links")).to_be_visible()

    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("button", name="Done")).to_have_count(0)
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 52})
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("button", name="Revoke")).to_be_disabled()
    assert [link.name for link in list_links(study) if link.state == "revoked"] == ["S04"]

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Sign out").click()
    closed(page)
    closed(trying)
