"""The dependencies resolve from wheels wherever run.py accepts. It asks the package index, so CI runs it apart."""

import os
import subprocess
import sys

import pytest

import run

TARGETS = {
    "win-amd64": "x86_64-pc-windows-msvc",
    "macosx-x86_64": "x86_64-apple-darwin",
    "macosx-arm64": "aarch64-apple-darwin",
}
MINORS = range(run.OLDEST_PYTHON[1], run.NEWEST_PYTHON[1] + 1)
ACCEPTED = [(system, minor) for system in TARGETS for minor in MINORS if not run.what_to_install((3, minor), system)]


@pytest.mark.parametrize(("system", "minor"), ACCEPTED)
def test_nothing_has_to_be_built_from_source(system, minor):
    line = [sys.executable, "-m", "uv", "pip", "compile", "--only-binary=:all:", "--prerelease=disallow"]
    line += [f"--python-platform={TARGETS[system]}", f"--python-version=3.{minor}", run.ROOT / "pyproject.toml"]
    oldest_macos = {"MACOSX_DEPLOYMENT_TARGET": f"{run.OLDEST_MACOS[system]}.0"} if system in run.OLDEST_MACOS else {}
    result = subprocess.run(line, env=os.environ | oldest_macos, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stderr
    assert "numba==" in result.stdout
