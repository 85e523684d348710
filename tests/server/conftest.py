import shutil

import pytest

from modedetect.study.access import open_study
from modedetect.study.people.links import assign, make_link
from tests.browser.serving import Server
from tests.people import Client


@pytest.fixture(scope="session")
def server(built_study, tmp_path_factory):
    """One server for all these tests, with a reviewer of S01."""
    study = open_study(shutil.copytree(built_study.folder.path, tmp_path_factory.mktemp("served") / "study"))
    assign(study, "first reviewer", ["S01"])
    running = Server(study)
    yield running
    running.kill()


@pytest.fixture
def client(server):
    return lambda role, name="": Client(server, make_link(server.study, role, name))
