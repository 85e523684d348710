import os
import subprocess
import time

import pytest

from modedetect.store import jobs
from modedetect.study.modelling.detection import detect
from modedetect.study.modelling.models import chosen_model
from modedetect.study.running.jobs import active_jobs, cancel_job, latest_job, start_job
from modedetect.study.running.locking import data_lock


def once(study, condition):
    for _ in range(1800):
        if condition(job := latest_job(study, "detect")):
            return job
        time.sleep(0.05)
    raise TimeoutError(job)


def test_a_job_waits_its_turn_can_be_cancelled_and_reports_its_result(study):
    before = chosen_model(study)
    with data_lock(study):
        key = start_job(study, "detect", "Detecting", detect, "rules")
        once(study, lambda job: "Waiting" in job.text)
        cancel_job(study, key)
        assert once(study, lambda job: not job.active).state == "cancelled"
    assert chosen_model(study) == before

    start_job(study, "detect", "Detecting", detect, "rules")
    job = once(study, lambda job: not job.active)
    assert (job.state, job.result, chosen_model(study).method) == ("done", 4, "rules")


def test_a_refusal_reaches_the_page_in_words(study):
    start_job(study, "detect", "Detecting", detect, "guesswork")
    job = once(study, lambda job: not job.active)
    assert job.state == "failed"
    assert "no method guesswork" in job.text


def test_a_job_whose_process_is_gone_does_not_run_for_ever(study):
    jobs.report_progress(study.folder, jobs.add(study.folder, "detect", "Detecting", "owner None"), 0.5, "Halfway")
    assert not active_jobs(study)
    assert "cut off" in latest_job(study, "detect").text


@pytest.mark.skipif(os.name == "nt", reason="It imitates Windows with process groups.")
def test_a_job_is_outside_the_reach_of_ctrl_c_on_windows_too(study, monkeypatch):
    started, real_popen = [], subprocess.Popen

    def popen_as_on_windows(command, *, creationflags=0, start_new_session=False, **options):
        started.append(real_popen(command, process_group=0 if creationflags & 0x200 else None, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", popen_as_on_windows)
    start_job(study, "detect", "Detecting", detect)
    assert os.getpgid(started[0].pid) != os.getpgid(0)
    assert once(study, lambda job: not job.active).state == "done"
