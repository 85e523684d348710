"""The wheel, in a clean environment outside the checkout. It installs everything again, so CI runs it apart.

With MODEDETECT_SOURCE set, that is installed instead, such as a git URL.
"""

import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from modedetect.locations import SITE
from tests.browser.serving import free_port

SIGNS_OF_LIFE = {
    "study": "Days reviewed",
    "traces": "Coverage",
    "review": "Saved",
    "compare": "Review uses the starter model",
    "speed-patterns": "Speed patterns",
    "results": "Mode share",
    "settings": "Audit sample",
}


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def test_the_installed_demo_serves_every_page_with_its_assets(tmp_path, visit):
    home = tmp_path / "Nghiên cứu của tôi"
    source = os.environ.get("MODEDETECT_SOURCE")
    if not source:
        uv("build", "--out-dir", tmp_path, SITE)
        [source] = tmp_path.glob("*.whl")
    uv("venv", "--python", sys.executable, home / "environment")
    uv("pip", "install", "--python", home / "environment", source)
    program = home / "environment" / ("Scripts" if os.name == "nt" else "bin") / "modedetect"

    line = [program, "demo", "--no-browser", "--port", str(free_port())]
    with subprocess.Popen(line, cwd=home, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            link = re.search(r"(http://[^/]+)\S+", server.stdout.readline())
            page, missing = visit(link[0]), []
            page.on(
                "response",
                lambda answer: answer.status >= 400 and "_stcore" not in answer.url and missing.append(answer.url),
            )
            for name, text in SIGNS_OF_LIFE.items():
                page.goto(f"{link[1]}/{name}")
                expect(page.get_by_test_id("stMain").get_by_text(text).first).to_be_visible()
                page.wait_for_selector('[data-test-script-state="notRunning"]')
                expect(page.get_by_test_id("stException")).to_have_count(0)
                expect(page.get_by_text("Simulated data", exact=True)).to_be_visible()
            theirs = subprocess.check_output([program, "link", "demo-study", "S01"], cwd=home, encoding="utf-8")
            expect(visit(theirs.strip()).get_by_text("Is that right?")).to_be_visible()
            assert not missing
        finally:
            server.kill()
