"""The time and peak memory of the large exports, for one person who logs every second.

    python benchmarks/export_scale.py FOLDER [--days N] [--formats csv,parquet]

The traces are simulated: one whole day, repeated. 365 days are 31.5 million fixes. Each export is a command of its
own, with detections up to date. Memory is measured on Linux and macOS only.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.intervals import DAY_S
from modedetect.study.access import open_study, visible_participants
from modedetect.study.importing.imports import store_fixes


def build(folder, days):
    study = open_study(folder)
    if visible_participants(study):
        return
    logged = simulate(build_town(), 1, days=1, spacing_s=1).fixes
    t = logged["t"].iloc[0] + np.arange(DAY_S)
    day = pd.DataFrame({name: np.interp(t, logged["t"], column) for name, column in logged.items()}).assign(t=t)
    for first in range(0, days, 7):
        week = [day.assign(t=t + number * DAY_S) for number in range(first, min(first + 7, days))]
        store_fixes(study, "S01", f"simulated, from day {first}", pd.concat(week, ignore_index=True))


def measured(*arguments):
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "modedetect", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    wall_s, cpu_s = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    return f"{wall_s:.1f} s, {cpu_s:.1f} s of CPU, {peak_mb:.0f} MB{' (refused)' * bool(status)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--formats", default="csv,parquet")
    options = parser.parse_args()
    study = options.folder / f"study-{options.days}"
    build(study, options.days)
    print(f"{options.days * DAY_S:,} fixes. detect: {measured('detect', study)}", flush=True)
    for what in ("legs", "minutes", "fixes"):
        for ending in options.formats.split(","):
            out = options.folder / f"{what}.{ending}"
            print(f"{out.name}: {measured('export', study, what, out)}", flush=True)
            out.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
