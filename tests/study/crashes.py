"""Killing each operation that writes at a random moment, and checking the study afterwards."""

import multiprocessing
import os
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from multiprocessing.synchronize import Event
from pathlib import Path

import pandas as pd

from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.study.access import Study, open_study
from modedetect.study.demo import build_demo
from modedetect.study.edits import set_label
from modedetect.study.importing.imports import import_traces
from modedetect.study.modelling.detection import detect
from modedetect.study.modelling.training import train
from modedetect.study.participants import participants
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.reporting.exports import export
from modedetect.study.timelines import read_log
from modedetect.study.upkeep import backup, check

LEAVER = "S02"
OPERATIONS: dict[str, Callable[[Study, Path], object]] = {
    "import": lambda study, work: import_traces(study, [work.parent / "files"]),
    "train": lambda study, work: train(study),
    "detect": lambda study, work: detect(study, "rules"),
    "export": lambda study, work: export(study, "minutes", work / "minutes.csv"),
    "backup": lambda study, work: backup(study, work / "backup.zip"),
    "withdraw": lambda study, work: withdraw(study, LEAVER),
}

_PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
_PROCESSES.set_forkserver_preload(["modedetect.api", "modedetect.methods.context", "sklearn.neural_network"])


def prepare(root: Path) -> None:
    study = build_demo(root / "start", people=4, days=2, labelled_days=1, spacing_s=5)
    set_label(study, "S01", "2025-03-04T08:01:07+07:00", "2025-03-04T08:09:53+07:00", "train")
    (root / "files").mkdir()
    town = build_town()
    for number in range(5, 9):
        fixes = simulate(town, number, days=1, spacing_s=5).fixes
        table = fixes[["lat", "lon"]].assign(time=pd.to_datetime(fixes["t"], unit="s", utc=True))
        table.to_csv(root / "files" / f"S{number:02}.csv", index=False)


def _work(name: str, work: Path, ready: Event, done: Event) -> None:
    study = open_study(work / "study")
    ready.set()
    OPERATIONS[name](study, work)
    done.set()


def _run(root: Path, name: str, kill_after_s: float | None) -> tuple[Path, float, bool]:
    """Run an operation on a fresh copy. Returns its folder, how long it ran, and whether it was cut off."""
    work = Path(tempfile.mkdtemp(dir=root))
    shutil.copytree(root / "start", work / "study")
    ready, done = _PROCESSES.Event(), _PROCESSES.Event()
    process = _PROCESSES.Process(target=_work, args=(name, work, ready, done))
    process.start()
    assert ready.wait(300), "The operation did not start."
    started = time.perf_counter()
    finished = done.wait(kill_after_s or 300)
    process.kill()
    process.join()
    return work, time.perf_counter() - started, not finished


def _exported(work: Path) -> dict[str, bytes]:
    """Return the exported tables. Codebooks are left out, since they hold the time of the export."""
    return {path.name: path.read_bytes() for path in work.glob("[!.]*.csv") if "codebook" not in path.name}


def _results(work: Path) -> dict[str, object]:
    study = open_study(work / "study")
    for table in ("legs", "labels"):
        export(study, table, work / f"{table}.csv")
    tables = _exported(work)
    return {**tables, "fix files": len(list(study.folder.fixes_dir.iterdir())), "people": participants(study)}


def trials(root: Path, name: str, count: int, rng: random.Random) -> int:
    """Cut one operation off `count` times, and check the study each time. Returns how many runs that took."""
    unbroken, seconds, _ = _run(root, name, None)
    expected, start, runs = _results(unbroken), open_study(root / "start"), 0
    while count:
        work, ran_s, was_cut = _run(root, name, rng.uniform(0.001, seconds))
        runs += 1
        count -= was_cut
        seconds = seconds if was_cut else ran_s
        study = open_study(work / "study")
        assert not check(study)
        for person in set(participants(start)) - ({LEAVER} if name == "withdraw" else set()):
            assert read_log(study, person) == read_log(start, person), f"{name}: labels of {person} changed"
        assert _exported(work).items() <= expected.items(), "a half export"
        OPERATIONS[name](study, work)
        assert not list(work.rglob(".draft-*")), f"{name}: the rerun left a draft behind"
        assert _results(work) == expected, f"{name}: the rerun differs from an unbroken run"
        if name == "withdraw":
            assert all(LEAVER.encode() not in path.read_bytes() for path in study.folder.path.glob("study.sqlite*"))
        shutil.rmtree(work)
    return runs
