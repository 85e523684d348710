"""Chromium, without what Safari gained late. This imitates missing methods and flags, not older syntax or styles."""

from playwright.sync_api import expect

from modedetect.study.people.links import make_link
from tests.browser.test_my_trips import PHONE, own_labels, saved, sees, tap
from tests.commuter import add_commuter, at

IOS_17 = """
for (const name of Object.getOwnPropertyNames(Iterator.prototype)) delete Iterator.prototype[name];
for (const name of ["union", "intersection", "difference"]) delete Set.prototype[name];
delete window.Iterator, delete Promise.withResolvers, delete Promise.try, delete Object.groupBy, delete Map.groupBy;
delete URL.parse, delete AbortSignal.any, delete window.requestIdleCallback;
"""
IOS_15 = f"""{IOS_17}
for (const name of ["toSorted", "toReversed", "toSpliced", "with"]) delete Array.prototype[name];
delete RegExp.prototype.unicodeSets, delete AbortSignal.timeout;
"""


def test_my_trips_works_on_old_iphones_and_other_pages_say_that_the_browser_is_too_old(empty_study, serve, visit):
    study = add_commuter(empty_study)
    server, link = serve(study), make_link(study, "participant", "P1")
    for browser, trip in ((IOS_17, "08:12 to 08:41"), (IOS_15, "10:00 to 10:30")):
        page = visit("about:blank", **PHONE)
        page.add_init_script(browser)
        if browser == IOS_15:
            page.route("**/static/js/*", lambda route: route.abort())
        page.goto(server.address + link)
        sees(page, trip)
        tap(page, "Yes")
        saved(page)
    assert [label[0] for label in own_labels(study)] == [at("08:12"), at("10:00"), at("10:10")]

    page.goto(server.owner_link)
    expect(page.get_by_text("This browser is too old")).to_be_visible()
