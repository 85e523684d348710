"""The time and memory of adding a country's OpenStreetMap extract. The country is simulated.

    python benchmarks/extract.py FOLDER

A city's extract has some 3 million nodes. This one has 30 million, and is added to a study in one town, and to a
study whose traces cover all of it.
"""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import osmium
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from modedetect.study.access import open_study
from modedetect.study.importing.imports import store_fixes

CORNER, DEGREES = np.array([51.0, 4.0]), np.array([2.0, 3.0])
STREETS, BUILDINGS, WAYS_A_BATCH = 2_000_000, 2_400_000, 100_000
NODES = {"street": 9, "building": 5}
HIGHWAYS = np.array(["residential"] * 4 + ["service", "service", "footway", "footway", "cycleway", "secondary"])


def join(*columns):
    texts = [column if isinstance(column, str) else pa.array(column).cast(pa.string()) for column in columns]
    return pc.binary_join_element_wise(*texts, "")


def write_lines(writer, lines):
    """Add lines in osmium's OPL format."""
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer().to_pybytes()
    with osmium.io.Reader(osmium.io.FileBuffer(text + b"\n", "opl")) as reader:
        osmium.apply(reader, writer)


def write_country(path):
    """Ways with neighbouring IDs lie together in tens. One street in 50 has a bus stop, and one in 500 a route."""
    rng = np.random.default_rng(0)
    batches = ["street"] * (STREETS // WAYS_A_BATCH) + ["building"] * (BUILDINGS // WAYS_A_BATCH)
    ids = [(n * WAYS_A_BATCH + np.arange(WAYS_A_BATCH)) + 1 for n in range(len(batches))]
    with osmium.SimpleWriter(path) as writer:
        for kind, ways in zip(batches, ids, strict=True):
            starts = np.repeat(CORNER + DEGREES * rng.random((len(ways) // 10, 2)), 10, axis=0)
            steps = rng.normal(0, 2e-4, (len(ways), NODES[kind], 2)).cumsum(axis=1)
            lat, lon = ((starts + rng.normal(0, 2e-3, starts.shape))[:, None] + steps).reshape(-1, 2).round(7).T
            nodes = (10 * ways[:, None] + np.arange(NODES[kind])).ravel()
            tags = pc.if_else((nodes % 500 == 0) & (kind == "street"), "highway=bus_stop,name=Stop", "")
            write_lines(writer, join("n", nodes, " T", tags, " x", lon, " y", lat))
        for kind, ways in zip(batches, ids, strict=True):
            nodes = [part for n in range(NODES[kind]) for part in (",n" if n else " Nn", 10 * ways + n)]
            tags = (
                ["highway=", HIGHWAYS[ways % 10], ",name=Street", ways // 3] if kind == "street" else ["building=yes"]
            )
            write_lines(writer, join("w", ways, " T", *tags, *nodes))
        first = np.arange(500, STREETS - 10, 500)
        members = [part for n in range(1, 11) for part in (",w", first + n, "@")]
        write_lines(writer, join("r", first, " Troute=bus,ref=", first, " Mn", 10 * first, "@platform", *members))


def measure(folder, extract, share):
    """Add the extract to a study whose trace covers a share of the country's width and height."""
    steps = np.linspace(0.03, share - 0.03, 40)
    lat, lon = (CORNER + DEGREES * np.array(np.meshgrid(steps, steps)).reshape(2, -1).T).T
    fixes = pd.DataFrame({"t": 1.7e9 + 600.0 * np.arange(len(lat)), "lat": lat, "lon": lon})
    store_fixes(open_study(folder), "A", "simulated", fixes.assign(logged_speed=np.nan, accuracy=np.nan))
    process = subprocess.Popen([sys.executable, "-m", "modedetect", "stops", folder, extract])
    usage = os.wait4(process.pid, 0)[2]
    size = (folder / "study.sqlite").stat().st_size
    print(f"{folder.name}: {usage.ru_utime + usage.ru_stime:.0f} s of CPU, {usage.ru_maxrss / 2**10:.0f} MB of memory")
    print(f"The study takes {size / 1e6:.0f} MB, and the extract {extract.stat().st_size / 1e6:.0f} MB.", flush=True)


if __name__ == "__main__":
    root = Path(sys.argv[1])
    if not (country := root / "country.osm.pbf").exists():
        write_country(country)
    measure(root / "town", country, 0.25)
    measure(root / "country", country, 1)
