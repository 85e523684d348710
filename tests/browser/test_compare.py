import re
import uuid
from dataclasses import replace

from playwright.sync_api import expect

from modedetect.methods.model import Model
from modedetect.methods.settings import RuleLimits
from modedetect.study.edits import act
from modedetect.study.modelling.models import chosen_model, model_file
from modedetect.study.scoring.comparison import compare
from modedetect.study.scoring.measured_legs import all_true_legs
from modedetect.study.settings import read_settings
from modedetect.timeline.actions import Action, Span
from tests.browser.serving import download


def open_compare(server, visit):
    page = visit(server.owner_link)
    page.get_by_role("link", name="Compare").first.click()
    return page


def label(study, participant, legs, **how):
    spans = [Span(start=leg.start, end=leg.end, mode=leg.mode) for leg in legs.itertuples()]
    act(study, participant, [Action(id=uuid.uuid4().hex, action="label", spans=spans, **how)])


def press(page, name):
    page.get_by_role("button", name=name).click()


def choose_option(page, name):
    press(page, "Options")
    page.get_by_text(name).click()
    page.keyboard.press("Escape")


def click_at(page, box, x, y):
    """plotly and Streamlit's tables take a click where the pointer has come to rest."""
    page.mouse.move(box["x"] + x - 1, box["y"] + y)
    page.wait_for_timeout(500)
    page.mouse.click(box["x"] + x, box["y"] + y, delay=100)


def test_the_first_visit_scores_by_itself_and_a_cell_leads_to_review(study, serve, visit):
    page = open_compare(serve(study), visit)
    matrices = page.locator(".scatterlayer .trace")
    expect(matrices).to_have_count(4)
    expect(page.get_by_text(re.compile("The .* did best|No method leads"))).to_be_visible()
    expect(page.locator(".annotation-text")).to_contain_text(["Hanoi rules", "Hanoi forest"])
    expect(page.get_by_role("tab")).to_have_count(3)
    walks = compare(study).cell("forest", "walk", "walk")

    choose_option(page, "Show counts")
    first_cell = matrices.nth(1).locator(".textpoint").first
    expect(first_cell).to_have_text(str(len(walks)))
    click_at(page, first_cell.bounding_box(), 6, 6)
    expect(page.get_by_text(f"{len(walks)} legs labelled walk and detected as walk")).to_be_visible()

    table = page.locator(".st-key-cell-legs canvas").first
    expect(page.locator(".st-key-cell-legs [role=gridcell]").nth(1)).to_have_text(walks["participant"].iloc[0])
    table.scroll_into_view_if_needed()
    with page.expect_popup() as opened:
        click_at(page, table.bounding_box(), 22, 50)
    expect(opened.value.get_by_role("option", selected=True)).to_contain_text(re.compile("walk", re.IGNORECASE))
    opened.value.close()

    choose_option(page, "Merge modes into")
    expect(page.locator(".ytick")).to_contain_text(["walk", "bike", "motorised"])

    page.set_viewport_size({"width": 700, "height": 768})
    saved = download(page, page.get_by_role("button", name=re.compile("Download matrices.* as SVG"))).read_text("utf-8")
    assert int(re.search(r'<svg[^>]* width="(\d+)"', saved)[1]) > 4 * 240
    assert "Counted in legs, with modes merged into walk, bike and motorised" in saved
    page.set_viewport_size({"width": 1366, "height": 768})

    page.get_by_role("tab", name="Models").click()
    page.get_by_text("Tune the thresholds").click()
    expect(page.get_by_text("a guide, not a score")).to_be_visible()
    for name in ("Walk: 95th under", "Walk: median under"):
        page.get_by_label(name, exact=True).fill("180")
        page.keyboard.press("Enter")
    matrix = page.locator(".st-key-figure-tuning-guide")
    expect(matrix.locator(".textpoint")).to_have_text((["100%"] + ["0%"] * 5) * 6)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("The saved thresholds on unseen participants")).to_be_visible()
    expect(page.get_by_text("These scores are out of date.")).to_be_visible()
    assert read_settings(study, RuleLimits).walk_p95 == 50
    press(page, "Reset to the paper's")
    expect(page.get_by_text("These scores are out of date.")).to_be_hidden()
    assert read_settings(study, RuleLimits) == RuleLimits()


def test_one_button_retrains_and_a_model_can_be_left_saved_and_brought_back(study, serve, visit):
    legs = all_true_legs(study).query("participant == 'S01'")[:4]
    label(study, "S01", legs.assign(mode=["train", *legs["mode"][1:]]), blind=True)
    compare(study)
    page = open_compare(serve(study), visit)
    press(page, "Retrain")
    expect(page.get_by_text("Review uses context model 1")).to_be_visible()

    page.get_by_role("tab", name="Your labels").click()
    press(page, "Score before and after")
    expect(page.get_by_text("kappa on the same unseen legs")).to_be_visible()

    page.get_by_text("Do two raters agree?").click()
    expect(page.get_by_text("The raters agree on 75% of 4 legs")).to_be_visible()

    page.get_by_role("tab", name="Models").click()
    expect(page.get_by_text(re.compile(r"Accuracy \d+\.\d%, kappa"))).to_be_visible()
    page.get_by_text("Move a model between studies").click()
    with page.expect_download() as saved:
        press(page, "Download the study's model")
    assert saved.value.path().read_bytes() == model_file(study)
    page.locator(".st-key-use-rules-None button").click()
    expect(page.get_by_text("Review uses the Hanoi rules.")).to_be_visible()

    # A file that cannot tell what it was fitted to.
    theirs = replace(Model.from_bytes(saved.value.path().read_bytes()), origin=None).to_bytes()
    page.locator("input[type=file]").set_input_files(
        {"name": "a.model", "mimeType": "application/zip", "buffer": theirs}
    )
    press(page, "Add to the list of models")
    page.get_by_text("I know that they are of other people").click()
    press(page, "Score on this study's labels")
    expect(page.locator(".st-key-figure-model-2")).to_contain_text("accuracy")
    page.locator(".st-key-use-context-2 button").click()
    expect(page.get_by_text("Review uses context model 2, from another study")).to_be_visible()
    assert chosen_model(study).model == 2


def test_without_labels_the_page_says_what_is_missing(empty_study, serve, visit):
    page = open_compare(serve(empty_study), visit)
    expect(page.get_by_text("Scoring needs at least 10 labelled legs, and there are 0")).to_be_visible()
    expect(page.get_by_role("link", name="Label legs in Review")).to_be_visible()
