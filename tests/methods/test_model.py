import io
import json
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.errors import Refusal
from modedetect.methods import model as model_file
from modedetect.methods.model import Model

SMALL = Model("forest", ("walk", "xe máy"), ("speed",), {"legs": 3}, {"a": np.arange(6.0).reshape(2, 3)})


def test_a_model_comes_back_from_its_file():
    back = Model.from_bytes(SMALL.to_bytes())
    assert (back.method, back.modes, back.features, back.details) == (
        "forest",
        ("walk", "xe máy"),
        ("speed",),
        {"legs": 3},
    )
    assert back.arrays["a"].tolist() == [[0, 1, 2], [3, 4, 5]]


def test_anyone_can_read_which_modes_and_features_it_has():
    head = json.loads(zipfile.ZipFile(io.BytesIO(SMALL.to_bytes())).read("model.json"))
    assert (head["modes"], head["features"]) == (["walk", "xe máy"], ["speed"])


@pytest.mark.parametrize("content", [b"", b"lat,lon", pickle.dumps({}), SMALL.to_bytes()[:-30]])
def test_what_is_not_a_model_is_refused(content):
    with pytest.raises(Refusal, match="not a modedetect model"):
        Model.from_bytes(content)


@given(st.integers(0, len(SMALL.to_bytes()) - 1), st.integers(1, 255))
def test_a_damaged_byte_is_refused_or_harmless(place, change):
    content = bytearray(SMALL.to_bytes())
    content[place] ^= change
    try:
        back = Model.from_bytes(bytes(content))
    except Refusal:
        return
    assert back.to_bytes() == SMALL.to_bytes()


def test_a_later_format_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(model_file, "FORMAT", 2)
        content = SMALL.to_bytes()
    with pytest.raises(Refusal, match="later version"):
        Model.from_bytes(content)


def test_a_file_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(model_file, "LARGEST_BYTES", 100)
    with pytest.raises(Refusal, match="too large"):
        Model.from_bytes(SMALL.to_bytes())
