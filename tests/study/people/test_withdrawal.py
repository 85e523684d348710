import time

import pandas as pd
import pyarrow.parquet as pq
import pytest

from modedetect.store import recordings, scratch
from modedetect.store.recordings import Ownership
from modedetect.store.upkeep import withdrawal
from modedetect.study.access import open_study, require_participant
from modedetect.study.caching import cache_get, cache_put
from modedetect.study.edits import act, set_label
from modedetect.study.fixes import read_fixes
from modedetect.study.importing.imports import import_traces
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.modelling.models import chosen_model, model_history
from modedetect.study.modelling.training import train
from modedetect.study.participants import participants
from modedetect.study.people.links import list_links, make_link
from modedetect.study.people.withdrawal import readmit, withdraw, withdrawal_times
from modedetect.study.timelines import read_timeline
from modedetect.study.upkeep import backup, check
from modedetect.timeline.actions import Action, Span

GONE, NOTE, T0 = "QX-4471", "visited the clinic", 1_741_000_000


def walk(person, lat, start=T0):
    times = pd.to_datetime(range(start, start + 1200, 5), unit="s", utc=True)
    return pd.DataFrame({"participant": person, "time": times, "lat": lat, "lon": [105 + i * 6e-5 for i in range(240)]})


def stored_latitudes(study):
    return {lat for fix_file in study.folder.fixes_dir.iterdir() for lat in pq.read_table(fix_file)["lat"].to_pylist()}


def files_holding(study, text):
    return [
        p.name
        for p in study.folder.path.rglob("*")
        if text in p.name or (p.is_file() and text.encode() in p.read_bytes())
    ]


@pytest.fixture
def shared_file(study, tmp_path):
    """One file with two people, one of whom has a label, a note and a link."""
    file = tmp_path / f"{GONE} and a friend.csv"
    pd.concat([walk(GONE, 11.5), walk("friend", 12.5)]).to_csv(file, index=False)
    import_traces(study, [file])
    set_label(study, GONE, pd.Timestamp(T0, unit="s", tz="UTC"), pd.Timestamp(T0 + 900, unit="s", tz="UTC"), "walk")
    act(study, GONE, [Action(id="n", action="note", text=NOTE, spans=[Span(start=T0, end=T0 + 60)])])
    make_link(study, "participant", GONE)
    return file


def test_nothing_of_a_withdrawn_participant_is_left_in_the_folders_bytes(study, shared_file):
    train(study, "forest")
    refresh_detections(study)
    cache_put(study, "analysis", "inputs", {"table": pd.DataFrame({"participant": [GONE]})})
    (scratch.make_folder(study.folder) / shared_file.name).write_bytes(shared_file.read_bytes())
    others = read_timeline(study, "S01")
    assert files_holding(study, GONE)
    assert files_holding(study, NOTE)

    withdraw(study, GONE)

    assert not files_holding(study, GONE)
    assert not files_holding(study, NOTE)
    assert stored_latitudes(study) & {11.5, 12.5} == {12.5}
    assert len(read_fixes(study, "friend", T0, T0 + 1200)) == 240
    pd.testing.assert_frame_equal(read_timeline(study, "S01"), others)
    assert [model.retired for model in model_history(study)] == [True]
    assert chosen_model(study).model is None
    assert not list_links(study)
    assert len(withdrawal_times(study)) == 1
    assert not check(study)


def test_only_their_share_of_a_logger_that_was_passed_on_is_erased(empty_study, tmp_path):
    pd.concat([walk(GONE, 11.5), walk(GONE, 12.5, T0 + 2000)]).to_csv(tmp_path / "logger.csv", index=False)
    import_traces(empty_study, [tmp_path / "logger.csv"])
    with empty_study.folder.writing() as db:
        recordings.set_ownerships(
            db, 1, [Ownership(GONE, 240, end=T0 + 1500), Ownership("next", 240, start=T0 + 1500)], time.time()
        )
    withdraw(empty_study, GONE)
    assert stored_latitudes(empty_study) == {12.5}
    assert len(read_fixes(empty_study, "next", 0, 2 * T0)) == 240
    assert not check(empty_study)


def test_a_withdrawal_that_was_cut_off_finishes_when_the_study_opens(study, shared_file):
    withdrawal.begin(study.folder, require_participant(study, GONE), GONE)
    assert GONE not in participants(study)
    open_study(study.folder.path)
    assert not files_holding(study, GONE)
    assert 11.5 not in stored_latitudes(study)


def test_an_analysis_that_ends_after_a_withdrawal_is_not_kept(study, shared_file):
    withdraw(study, GONE)
    cache_put(study, "analysis", "inputs", {"table": pd.DataFrame({"participant": ["S01", GONE]})})
    assert cache_get(study, "analysis", "inputs") == ({}, False)


def test_the_id_comes_back_only_when_it_is_readmitted(study, shared_file):
    withdraw(study, GONE)
    [outcome] = import_traces(study, [shared_file])
    assert "withdrew" in outcome.cause
    assert 11.5 not in stored_latitudes(study)
    readmit(study, GONE)
    import_traces(study, [shared_file])
    assert GONE in participants(study)


def test_a_withdrawal_lists_the_backups_that_hold_that_person(study, tmp_path):
    backup(study, tmp_path / "before.zip")
    walk(GONE, 11.5).to_csv(tmp_path / "new.csv", index=False)
    import_traces(study, [tmp_path / "new.csv"])
    backup(study, tmp_path / "after.zip")
    assert [path for path, _ in withdraw(study, GONE)] == [str((tmp_path / "after.zip").resolve())]


def test_an_id_that_differs_only_in_case_from_a_withdrawn_one_is_erased_too(empty_study, tmp_path):
    pd.concat([walk("ab", 11.5), walk("other", 12.5)]).to_csv(tmp_path / "two.csv", index=False)
    import_traces(empty_study, [tmp_path / "two.csv"])
    with empty_study.folder.writing() as db:  # Only a study of format 1 can have both.
        db.execute("UPDATE participants SET id = 'AB' WHERE id = 'other'")
    withdraw(empty_study, "ab")
    assert stored_latitudes(empty_study) == {12.5}
    withdraw(empty_study, "AB")
    assert not stored_latitudes(empty_study)


def test_the_command_needs_a_yes(study, command):
    assert "--yes" in command("withdraw", study.folder.path, "S01").stderr
    assert "S01" in participants(study)
