import re

from playwright.sync_api import expect

from modedetect.study.importing.questions import remembered
from modedetect.study.modelling.detection import stale_detections
from modedetect.study.participants import participants
from tests.study.walks import at, finished, labels, table, times, walk, write


def traces(serve, visit, study):
    server = serve(study)
    page = visit(server.owner_link)
    page.goto(f"{server.address}/traces")
    return page


def uploader(page, label):
    return page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input[type=file]")


def choose(page, label, text):
    page.get_by_role("combobox", name=label).click()
    page.keyboard.type(text)
    page.get_by_role("option", name=text).first.click()


def test_dropped_files_ask_about_zones_owners_and_encodings_and_a_bad_one_is_named(serve, visit, empty_study, tmp_path):
    page = traces(serve, visit, empty_study)
    files = [write(tmp_path / f"{id}.csv", walk(start), zone="") for id, start in (("A", "08:00"), ("B", "09:00"))]
    files.append(table(tmp_path / "__bad__ {{7+7}}.gpx", "<gpx></gpx>"))
    uploader(page, "Drop files or zips").set_input_files(files)

    expect(page.get_by_text("In which time zone are these times?")).to_have_count(1)
    expect(page.frame_locator("iframe").locator("path.leaflet-interactive")).to_have_count(1)
    page.reload()  # The question outlives the tab.
    page.get_by_text("Local time (Europe/Amsterdam)").click()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Imported 120 fixes from 2 files, for 2 participants (A and B).")).to_be_visible()
    expect(page.get_by_text("__bad__ {{7+7}}.gpx")).to_be_visible()
    expect(page.locator(".js-plotly-plot .ytick").filter(has_text=re.compile(r"\w"))).to_have_text(["A", "B"])
    assert (times(empty_study, "B")[0], stale_detections(empty_study)) == (at("07:00"), {})

    stranger = write(tmp_path / "later/A.csv", walk("06:00", lon=5.5))
    diary = tmp_path / "diary.csv"
    diary.write_bytes("participant,start,end,mode\na,2024-06-04T06:00Z,2024-06-04T06:09Z,vélo\n".encode("cp1252"))
    uploader(page, "Drop files or zips").set_input_files([stranger, diary])
    expect(page.get_by_text("It would put A in two places at once")).to_be_visible()
    expect(page.get_by_text("Which participant each file will go to")).to_be_visible()
    expect(page.get_by_text("--participant")).to_have_count(0)
    page.get_by_text("Yes, another participant's").click()
    page.get_by_placeholder("Choose an ID, or type a new one").click()
    page.keyboard.type("C")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Continue").click()
    page.get_by_text("vélo · Western European (cp1252)").click()
    page.wait_for_timeout(1000)
    page.get_by_role("button", name="Continue").click()
    expect(
        page.get_by_text("Imported 60 fixes and 1 label from 2 files, for 2 participants (A and C).")
    ).to_be_visible()
    page.wait_for_timeout(1000)

    page.get_by_text("Remembered answers (1)").click()
    page.get_by_role("button", name="Forget").click()
    expect(page.get_by_text("Remembered answers")).to_have_count(0)
    assert remembered(empty_study) == {}


def test_a_folder_comes_in_by_participant_and_a_file_moves_with_its_labels(serve, visit, empty_study, tmp_path):
    write(tmp_path / "wave 1/007/monday.csv", walk("08:00"), mode="Xe ôm")
    write(tmp_path / "wave 1/008/monday.csv", walk("09:00"))
    table(tmp_path / "wave 1/stops.csv", "name,lat,lon", "Hanoi,21.03,105.85")
    page = traces(serve, visit, empty_study)
    uploader(page, "Or a folder").set_input_files(tmp_path / "wave 1")
    expect(page.get_by_text("These stops lie nowhere near the traces")).to_be_visible()
    assert participants(empty_study) == ["007", "008"]

    page.get_by_role("button", name="Say what they mean").click()
    choose(page, "Xe ôm (1 label)", "motorcycle")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Say what they mean")).to_have_count(0)

    page.get_by_role("tab", name="Files").click()
    expect(page.get_by_text("2 files, 120 fixes of 007 and 008")).to_be_visible()
    page.get_by_label("File name contains").fill("007/")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 file, 60 fixes of 007")).to_be_visible()
    page.get_by_role("button", name=re.compile("Move$")).click()
    choose(page, "They belong to", "008")
    page.get_by_role("button", name="Move them").click()
    expect(page.get_by_text("1 label went along.")).to_be_visible()
    finished(empty_study)
    assert participants(empty_study) == ["008"]
    assert labels(empty_study, "008") == [(at("08:00"), at("08:09:51"), "motorcycle")]

    page.get_by_label("File name contains").fill("no such file")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No file matches these filters.")).to_be_visible()
    page.get_by_label("File name contains").fill("007/")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Shift in time").click()
    page.get_by_role("spinbutton", name="Time to add").fill("-2.5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("from 2024-06-04 10:00:00 to 2024-06-04 07:30:00")).to_be_visible()
    page.get_by_role("button", name="Shift them").click()
    expect(page.get_by_text("Shifting: done.")).to_be_visible()
    assert times(empty_study, "008")[0] == labels(empty_study, "008")[0][0] == at("05:30")

    page.get_by_role("tab", name="Labels").click()
    diary, header = tmp_path / "diary.csv", "participant,start,end,mode"
    uploader(page, "Drop diaries").set_input_files(table(diary, header, "008,2024-06-04 11:00,2024-06-04 11:09,bus"))
    expect(page.get_by_text("2 labels of 008")).to_be_visible()
    uploader(page, "Drop diaries").set_input_files(table(diary, header, "008,2024-06-04 11:05,2024-06-04 11:09,car"))
    page.get_by_text("Yes, it replaces diary.csv").click()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("It takes the place of 1 label")).to_be_visible()
    assert labels(empty_study, "008")[1:] == [(at("09:05"), at("09:09"), "car")]
