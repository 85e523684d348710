import gzip
import io
import pickle
import tarfile
import zipfile

import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, NotData, Question
from modedetect.formats.reading import is_geolife_labels, read_trace
from modedetect.formats.sources import limits
from modedetect.formats.sources.finding import find_sources

TRACE = b"time,lat,lon\n2024-06-01T10:00:00Z,52.1,5.1\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def found(tmp_path):
    def find(content, name="study.zip"):
        (tmp_path / name).write_bytes(zipped(content) if isinstance(content, dict) else content)
        return find_sources([tmp_path / name])

    return find


@pytest.mark.parametrize(
    ("member", "participant"),
    [
        ("007.csv", "007"),
        ("p.01.gpx.gz", "p.01"),
        ("wave 1/007/monday.csv", "007"),
        ("Data/085/Trajectory/20080501.plt", "085"),
        ("Data/085/labels.txt", "085"),
        ("P3/Takeout/Location History (Timeline)/Records.json", "P3"),
        ("Location.csv", "study"),
        ("Zoe\u0308/a.csv", "Zoë"),
        ("P4\\a.csv", "P4"),
    ],
)
def test_the_participant_is_the_folder_or_else_the_file(found, member, participant):
    assert found({member: TRACE})[0][0].participant == participant


def test_a_geolife_folder_given_by_itself_keeps_its_number(tmp_path):
    (tmp_path / "010/Trajectory").mkdir(parents=True)
    (tmp_path / "010/Trajectory/1.plt").write_text("x")
    (tmp_path / "010/labels.txt").write_text("Start Time\tEnd Time\tTransportation Mode\n")
    sources, _ = find_sources([tmp_path / "010"])
    assert [(s.name, s.participant, is_geolife_labels(s)) for s in sources] == [
        ("010/Trajectory/1.plt", "010", False),
        ("010/labels.txt", "010", True),
    ]


def test_nested_archives_open_after_being_sent_to_another_process(found):
    sources, refusals = found({"P1.zip": zipped({"a.csv.gz": gzip.compress(TRACE)})})
    source = pickle.loads(pickle.dumps(sources[0]))
    assert (source.name, source.participant, refusals) == ("study.zip/P1.zip/a.csv.gz", "P1", [])
    with source.open() as stream:
        assert stream.read() == TRACE


def test_a_tgz_gives_its_files_and_not_its_links(found):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        file, link = tarfile.TarInfo("P1/a.csv"), tarfile.TarInfo("P1/b.csv")
        file.size, link.type, link.linkname = len(TRACE), tarfile.SYMTYPE, "../../elsewhere.csv"
        archive.addfile(file, io.BytesIO(TRACE))
        archive.addfile(link)
    (source,), _ = found(data.getvalue(), "takeout.tgz")
    assert read_trace(source, Answers()).fixes["lat"].tolist() == [52.1]


def test_litter_is_passed_over_and_what_belongs_together_is_one_source(found):
    names = "__MACOSX/._a.csv .DS_Store P/Thumbs.db ~$a.xlsx s.shp s.dbf s.shx feed/stops.txt feed/routes.txt"
    sources, _ = found(dict.fromkeys(names.split(), "x"))
    assert {s.name: len(s.parts) for s in sources} == {"study.zip/feed/stops.txt": 1, "study.zip/s.shp": 2}


def test_companions_are_told_apart_from_bad_files(found):
    files = {
        "README.md": "About this study",
        "P/Accelerometer.csv": "time,seconds_elapsed,z,y,x\n1718000000000000000,0.1,0.1,0.2,0.3\n",
        "Takeout/Settings.json": '{"createdTime": "2020"}',
        "diary.csv": "start,end,mode\n2024-06-01 10:00,2024-06-01 11:00,walk\n",
        "stops.csv": "name,lat,lon\nA,52,5\n",
        "P/monday.csv": "rubbish",
    }
    skipped = set()
    for source in found(files)[0]:
        with pytest.raises(Refusal) as refusal:
            read_trace(source, Answers())
        skipped |= {source.name.removeprefix("study.zip/")} if refusal.type is NotData else set()
    assert skipped == set(files) - {"P/monday.csv"}


def test_names_in_an_archive_cannot_lead_outside_it(found, tmp_path):
    sources, _ = found({"../../a.csv": TRACE, "/b.csv": TRACE})
    assert [source.name for source in sources] == ["study.zip/a.csv", "study.zip/b.csv"]
    assert [path.name for path in tmp_path.iterdir()] == ["study.zip"]


def test_a_link_out_of_a_folder_is_refused(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "private.csv").write_bytes(TRACE)
    try:
        (tmp_path / "in/a.csv").symlink_to(tmp_path / "private.csv")
    except OSError:
        pytest.skip("This account may not make links.")
    sources, [(name, cause)] = find_sources([tmp_path / "in"])
    assert (sources, name) == ([], "in/a.csv")
    assert "outside" in cause


def test_a_bad_archive_does_not_stop_the_good_files(found):
    sources, refusals = found({"a.csv": TRACE, "b.zip": zipped({"c.csv": TRACE})[:-30]})
    assert [source.name for source in sources] == ["study.zip/a.csv"]
    assert refusals == [("study.zip/b.zip", "The archive is damaged or cut short. Copy or download it again.")]


def test_a_missing_path_is_named(tmp_path):
    assert find_sources([tmp_path / "gone.gpx"]) == ([], [("gone.gpx", "There is no such file or folder.")])


def test_archives_nested_past_the_limit_are_refused(found):
    data = zipped({"a.csv": TRACE})
    for _ in range(limits.NESTING):
        data = zipped({"inner.zip": data})
    sources, [(_, cause)] = found(data)
    assert not sources
    assert "nested deeper" in cause


def test_too_many_members_refuse_the_whole_archive(found, monkeypatch):
    monkeypatch.setattr(limits, "MEMBERS", 3)
    sources, [(name, cause)] = found({f"{n}.csv": TRACE for n in range(4)})
    assert (sources, name) == ([], "study.zip")
    assert "limit of 3 files" in cause


def test_filler_that_unpacks_to_far_more_than_its_size_is_refused(found):
    filler = TRACE + b"\n" * (limits.SMALL_BYTES + 1)
    assert "times its size" in found({"a.csv": filler})[1][0][1]
    with pytest.raises(Refusal, match="times its size"), found(gzip.compress(filler), "a.csv.gz")[0][0].open() as file:
        file.read()


def test_a_gzip_cut_short_gives_what_it_has(found):
    rows = "".join(f"{1_718_000_000 + n},52.{n:05},5.1\n" for n in range(1, 5000))
    packed = gzip.compress(f"time,lat,lon\n{rows}".encode())
    got = read_trace(found(packed[: len(packed) // 2], "a.csv.gz")[0][0], Answers())
    assert 1500 < len(got.fixes) < 3500
    assert "cut short" in got.warnings[0]


def test_a_member_whose_bytes_were_changed_is_refused(found):
    data = zipped({"a.csv": TRACE}, zipfile.ZIP_STORED).replace(b"52.1", b"53.1")
    with pytest.raises(Refusal, match="damaged"):
        read_trace(found(data)[0][0], Answers())


def test_a_trace_with_a_companions_name_is_not_skipped(found):
    (source,), _ = found({"P1/Activity.csv": TRACE.replace(b"Z", b"")})
    with pytest.raises(Question, match="--timezone"):
        read_trace(source, Answers())
