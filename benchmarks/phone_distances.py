"""How well the distances agree that several phones, carried together, give for one leg.

    python benchmarks/phone_distances.py mobilitynet.zip

The data is MobilityNet (K. Shankari, e-mission; BSD-3-Clause), as `traces/*.csv`, `recordings.csv` and
`labels.csv`. A phone counts for a leg if its fixes cover nine tenths of it. The spread of a leg is the
range of its distances, over their mean
unless it is short. The sum of the steps between raw fixes stands beside it.
"""

import argparse
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from modedetect.study.access import open_study
from modedetect.study.importing.imports import import_traces
from modedetect.study.labels.diaries import import_labels
from modedetect.study.reporting.exports import table
from modedetect.traces.geometry import distance_m

LONG_M = 500


def measured_legs(archive, folder):
    with zipfile.ZipFile(archive) as files:
        files.extractall(folder)
    labels = pd.read_csv(folder / "labels.csv").rename(columns={"recording": "participant"})
    labels.drop(columns="section").to_csv(folder / "diary.csv", index=False)
    study = open_study(folder / "study")
    import_traces(study, sorted((folder / "traces").iterdir()))
    import_labels(study, folder / "diary.csv")
    legs, fixes = table(study, "legs").query("source == 'imported'"), table(study, "fixes")
    for id, own in fixes.groupby("participant"):
        lat, lon, rows = own["lat"].to_numpy(), own["lon"].to_numpy(), legs["participant"] == id
        odometer = np.append(0, distance_m(lat[:-1], lon[:-1], lat[1:], lon[1:]).cumsum())
        start, end = (
            np.interp(legs.loc[rows, e].astype(int), own["time"].astype(int), odometer) for e in ("start", "end")
        )
        legs.loc[rows, "raw_m"] = end - start
    phones = pd.read_csv(folder / "recordings.csv").rename(columns={"recording": "participant"})
    return legs[legs["unobserved_s"] <= legs["duration_s"] / 10].merge(phones, on="participant")


def summary(legs):
    same = legs.groupby(["timeline", "run", "start", "mode"])[["distance_m", "raw_m"]]
    several = same.size() > 1
    apart_m, mean_m = (same.max() - same.min())[several], same.mean()[several]
    long = mean_m["distance_m"] >= LONG_M
    spread = (100 * apart_m / mean_m)[long]
    rows = {f"Legs of {LONG_M} m or more, in %": spread, **dict(list(spread.groupby("mode")))}
    rows["Shorter legs, in metres"] = apart_m[~long]
    lines = {name: [len(own), *own.median(), *own.quantile(0.9)] for name, own in rows.items()}
    columns = ["legs", "median", "median, raw", "90th percentile", "90th, raw"]
    return pd.DataFrame.from_dict(lines, "index", columns=columns).round(1).to_string()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archive")
    with tempfile.TemporaryDirectory() as folder:
        legs = measured_legs(parser.parse_args().archive, Path(folder))
    print(f"All phones:\n{summary(legs)}\n")
    print(f"Phones set to high accuracy:\n{summary(legs[legs['sensing'].str.startswith('HA')])}")


if __name__ == "__main__":
    main()
