import numpy as np
import pytest

from modedetect.formats.contents import Answers
from modedetect.formats.reading import read_labels, read_stops, read_trace
from modedetect.formats.sources.finding import find_sources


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


@pytest.fixture
def damaged():
    """Copies of some bytes, each with a few stretches overwritten, removed or added."""

    def copies(whole):
        random = np.random.default_rng(7)
        for _ in range(25):
            data = bytearray(whole)
            for _ in range(random.integers(1, 5)):
                at, removed, added = random.integers(len(data)), *random.integers(0, 12, 2)
                data[at : at + removed] = random.bytes(added if random.random() < 0.5 else removed)
            yield bytes(data)

    return copies
