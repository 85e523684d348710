"""Long work that a page starts. It runs in its own process, so closing the tab does not stop it."""

import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from filelock import Timeout

from modedetect.store import jobs
from modedetect.store.jobs import Job as Job
from modedetect.study.access import Study, require_valid_link

_STARTS_WITHIN_S = 120
_DIED = "The work was cut off. Nothing is lost: start it again."


def _starter(study: Study) -> str:
    require_valid_link(study)
    return f"{study.actor.role} {study.actor.key}"


def start_job(study: Study, kind: str, title: str, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> int:
    """Run `work(study, *args, **kwargs, progress=...)` as the same actor, and return the job's key."""
    key = jobs.add(study.folder, kind, title, _starter(study))
    command = [sys.executable, "-P", "-m", "modedetect.study.running.worker"]
    # Ctrl+C on the server must not reach the job. Windows ignores `start_new_session`, and alone has this flag.
    own_group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, creationflags=own_group)
    request = pickle.dumps((study, key, work, args, kwargs))
    threading.Thread(target=process.communicate, args=(request,), daemon=True).start()
    return key


def latest_job(study: Study, kind: str) -> Job | None:
    """Return the actor's newest job of a kind."""
    return next((_fail_if_dead(study, job) for job in jobs.latest(study.folder, _starter(study), kind)), None)


def active_jobs(study: Study) -> list[Job]:
    found = (_fail_if_dead(study, job) for job in jobs.latest(study.folder, _starter(study)))
    return [job for job in found if job.active]


def cancel_job(study: Study, key: int) -> None:
    if any(job.key == key for job in active_jobs(study)):
        jobs.cancel(study.folder, key)


def _fail_if_dead(study: Study, job: Job) -> Job:
    """Mark a job as failed if its process has died. A running worker holds the job's lock."""
    if not job.active or (job.state == "starting" and time.time() < job.at + _STARTS_WITHIN_S):
        return job
    try:
        with study.folder.lock(f"job-{job.key}").acquire(blocking=False):
            died = jobs.finish(study.folder, job.key, "failed", _DIED)
    except Timeout:
        return job
    return replace(job, state="failed", text=_DIED) if died else job
