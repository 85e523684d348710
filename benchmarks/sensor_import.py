"""The time and peak memory of importing readings, beside those of importing as many fixes.

    python -m benchmarks.sensor_import [--people 50] [--days 7]

Each person has one CSV file with a row a second. The values are random, and the files are links to one, to spare the
disk. Each import is a command of its own. Memory is measured on Linux and macOS only.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.export_scale import measured
from modedetect.intervals import DAY_S


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--people", type=int, default=50)
    parser.add_argument("--days", type=int, default=7)
    arguments = parser.parse_args()
    rng, count = np.random.default_rng(0), arguments.days * DAY_S
    time = np.datetime_as_string(np.datetime64("2025-03-03T00:00:00") + np.arange(count), timezone="UTC")
    lat, lon = (np.array([[52.1], [5.1]]) + rng.normal(0, 1e-5, (2, count)).cumsum(axis=1)).round(6)
    tables = {"sensors": {"pm25": rng.lognormal(3, 0.5, count).round(1)}, "import": {"lat": lat, "lon": lon}}
    for command, columns in tables.items():
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            csv.write_csv(
                pa.table({"time": time, **columns}), folder / "one.csv", csv.WriteOptions(quoting_style="none")
            )
            files = [folder / f"P{number:03d}.csv" for number in range(arguments.people)]
            for file in files:
                file.hardlink_to(folder / "one.csv")
            print(f"{command}, {count * len(files):,} rows: {measured(command, folder / 'study', *files)}", flush=True)


if __name__ == "__main__":
    main()
