from playwright.sync_api import expect

from modedetect.study.people.links import list_links, revoke_link


def test_the_printed_link_lets_the_owner_in_and_leaves_the_address_bar(study, serve, visit):
    server = serve(study)
    page = visit(server.owner_link)
    expect(page.get_by_text("Simulated data", exact=True)).to_be_visible()
    assert page.url == f"{server.address}/study"
    assert "modedetect" not in page.evaluate("document.cookie")

    revoke_link(study, list_links(study)[0].key)
    page.reload()
    expect(page.get_by_role("heading", name="You need a personal link")).to_be_visible()
