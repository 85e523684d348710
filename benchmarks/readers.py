"""Time and memory of each reader of traces, on simulated fixes, and GPX against gpxpy.

python -m benchmarks.readers [--sizes 10000 1000000] [--only track.gpx plain.csv]

Each reading has a process of its own. A small file is read first, so that imports are not timed. Memory is the
peak of the whole process, above what it held before the reading.
"""

import argparse
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from tests.formats.trace_writers import WRITERS, journey


def with_modedetect(path):
    from modedetect.formats.contents import Answers
    from modedetect.formats.reading import read_trace
    from modedetect.formats.sources.finding import find_sources

    return len(read_trace(find_sources([path])[0][0], Answers()).fixes)


def with_gpxpy(path):
    import gpxpy

    with path.open(encoding="utf-8") as file:
        return gpxpy.parse(file).get_track_points_no()


def measure(read, small, path):
    read(small)
    process, done = psutil.Process(), threading.Event()
    memory = [process.memory_info().rss]

    def watch():
        while not done.wait(0.02):
            memory.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    began, cpu = time.perf_counter(), time.process_time()
    count = read(path)
    seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
    done.set()
    return count, seconds, cpu, (max(*memory, process.memory_info().rss) - memory[0]) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=list(WRITERS), default=list(WRITERS))
    arguments = parser.parse_args()
    print("| File | Reader | Fixes | File, MB | Seconds | CPU seconds | Memory, MB |\n" + "| --- " * 7 + "|")
    for size in arguments.sizes:
        fixes = journey(size)
        for name in arguments.only:
            with tempfile.TemporaryDirectory() as folder:
                small, path = Path(folder, f"small-{name}"), Path(folder, name)
                WRITERS[name](small, fixes[:50])
                WRITERS[name](path, fixes)
                for read in (with_modedetect, with_gpxpy)[: 1 + name.endswith(".gpx")]:
                    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                        count, seconds, cpu, memory = pool.submit(measure, read, small, path).result()
                    if count != size:
                        raise SystemExit(f"{name}: read {count} of {size} fixes")
                    print(
                        f"| {name} | {read.__name__.removeprefix('with_')} | {size:,} | "
                        f"{path.stat().st_size / 1e6:.1f} | {seconds:.3f} | {cpu:.3f} | {memory:.0f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
