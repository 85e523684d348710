"""Doing the same work for many participants, on every core."""

import os
import pickle
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

from modedetect.errors import Refusal
from modedetect.progress import Progress
from modedetect.workers import Pool, count_cores, process_pool, thread_pool

K = TypeVar("K")
R = TypeVar("R")
T = TypeVar("T")

MIN_PARALLEL_FIXES = 500_000
"""Below this many fixes, starting processes takes longer than the work."""
_FEW_CORES = 2
_cluster: ContextVar[Pool | None] = ContextVar("cluster", default=None)


def run_tasks(
    work: Callable[..., R],
    tasks: Mapping[K, tuple[Any, ...]],
    fixes: Mapping[K, float],
    progress: Progress,
    text: str,
    on_arrays: bool = False,
) -> Iterator[tuple[K, R]]:
    """Call `work` with each task's arguments, the largest first, and yield the results as they come.

    Work that is mostly `on_arrays` releases the GIL, so on few cores it runs in threads, which start faster.
    """
    order = sorted(tasks, key=lambda name: -fixes[name])
    total, done = sum(fixes[name] + 1 for name in order), 0.0
    if not order:
        return
    progress(0, text)
    calls = [(work, name, tasks[name]) for name in order]
    with ExitStack() as stack:
        pool = _cluster.get()
        if pool is None and total >= MIN_PARALLEL_FIXES and len(order) > 1 and count_cores() > 1:
            pool = stack.enter_context(_local_pool(on_arrays))
        results = pool.map(_run_task, calls, ordered=False) if pool else (_run_task(*call) for call in calls)
        for number, (name, result) in enumerate(results, 1):
            yield name, result
            done += fixes[name] + 1
            progress(done / total, f"{text} ({number} of {len(order)})")


@contextmanager
def _local_pool(on_arrays: bool) -> Iterator[Pool]:
    from threadpoolctl import threadpool_limits

    # loky replaces a worker that has grown, and loses no task by it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given", UserWarning)
    in_threads = on_arrays and count_cores() <= _FEW_CORES
    with thread_pool(_FEW_CORES) if in_threads else process_pool() as pool, threadpool_limits(1):
        yield pool


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Send the work to a Dask scheduler, whose workers see the study's folder at the same path."""
    try:
        from distributed import Client
    except ImportError as error:
        raise Refusal("A cluster needs Dask. Install modedetect with its extra `cluster`.") from error
    try:
        client = Client(address, timeout=15)
    except (OSError, ValueError) as error:
        raise Refusal(f"No Dask scheduler answers at {address}.", hint="Check --scheduler.") from error
    # More workers may join later, so the scheduler gets every task at once.
    token = _cluster.set(Pool(client.get_executor(pure=False), workers=sys.maxsize))
    try:
        with client:
            yield
    finally:
        _cluster.reset(token)


def _run_task(work: Callable[..., R], name: K, arguments: tuple[Any, ...]) -> tuple[K, R]:
    return name, work(*arguments)


class Shared(Generic[T]):
    """A large value that many tasks use. Each worker unpickles it once, and so reuses the indexes built on it."""

    def __init__(self, value: T) -> None:
        self.value = value
        self._token = f"{os.getpid()}-{uuid.uuid4()}"
        self._packed = b""

    def __reduce__(self) -> tuple[Callable[[str, bytes], "Shared[Any]"], tuple[str, bytes]]:
        self._packed = self._packed or pickle.dumps(self.value)
        return _unpack, (self._token, self._packed)


_unpacked: dict[str, Shared[Any]] = {}


def _unpack(token: str, packed: bytes) -> Shared[Any]:
    shared = _unpacked.get(token)
    if shared is None:
        shared = Shared(pickle.loads(packed))
        shared._token, shared._packed = token, packed
        _unpacked.clear()
        _unpacked[token] = shared
    return shared
