"""What Windows does to files, imitated."""

import errno
import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from modedetect.api import Refusal, export
from modedetect.files import atomic_write, extended_form, sqlite_uri
from modedetect.store import uploads


@pytest.mark.parametrize("held", ["legs.csv", "legs-csv-codebook.csv"])
def test_an_export_over_a_file_that_excel_has_open_names_it_and_replaces_nothing(routine, tmp_path, monkeypatch, held):
    (tmp_path / "out").mkdir()
    old = [tmp_path / "out" / name for name in ("legs.csv", "legs-csv-codebook.csv")]
    for path in old:
        path.write_text("old")
    really_open = Path.open

    def open_unless_held(path, mode="r", *arguments, **options):
        if path.name == held and mode != "r":
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return really_open(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_unless_held)
    with pytest.raises(Refusal, match=f"out.{held} is open in another program"):
        export(routine, "legs", old[0])
    assert {path: path.read_text() for path in (tmp_path / "out").iterdir()} == dict.fromkeys(old, "old")


def test_a_failure_to_replace_a_file_names_the_file_and_not_its_draft(tmp_path, monkeypatch):
    def refuse(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(target))

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError) as raised, atomic_write(tmp_path / "report.html") as draft:
        draft.write_text("new")
    assert raised.value.filename == tmp_path / "report.html"
    assert list(tmp_path.iterdir()) == []


def test_sqlite_opens_a_file_on_a_network_drive(tmp_path):
    with closing(sqlite3.connect(tmp_path / "aerial #1.mbtiles")) as db:
        db.execute("CREATE TABLE tiles (zoom_level)")
    # On this system //tmp/x is /tmp/x, so the first folder stands in for the server.
    share = PureWindowsPath("/" + (tmp_path / "aerial #1.mbtiles").as_posix())
    assert share.drive.startswith("\\\\")
    with closing(sqlite3.connect(f"{sqlite_uri(share)}?immutable=1", uri=True)) as db:
        assert db.execute("SELECT count(*) FROM tiles").fetchone() == (0,)
    assert sqlite_uri(PureWindowsPath(r"C:\maps\a.mbtiles")) == "file:///C:/maps/a.mbtiles"


@pytest.mark.parametrize(
    ("path", "extended"),
    [
        (PureWindowsPath(r"C:\study\scratch"), r"\\?\C:\study\scratch"),
        (PureWindowsPath(r"\\server\share\study"), r"\\?\UNC\server\share\study"),
        (PureWindowsPath(r"\\?\C:\study"), r"\\?\C:\study"),
        (PurePosixPath("/srv/study"), "/srv/study"),
    ],
)
def test_windows_gets_paths_that_may_pass_260_characters(path, extended):
    assert extended_form(path) == extended


def test_a_deep_upload_is_written_and_found_through_the_extended_form(empty_study, tmp_path, monkeypatch):
    scratch, extended = empty_study.folder.scratch_dir, tmp_path / "extended"
    extended.symlink_to(scratch)
    monkeypatch.setattr(
        "modedetect.store.scratch.extended_form", lambda path: str(path).replace(str(scratch), str(extended))
    )
    upload = uploads.receive(empty_study.folder, [("/".join(["a long folder name" * 3] * 6) + "/day.gpx", b"x")], "{}")
    (top,) = uploads.paths(empty_study.folder, upload)
    (file,) = top.rglob("*.gpx")
    assert file.is_relative_to(extended)
    assert len(str(file)) > 260
