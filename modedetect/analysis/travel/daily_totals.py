"""A participant's travel and stays, summed by day and by minute."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from modedetect.analysis.travel.counting import NO_DATA, VALID
from modedetect.analysis.travel.measured_timeline import LEG_SECONDS, MeasuredTimeline
from modedetect.analysis.travel.timeline_tables import trip_table
from modedetect.analysis.travel.valid_days import day_validity
from modedetect.arrays import Floats, Ints
from modedetect.intervals import Spans, clip_to_windows, containing_span, overlap_s, spans_of
from modedetect.modes import GAP, INDOOR, STAYING, UNSURE
from modedetect.timeline.review_status import review_status
from modedetect.timeline.trips.place_kinds import HOME, WORKING

DAYS_AT_ONCE = 100
_RESERVED_PREFIXES = {*LEG_SECONDS, "travel", "stay", "wait", "home", "work", "not_carried", "day", "participant"}


def column_prefix(mode: str) -> str:
    """Return the prefix of a mode's columns: its name, or `mode_<name>` if another column already has that name."""
    return f"mode_{mode}" if mode.casefold() in _RESERVED_PREFIXES else mode


def _cut_legs(timeline: MeasuredTimeline, windows: Spans) -> pd.DataFrame:
    """Cut the legs at the edges of the windows. Each piece has its `row`, `window`, `seconds` and measures."""
    rows = np.flatnonzero(timeline.is_leg)
    legs = pd.DataFrame({"start": timeline.spans[0][rows], "end": timeline.spans[1][rows], "row": rows})
    pieces = clip_to_windows(legs, pd.DataFrame({"start": windows[0], "end": windows[1]}))
    start, end = spans_of(pieces)
    return pieces.assign(seconds=end - start, **timeline.measure_legs(pieces["row"].to_numpy(), start, end))


def _sum_by_window(timeline: MeasuredTimeline, windows: Spans) -> tuple[dict[str, Ints], dict[str, Floats]]:
    """Return the seconds and the metres in each window, keyed by the prefix of their column."""
    pieces, count = _cut_legs(timeline, windows), len(windows[0])
    window, row = pieces["window"].to_numpy(), pieces["row"].to_numpy()
    seconds, metres = {}, {}
    for mode in timeline.rules.travel_modes:
        chosen, prefix = timeline.is_in([mode]), column_prefix(mode)
        seconds[prefix] = timeline.seconds_in(chosen, *windows)
        metres[prefix] = np.bincount(window, pieces["distance_m"].to_numpy() * chosen[row], count).astype(float)
    metres["travel"] = np.bincount(window, pieces["distance_m"], count).astype(float)
    metres["unseen"] = np.bincount(window, pieces["distance_m"] * timeline.is_unseen[row], count).astype(float)
    for name in LEG_SECONDS:
        seconds[name] = np.bincount(window, pieces[f"{name}_s"], count).astype(np.int64)
    seconds["travel"] = timeline.seconds_in(timeline.is_leg, *windows)
    seconds["stay"] = timeline.seconds_in(timeline.is_in(STAYING), *windows)
    seconds["wait"] = timeline.seconds_in(timeline.is_wait, *windows)
    seconds[UNSURE] = timeline.seconds_in(timeline.is_in([UNSURE]), *windows)
    seconds[GAP] = windows[1] - windows[0] - seconds["travel"] - seconds["stay"] - seconds[UNSURE]
    return seconds, metres


def day_table(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Return a row for each day. On a day that is not valid and has no travel, the travel columns are missing."""
    start, end = spans_of(timeline.days)
    seconds, metres = _sum_by_window(timeline, (start, end))
    seconds[HOME], seconds["work"] = (timeline.seconds_in(timeline.is_at(k), start, end) for k in ([HOME], WORKING))
    seconds[INDOOR] = timeline.seconds_in(timeline.is_in([INDOOR]), start, end)
    seconds |= {"not_carried": overlap_s(timeline.not_carried, start, end), "day": end - start}
    status, counted = day_validity(timeline.days, timeline.rows, timeline.not_carried, timeline.rules.counting)
    valid = status == VALID
    known: Floats = np.where(valid | (seconds["travel"] > 0), 1, np.nan)

    columns: dict[str, Floats] = {}
    for name in map(column_prefix, timeline.rules.travel_modes):
        columns |= {f"{name}_min": seconds[name] / 60 * known, f"{name}_km": metres[name] / 1000 * known}
    columns |= {f"{name}_min": seconds[name] / 60 * known for name in ("active", "halt", "travel")}
    columns["travel_km"] = metres["travel"] / 1000 * known
    columns |= {"unseen_min": seconds["unseen"] / 60 * known, "unseen_km": metres["unseen"] / 1000 * known}
    columns["trips"] = known * np.bincount(containing_span((start, end), timeline.trip_spans[0]), minlength=len(start))
    for name in ("stay", "wait", HOME, "work", INDOOR, UNSURE, GAP, "not_carried", "day", "checked", "reviewed"):
        columns[f"{name}_min"] = seconds[name] / 60
    implausible = timeline.spans[0][~timeline.is_plausible]
    review = review_status(timeline.days, timeline.rows, timeline.not_carried)
    table = pd.DataFrame(
        {
            "date": timeline.days["date"],
            **columns,
            "status": pd.array(status, dtype=str),
            "valid": valid,
            "counted": counted,
            "checked": review["checked"],
            "reviewed": review["reviewed"],
            "implausible_legs": np.bincount(containing_span((start, end), implausible), minlength=len(start)),
            "weekday": pd.to_datetime(timeline.days["date"], format="%Y-%m-%d").dt.day_of_week.astype(np.int64) + 1,
            "wave": timeline.days["wave"],
            "start": start,
            "end": end,
        }
    )
    between_waves = (status == NO_DATA) & (table["wave"] == "") & (len(timeline.waves) > 0)
    return table[~between_waves].reset_index(drop=True)


def minute_tables(timeline: MeasuredTimeline) -> Iterator[pd.DataFrame]:
    """Yield tables with a row for each minute of the days that have data, DAYS_AT_ONCE days to a table."""
    start, end = spans_of(timeline.days)
    filled = np.flatnonzero(timeline.seconds_in(~timeline.is_in([GAP]), start, end))
    for some in np.split(filled, range(DAYS_AT_ONCE, len(filled), DAYS_AT_ONCE)):
        edges = np.concatenate([start[:0], *(np.arange(start[day], end[day], 60) for day in some)])
        seconds, metres = _sum_by_window(timeline, (edges, edges + 60))
        known = np.where(seconds[GAP] < 60, 1, np.nan)
        of_travel = [*map(column_prefix, timeline.rules.travel_modes), "active", "halt", "unseen"]
        yield pd.DataFrame(
            {
                "start": edges,
                **{f"{name}_s": seconds[name] * known for name in of_travel},
                **{f"{name}_s": seconds[name] for name in ("stay", "wait", UNSURE, GAP, "checked")},
                "distance_m": metres["travel"] * known,
                **timeline.date_and_wave(edges),
            }
        )


AMOUNTS = ["trips", "minutes", "km", "unseen_km", *(f"{name}_min" for name in LEG_SECONDS)]


def amount_table(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Sum AMOUNTS by `date`, `mode` and `purpose`. A trip counts for its main mode, on the day when it began."""
    pieces, trips = _cut_legs(timeline, spans_of(timeline.days)), trip_table(timeline)
    row = pieces["row"].to_numpy()
    of_legs = {
        "date": timeline.days["date"].array.take(pieces["window"].to_numpy()),
        "mode": timeline.rows["mode"].array.take(row),
        "purpose": pd.array(timeline.purposes[timeline.trip_of_row[row]], dtype=str),
        "minutes": pieces["seconds"] / 60,
        "km": pieces["distance_m"] / 1000,
        "unseen_km": pieces["distance_m"] / 1000 * timeline.is_unseen[row],
        **{f"{name}_min": pieces[f"{name}_s"] / 60 for name in LEG_SECONDS},
    }
    of_trips = trips[["date", "purpose"]].assign(mode=trips["main_mode"], trips=1.0)
    both = pd.concat([pd.DataFrame(of_legs), of_trips])
    return both.groupby(["date", "mode", "purpose"], as_index=False)[AMOUNTS].sum()
