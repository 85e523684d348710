"""A timeline for sharing: the true one outside the circles, and substitutes within them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.arrays import Bools, Ints
from modedetect.exports.masking.circles import LONG_S
from modedetect.exports.masking.hidden_travel import COARSE_S, HiddenTravel, substitutes
from modedetect.intervals import clip_to_windows, containing_span, overlap_s, spans_of
from modedetect.timeline.edits import Entry
from modedetect.traces.path import STILL_SPACING_S
from modedetect.traces.silences import Step

SHORT_PAUSE_S = 30
"""The substitute for a pause that is too short to be a stay."""
DEPARTURE_STEP_S = 900
"""A trip between two long stays in the circles keeps its time of departure, rounded to this."""


def mask_timeline(
    timeline: MeasuredTimeline, hidden: HiddenTravel, factors: Mapping[str, Mapping[str, float]]
) -> MeasuredTimeline:
    """Return the timeline with its hidden legs given substitute durations and distances, and no positions.

    The legs keep their order and modes, and the moments of crossing a rim stay. The stays take up the difference.
    """
    if hidden.parts.empty:
        return timeline
    parts = _lay_out(hidden.parts, factors, timeline.rules.limits.stay_s)
    mark_edges = [t for entry in timeline.entries for mark in entry.edit.marks for t in (mark.start, mark.end)]
    times = np.unique(np.concatenate([*timeline.spans, *hidden.spans, np.array(mark_edges, np.int64)]))
    moved = dict(zip(times.tolist(), _move_times(times, parts).tolist(), strict=True))
    # A model's confidence follows from the true speeds and distances, so it could be worked back to them.
    telling = (overlap_s(hidden.spans, *timeline.spans) > 0) & ~timeline.is_checked
    rows = timeline.rows.assign(row=np.arange(len(timeline.rows)), confidence=timeline.rows["confidence"].mask(telling))
    rows = _move_rows(rows, moved)
    kept = rows.pop("row").to_numpy()
    return replace(
        timeline,
        rows=rows,
        true_itinerary=timeline.itinerary.of_rows(kept, timeline.is_leg[kept]),
        path=_masked_path(timeline, hidden, parts, moved),
        entries=list(_move_marks(timeline.entries, moved)),
    )


def _lay_out(parts: pd.DataFrame, factors: Mapping[str, Mapping[str, float]], stay_s: int) -> pd.DataFrame:
    """Add each part's `new_start`, `new_end` and `metres`, and replace its `halt_s`.

    In each of `_stretches`, the longest stay takes whatever time the other parts leave, and without a stay the pauses
    and halts do. So their true lengths cannot be subtracted to find the time of travel. Failing that, all is scaled.
    """
    (start, end), is_leg, halt_s = spans_of(parts), parts["is_leg"].to_numpy(), parts["halt_s"].to_numpy()
    stretch, first, length = _stretches(parts)
    is_stay = ~is_leg & (end - start >= stay_s)
    longest = pd.Series(end - start)[is_stay].groupby(stretch[is_stay]).idxmax().to_numpy(np.int64)
    has_stay = np.isin(stretch, stretch[longest])
    elastic = ~has_stay & (~is_leg | (halt_s > 0))
    elastic[longest] = True

    halt_s = halt_s * has_stay
    pause_s = np.where(is_stay, COARSE_S * np.ceil((end - start) / COARSE_S), SHORT_PAUSE_S)
    seconds = np.where(is_leg, substitutes(parts, "seconds", factors).clip(min=1) + halt_s, pause_s)
    seconds[longest] = stay_s
    left_over = (length - np.bincount(stretch, seconds)).clip(min=0) / np.bincount(stretch, elastic).clip(min=1)
    seconds, halt_s = (values + elastic * left_over[stretch] for values in (seconds, halt_s))
    reserved = np.zeros(len(parts))
    reserved[longest] = stay_s
    scale = (length - np.bincount(stretch, reserved)) / np.bincount(stretch, seconds - reserved).clip(min=1e-9)
    seconds = reserved + (seconds - reserved) * scale[stretch]

    elapsed = pd.Series(seconds).groupby(stretch).cumsum().to_numpy()
    new_end = first[stretch] + np.rint(elapsed).astype(np.int64)
    new_start = np.where(np.diff(stretch, prepend=-1) > 0, first[stretch], np.roll(new_end, 1))
    # A leg that was cut short to make room for a stay keeps its speed.
    metres = substitutes(parts, "metres", factors) * np.where(has_stay, scale[stretch], 1)
    return parts.assign(new_start=new_start, new_end=new_end, metres=metres, halt_s=halt_s * scale[stretch])


def _stretches(parts: pd.DataFrame) -> tuple[Ints, Ints, Ints]:
    """Cut the spans into stretches of at most one long stay. Return each part's, and their starts and lengths."""
    (start, end), span = spans_of(parts), parts["span"].to_numpy()
    departs = _has_later(~parts["is_leg"].to_numpy() & (end - start >= LONG_S), span)
    closes = departs | (np.diff(span, append=-1) != 0)
    opens = np.append(True, closes[:-1])
    fixed_end = np.where(departs, _rounded(end, DEPARTURE_STEP_S), end)
    first = np.where(np.roll(departs, 1), np.roll(fixed_end, 1), start)[opens]
    return np.cumsum(opens) - 1, first, fixed_end[closes] - first


def _has_later(chosen: Bools, span: Ints) -> Bools:
    """Return the chosen parts that are not the last chosen one of their span."""
    result = chosen.copy()
    result[chosen] = np.diff(span[chosen], append=-1) == 0
    return result


def _rounded(seconds: Ints, step: int) -> Ints:
    return np.asarray((seconds + step // 2) // step * step)


def _move_times(times: Ints, parts: pd.DataFrame) -> Ints:
    """Return where sorted times lie in the masked timeline.

    A time near the start or the end of a pause, such as when the logger went off, moves with it. One deep within a
    pause stays. Nothing is interpolated: from a time that is known, such as a day's start, that could be undone.
    """
    part = containing_span(spans_of(parts), times)
    start, end, new_start, new_end, is_leg = (
        parts[name].to_numpy()[part] for name in ("start", "end", "new_start", "new_end", "is_leg")
    )
    since, until = times - start, end - times
    moved = np.select(
        [is_leg, np.minimum(since, until) >= LONG_S, since <= until],
        [new_start, times, new_start + _rounded(since, COARSE_S)],
        new_end - _rounded(until, COARSE_S),
    )
    return np.asarray(np.maximum.accumulate(np.where(part >= 0, moved.clip(new_start, new_end), times)))


def _move_rows(rows: pd.DataFrame, moved: Mapping[int, int]) -> pd.DataFrame:
    rows = rows.assign(**{edge: np.array([moved[t] for t in rows[edge]], np.int64) for edge in ("start", "end")})
    return rows[rows["end"] > rows["start"]].reset_index(drop=True)


def _move_marks(entries: Sequence[Entry], moved: Mapping[int, int]) -> Iterator[Entry]:
    for entry in entries:
        marks = (mark._replace(start=moved[mark.start], end=moved[mark.end]) for mark in entry.edit.marks)
        kept = tuple(mark for mark in marks if mark.end > mark.start or mark.kind == "cut")
        yield entry._replace(edit=entry.edit._replace(marks=kept))


def _masked_path(
    timeline: MeasuredTimeline, hidden: HiddenTravel, parts: pd.DataFrame, moved: Mapping[int, int]
) -> pd.DataFrame:
    """Return the points that are shown, and between them points without a position that carry the substitutes."""
    path = timeline.path
    t, shown = path["t"].to_numpy(float), ~hidden.points
    shown_m = np.cumsum(path["step_m"].to_numpy(float) * (shown & np.roll(shown, 1)))
    # A leg covers half of its metres, halts, and covers the other half.
    start, end, metres = (parts[name].to_numpy() for name in ("new_start", "new_end", "metres"))
    half_s = np.maximum((end - start - parts["halt_s"].to_numpy()) / 2, (end - start) / 20)
    edges = np.column_stack([start, start + half_s, end - half_s, end])
    hidden_m = (np.cumsum(metres)[:, None] - metres[:, None] * [1, 0.5, 0.5, 0]).ravel()

    # A point just within each span breaks the line there.
    breaks = hidden.spans[0][hidden.spans[0] >= t[0]] + 0.5
    added = np.concatenate([edges[metres > 0].ravel(), breaks, *_observed_times(timeline, hidden, moved)])
    blank = pd.DataFrame({"t": np.setdiff1d(added, t[shown])})
    kept = path[["t", "lat", "lon"]].assign(step=path["step"].where(np.roll(shown, 1), Step.RECORDED))[shown]
    masked = pd.concat([kept, blank.assign(step=Step.RECORDED)]).sort_values("t", ignore_index=True)
    odometer = np.interp(masked["t"], t, shown_m) + np.interp(masked["t"], edges.ravel(), hidden_m)
    return masked.assign(step_m=np.diff(odometer, prepend=odometer[:1]))


def _observed_times(timeline: MeasuredTimeline, hidden: HiddenTravel, moved: Mapping[int, int]) -> Iterator[Ints]:
    """Yield evenly spaced times over each hidden row that mostly has fixes, and none over one that mostly has not."""
    windows = pd.DataFrame({"start": hidden.spans[0], "end": hidden.spans[1]})
    rows = clip_to_windows(timeline.rows[["start", "end"]], windows)
    start, end = spans_of(rows)
    observed = _move_rows(rows[2 * timeline.unobserved_s(start, end) < end - start], moved)
    for first, last in zip(*spans_of(observed), strict=True):
        yield np.append(np.arange(first, last, STILL_SPACING_S), last)
