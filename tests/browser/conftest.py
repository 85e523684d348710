from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.serving import Server, launch_browser

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_browser(playwright)


@pytest.fixture
def serve():
    """Start the app on a study."""
    servers = []

    def start(study):
        servers.append(Server(study))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
def visit(browser):
    """Open an address in a fresh browser. A script error, or a request to another host, fails the test."""
    contexts, faults = [], []

    def is_elsewhere(url):
        return urlsplit(url).hostname != "127.0.0.1"

    def refuse(route):
        faults.append(f"A request to another host: {route.request.url}")
        route.abort()

    def open_page(address, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.route(is_elsewhere, refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"A script error: {error}"))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
