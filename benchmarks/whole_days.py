"""How a study without labels tells stays from travel on whole days.

python benchmarks/whole_days.py utrecht-days.zip [--without START]...

The zip holds traces/<participant>/<day>.csv (time, lat, lon) and labels.csv (participant, start, end, mode,
note). Legs with a note are left out, since the note says that their speed does not fit their label.
"""

import argparse
import tempfile
import zipfile
from pathlib import Path

import pandas as pd
from build_starter import seconds
from held_out import LONGEST_STEP_S

from modedetect.analysis.scoring.boundaries import align_with_labels
from modedetect.modes import STATIONARY, Modes
from modedetect.study.access import open_study
from modedetect.study.fixes import read_trace
from modedetect.study.importing.imports import import_traces
from modedetect.study.modelling.detection import detect
from modedetect.study.timelines import read_model_detections


def scored_time(folder, without):
    labels = pd.read_csv(folder / "labels.csv")
    labels = labels[~labels["start"].isin(without)]
    labels[["start", "end"]] = labels[["start", "end"]].apply(seconds).astype("int64")
    labels["mode"] = labels["mode"].map(Modes().meaning)
    labels = labels[(labels["mode"] == STATIONARY) | (labels["note"].isna() & labels["mode"].notna())]
    study = open_study(folder / "study")
    import_traces(study, [folder / "traces"])
    detect(study)
    return pd.concat(
        align_with_labels(
            rows,
            {"detected": read_model_detections(study, id)},
            read_trace(study, id, 0, 2**32)["t"].to_numpy(),
            LONGEST_STEP_S,
        )
        for id, rows in labels.groupby("participant")
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("days", type=zipfile.ZipFile)
    parser.add_argument("--without", action="append", default=[], help="leave out the labels with this start")
    options = parser.parse_args()
    with options.days as archive, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        archive.extractall(folder)
        table = scored_time(Path(folder), options.without)
    true, detected = (table[side].map(Modes().groups) for side in ("mode", "detected"))

    def share(part, whole):
        return f"{table['seconds'][part].sum() / table['seconds'][whole].sum():.3f}"

    print("stay time called travel", share(true.isna() & detected.notna(), true.isna()))
    print("travel time found", share(true.notna() & detected.notna(), true.notna()))
    print("travel time in the right group", share(true == detected, true.notna()))
    print("active minutes, detected over true", share(*(side.isin(["walk", "bike"]) for side in (detected, true))))


if __name__ == "__main__":
    main()
