import os
import shutil
import subprocess
import sys

import pytest

import run
from modedetect.locations import PACKAGE


@pytest.fixture
def pip(tmp_path, monkeypatch):
    """Make run.py record its calls of Python, and fail those that name something in `failing`."""

    def python(*arguments, folder=None):
        python.calls.append(arguments)
        return int(arguments[-1] in python.failing)

    python.calls, python.failing = [], []
    monkeypatch.setattr(run, "python", python)
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(run.venv, "create", lambda folder, with_pip: folder.mkdir())  # Once: its Python may be in use.
    return python


@pytest.mark.parametrize(
    ("version", "system", "macos", "advice"),
    [
        ((3, 9), "macosx-arm64", "15.1", "needs Python 3.11 to 3.15, and this is 3.9"),
        ((3, 14), "macosx-x86_64", "14.2", "needs Python 3.11 to 3.13, and this is 3.14"),
        ((3, 13), "macosx-arm64", "13.6", "needs macOS 14 or later"),
        ((3, 13), "win-arm64", "", "Windows installer (64-bit)"),
        ((3, 13), "win32", "", "Windows installer (64-bit)"),
    ],
)
def test_where_no_wheels_exist_it_says_what_to_install(version, system, macos, advice):
    assert advice in run.what_to_install(version, system, macos)


def test_the_advice_comes_before_anything_is_installed(pip, monkeypatch):
    monkeypatch.setattr(run, "this_system", lambda: ("win32", ""))
    with pytest.raises(SystemExit, match="64-bit"):
        run.main(["demo"])
    assert (pip.calls, run.ENVIRONMENT.exists()) == ([], False)


def test_the_readme_names_the_pythons_that_are_accepted():
    versions = (*run.OLDEST_PYTHON, *run.NEWEST_PYTHON, *run.NEWEST_PYTHON_ON_INTEL_MAC)
    readme = " ".join((run.ROOT / "README.md").read_text(encoding="utf-8").split())
    assert "{}.{} to {}.{} (on an Intel Mac, to {}.{})".format(*versions) in readme


def test_it_installs_wheels_once_and_an_extra_that_fails_stops_nothing_else(pip):
    pip.failing = [".[geotiff]"]
    with pytest.raises(SystemExit, match="Could not add geotiff"):
        run.main(["install", "geotiff", "cluster"])
    assert run.main(["demo"]) == 0
    assert [call[-1] for call in pip.calls] == [".", ".[geotiff]", ".[cluster]", "demo"]
    assert all("--only-binary=:all:" in call for call in pip.calls[:-1])


def test_a_first_installation_that_fails_leaves_nothing_in_the_way_of_another_python(pip):
    pip.failing = ["."]
    with pytest.raises(SystemExit, match="failed"):
        run.main(["demo"])
    assert not run.ENVIRONMENT.exists()


def test_compiled_code_runs_where_no_cache_can_be_written(tmp_path):
    # A file in the place of each folder stops root too, where permissions would not.
    shutil.copytree(PACKAGE, tmp_path / "modedetect", ignore=shutil.ignore_patterns("__pycache__"))
    for blocked in (tmp_path / "home", *(file.with_name("__pycache__") for file in tmp_path.rglob("__init__.py"))):
        blocked.touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "NUMBA_CACHE_DIR"), str(tmp_path / "home"))
    (tmp_path / "modedetect" / "doubling.py").write_text(
        "from modedetect.compiling import compiled\n@compiled()\ndef double(x):\n    return 2 * x\n"
    )
    code = "from modedetect import doubling; import modedetect.methods.context; print(doubling.double(21))"
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | homes, capture_output=True, text=True, check=False
    )
    assert result.stdout == "42\n", result.stderr
