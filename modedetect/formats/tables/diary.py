"""Tables of labels: travel diaries, exported labels, and GeoLife's labels.txt."""

import numpy as np
import pandas as pd

from modedetect.formats.contents import Answers, LabelFile, ReadReport
from modedetect.formats.tables import cells
from modedetect.formats.tables.intervals import ZoneOf, interval_roles, name_lines, read_intervals, usable_rows
from modedetect.formats.tables.table import LINE, Table
from modedetect.formats.tables.times import EARLIEST, LATEST
from modedetect.formats.tracks.trace_table import participant_column


def is_diary(table: Table) -> bool:
    starts = table.find("start") is not None or table.find("start_date") is not None
    deployments = table.find("device") is not None and table.find("mode") is None
    return starts and not deployments and all(table.find(role) is None for role in ("lat", "y", "position"))


def read_diary(table: Table, answers: Answers, zone_of: ZoneOf | None) -> LabelFile:
    report = table.report
    with table.asking(answers):
        roles = interval_roles(table)
        roles |= {"mode": table.required("mode"), "participant": participant_column(table), "line": LINE}
        roles |= {"source": table.find("source"), "purpose": table.find("purpose")}
        if roles["participant"] is None and "participant" not in table.chosen:
            roles["id"] = table.find("id")
        columns = table.columns(roles)
        lines = cells.numbers(columns["line"]).astype(np.int64)
        if "id" in columns:  # Unless it numbers the rows.
            ids = cells.numbers(columns["id"])
            if np.isnan(ids).any() or len(set(ids)) < len(ids):
                columns["participant"] = columns["id"]
        people = cells.texts(columns["participant"]) if "participant" in columns else np.full(len(lines), None)
        start, end = read_intervals(table, roles, columns, people, answers, zone_of)

    labels = {"start": start, "end": end, "wording": cells.mode_names(columns["mode"]), "line": lines}
    if "participant" in columns:
        labels["participant"] = people
    faults = {
        "no readable start or end": ~((start >= EARLIEST) & (end >= EARLIEST) & (np.maximum(start, end) < LATEST)),
        "an end before the start": end < start,
        "an end equal to the start": end == start,
        "no mode": labels["wording"] == "",
        "no participant": people == "",
    }
    if "purpose" in columns:
        labels["purpose"] = cells.mode_names(columns["purpose"])
    if "source" in columns:
        labels["source"] = cells.texts(columns["source"], lambda cell: cells.plain_text(cell).lower())
        faults["a mode that a model detected, which is no label"] = labels["source"] == "detected"
    usable = usable_rows(faults, lines, report)
    if not usable.any():
        raise report.nothing_usable("label", "it has no rows")
    kept = {name: values[usable] for name, values in labels.items()}
    frame = pd.DataFrame(kept | {edge: kept[edge].astype(np.int64) for edge in ("start", "end")})
    _report_overlaps(frame, report)
    return LabelFile(frame, report.dropped, report.warnings, table.layout)


def _report_overlaps(labels: pd.DataFrame, report: ReadReport) -> None:
    who = pd.factorize(labels["participant"])[0] if "participant" in labels else np.zeros(len(labels), int)
    # Each person gets a stretch of one long clock, so that one sort serves all.
    start, end = (labels[edge].to_numpy() + who * LATEST for edge in ("start", "end"))
    order = np.argsort(start, kind="stable")
    start, end = start[order], end[order]
    clash = np.r_[False, start[1:] < np.maximum.accumulate(end)[:-1]] | np.r_[end[:-1] > start[1:], False]
    if clash.any():
        report.warn(f"{name_lines(np.sort(labels['line'].to_numpy()[order][clash]))} overlap in time.")
