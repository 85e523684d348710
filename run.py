"""Install modedetect into .venv beside this file, then run it or its tests.

python run.py demo             the simulated study
python run.py open STUDY       or any other modedetect command
python run.py install geotiff  add an extra: `geotiff` for your own imagery, `cluster` for several machines
python run.py test             the tests, those in a browser too; further arguments go to pytest
"""

from __future__ import annotations  # An old Python must get as far as the advice to install a newer one.

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CHROMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
EXTRAS = ("geotiff", "cluster")
OLDEST_PYTHON, NEWEST_PYTHON, NEWEST_PYTHON_ON_INTEL_MAC = (3, 11), (3, 15), (3, 13)
OLDEST_MACOS = {"macosx-x86_64": 12, "macosx-arm64": 14}
GET_PYTHON = "Get it from https://www.python.org/downloads/, and run this again with that Python."


def python(*arguments: str, folder: Path | None = ROOT) -> int:
    return subprocess.run([PYTHON, *arguments], cwd=folder, check=False).returncode


def what_to_install(version: tuple[int, int], system: str, macos: str = "") -> str | None:
    """Return what to install first, if the libraries have no wheels for this Python on this `sysconfig` platform."""
    is_intel_mac = system == "macosx-x86_64"
    newest = NEWEST_PYTHON_ON_INTEL_MAC if is_intel_mac else NEWEST_PYTHON
    if system in ("win32", "win-arm64"):
        return f'On Windows, modedetect needs the Python called "Windows installer (64-bit)", also on ARM. {GET_PYTHON}'
    if not OLDEST_PYTHON <= version <= newest:
        needed = "{}.{} to {}.{}".format(*OLDEST_PYTHON, *newest)
        return f"Here modedetect needs Python {needed}, and this is {version[0]}.{version[1]}. {GET_PYTHON}"
    if macos and int(macos.partition(".")[0]) < OLDEST_MACOS[system]:
        return f"On this Mac, modedetect needs macOS {OLDEST_MACOS[system]} or later, and this is {macos}."
    return None


def this_system() -> tuple[str, str]:
    """Return the platform, and the version of macOS if it is that. One Python for macOS runs on both processors."""
    macos = platform.mac_ver()[0]
    return f"macosx-{platform.machine()}" if macos else sysconfig.get_platform(), macos


def install(extra: str = "") -> bool:
    """Install modedetect with an extra, unless that was done for these dependencies. Return whether it is there.

    Only wheels are taken. The newest release of a library may have none for this machine, and would need a compiler.
    """
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    receipt = ENVIRONMENT / f"installed-{extra or 'main'}"
    if receipt.exists() and receipt.read_text(encoding="ascii") == wanted:
        return True
    is_new = not ENVIRONMENT.exists()
    if advice := what_to_install(sys.version_info[:2], *this_system()):
        sys.exit(advice)
    print(f"Installing {extra or 'modedetect'}. The first time, this takes a few minutes.", file=sys.stderr)
    if extra not in EXTRAS:  # An extra is added to what is there, perhaps while the app runs.
        venv.create(ENVIRONMENT, with_pip=True)
    options = ["--quiet", "--disable-pip-version-check", "--only-binary=:all:"]
    if not sys.dont_write_bytecode:
        options.append("--no-compile")  # Python then compiles the modules that it uses, which are few of them all.
    if python("-m", "pip", "install", *options, "--editable", f".[{extra}]" if extra else "."):
        if is_new:
            shutil.rmtree(ENVIRONMENT)  # So that another Python can make it afresh.
        return False
    receipt.write_text(wanted, encoding="ascii")
    return True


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
    is_test = arguments[:1] == ["test"]
    if not install("dev" if is_test else ""):
        sys.exit("The installation failed: see pip's message above. It needs the internet, and 1.5 GB of free disk.")
    if is_test:
        get_browser()
        return python("-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:])
    if arguments[:1] == ["install"]:
        if missing := [extra for extra in arguments[1:] if extra not in EXTRAS or not install(extra)]:
            sys.exit(
                f"Could not add {', '.join(missing)}. The rest works without it. The extras are {', '.join(EXTRAS)}."
            )
        return 0
    return python("-m", "modedetect", *arguments, folder=None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
