"""The rows of each table that can be exported, a participant at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.analysis import daybook, episodes
from modedetect.analysis.itinerary import Itinerary, holding
from modedetect.exports.clock import instants
from modedetect.exports.sharing import Sharing, Veil, code_of, secret_of, veil_for, without_words
from modedetect.modes import GAP
from modedetect.progress import Progress, part
from modedetect.study.access import Study, visible
from modedetect.study.fixes import fixes_in_pieces
from modedetect.study.participants import recorded_days
from modedetect.study.reporting.itineraries import Itineraries
from modedetect.study.settings import read_settings
from modedetect.timeline.edits import DETECTED
from modedetect.timeline.legs import labels_in_force
from modedetect.traces.cleaning import faults

BATCH_ROWS = 200_000
_DECIMALS = {"confidence": 4, "m": 2, "km": 5, "lat": 7, "lon": 7}
"""By the ending of a column's name."""


class Wish(NamedTuple):
    what: str
    coordinates: bool = False
    share: bool = False
    geometry: bool = False


class _Piece(NamedTuple):
    rows: pd.DataFrame
    participant: str
    zone: str


def codes(study: Study) -> dict[str, str]:
    """What stands for each participant in tables made for sharing."""
    secret = study.folder.uid()
    return {id: code_of(secret, key) for id, key in visible(study).items()}


def batches(study: Study, wish: Wish, progress: Progress) -> Iterator[pd.DataFrame]:
    """A table in one or more batches. Small pieces are gathered, as finishing each costs the same."""
    held: list[_Piece] = []
    rows = 0
    for piece in _pieces(study, wish, progress):
        if rows >= BATCH_ROWS:
            yield from _finished(held, wish)
            held, rows = [], 0
        held.append(piece)
        rows += len(piece.rows)
    yield from _finished(held, wish)


def _finished(pieces: list[_Piece], wish: Wish) -> Iterator[pd.DataFrame]:
    tables, ids, zones = zip(*[piece for piece in pieces if len(piece.rows)] or pieces[:1], strict=True)
    table, sizes = pd.concat(tables, ignore_index=True), list(map(len, tables))
    table.insert(0, "participant", pd.array(ids, dtype=str).repeat(sizes))
    table["timezone"] = pd.array(zones, dtype=str).repeat(sizes)
    table = table.assign(**{name: instants(table[name]) for name in ("start", "end", "time", "saved") if name in table})
    table = table.round({name: n for name in table if (n := _DECIMALS.get(name.rpartition("_")[2]))})
    table = without_words(table) if wish.share else table
    if wish.geometry and "geometry" not in table:
        from modedetect.exports.geographic import with_points

        yield from with_points(table)
    else:
        yield table


def _pieces(study: Study, wish: Wish, progress: Progress) -> Iterator[_Piece]:
    itineraries, keys = Itineraries(study), visible(study)
    names = codes(study) if wish.share else {id: id for id in keys}
    rows_of = _source(study, wish, part(progress, 0, 0.5))
    hides = wish.share and (wish.coordinates or wish.geometry or wish.what == "fixes")
    # Shared rows are in the order of their codes. A study without people still has columns.
    for number, id in enumerate(sorted(names, key=names.__getitem__) or [None]):
        person, veil = itineraries.of(id, detected=wish.what not in ("labels", "sequences")), None
        if hides:
            secret = secret_of(study.folder.uid(), keys.get(id or "", 0), "veil")
            veil = veil_for(person, read_settings(study, Sharing), secret)
        for piece in rows_of(id, person, veil):
            progress(number / max(len(names), 1), f"Writing {wish.what} ({number + 1} of {len(names)})")
            piece = _located(piece, person, wish, veil)
            yield _Piece(piece, names.get(id or "", ""), person.zone)


_Source = Callable[[str | None, Itinerary, Veil | None], Iterator[pd.DataFrame]]


def _source(study: Study, wish: Wish, progress: Progress) -> _Source:
    match wish.what:
        case "fixes":
            return lambda id, person, veil: _fixes(study, id, person, veil)
        case "minutes":
            return lambda id, person, veil: daybook.minutes(person)
        case "sequences":
            from modedetect.study.scoring.sequences import sequences

            table = sequences(study, progress)
            return lambda id, person, veil: iter([table[table["participant"] == id].drop(columns="participant")])
    whole = {"legs": episodes.legs, "trips": episodes.trips, "stays": episodes.stays, "days": daybook.days}
    return lambda id, person, veil: iter([whole.get(wish.what, _labels)(person)])


def _located(piece: pd.DataFrame, person: Itinerary, wish: Wish, veil: Veil | None) -> pd.DataFrame:
    """Give a piece the coordinates that were asked for, and no others."""
    if wish.what in ("legs", "trips"):
        piece = episodes.with_ends(person, piece) if wish.coordinates else piece
        if wish.geometry:
            from modedetect.exports.geographic import with_lines

            piece = with_lines(person, piece, veil.hides if veil else None)
    elif wish.what == "minutes" and wish.coordinates:
        lat, lon = person.position(piece["start"].to_numpy() + 30)
        known = piece["gap_s"] < 60
        if veil:
            known &= holding(veil.stays, piece["start"].to_numpy() + 30) < 0
        piece = piece.assign(lat=np.where(known, lat, np.nan), lon=np.where(known, lon, np.nan))
    elif wish.what == "stays" and not (wish.coordinates or wish.geometry):
        piece = piece.drop(columns=["lat", "lon"])
    return veil.drawn_over(piece) if veil and wish.what != "fixes" else piece


def _labels(person: Itinerary) -> pd.DataFrame:
    rows = labels_in_force(person.entries, person.rules.modes).rename(columns={"order": "review_order", "at": "saved"})
    return rows[
        ["start", "end", "mode", "source", "author", "role", "wording", "shown", "review_order", "present", "saved"]
    ]


def _fixes(study: Study, participant: str | None, person: Itinerary, veil: Veil | None) -> Iterator[pd.DataFrame]:
    """Every fix as it was imported, with the row of the timeline that it lies in."""
    if participant is None or (days := recorded_days(study, participant)).empty:
        yield _described(pd.DataFrame(columns=["t", "lat", "lon", "logged_speed", "accuracy"], dtype=float), person)
        return
    for group, fixes in fixes_in_pieces(study, participant, days):
        fixes["left_out"] = faults(fixes, person.rules.limits)
        first, after = fixes["t"].searchsorted([group["start"].iloc[0], group["end"].iloc[-1]])
        for at in range(first, max(after, first + 1), BATCH_ROWS):
            some = fixes.iloc[at : min(at + BATCH_ROWS, after)]
            if veil:
                hidden = veil.hides(some["lat"].to_numpy(), some["lon"].to_numpy())
                some = some[~hidden & (holding(veil.stays, some["t"].to_numpy()) < 0) & (some["left_out"] == "")]
            yield _described(some, person)


def _described(fixes: pd.DataFrame, person: Itinerary) -> pd.DataFrame:
    t = fixes["t"].to_numpy()
    row = holding(person.spans, t)
    # An interval excludes its end, but the last fix before a gap belongs to what it closes.
    closes = np.append(person.is_in([GAP]), True)[row]
    row[closes] = holding(person.spans, t[closes] - 1)
    leg = np.append(np.cumsum(person.is_leg) * person.is_leg, 0)[row]
    trip = np.append(person.trip_of_row + 1, 0)[row]
    return pd.DataFrame(
        {
            "time": t,
            **{name: fixes[name].to_numpy() for name in ("lat", "lon")},
            "mode": person.rows["mode"].array.take(row, allow_fill=True, fill_value=GAP),
            "source": person.rows["source"].array.take(row, allow_fill=True, fill_value=DETECTED),
            "leg": pd.arrays.IntegerArray(leg, leg == 0),
            "trip": pd.arrays.IntegerArray(trip, trip == 0),
            "logged_speed_ms": fixes["logged_speed"].to_numpy(),
            "accuracy_m": fixes["accuracy"].to_numpy(),
            "left_out": pd.array(fixes.get("left_out", []), dtype=str),
        }
    )
