from playwright.sync_api import expect

from modedetect.methods.settings import RuleLimits
from modedetect.modes import Modes
from modedetect.study.settings import About, read_settings

ODD_NAME = "{{7*7}} <img src=x> [a](b) *x* www.example.org :smile: $1$"


def saved(page, button):
    expect(page.get_by_text("Saved", exact=True)).to_have_count(0)
    page.get_by_role("button", name=button).click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def test_a_new_study_is_set_up_and_its_modes_and_thresholds_are_changed(empty_study, serve, visit):
    page = visit(serve(empty_study).owner_link)
    page.get_by_label("Name of the study").fill(ODD_NAME)
    page.get_by_text("Motorcycles").click()
    saved(page, "Start the study")
    expect(page.get_by_text("Set up this study")).to_have_count(0)
    title = page.get_by_role("heading", level=1)
    assert title.inner_text().replace("\u2060", "").strip() == ODD_NAME == read_settings(empty_study, About).name
    expect(title.locator("img, em, a[href^=http], .katex")).to_have_count(0)

    page.get_by_role("link", name="Settings").click()
    page.get_by_role("tab", name="Modes").click()
    page.get_by_role("button", name="Add a mode").click()
    page.get_by_label("Name of mode 7").fill("e-bike")
    page.keyboard.press("Enter")
    saved(page, "Save modes")
    modes = read_settings(empty_study, Modes)
    assert (modes.names[6], modes.groups["e-bike"], modes.common_motor) == ("e-bike", "bike", "motorcycle")

    page.get_by_role("tab", name="Thresholds").click()
    page.get_by_label(RuleLimits.model_fields["walk_p95"].title, exact=True).fill("2.5")
    page.keyboard.press("Enter")
    page.locator(".st-key-save-rules button").click()
    expect(page.get_by_text("Saved", exact=True).first).to_be_visible()
    assert read_settings(empty_study, RuleLimits).walk_p95 == 2.5
