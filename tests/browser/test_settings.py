import re

from playwright.sync_api import expect

from modedetect.analysis.travel.counting import Counting
from modedetect.methods.settings import RuleLimits
from modedetect.modes import Modes
from modedetect.study.people.links import list_links
from modedetect.study.settings import About, read_settings

ODD_NAME = "{{7*7}} <img src=x> [a](b) *x* www.example.org :smile: $1$"


def saved(page, button):
    expect(page.get_by_text("Saved", exact=True)).to_have_count(0)
    page.get_by_role("button", name=button).click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def choose(page, label, text):
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    page.get_by_role("combobox", name=label).fill(text)
    page.get_by_role("option", name=text).click()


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
    expect(page.get_by_text("Speed metrics")).to_be_visible()
    expect(page.get_by_text("(m/s)")).to_have_count(0)
    walk = page.get_by_label("Walk: 95th percentile speed under (km/h)", exact=True)
    expect(walk).to_have_value("12.6")
    walk.fill("9")
    page.keyboard.press("Enter")
    page.locator(".st-key-save-rules button").click()
    expect(page.get_by_text("Saved", exact=True).first).to_be_visible()
    assert read_settings(empty_study, RuleLimits) == RuleLimits(walk_p95=2.5)

    page.get_by_role("tab", name="General").click()
    page.get_by_label("Hours that make a valid day", exact=True).fill("10")
    page.locator(".st-key-save-counting button").click()
    expect(page.locator(".st-key-counting-valid_day_h-10-0")).to_be_visible()
    assert read_settings(empty_study, Counting) == Counting(valid_day_h=10)

    page.get_by_role("tab", name="People and links").click()
    for participant in ("N1", "N2", "N1"):
        choose(page, "Participant", participant)
        expect(page.get_by_text("New link for N")).to_have_count(0)
        page.get_by_role("button", name="Make link").click()
        expect(page.get_by_text(f"New link for {participant}")).to_be_visible()
    links = [link for link in list_links(empty_study) if link.role == "participant"]
    assert [link.name for link in links] == ["N1", "N2", "N1"]
    expect(page.locator("code")).to_contain_text(re.compile(f"{links[-1].ending}$"))
    expect(page.get_by_role("gridcell", name=f"…{links[0].ending}", include_hidden=True)).to_have_count(1)

    choose(page, "Who withdraws", "N1")
    page.get_by_role("button", name="Withdraw…").click()
    page.get_by_label("Type the participant's ID").fill("N1")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_text("The participant is erased.")).to_be_visible()
    choose(page, "Who withdraws", "N2")
    expect(page.get_by_text("The participant is erased.")).to_have_count(0)
