"""One job at a time may change a study's data. Edits never wait for it."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import Timeout

from modedetect.progress import Progress, silent
from modedetect.study.access import Study


def is_busy(study: Study) -> bool:
    """Return whether another job holds the lock on changing the study's data."""
    try:
        with study.folder.lock().acquire(blocking=False):
            return False
    except Timeout:
        return True


@contextmanager
def data_lock(study: Study, progress: Progress = silent) -> Iterator[None]:
    """Wait for the lock on changing the study's data, and hold it. It may be nested."""
    lock = study.folder.lock()
    while True:
        try:
            lock.acquire(timeout=0.5)
            break
        except Timeout:
            progress(0, "Waiting for another job on this study")
    try:
        yield
    finally:
        lock.release()
