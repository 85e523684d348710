"""The real app in its own process, and a real browser."""

import re
import socket
import subprocess
import sys
from pathlib import Path

from run import find_chrome


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """`modedetect open` on loopback. It keeps its port over a restart."""

    def __init__(self, study):
        self.study, self.port = study, free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        line = ["-m", "modedetect", "open", str(self.study.folder.path), "--port", str(self.port), "--no-browser"]
        self.process = subprocess.Popen([sys.executable, *line], stdout=subprocess.PIPE, encoding="utf-8")
        self.owner_link = re.search(r"http://\S+", self.process.stdout.readline())[0]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


def launch_browser(playwright):
    """A Chromium or Chrome on PATH, or else the one that `run.py test` had Playwright fetch."""
    found = find_chrome()
    if found is None and not Path(playwright.chromium.executable_path).exists():
        raise RuntimeError("The browser tests need Chromium or Chrome. `python run.py test` gets one.")
    return playwright.chromium.launch(executable_path=found, args=["--disable-quic"])


def download(page, button):
    with page.expect_download() as saved:
        button.click()
    return saved.value.path()
