import pandas as pd
from playwright.sync_api import expect

from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.study.modelling.models import chosen_model
from modedetect.study.running.jobs import latest_job
from tests.browser.reviewing import Review, labels


def write_study_files(folder):
    """Three simulated people with a day's diary, the first of them also with a day that has none."""
    town, diaries = build_town(), []
    folder.mkdir()
    town.stops.stops.to_csv(folder / "stops.csv", index=False)
    for number in (1, 2, 3):
        person = simulate(town, number, days=2, spacing_s=10)
        fixes = person.fixes[["lat", "lon"]].assign(time=pd.to_datetime(person.fixes["t"], unit="s", utc=True))
        fixes.to_csv(folder / f"{person.id}.csv", index=False)
        truth = (
            person.truth[person.truth["end"] < person.truth["start"].min() + 86_400] if number == 1 else person.truth
        )
        diaries.append(truth.assign(participant=person.id))
    diary = pd.concat(diaries)
    edges = {edge: pd.to_datetime(diary[edge], unit="s", utc=True) for edge in ("start", "end")}
    diary.assign(**edges).to_csv(folder / "diary.csv", index=False)
    return sorted(folder.iterdir())


def test_a_researcher_uploads_corrects_retrains_and_compares(empty_study, serve, visit, tmp_path):
    server = serve(empty_study)
    page = visit(server.owner_link)
    page.get_by_role("button", name="Add traces").click()
    drop = page.get_by_test_id("stFileUploader").filter(has_text="Drop files or zips").locator("input[type=file]")
    drop.set_input_files(write_study_files(tmp_path / "files"))
    expect(page.get_by_text("for 3 participants")).to_be_visible()

    page.goto(f"{server.address}/review?participant=S01&day=2025-03-04")
    review = Review(page)
    review.press("6", "Enter", "Enter")
    review.saved()
    reviewed = [label for label in labels(empty_study, "S01") if label[3] != "imported"]
    assert [label[3] for label in reviewed] == ["corrected", "confirmed"]

    page.get_by_role("link", name="Compare").first.click()
    page.get_by_role("button", name="Retrain").first.click()
    for _ in range(600):
        if (job := latest_job(empty_study, "train")) and not job.active:
            break
        page.wait_for_timeout(200)
    expect(page.locator(".scatterlayer .trace")).to_have_count(4)
    page.get_by_text("How to read this").click()
    expect(page.get_by_text("each by models that never saw that participant")).to_be_visible()
    assert chosen_model(empty_study).model is not None
    assert [label for label in labels(empty_study, "S01") if label[3] != "imported"] == reviewed
