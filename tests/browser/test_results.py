import json

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from modedetect.analysis.travel.counting import Counting
from modedetect.analysis.travel.measures import ACTIVE_DAY, SHARES
from modedetect.study.audit import Audit
from modedetect.study.demo import build_demo
from modedetect.study.importing.imports import store_fixes
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.reporting.exports import export, table
from modedetect.study.reporting.results import results
from modedetect.study.settings import change_settings
from tests.browser.serving import download
from tests.measured_timelines import at, trace_at

NOT_LOGGED = {"logged_speed": np.nan, "accuracy": np.nan}


def test_a_researcher_reads_groups_corrects_and_exports_the_results(serve, visit, tmp_path):
    study = build_demo(tmp_path / "study", people=4, days=3, labelled_days=3, spacing_s=15)
    change_settings(study, Audit, share=0.01)
    change_settings(study, Counting, week_days=3)
    page = visit(serve(study).owner_link)
    page.get_by_role("link", name="Results").first.click()
    active = page.get_by_test_id("stMetric").filter(has_text="Active minutes a day")
    expect(active).to_contain_text(f"{results(study).of(ACTIVE_DAY)['estimate']:.1f}")
    expect(page.get_by_text("0% was reviewed, and 100% has imported labels.")).to_be_visible()

    page.get_by_role("tab", name="Places").click()
    expect(page.get_by_text("No figure here rests on 5 people or more.")).to_be_visible()
    page.get_by_text("Show small cells", exact=True).click()
    expect(page.frame_locator("iframe").locator("path.leaflet-interactive").first).to_be_attached()
    between = pd.read_csv(download(page, page.locator(".st-key-csv-trips-between-zones button").first))
    assert (
        between.loc[between["mode"] == "all modes", "trips"].sum()
        == table(study, "days").query("counted")["trips"].sum()
    )

    page.get_by_role("tab", name="Corrected for errors").click()
    expect(page.get_by_text("After an audit of 10 days.")).to_be_visible()
    expect(page.get_by_text("The audit shows no remaining error that stands out")).to_be_visible()

    page.get_by_role("tab", name="Days and people").click()
    (tmp_path / "arms.csv").write_text("id,arm\nS01,<b>a</b>\nS02,<b>a</b>\nS03,b\nS04,b\n", encoding="utf-8")
    page.locator("input[type=file]").set_input_files(tmp_path / "arms.csv")
    expect(page.get_by_text("Stored arm for 4 participants.")).to_be_visible()
    page.get_by_role("button", name="Filter and group").click()
    page.get_by_role("combobox", name="Group by").click()
    page.get_by_role("option", name="arm").click()
    expect(page.get_by_text("No value for arm")).to_be_attached()
    page.get_by_role("heading", name="Results").click()
    page.get_by_role("tab", name="Mode share").click()
    expect(page.locator(".legendtext").first).to_have_text("<b>a</b>")
    differences = pd.read_csv(download(page, page.get_by_role("button", name="The differences as CSV")))
    assert differences.loc[differences["measure"] == SHARES["minutes"], "difference"].sum().round(6) == 0

    page.get_by_role("tab", name="Active travel").click()
    expect(page.get_by_text("WHO: 150")).to_be_visible()
    page.get_by_role("button", name="Filter and group").click()
    page.get_by_role("combobox", name="Weekdays").click()
    page.get_by_role("option", name="Tue").click()
    page.keyboard.press("Escape")
    page.locator("h1").click()
    expect(page.get_by_text("4 people, 4 valid days: Tue only; by arm.").first).to_be_visible()
    saved = download(page, page.get_by_role("button", name="Download active-minutes as SVG")).read_text("utf-8")
    assert ("Tue only; by arm" in saved, "WHO" in saved, "a week" in saved) == (True, False, False)
    differences = pd.read_csv(download(page, page.get_by_role("button", name="The differences as CSV")))
    assert set(differences["filters"]) == {"Tue only; by arm"}

    page.get_by_role("tab", name="Export").click()
    page.get_by_text("For sharing", exact=True).click()
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    page.get_by_role("button", name="Prepare the file").click()
    legs = pd.read_csv(download(page, page.get_by_role("button", name="Download legs-for-sharing.csv")))
    assert len(legs) == len(table(study, "legs"))
    assert set(legs["participant"]) == set(table(study, "codes")["code"])

    page.get_by_role("link", name="Traces").first.click()
    page.get_by_role("tab", name="Zones").click()
    town = {"type": "Polygon", "coordinates": [[[106, 11], [107, 11], [106.3, 12], [106, 11]]]}
    feature = {"type": "Feature", "properties": {"name": "Town"}, "geometry": town}
    (tmp_path / "town.geojson").write_text(json.dumps(feature), encoding="utf-8")
    page.get_by_role("tabpanel").locator("input[type=file]").set_input_files(tmp_path / "town.geojson")
    expect(page.get_by_text("Imported 1 zone from 1 file.")).to_be_visible()


def test_the_report_draws_its_figures_without_a_network(study, browser, tmp_path):
    context = browser.new_context(offline=True)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.goto(export(study, "report", tmp_path / "report.html").files[0].as_uri())
    expect(page.get_by_text("Share of distance (%)").first).to_be_visible()
    expect(page.get_by_text("True", exact=True).first).to_be_visible()
    context.close()
    assert not faults


def test_a_study_of_short_recordings_says_why_no_day_counts_and_offers_the_remedy(empty_study, serve, visit):
    t = np.arange(0.0, 1800, 5)
    store_fixes(empty_study, "A", "walk", trace_at(at("2025-03-03T08:00Z") + t, 1.3 * t).assign(**NOT_LOGGED))
    refresh_detections(empty_study)
    page = visit(serve(empty_study).owner_link)
    page.get_by_role("link", name="Results").first.click()
    page.get_by_role("button", name="Count every day that has data").click()
    expect(page.get_by_test_id("stMetric").filter(has_text="Kilometres a day")).to_contain_text("2.3")
