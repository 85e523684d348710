"""The rows of each table that can be exported, a participant at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.analysis.travel.daily_totals import day_table, minute_tables
from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.analysis.travel.place_table import place_table
from modedetect.analysis.travel.timeline_tables import add_end_coordinates, leg_table, stay_table, trip_table
from modedetect.exports.sharing import code_of, without_words
from modedetect.exports.time_formats import to_utc
from modedetect.intervals import FOREVER, containing_span
from modedetect.modes import GAP
from modedetect.progress import Progress, progress_part
from modedetect.study.access import Study, visible_participants
from modedetect.study.fixes import fixes_in_pieces
from modedetect.study.importing.zones import load_zones
from modedetect.study.lines import LineFinder
from modedetect.study.participants import recorded_days
from modedetect.study.reporting.line_columns import add_line_columns
from modedetect.study.reporting.masking import Mask, Masker
from modedetect.study.reporting.series_columns import series_of_table, with_readings
from modedetect.study.reporting.timeline_loader import TimelineLoader
from modedetect.study.reporting.trip_zones import with_zones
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
    geometry: bool = False
    multipart: bool = False
    """Whether lines may have several parts."""
    masker: Masker | None = None
    """Given for a table for sharing."""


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
            yield from _finish_batch(held, options)
            held, rows = [], 0
        held.append(piece)
        rows += len(piece.rows)
    yield from _finish_batch(held, options)


def _finish_batch(pieces: list[_Piece], options: TableOptions) -> Iterator[pd.DataFrame]:
    tables, ids, zones = zip(*[piece for piece in pieces if len(piece.rows)] or pieces[:1], strict=True)
    table, sizes = pd.concat(tables, ignore_index=True), list(map(len, tables))
    table.insert(0, "participant", pd.array(ids, dtype=str).repeat(sizes))
    table["timezone"] = pd.array(zones, dtype=str).repeat(sizes)
    table = table.assign(**{name: to_utc(table[name]) for name in ("start", "end", "time", "saved") if name in table})
    table = table.round({name: n for name in table if (n := _DECIMALS.get(name.rpartition("_")[2]))})
    table = without_words(table) if options.masker else table
    if options.geometry and "geometry" not in table:
        from modedetect.exports.geographic import with_points

        yield from with_points(table)
    else:
        yield table


def _pieces(study: Study, options: TableOptions, progress: Progress) -> Iterator[_Piece]:
    loader, masker = TimelineLoader(study), options.masker
    names = participant_codes(study) if masker else {id: id for id in visible_participants(study)}
    rows_of = _row_source(study, options, progress_part(progress, 0, 0.5))
    detected = options.what not in ("labels", "sequences")
    series = series_of_table(study, options.what)
    # Shared rows are in the order of their codes. A study without people still has columns.
    for number, id in enumerate(sorted(names, key=names.__getitem__) or [None]):
        timeline, mask = masker.load(id) if masker else (loader.of(id, detected), None)
        for piece in rows_of(id, timeline, mask):
            progress(number / max(len(names), 1), f"Writing {options.what} ({number + 1} of {len(names)})")
            piece = _set_coordinates(with_readings(study, id, piece, series, mask), timeline, options)
            yield _Piece(
                mask.areas.remove_coordinates(piece) if mask else piece, names.get(id or "", ""), timeline.zone
            )


_RowSource = Callable[[str | None, MeasuredTimeline, Mask | None], Iterator[pd.DataFrame]]


def _row_source(study: Study, options: TableOptions, progress: Progress) -> _RowSource:
    """Return a function that yields one participant's rows."""
    match options.what:
        case "places":
            return lambda id, timeline, mask: iter([place_table(timeline)])
        case "fixes":
            return lambda id, timeline, mask: _fixes(study, id, timeline, mask)
        case "legs":
            finder = LineFinder(study)
            return lambda id, timeline, mask: iter(
                [add_line_columns(leg_table(timeline), finder, id or "", timeline, mask)]
            )
        case "trips":
            zones = load_zones(study)
            return lambda id, timeline, mask: iter([with_zones(trip_table(timeline), timeline, zones, mask)])
        case "minutes":
            return lambda id, timeline, mask: minute_tables(timeline)
        case "sequences":
            return _sequence_source(study, options, progress)
    whole = {"stays": stay_table, "days": day_table, "labels": _labels}
    return lambda id, timeline, mask: iter([whole[options.what](timeline)])


def _sequence_source(study: Study, options: TableOptions, progress: Progress) -> _RowSource:
    from modedetect.study.scoring.sequences import COLUMNS, sequences, sequences_within

    table = pd.DataFrame(columns=COLUMNS) if options.masker else sequences(study, progress)

    def rows_of(id: str | None, timeline: MeasuredTimeline, mask: Mask | None) -> Iterator[pd.DataFrame]:
        if id is None or mask is None:
            yield table[table["participant"] == id].drop(columns="participant")
        else:
            shown = {"start": np.append(-FOREVER, mask.spans[1]), "end": np.append(mask.spans[0], FOREVER)}
            yield sequences_within(study, id, pd.DataFrame(shown).query("end > start"))

    return rows_of


def _set_coordinates(piece: pd.DataFrame, timeline: MeasuredTimeline, options: TableOptions) -> pd.DataFrame:
    """Add the coordinates that were asked for to a piece, and remove any others."""
    if options.what in ("legs", "trips"):
        piece = add_end_coordinates(timeline, piece) if options.coordinates else piece
        if options.geometry:
            from modedetect.exports.geographic import with_lines

            piece = with_lines(timeline, piece, options.multipart)
    elif options.what == "minutes" and options.coordinates:
        lat, lon = timeline.position(piece["start"].to_numpy() + 30)
        known = piece["gap_s"] < 60
        piece = piece.assign(lat=np.where(known, lat, np.nan), lon=np.where(known, lon, np.nan))
    elif options.what in ("stays", "places") and not (options.coordinates or options.geometry):
        piece = piece.drop(columns=["lat", "lon"])
    return piece


def _labels(timeline: MeasuredTimeline) -> pd.DataFrame:
    rows = labels_in_force(timeline.entries, timeline.rules.modes).rename(
        columns={"order": "review_order", "at": "saved"}
    )
    return rows[
        ["start", "end", "mode", "source", "author", "role", "wording", "shown", "review_order", "present", "saved"]
    ]


def _fixes(
    study: Study, participant: str | None, timeline: MeasuredTimeline, mask: Mask | None
) -> Iterator[pd.DataFrame]:
    """Yield every fix as it was imported, with the mode, leg and trip at its time."""
    if participant is None or (days := recorded_days(study, participant)).empty:
        yield _fix_rows(pd.DataFrame(columns=["t", "lat", "lon", "logged_speed", "accuracy"], dtype=float), timeline)
        return
    for group, fixes in fixes_in_pieces(study, participant, days):
        fixes["left_out"] = find_faults(fixes, timeline.rules.limits)
        first, after = fixes["t"].searchsorted([group["start"].iloc[0], group["end"].iloc[-1]])
        for at in range(first, max(after, first + 1), BATCH_ROWS):
            some = fixes.iloc[at : min(at + BATCH_ROWS, after)]
            if mask:
                hidden = mask.areas.hides(some["lat"].to_numpy(), some["lon"].to_numpy())
                hidden |= containing_span(mask.spans, some["t"].to_numpy()) >= 0
                some = some[~hidden & (some["left_out"] == "")]
            yield _fix_rows(some, timeline)


def _fix_rows(fixes: pd.DataFrame, timeline: MeasuredTimeline) -> pd.DataFrame:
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
