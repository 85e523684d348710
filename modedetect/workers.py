"""The worker pool: running tasks in threads or processes, a few ahead of whoever takes the results."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from modedetect.errors import Refusal

R = TypeVar("R")

_TASKS_A_WORKER = 2
"""How many tasks are under way or waiting for each worker, which bounds the memory that results take."""
_IDLE_S = 120
"""An idle process exits after this long, so that none outlives a job that was killed."""
_ONE_THREAD_EACH = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)


@dataclass(frozen=True)
class Pool:
    executor: Executor
    workers: int

    def map(
        self, work: Callable[..., R], tasks: Iterable[tuple[Any, ...]], ordered: bool = True
    ) -> Generator[R, None, None]:
        """Yield `work(*task)` for each task: in their order, or else as they finish."""
        pending: list[Future[R]] = []

        def take() -> R:
            future = pending[0] if ordered else wait(pending, return_when=FIRST_COMPLETED).done.pop()
            pending.remove(future)
            return future.result()

        try:
            for task in tasks:
                pending.append(self.executor.submit(work, *task))
                if len(pending) > _TASKS_A_WORKER * self.workers:
                    yield take()
            while pending:
                yield take()
        except BrokenExecutor as error:
            raise Refusal("A worker process was ended, perhaps for lack of memory. Try again.") from error


@contextmanager
def thread_pool(most: int) -> Iterator[Pool]:
    """Yield a pool with a thread for each core, up to `most`. It suits work that releases the GIL."""
    workers = min(os.cpu_count() or 1, most)
    executor = ThreadPoolExecutor(workers)
    try:
        yield Pool(executor, workers)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def process_pool() -> Iterator[Pool]:
    """Yield a pool with a process for each core. They are slow to start, so they are kept unless the work fails."""
    executor = _processes()
    try:
        yield Pool(executor, count_cores())
    except BaseException:
        _processes.cache_clear()
        executor.shutdown(kill_workers=True)
        raise


def count_cores() -> int:
    """Return how many cores this process may use, also within a container's quota."""
    from joblib import cpu_count

    return int(cpu_count())


@cache
def _processes() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(count_cores(), timeout=_IDLE_S, env=_ONE_THREAD_EACH)
