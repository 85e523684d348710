"""The rows of each table that can be exported, a participant at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.analysis.travel import daily_totals, timeline_tables
from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.exports.sharing import HiddenAreas, Sharing, code_of, secret_of, veil_for, without_words
from modedetect.exports.time_formats import to_utc
from modedetect.intervals import containing_span
from modedetect.modes import GAP
from modedetect.progress import Progress, progress_part
from modedetect.study.access import Study, visible_participants
from modedetect.study.fixes import fixes_in_pieces
from modedetect.study.participants import recorded_days
from modedetect.study.reporting.timeline_loader import TimelineLoader
from modedetect.study.settings import read_settings
from modedetect.timeline.edits import DETECTED
from modedetect.timeline.legs import labels_in_force
from modedetect.traces.cleaning import find_faults

BATCH_ROWS = 200_000
_DECIMALS = {"confidence": 4, "m": 2, "km": 5, "lat": 7, "lon": 7}
"""By the ending of a column's name."""


class TableOptions(NamedTuple):
    """Which table to export, and with which options."""

    what: str
    coordinates: bool = False
    share: bool = False
    geometry: bool = False


class _Piece(NamedTuple):
    rows: pd.DataFrame
    participant: str
    zone: str


def participant_codes(study: Study) -> dict[str, str]:
    """Return the code that replaces each participant's ID in tables for sharing."""
    secret = study.folder.uid()
    return {id: code_of(secret, key) for id, key in visible_participants(study).items()}


def table_batches(study: Study, options: TableOptions, progress: Progress) -> Iterator[pd.DataFrame]:
    """Yield a table in one or more batches of about BATCH_ROWS rows, since each batch has a fixed cost."""
    held: list[_Piece] = []
    rows = 0
    for piece in _pieces(study, options, progress):
        if rows >= BATCH_ROWS:
            yield from _finished(held, options)
            held, rows = [], 0
        held.append(piece)
        rows += len(piece.rows)
    yield from _finished(held, options)


def _finished(pieces: list[_Piece], options: TableOptions) -> Iterator[pd.DataFrame]:
    tables, ids, zones = zip(*[piece for piece in pieces if len(piece.rows)] or pieces[:1], strict=True)
    table, sizes = pd.concat(tables, ignore_index=True), list(map(len, tables))
    table.insert(0, "participant", pd.array(ids, dtype=str).repeat(sizes))
    table["timezone"] = pd.array(zones, dtype=str).repeat(sizes)
    table = table.assign(**{name: to_utc(table[name]) for name in ("start", "end", "time", "saved") if name in table})
    table = table.round({name: n for name in table if (n := _DECIMALS.get(name.rpartition("_")[2]))})
    table = without_words(table) if options.share else table
    if options.geometry and "geometry" not in table:
        from modedetect.exports.geographic import with_points

        yield from with_points(table)
    else:
        yield table


def _pieces(study: Study, options: TableOptions, progress: Progress) -> Iterator[_Piece]:
    loader, keys = TimelineLoader(study), visible_participants(study)
    names = participant_codes(study) if options.share else {id: id for id in keys}
    rows_of = _source(study, options, progress_part(progress, 0, 0.5))
    hides = options.share and (options.coordinates or options.geometry or options.what == "fixes")
    # Shared rows are in the order of their codes. A study without people still has columns.
    for number, id in enumerate(sorted(names, key=names.__getitem__) or [None]):
        timeline, veil = loader.of(id, detected=options.what not in ("labels", "sequences")), None
        if hides:
            secret = secret_of(study.folder.uid(), keys.get(id or "", 0), "veil")
            veil = veil_for(timeline, read_settings(study, Sharing), secret)
        for piece in rows_of(id, timeline, veil):
            progress(number / max(len(names), 1), f"Writing {options.what} ({number + 1} of {len(names)})")
            piece = _located(piece, timeline, options, veil)
            yield _Piece(piece, names.get(id or "", ""), timeline.zone)


_Source = Callable[[str | None, MeasuredTimeline, HiddenAreas | None], Iterator[pd.DataFrame]]


def _source(study: Study, options: TableOptions, progress: Progress) -> _Source:
    match options.what:
        case "fixes":
            return lambda id, timeline, veil: _fixes(study, id, timeline, veil)
        case "minutes":
            return lambda id, timeline, veil: daily_totals.minute_tables(timeline)
        case "sequences":
            from modedetect.study.scoring.sequences import sequences

            table = sequences(study, progress)
            return lambda id, timeline, veil: iter([table[table["participant"] == id].drop(columns="participant")])
    whole = {
        "legs": timeline_tables.leg_table,
        "trips": timeline_tables.trip_table,
        "stays": timeline_tables.stay_table,
        "days": daily_totals.day_table,
    }
    return lambda id, timeline, veil: iter([whole.get(options.what, _labels)(timeline)])


def _located(
    piece: pd.DataFrame, timeline: MeasuredTimeline, options: TableOptions, veil: HiddenAreas | None
) -> pd.DataFrame:
    """Add the coordinates that were asked for to a piece, and remove any others."""
    if options.what in ("legs", "trips"):
        piece = timeline_tables.add_end_coordinates(timeline, piece) if options.coordinates else piece
        if options.geometry:
            from modedetect.exports.geographic import with_lines

            piece = with_lines(timeline, piece, veil.hides if veil else None)
    elif options.what == "minutes" and options.coordinates:
        lat, lon = timeline.position(piece["start"].to_numpy() + 30)
        known = piece["gap_s"] < 60
        if veil:
            known &= containing_span(veil.stays, piece["start"].to_numpy() + 30) < 0
        piece = piece.assign(lat=np.where(known, lat, np.nan), lon=np.where(known, lon, np.nan))
    elif options.what == "stays" and not (options.coordinates or options.geometry):
        piece = piece.drop(columns=["lat", "lon"])
    return veil.drawn_over(piece) if veil and options.what != "fixes" else piece


def _labels(timeline: MeasuredTimeline) -> pd.DataFrame:
    rows = labels_in_force(timeline.entries, timeline.rules.modes).rename(
        columns={"order": "review_order", "at": "saved"}
    )
    return rows[
        ["start", "end", "mode", "source", "author", "role", "wording", "shown", "review_order", "present", "saved"]
    ]


def _fixes(
    study: Study, participant: str | None, timeline: MeasuredTimeline, veil: HiddenAreas | None
) -> Iterator[pd.DataFrame]:
    """Yield every fix as it was imported, with the mode, leg and trip at its time."""
    if participant is None or (days := recorded_days(study, participant)).empty:
        yield _described(pd.DataFrame(columns=["t", "lat", "lon", "logged_speed", "accuracy"], dtype=float), timeline)
        return
    for group, fixes in fixes_in_pieces(study, participant, days):
        fixes["left_out"] = find_faults(fixes, timeline.rules.limits)
        first, after = fixes["t"].searchsorted([group["start"].iloc[0], group["end"].iloc[-1]])
        for at in range(first, max(after, first + 1), BATCH_ROWS):
            some = fixes.iloc[at : min(at + BATCH_ROWS, after)]
            if veil:
                hidden = veil.hides(some["lat"].to_numpy(), some["lon"].to_numpy())
                some = some[
                    ~hidden & (containing_span(veil.stays, some["t"].to_numpy()) < 0) & (some["left_out"] == "")
                ]
            yield _described(some, timeline)


def _described(fixes: pd.DataFrame, timeline: MeasuredTimeline) -> pd.DataFrame:
    t = fixes["t"].to_numpy()
    row = containing_span(timeline.spans, t)
    # An interval excludes its end, but the last fix before a gap belongs to what it closes.
    closes = np.append(timeline.is_in([GAP]), True)[row]
    row[closes] = containing_span(timeline.spans, t[closes] - 1)
    leg = np.append(np.cumsum(timeline.is_leg) * timeline.is_leg, 0)[row]
    trip = np.append(timeline.trip_of_row + 1, 0)[row]
    return pd.DataFrame(
        {
            "time": t,
            **{name: fixes[name].to_numpy() for name in ("lat", "lon")},
            "mode": timeline.rows["mode"].array.take(row, allow_fill=True, fill_value=GAP),
            "source": timeline.rows["source"].array.take(row, allow_fill=True, fill_value=DETECTED),
            "leg": pd.arrays.IntegerArray(leg, leg == 0),
            "trip": pd.arrays.IntegerArray(trip, trip == 0),
            "logged_speed_ms": fixes["logged_speed"].to_numpy(),
            "accuracy_m": fixes["accuracy"].to_numpy(),
            "left_out": pd.array(fixes.get("left_out", []), dtype=str),
        }
    )
