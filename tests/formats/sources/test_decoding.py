import json

import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Question, ReadReport
from modedetect.formats.sources import json_stream

HEADER = "participant,time,lat,lon\n"


def rows(*names):
    return "".join(f"{name},{1718447405 + n},52,5\n" for n, name in enumerate(names))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("answer", [None, "cp1251"])
def test_unicode_needs_no_answer_and_is_not_spoilt_by_one(trace, encoding, answer):
    got = trace((HEADER + rows("Đỗ Feë")).encode(encoding), encoding=answer)
    assert got.fixes["participant"][0] == "Đỗ Feë"


@pytest.mark.parametrize(
    ("encoding", "names"), [("cp1252", ["Hà", "Hè"]), ("cp1250", ["Łoś"]), ("cp1254", ["Çağrı"]), ("cp932", ["田中"])]
)
def test_an_id_in_another_encoding_is_asked_about_however_late_it_comes(trace, encoding, names):
    content = (HEADER + rows(*["A"] * 60_000, *names)).encode(encoding)
    with pytest.raises(Question, match="--encoding") as asked:
        trace(content)
    assert [cell.decode(encoding) for cell in asked.value.undecoded] == names[: len(asked.value.undecoded)] != []
    assert set(trace(content, encoding=encoding).fixes["participant"]) == {"A", *names}


def test_a_mode_is_asked_about_until_it_can_be_decoded(labels):
    content = "start,end,mode\n2024-06-15T08:00Z,2024-06-15T08:02Z,đi bô\u0323\n".encode("cp1258")
    for wrong in (None, "ascii"):
        with pytest.raises(Question, match="encoding"):
            labels(content, encoding=wrong)
    with pytest.raises(Refusal, match="no encoding named 'hex'"):
        labels(content, encoding="hex")
    assert labels(content, encoding="cp1258").labels["wording"].tolist() == ["đi bộ"]


def test_a_column_that_cannot_be_found_under_its_garbled_name_asks_for_the_encoding(trace):
    content = "Zeitstempel;Breitengrad;Längengrad\n1718447405;52;5\n".encode("cp1252")
    with pytest.raises(Question, match="--encoding"):
        trace(content)
    assert trace(content, encoding="cp1252").fixes["lon"][0] == 5


def test_other_text_never_refuses_a_file(trace, stops):
    assert trace("time,lat,lon,note\n1718447405,52°30'N,5°,Café\n".encode("cp1252")).fixes["lat"][0] == 52.5
    assert trace(HEADER + rows("H\ufffd")).fixes["participant"][0] == "H\ufffd"
    content = "name,lat,lon\nØstbanen,59.9,10.7\n".encode("cp1252")
    assert "lost letters" in stops(content).warnings[-1]
    assert stops(content, encoding="cp1252").stops["name"].tolist() == ["Østbanen"]


@pytest.mark.parametrize("chunk", [1, 7, 1 << 16])
def test_json_loses_its_nan_and_infinity_but_not_its_words(saved, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK_CHARACTERS", chunk)
    words = {"a": "The Infinity Mall", 'b"\\': 'say "NaN, NaN" \\', "NaN ": "to -Infinity, and on"}
    source = saved(json.dumps([words | {"x": float("nan"), "y": float("-inf")}] * 2), "a.json")
    assert list(json_stream.items(source, "item", ReadReport())) == [words | {"x": None, "y": None}] * 2
