"""The download of a participant's own data."""

import io
import zipfile
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from modedetect.analysis.exposure.held_readings import Recorded
from modedetect.analysis.exposure.series import Series
from modedetect.exports.delimited import write_csv
from modedetect.exports.time_formats import to_utc
from modedetect.exports.writing import TableSpec, write_table
from modedetect.progress import silent
from modedetect.store.scratch import temporary_folder
from modedetect.study.access import Study
from modedetect.study.lines import LINE_COLUMNS
from modedetect.study.participants import timezone_of
from modedetect.study.people.my_trips import acting_participant
from modedetect.study.reporting.export_rows import TableOptions, table_batches
from modedetect.study.reporting.provenance import as_of_text, provenance
from modedetect.study.reporting.timeline_loader import read_result_settings
from modedetect.study.sensors import list_series, read_recorded
from modedetect.study.timelines import read_log
from modedetect.timeline.edits import in_force
from modedetect.timeline.trip_questions import participant_entries

# Columns are named, so that one with a researcher's name or words cannot slip in.
_TABLES = {
    "fixes": ["time", "lat", "lon", "mode", "logged_speed_ms", "accuracy_m", "timezone"],
    "legs": ["start", "end", "mode", "source", "duration_s", "distance_m", *LINE_COLUMNS, "timezone"],
    "places": ["place", "name", "kind", "proposed", "visits", "stay_min", "lat", "lon", "timezone"],
}


def zip_own_data(study: Study) -> bytes:
    """Return a zip of the acting participant's fixes, readings, legs, places, and own answers and notes, as CSV."""
    participant = acting_participant(study)
    packed = io.BytesIO()
    with temporary_folder(study.folder) as folder:
        for name, columns in _TABLES.items():
            pieces = (piece[columns] for piece in table_batches(study, TableOptions(name, coordinates=True), silent))
            spec = TableSpec(name, read_result_settings(study).travel_modes, "", provenance(study, as_of_text(study)))
            write_table(pieces, folder / f"{name}.csv", spec)
        for series in list_series(study):
            if recorded := read_recorded(study, participant, series):
                write_csv(
                    _readings(recorded, series, timezone_of(study, participant)), folder / f"readings-{series.name}.csv"
                )
        write_csv([_answers(study, participant)], folder / "answers.csv")
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(folder.iterdir()):
                archive.write(file, file.name)
    return packed.getvalue()


def _readings(recorded: Sequence[Recorded], series: Series, zone: str) -> Iterator[pd.DataFrame]:
    heading = series.name + f" ({series.unit})" * bool(series.unit)
    for t, values, _ in recorded:
        known = np.where(np.isin(values, series.missing), np.nan, values)
        yield pd.DataFrame({"time": to_utc(pd.Series(t)), heading: known, "timezone": zone})


def _answers(study: Study, participant: str) -> pd.DataFrame:
    entries = participant_entries(in_force(read_log(study, participant)))
    rows = [(mark.start, mark.end, mark.kind, mark.value, entry.at) for entry in entries for mark in entry.edit.marks]
    table = pd.DataFrame(rows, columns=["start", "end", "kind", "answer", "saved"])
    times = {name: to_utc(table[name].astype("int64")) for name in ("start", "end", "saved")}
    return table.assign(**times, timezone=timezone_of(study, participant))
