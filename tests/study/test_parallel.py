import shutil

import pandas as pd
import pytest
from distributed import LocalCluster

from modedetect.study.access import open_study
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.participants import participants
from modedetect.study.running import parallel
from modedetect.study.running.parallel import on_cluster
from modedetect.study.timelines import read_detections


@pytest.fixture
def undetected(study, tmp_path):
    return open_study(shutil.copytree(study.folder.path, tmp_path / "bản sao", ignore=lambda *_: ["derived.sqlite"]))


def assert_same_detections(one, other):
    for participant in participants(other):
        pd.testing.assert_frame_equal(read_detections(one, participant), read_detections(other, participant))


def test_spawned_workers_detect_what_one_process_does(study, undetected, monkeypatch):
    monkeypatch.setattr(parallel, "MIN_PARALLEL_FIXES", 0)
    monkeypatch.setattr(parallel, "_FEW_CORES", 0)  # So not threads, but processes that start afresh.
    assert refresh_detections(undetected) == 4
    assert_same_detections(undetected, study)


def test_a_cluster_gives_the_same_legs_although_a_worker_is_killed(study, undetected):
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None, "memory_limit": None}
    with LocalCluster(n_workers=2, **options) as cluster:
        victims = [cluster.workers[0].process.process]

        def kill_after_the_first_result(share, text):
            if share > 0 and victims:
                cluster.sync(victims.pop().kill)

        with on_cluster(cluster.scheduler_address):
            refresh_detections(undetected, progress=kill_after_the_first_result)
        assert not victims
        assert cluster.scheduler.n_tasks > 0
    assert_same_detections(undetected, study)
