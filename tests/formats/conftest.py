import pytest

from modedetect.formats.contents import Answers
from modedetect.formats.reading import read_labels, read_stops, read_trace
from modedetect.formats.sources import find_sources


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes as a file, and gives its source."""

    def save(content, name="file.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return find_sources([path])[0][0]

    return save


def _reader(read, saved):
    return lambda content, name="file.csv", **answers: read(saved(content, name), Answers(**answers))


@pytest.fixture
def trace(saved):
    return _reader(read_trace, saved)


@pytest.fixture
def stops(saved):
    return _reader(read_stops, saved)


@pytest.fixture
def labels(saved):
    return _reader(read_labels, saved)
