import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

from modedetect.study.access import open_study
from modedetect.study.demo import build_demo

pytest_plugins = ["tests.routine"]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def built_study(tmp_path_factory):
    """Four simulated people over three days, the first two labelled. Never change it: use `study`."""
    return build_demo(tmp_path_factory.mktemp("built") / "study", people=4, days=3, labelled_days=2, spacing_s=5)


@pytest.fixture
def study(built_study, tmp_path):
    """A copy of the small simulated study, with its detections."""
    return open_study(shutil.copytree(built_study.folder.path, tmp_path / "study"))


@pytest.fixture
def empty_study(tmp_path):
    return open_study(tmp_path / "empty")


@pytest.fixture
def command():
    """Run the real command line."""

    def run(*arguments):
        line = [sys.executable, "-m", "modedetect", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, encoding="utf-8", errors="replace", check=False)

    return run
