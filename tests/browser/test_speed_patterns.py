import pandas as pd
from playwright.sync_api import expect

from modedetect.methods.settings import DiscriminantChoice
from modedetect.study.demo import build_demo
from modedetect.study.edits import set_label
from modedetect.study.scoring.speed_patterns import analyse, last_analysis
from modedetect.study.settings import change_settings, read_settings
from tests.browser.serving import download


def open_page(serve, visit, study, **options):
    server = serve(study)
    page = visit(server.owner_link, **options)
    page.get_by_role("link", name="Speed patterns").first.click()
    return page


def test_a_researcher_runs_the_analysis_reads_it_saves_it_and_takes_up_the_best(serve, visit, tmp_path):
    study = build_demo(tmp_path / "study", people=8, days=2, labelled_days=2, spacing_s=5)
    change_settings(study, DiscriminantChoice, metrics=["rcm"])
    page = open_page(serve, visit, study, color_scheme="dark")
    page.get_by_role("button", name="Run the analysis").click()
    expect(page.get_by_text("Paper: 0.73 (0.72–0.74), 5 modes")).to_be_visible()
    patterns, current = last_analysis(study)
    assert current

    saved = pd.read_csv(download(page, page.get_by_test_id("stDownloadButton").get_by_role("button")))
    assert len(saved) == 63
    assert saved["kappa_median"].is_monotonic_decreasing
    svg = download(page, page.get_by_role("button", name="as SVG")).read_text(encoding="utf-8")
    assert saved["metrics"][0] in svg
    assert "fill: rgb(255, 255, 255)" in svg[:600], "a dark page saves on white"
    assert "Simulated data" in svg
    assert download(page, page.get_by_role("button", name="as PNG")).read_bytes().startswith(b"\x89PNG")

    page.get_by_role("button", name="Use the best combination").click()
    expect(page.get_by_text("That is the best combination here.")).to_be_visible()
    assert read_settings(study, DiscriminantChoice).metrics == patterns.best_metrics

    page.get_by_text("Motorised merged", exact=True).click()
    page.get_by_text("The development side", exact=True).click()
    page.get_by_role("tab", name="By duration").click()
    expect(page.get_by_role("button", name="scores-by-duration-merged-development-side as SVG")).to_be_visible()
    kappa = page.get_by_role("tabpanel").locator("td").filter(has_text="(").first
    with_papers_metrics = kappa.text_content()
    page.get_by_text("Standardised rate of change", exact=True).click()
    page.get_by_text("Mean speed", exact=True).click()
    expect(kappa).not_to_have_text(with_papers_metrics)

    page.get_by_role("tab", name="Sequences by mode").click()
    expect(page.get_by_text("What became of the labelled time")).to_be_visible()
    page.get_by_role("tab", name="Metrics by mode").click()
    expect(page.locator(".cartesianlayer").get_by_text("motorised")).to_have_count(7)
    page.get_by_role("tab", name="Speed profiles").click()
    expect(page.locator(".scatterlayer .trace")).to_have_count(6)


def test_stale_results_say_so_and_too_few_people_are_explained(serve, visit, tmp_path):
    study = build_demo(tmp_path / "study", people=1, days=1, labelled_days=1, spacing_s=10)
    analyse(study)
    set_label(study, "S01", "2025-03-03T12:00+07:00", "2025-03-03T13:00+07:00", "indoor")
    page = open_page(serve, visit, study)
    expect(page.get_by_text("each used by two people or more")).to_be_visible()
    expect(page.get_by_text("These results are out of date")).to_be_visible()
    page.get_by_role("button", name="Run again").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    expect(page.get_by_role("button", name="Cancel")).to_be_hidden()
    expect(page.get_by_text("These results are out of date")).to_be_hidden()
    assert last_analysis(study)[1]
