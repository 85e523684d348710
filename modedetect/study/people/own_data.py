"""The download of a participant's own data."""

import io
import shutil
import zipfile

import pandas as pd

from modedetect.exports.delimited import write_csv
from modedetect.exports.time_formats import instants
from modedetect.exports.writing import Subject, write_table
from modedetect.progress import silent
from modedetect.study.access import Study
from modedetect.study.participants import zone_of
from modedetect.study.people.my_trips import myself
from modedetect.study.reporting.export_rows import Wish, batches
from modedetect.study.reporting.timeline_loader import rules_of
from modedetect.study.timelines import log
from modedetect.timeline.edits import in_force
from modedetect.timeline.trip_questions import own

# Columns are named, so that one with a researcher's name or words cannot slip in.
_TABLES = {
    "fixes": ["time", "lat", "lon", "mode", "logged_speed_ms", "accuracy_m", "timezone"],
    "legs": ["start", "end", "mode", "source", "duration_s", "distance_m", "timezone"],
}


def own_data(study: Study) -> bytes:
    """Return a zip of the acting participant's fixes, legs, and own answers and notes, as CSV."""
    participant = myself(study)
    folder, packed = study.folder.scratch(), io.BytesIO()
    try:
        for name, columns in _TABLES.items():
            pieces = (piece[columns] for piece in batches(study, Wish(name), silent))
            write_table(pieces, folder / f"{name}.csv", Subject(name, rules_of(study).travel_modes, ""))
        write_csv([_answers(study, participant)], folder / "answers.csv")
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(folder.iterdir()):
                archive.write(file, file.name)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    return packed.getvalue()


def _answers(study: Study, participant: str) -> pd.DataFrame:
    entries = own(in_force(log(study, participant)))
    rows = [(mark.start, mark.end, mark.kind, mark.value, entry.at) for entry in entries for mark in entry.edit.marks]
    table = pd.DataFrame(rows, columns=["start", "end", "kind", "answer", "saved"])
    times = {name: instants(table[name].astype("int64")) for name in ("start", "end", "saved")}
    return table.assign(**times, timezone=zone_of(study, participant))
