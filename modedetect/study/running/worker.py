"""The process that runs one background job, which it reads from standard input."""

import os
import pickle
import sys
import time

from pydantic_core import to_json

from modedetect.errors import Cancelled, Refusal, error_message
from modedetect.progress import Progress
from modedetect.store import jobs
from modedetect.store.folder import Folder

_REPORT_EVERY_S = 0.2


def _reporter(folder: Folder, key: int) -> Progress:
    """Return a progress callback that writes to the table of jobs, and raises if the job was cancelled."""
    due = 0.0

    def report(share: float, text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _REPORT_EVERY_S
            if not jobs.report_progress(folder, key, share, text):
                raise Cancelled("Cancelled.")

    return report


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(5)  # Review must stay quick meanwhile.
    study, key, work, args, kwargs = pickle.load(sys.stdin.buffer)
    with study.folder.lock(f"job-{key}"):
        try:
            progress = _reporter(study.folder, key)
            progress(0, "Starting")
            result = work(study, *args, **kwargs, progress=progress)
            jobs.finish(study.folder, key, "done", "", to_json(result, inf_nan_mode="null", fallback=str).decode())
        except (Refusal, OSError) as error:
            jobs.finish(
                study.folder, key, "cancelled" if isinstance(error, Cancelled) else "failed", error_message(error)
            )
        except Exception as error:
            jobs.finish(study.folder, key, "failed", f"A fault in modedetect ({error!r}). Nothing saved is lost.")
            raise


if __name__ == "__main__":
    main()
