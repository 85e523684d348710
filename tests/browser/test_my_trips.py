import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from modedetect.study.demo import build_demo
from modedetect.study.modelling.models import chosen_model
from modedetect.study.people.answers import answers_by_day
from modedetect.study.people.links import make_link, make_links_for_all
from modedetect.study.people.withdrawal_requests import open_requests
from modedetect.study.running.jobs import latest_job, start_job
from modedetect.study.running.locking import data_lock
from modedetect.study.scoring.retraining import retrain
from modedetect.study.timelines import read_log, read_timeline
from modedetect.timeline.edits import in_force, marks_of
from tests.browser.reviewing import Review, labels
from tests.commuter import add_commuter, at, gpx
from tests.people import Client, action, apply_actions
from tests.renaming import NEW_BUS, rename

FIRST_NIGHT = 1741021200  # Of the simulated town, when nobody travels.
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True, "timezone_id": "Asia/Tokyo"}


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=isinstance(name, str)).tap()


def sees(page, text):
    expect(page.locator(".my-trips").get_by_role("heading", level=2)).to_contain_text(text)


def saved(page):
    expect(page.locator(".my-trips").get_by_role("status").last).to_contain_text("Saved.")


def own_labels(study, participant="P1"):
    rows = read_timeline(study, participant).query("role == 'participant'")
    return list(rows[["start", "end", "mode", "source"]].itertuples(index=False, name=None))


@pytest.fixture
def commuter(empty_study):
    return add_commuter(empty_study)


def test_a_participant_corrects_a_day_by_touch_and_the_researcher_sees_it(commuter, serve, visit):
    apply_actions(commuter, "P1", action("note", at("08:12"), at("08:41"), text="doubtful"))
    server = serve(commuter)
    page = visit(server.address + make_link(commuter, "participant", "P1"), **PHONE)
    sees(page, "08:12 to 08:41, 6.2 km, bus. Is that right?")
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile("Tuesday,? 3 June 2025"))
    expect(page.locator(".map .leg")).to_have_count(1)
    for box in (button.bounding_box() for button in page.locator(".my-trips button").all()):
        assert min(box["width"], box["height"]) >= 44
        assert box["x"] + box["width"] <= 390
        assert box["y"] + box["height"] <= 664
    assert "doubtful" not in page.content()

    tap(page, "Add a note")
    page.get_by_role("textbox").fill("<b>rain</b> {start}")
    page.go_back()
    sees(page, "08:12 to 08:41")
    tap(page, "Menu", "All my days", re.compile("3 June"))
    sees(page, "08:12 to 08:41")
    for screen in ("All my days", "You are participant P1", "08:12 to 08:41"):
        page.go_back()
        sees(page, screen)
    tap(page, "Add a note", "Save")
    expect(page.locator(".note")).to_have_text("<b>rain</b> {start}")
    tap(page, "Yes", "Another mode", re.compile("10:10 to 10:30"), "bus")
    sees(page, "10:00 to 10:30, 20.8 km, walk, then bus. Is that right?")
    tap(page, "Yes", "I changed vehicle here")
    page.locator(".pin", has_text="B").tap(force=True)
    expect(page.locator("output")).to_have_text(re.compile("13:(19|20)"))
    page.get_by_role("slider").fill(str(at("13:05")))
    tap(page, "Next", "bus", "bus", "Undo")
    sees(page, "13:00 to 13:20, 10 km, car. Is that right?")
    tap(page, "I changed vehicle here", "Next", "bike", "car", "I did not travel", "I don't remember")
    sees(page, "This day is done.")

    tap(page, "Add a missing trip")
    for left, arrived, problem in (("20:30", "20:00", "after you leave"), ("18:10", "18:30", "18:00 to 18:20")):
        page.get_by_label("I left at").fill(left)
        page.get_by_label("I arrived at").fill(arrived)
        tap(page, "Next")
        expect(page.get_by_role("alert")).to_contain_text(problem)
    page.get_by_label("I left at").fill("18:20")
    tap(page, "Next", "walk", re.compile("Next: Monday,? 2 June"))
    sees(page, "We saw no trips on this day. Is that right?")
    tap(page, "Yes")
    sees(page, "That was all. Thank you!")
    saved(page)

    assert own_labels(commuter) == [
        (at("07:00", 2), at("03:00"), "stationary", "confirmed"),
        (at("08:12"), at("08:41"), "bus", "confirmed"),
        (at("10:00"), at("10:10"), "walk", "confirmed"),
        (at("10:10"), at("10:30"), "bus", "corrected"),
        (at("13:00"), at("13:10"), "bike", "corrected"),
        (at("13:10"), at("13:20"), "car", "corrected"),
        (at("15:00"), at("15:10"), "stationary", "corrected"),
        (at("18:00"), at("18:20"), "unsure", "corrected"),
        (at("18:20"), at("18:30"), "walk", "corrected"),
    ]
    assert not marks_of(in_force(read_log(commuter, "P1")), "cut")
    owner = visit(server.owner_link)
    expect(owner.get_by_text("Days answered in My trips: 2 of 2.")).to_be_visible()
    owner.goto(f"{server.address}/review?participant=P1&at={at('10:20')}")
    expect(owner.get_by_role("listbox").get_by_role("option", selected=True)).to_contain_text("bus")

    page.reload()
    sees(page, "That was all. Thank you!")
    tap(page, re.compile("15:00 to 15:10, no travel"), "Undo")
    sees(page, "15:00 to 15:10, 800 m, walk. Is that right?")

    tap(page, "Add a missing trip")
    page.get_by_label("I left at").fill("01:00")
    page.get_by_label("I arrived at").fill("01:30")
    tap(page, "Next")
    expect(page.get_by_role("button", name="01:00 to 01:30")).to_contain_text(["3 June", "4 June"])
    tap(page, re.compile("3 June"), "walk")
    saved(page)
    assert (at("01:00"), at("01:30"), "walk", "corrected") in own_labels(commuter)

    apply_actions(commuter, "P1", action("label", at("08:12"), at("08:41"), mode="car", ruling=True))
    tap(page, "Menu", "All my days", re.compile("3 June"), *["Earlier trip"] * 3)
    sees(page, "08:12 to 08:41, 6.2 km, car.")
    expect(page.get_by_text("For 08:12 to 08:41 the researchers have decided: car.")).to_be_visible()


def test_a_lost_connection_loses_no_answer_and_covers_nothing(commuter, serve, visit):
    server = serve(commuter)
    page = visit(server.address + make_link(commuter, "participant", "P1"), **PHONE)
    sees(page, "08:12")
    with page.expect_console_message(lambda message: "Streamlit server is not responding" in message.text):
        server.kill()
    tap(page, "Yes", "Yes", "I did not travel", "Undo")
    sees(page, "13:00 to 13:20, 10 km, car. Is that right?")
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert own_labels(commuter) == []
    tap(page, "Menu", "Sign out on this device", "Sign out")
    expect(page.get_by_role("alert")).to_contain_text("You are still signed in")
    rename(commuter, {"bus": "coach"}, NEW_BUS)

    context = page.context
    page.close()
    server.start()
    page = context.new_page()
    page.goto(f"{server.address}/my-trips")
    sees(page, "13:00 to 13:20, 10 km, car. Is that right?")
    tap(page, "Yes")
    saved(page)
    assert [label[2] for label in own_labels(commuter)] == ["coach", "walk", "train", "car"]

    review = Review.open(visit, server, f"participant=P1&at={at('18:10')}")
    rename(commuter, {"walk": "on foot", "bike": "walk"})
    tap(page, "Yes")
    saved(page)
    review.press("1")
    expect(review.page.get_by_role("toolbar", name="Modes")).to_contain_text("on foot")
    expect(review.selected).to_contain_text("on foot")
    assert [label[2] for label in labels(commuter)[-4::2]] == ["on foot", "on foot"]
    review.press("2")
    expect(review.selected).to_contain_text("walk")


def test_a_new_participant_uploads_downloads_and_withdraws_in_their_language(empty_study, serve, visit):
    server = serve(empty_study)
    page = visit(server.address + make_link(empty_study, "participant", "P2"), **PHONE, locale="nl-NL")
    sees(page, "Er zijn nog geen ritten.")
    tap(page, "Menu")
    expect(page.get_by_text("Dit is een machinevertaling.")).to_be_visible()
    tap(page, "Tiếng Việt")
    sees(page, "Bạn là người tham gia P2")
    tap(page, "English", "Send a file with my trips")
    rows = re.findall(r'lat="(.*?)".*?<time>(.*?)<', gpx(3, zone="").decode())
    table = "lat,lon,time\n" + "".join(f"{lat},5.1,{time}\n" for lat, time in rows)
    page.locator("[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table.encode()})
    sees(page, "Are the times in this file the local time in Europe/Amsterdam?")
    tap(page, "Yes", "See my trips")
    sees(page, re.compile(r"09:(09|10) to 09:2[45], (3\.9|4|4\.1)\skm"))

    tap(page, "Menu")
    with page.expect_download() as download:
        tap(page, "Download my data")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert len(archive.read("fixes.csv").splitlines()) == 1 + 420
    tap(page, "Withdraw from the study", "Ask to withdraw")
    expect(page.get_by_text("You have asked to withdraw.")).to_be_visible()
    assert list(open_requests(empty_study)) == ["P2"]

    owner = visit(server.owner_link.replace("/?", "/settings?"))
    owner.get_by_role("tab", name="People and links").click()
    expect(owner.get_by_text("Asked to withdraw: P2")).to_be_visible()
    owner.get_by_role("combobox", name="Who withdraws").click()
    owner.get_by_role("option", name="P2 (asked to withdraw)").click()
    owner.get_by_role("button", name="Withdraw…").click()
    for typed, result in (("P3", "Nothing was erased."), ("P2", "The participant is erased.")):
        owner.get_by_label("Type the participant's ID").fill(typed)
        owner.get_by_role("button", name="Erase for good").click()
        expect(owner.get_by_text(result)).to_be_visible()
    expect(page.get_by_role("heading", name="You need a personal link")).to_be_visible()
    assert not list(empty_study.folder.fixes_dir.iterdir())


def test_ten_participants_answer_at_once_while_the_owner_retrains(tmp_path, serve, visit):
    study = build_demo(tmp_path / "ten", people=10, days=2, labelled_days=1, spacing_s=15)
    server, links = serve(study), make_links_for_all(study)
    pages = {id: visit(server.address + link, **PHONE) for id, link in links.items()}
    for page in pages.values():
        sees(page, "?")
    trips = answers_by_day(study).groupby("participant")["trips"].last()

    with data_lock(study):  # Every first answer is given while a job has the study.
        start_job(study, "train", "Retraining", retrain)
        for page in pages.values():
            tap(page, "I don't remember")
        for page in pages.values():
            saved(page)

    def write_notes(id):
        """The same people, without the pause between taps, until the new model has detected."""
        client, sent = Client(server, links[id]), []
        while latest_job(study, "train").active and len(sent) < 30:
            sent.append(action("note", FIRST_NIGHT, FIRST_NIGHT + 1, text=id))
            assert client.save(id, sent[-1]) == 200
        return {one["id"] for one in sent}

    with ThreadPoolExecutor(10) as pool:
        notes = pool.map(write_notes, links)
        for number in range(1, trips.max()):
            for id in trips.index[trips > number]:
                pages[id].locator(".panel", has_text=f"Trip {number + 1} of").locator("button.main").tap()
    for page in pages.values():
        sees(page, "This day is done.")
        saved(page)
    while latest_job(study, "train").active:
        page.wait_for_timeout(200)

    assert latest_job(study, "train").state == "done"
    assert chosen_model(study).model is not None
    for id, sent in zip(links, notes, strict=True):
        edits = [entry.edit for entry in read_log(study, id) if entry.role == "participant"]
        assert {edit.id for edit in edits if edit.action == "note"} == sent
        assert sum(edit.action == "label" for edit in edits) == trips[id]
