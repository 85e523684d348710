"""The manual's nginx configuration, run as it stands there, on loopback."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from modedetect.study.participants import participants
from tests.browser.reviewing import Review, labels
from tests.browser.serving import free_port
from tests.study.walks import walk, write

pytestmark = pytest.mark.skipif(
    not (shutil.which("nginx") and shutil.which("openssl")), reason="needs nginx and openssl"
)
MANUAL = Path(__file__).parents[2] / "docs/serving.md"


@pytest.fixture
def proxy(tmp_path):
    """Start nginx before a server, and return its address."""
    running = []

    def start(server):
        port, folder = free_port(), tmp_path / "nginx"
        folder.mkdir()
        certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out fullchain.pem"
        subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
        block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1]
        ours = {"443": f"127.0.0.1:{port}", "8501": server.port, "/etc/ssl/study": folder}
        block = re.sub("|".join(ours), lambda found: str(ours[found[0]]), block)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
        whole = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        whole += f"http {{ access_log off; {temporary} {block} }}"
        (folder / "nginx.conf").write_text(whole, encoding="utf-8")
        running.append(subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]))
        while not (folder / "pid").exists():  # It is written once the port is open.
            with pytest.raises(subprocess.TimeoutExpired):
                running[-1].wait(0.1)
        return f"https://127.0.0.1:{port}"

    yield start
    for process in running:
        process.terminate()
        process.wait()


def test_review_and_upload_work_through_the_manuals_proxy(routine, serve, visit, proxy, tmp_path):
    server = serve(routine)
    address = proxy(server)
    page = visit(f"{address}/review?{server.owner_link.partition('?')[2]}", ignore_https_errors=True)
    review = Review(page)
    review.press("2")
    review.saved()
    assert [mode for _, _, mode, _ in labels(routine)] == ["bike"]
    assert [cookie["secure"] for cookie in page.context.cookies() if cookie["httpOnly"]] == [True]

    page.goto(f"{address}/traces")
    page.locator("input[type=file]").first.set_input_files(write(tmp_path / "newcomer.csv", walk("08:00")))
    expect(page.get_by_text("Imported 60 fixes")).to_be_visible()
    assert "newcomer" in participants(routine)
