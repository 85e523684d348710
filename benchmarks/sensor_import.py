"""The time and peak memory of importing readings, beside those of importing as many fixes.

    python -m benchmarks.sensor_import [--people 50] [--days 7] [--one-file] [--only sensors]

Each person has one CSV file with a row a second. The values are random, and the files are links to one, to spare the
disk. With --one-file, all are in one table, in local time. Each import is a command of its own.
Memory is measured on Linux and macOS only.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from benchmarks.export_scale import measured
from modedetect.intervals import DAY_S


def write_files(folder, table, people, one_file):
    ids, options = [f"P{number:03d}" for number in range(people)], csv.WriteOptions(quoting_style="none")
    if one_file:
        table = table.set_column(0, "time", pc.utf8_rtrim(table["time"], "Z"))
        schema = table.schema.append(pa.field("participant", pa.string()))
        with csv.CSVWriter(folder / "all.csv", schema, write_options=options) as writer:
            for id in ids:
                writer.write(table.append_column("participant", pa.repeat(id, len(table))))
        return [folder / "all.csv", "--timezone", "Europe/Amsterdam"]
    csv.write_csv(table, folder / "one.csv", options)
    for id in ids:
        (folder / f"{id}.csv").hardlink_to(folder / "one.csv")
    return [folder / f"{id}.csv" for id in ids]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--people", type=int, default=50)
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--one-file", action="store_true")
    parser.add_argument("--only", choices=["sensors", "import"])
    arguments = parser.parse_args()
    rng, count = np.random.default_rng(0), arguments.days * DAY_S
    time = np.datetime_as_string(np.datetime64("2025-03-03T00:00:00") + np.arange(count), timezone="UTC")
    lat, lon = (np.array([[52.1], [5.1]]) + rng.normal(0, 1e-5, (2, count)).cumsum(axis=1)).round(6)
    tables = {"sensors": {"pm25": rng.lognormal(3, 0.5, count).round(1)}, "import": {"lat": lat, "lon": lon}}
    for command in [arguments.only] if arguments.only else tables:
        with tempfile.TemporaryDirectory() as folder:
            table = pa.table({"time": time, **tables[command]})
            files = write_files(Path(folder), table, arguments.people, arguments.one_file)
            cost = measured(command, Path(folder, "study"), *files)
            print(f"{command}, {count * arguments.people:,} rows: {cost}", flush=True)


if __name__ == "__main__":
    main()
