"""Review GeoLife's legs in the queue's order, and compare Study's estimates with the travellers' own labels.

    python -m benchmarks.review_loop GEOLIFE.zip STOPS

The study gets the traces without their labels, and is never trained. Each round gives the next hundred legs their true
labels. Only legs that the travellers labelled almost wholly are reviewed, estimated and scored.
"""

import argparse
import tempfile
import zipfile
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from modedetect.intervals import clip_to_windows, overlap_s, spans_of
from modedetect.study.access import open_study, visible_participants
from modedetect.study.edits import save_edits
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.stops import import_stops
from modedetect.study.labels.imported import imported_edits
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.modelling.training import true_legs
from modedetect.study.reviewing.legs_to_review import NEXT_LEGS, legs_to_review, most_useful_first, outlook_of

MOST_FILES, ROUNDS, LABELLED = 60, 7, 0.9


def load(source, path, with_labels):
    """Return a study of some evenly spaced files of each person, so that a few long recorders do not decide."""
    part = path.with_suffix(".zip")
    with zipfile.ZipFile(source) as whole, zipfile.ZipFile(part, "w") as out:
        for _, names in groupby(sorted(whole.namelist()), lambda name: name.rpartition("/")[0]):
            files = [name for name in names if name.endswith((".plt", "labels.txt") if with_labels else ".plt")]
            for place in np.unique(np.linspace(0, len(files) - 1, min(len(files), MOST_FILES)).astype(int)):
                out.writestr(files[place], whole.read(files[place]))
    study = open_study(path)
    import_traces(study, [part])
    return study


def judged_legs(study, truths):
    """Return the legs that have a truth, with the seconds of it that they have `right` and in all (`true_s`)."""
    tables = []
    for id, legs in legs_to_review(study).groupby("participant"):
        truth = truths[id]
        right = sum(
            overlap_s(spans_of(part), *spans_of(legs)) * (legs["mode"] == mode) for mode, part in truth.groupby("mode")
        )
        tables.append(legs.assign(right=right, true_s=overlap_s(spans_of(truth), *spans_of(legs))))
    return pd.concat(tables).query("true_s >= @LABELLED * seconds")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("geolife")
    parser.add_argument("stops")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        labelled, study = (load(args.geolife, Path(folder, str(flag)), flag) for flag in (True, False))
        truths = {id: true_legs(labelled, id)[["start", "end", "mode"]] for id in visible_participants(labelled)}
        import_stops(study, [args.stops])
        refresh_detections(study)
        rows = []
        for number in range(ROUNDS + 1):
            legs = judged_legs(study, truths)
            outlook = outlook_of(legs)
            rows.append((number * NEXT_LEGS, outlook.right, legs["right"].sum() / legs["true_s"].sum(), outlook.gain))
            for id, own in most_useful_first(legs[~legs["done"]]).head(NEXT_LEGS).groupby("participant"):
                labels = clip_to_windows(truths[id], own.sort_values("start")).rename(columns={"mode": "wording"})
                save_edits(study, id, list(imported_edits(labels)))
    table = pd.DataFrame(rows, columns=["legs reviewed", "estimated right", "right", "estimated gain"])
    print(table.assign(gain=-table["right"].diff(-1)).round(3).to_string(index=False))


if __name__ == "__main__":
    main()
