"""Install modedetect into .venv beside this file, then run it or its tests.

python run.py demo          the simulated study
python run.py open STUDY    or any other modedetect command
python run.py test          the tests, those in a browser too; further arguments go to pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CHROMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def python(*arguments: str, folder: Path | None = ROOT) -> int:
    return subprocess.run([PYTHON, *arguments], cwd=folder, check=False).returncode


def install(extra: str) -> None:
    """Install once, and again when the list of dependencies has changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    receipt = ENVIRONMENT / f"installed-{extra}"
    if receipt.exists() and receipt.read_text(encoding="ascii") == wanted:
        return
    print("Installing modedetect. The first time, this takes a few minutes.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True)
    if python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".[{extra}]"):
        sys.exit("The installation failed: see pip's message above.")
    receipt.write_text(wanted, encoding="ascii")


def find_chrome() -> str | None:
    return next(filter(None, map(shutil.which, CHROMES)), None)


def get_browser() -> None:
    """Use a Chromium or Chrome on PATH. Otherwise take the system's package if we may, or else Playwright's."""
    if not find_chrome() and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        subprocess.run(["apt-get", "install", "-qq", "--yes", "chromium"], check=False)
    if not find_chrome() and python("-m", "playwright", "install", "chromium"):
        sys.exit("The browser tests need Chromium or Chrome, and none could be fetched. Put one on PATH.")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before pip can say so)
        sys.exit("modedetect needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("dev")
        get_browser()
        return python("-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:])
    install("geotiff")
    return python("-m", "modedetect", *arguments, folder=None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
