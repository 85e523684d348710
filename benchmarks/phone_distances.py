"""How well the distances agree that several phones, carried together, give for one leg.

    python benchmarks/phone_distances.py mobilitynet.zip

The data is MobilityNet (K. Shankari, e-mission; BSD-3-Clause), as `traces/*.csv`, `recordings.csv` and
`labels.csv`. A phone counts for a leg if its fixes cover nine tenths of it. The spread of a leg is the
range of its distances over their mean. The sum of the steps between raw fixes stands beside it.
"""

import argparse
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from modedetect.study.access import open_study
from modedetect.study.diaries import import_labels
from modedetect.study.exports import table
from modedetect.study.imports import import_traces
from modedetect.traces.geometry import distance_m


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


def spreads(legs):
    same = legs.groupby(["timeline", "run", "start", "mode"])[["distance_m", "raw_m"]]
    return (100 * (same.max() - same.min()) / same.mean())[same.size() > 1]


def summary(legs):
    spread = spreads(legs).rename(columns={"distance_m": "modedetect", "raw_m": "raw fixes"})
    by_mode = spread.groupby("mode").median().assign(legs=spread.groupby("mode").size())
    overall = spread.quantile([0.5, 0.9]).set_axis(["median", "90th percentile"])
    return f"{len(spread)} legs. Spread in %:\n{overall.round(1)}\n\nMedian by mode:\n{by_mode.round(1)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archive")
    with tempfile.TemporaryDirectory() as folder:
        legs = measured_legs(parser.parse_args().archive, Path(folder))
    print(f"All phones: {summary(legs)}\n")
    print(f"Phones set to high accuracy: {summary(legs[legs['sensing'].str.startswith('HA')])}")


if __name__ == "__main__":
    main()
