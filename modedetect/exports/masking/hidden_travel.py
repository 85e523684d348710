"""The time that a participant spent in the circles, and the durations and distances that stand in for their travel.

The true length of the way from a circle's rim to the place, in metres or in seconds, gives the place away, and so does
a rounded or noisy one after enough trips. So the substitute is the way to the circle's centre, which the rim shows
anyway. One factor for each mode, the same for the whole study, keeps the study's totals.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.analysis.travel.timeline_tables import stay_table
from modedetect.arrays import Bools, Floats
from modedetect.exports.masking.circles import SAME_PLACE_M, HiddenAreas
from modedetect.intervals import DAY_S, Spans, containing_span, partition, spans_of
from modedetect.timeline.legs import travelled_m
from modedetect.traces.geometry import to_xyz
from modedetect.traces.runs import mask_ranges, true_runs

DETOUR = 1.1
"""A way through streets is this much longer than the straight line."""
WITHIN_CIRCLE_M = 300
"""The substitute for a leg that begins and ends in one circle."""
USUAL_SPEEDS = {"walk": 1.3, "bike": 4.0, "motorised": 7.0}
"""In m/s, by group of modes, for a mode in which the participant travelled under ENOUGH_SEEN_S outside the circles."""
ENOUGH_SEEN_S = 120
COARSE_S = 300
"""Durations that are kept are rounded to this."""
FEWEST_POOLED = 3
"""A mode's factor rests equally on at least this many people, and on as many circles."""
FACTOR_STEP = 1.1
"""Factors are rounded to powers of this, so that comparing two exports does not single out the trips between them."""
AMOUNTS = ("seconds", "metres")


class HiddenTravel(NamedTuple):
    points: Bools
    """Which points of the path are hidden."""
    spans: Spans
    """The hidden time: from the last point that is shown to the next."""
    parts: pd.DataFrame
    """That time cut into legs and the pauses between them: `start`, `end`, `span`, `is_leg` and `mode`.

    A leg has a number for its `circle`, and for each of AMOUNTS the `true_` one, a `base_` that the mode's factor
    applies to, and an `extra_`. The seconds leave out its `halt_s`, which says nothing of a distance and is kept.
    """


def find_hidden_travel(timeline: MeasuredTimeline, areas: HiddenAreas) -> HiddenTravel:
    """Return what the circles hide of a timeline."""
    points = _hidden_points(timeline, areas)
    spans = _hidden_spans(timeline, points)
    legs = timeline.rows[timeline.is_leg]
    edges, (span, leg) = partition(spans, spans_of(legs))
    parts = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "span": span, "is_leg": leg >= 0})
    parts = parts.assign(mode=np.append(legs["mode"].to_numpy(object), "")[leg])[span >= 0].reset_index(drop=True)
    amounts = _leg_amounts(timeline, areas, HiddenTravel(points, spans, parts[parts["is_leg"]]))
    return HiddenTravel(points, spans, parts.join(amounts).fillna(0))


def _hidden_points(timeline: MeasuredTimeline, areas: HiddenAreas) -> Bools:
    """Return the points in a circle, and all those of a stay in one: a position that strays still points at it."""
    t, lat, lon = (timeline.path[name].to_numpy(float) for name in ("t", "lat", "lon"))
    stays = stay_table(timeline)
    hidden_stays = spans_of(stays[areas.hides(stays["lat"].to_numpy(), stays["lon"].to_numpy())])
    hidden = areas.hides(lat, lon) | (containing_span(hidden_stays, t) >= 0)
    # A point on the straight line across a silence points at both its ends.
    first, after = true_runs(timeline.path["interpolated"].to_numpy())
    at_hidden_end = hidden[first - 1] | hidden[after]
    return hidden | mask_ranges(first[at_hidden_end], after[at_hidden_end], len(t))


def _hidden_spans(timeline: MeasuredTimeline, points: Bools) -> Spans:
    """Return the time around each run of hidden points. Where a trace begins or ends in one, it runs on beyond it."""
    t = timeline.path["t"].to_numpy(float)
    known = np.concatenate([t, *timeline.spans])
    t = np.concatenate([[known.min(initial=np.inf) - DAY_S], t, [known.max(initial=-np.inf) + DAY_S]])
    first, after = true_runs(points)
    start, end = np.ceil(t[first]).astype(np.int64), np.floor(t[after + 1]).astype(np.int64)
    return start[end > start], end[end > start]


def _leg_amounts(timeline: MeasuredTimeline, areas: HiddenAreas, hidden: HiddenTravel) -> pd.DataFrame:
    legs, (start, end) = hidden.parts, spans_of(hidden.parts)
    measures = timeline.measure_legs(containing_span(timeline.spans, start), start, end)
    halt_s = 60 * np.rint(measures["halt_s"] / 60)
    true = {"seconds": end - start - halt_s, "metres": measures["distance_m"]}
    straight_m, circle = _straight_m(timeline, areas, hidden)
    base_m = np.where(straight_m > 0, DETOUR * straight_m, WITHIN_CIRCLE_M)
    base = {"seconds": base_m / _speeds(timeline, hidden.spans, legs["mode"]), "metres": base_m}
    # A difference of whole diameters (a long walk round the block) says nothing of where the place is, and is kept.
    coarse = {"seconds": 2 * areas.radius_m / USUAL_SPEEDS["walk"], "metres": 2 * areas.radius_m}
    extra = {name: coarse[name] * np.trunc((true[name] - base[name]) / coarse[name]) for name in AMOUNTS}
    # A label without fixes, as from a diary, has no route to measure against.
    untraced = (timeline.unobserved_s(start, end) == end - start) & (true["metres"] < SAME_PLACE_M)
    extra["seconds"][untraced] = COARSE_S * np.rint(true["seconds"][untraced] / COARSE_S).clip(min=1)
    extra["metres"][untraced] = base["seconds"][untraced] = base["metres"][untraced] = 0
    kinds = {"true": true, "base": base, "extra": extra}
    amounts = {f"{kind}_{name}": kinds[kind][name] for kind in kinds for name in AMOUNTS}
    return pd.DataFrame({"circle": circle, "halt_s": halt_s, **amounts}, legs.index)


def _straight_m(timeline: MeasuredTimeline, areas: HiddenAreas, hidden: HiddenTravel) -> tuple[Floats, Floats]:
    """Return the straight distance between the ends of each part, with a hidden end moved to its circle's centre.

    Also return a number for the circle of each part, which is the same for everyone who shares that circle.
    """
    t, (start, end) = timeline.path["t"].to_numpy(float), spans_of(hidden.parts)
    # Rows are cut at whole seconds, so their own fixes may lie a second off.
    ends = np.append(np.searchsorted(t, start + 1) - 1, np.searchsorted(t, end - 1, "right")).clip(0, len(t) - 1)
    positions = to_xyz(timeline.path["lat"].to_numpy()[ends], timeline.path["lon"].to_numpy()[ends])
    is_hidden, centres = hidden.points[ends], areas.centres_for(positions)
    first, last = np.split(np.where(is_hidden[:, None], centres, positions), 2)
    circle = np.where(is_hidden[: len(start)], *np.split(centres.sum(axis=1), 2))
    return np.linalg.norm(last - first, axis=1), circle


def _speeds(timeline: MeasuredTimeline, hidden: Spans, modes: pd.Series) -> Floats:
    """Return the participant's mean speed outside the circles in each of the modes."""
    edges, (span, row) = partition(hidden, timeline.spans)
    start, end, speeds = edges[:-1], edges[1:], {}
    for mode in modes.unique():
        seen = (span < 0) & np.append(timeline.is_in([mode]), False)[row]
        seconds, metres = (end - start)[seen].sum(), travelled_m(timeline.path, start[seen], end[seen]).sum()
        usual = USUAL_SPEEDS[timeline.rules.modes.groups.get(mode, "motorised")]
        speeds[mode] = max(metres / seconds, usual / 3) if seconds >= ENOUGH_SEEN_S else usual
    return np.asarray(modes.map(speeds), float)


def sum_by_mode(hidden: HiddenTravel) -> pd.DataFrame:
    """Return one participant's sums of the true, base and extra amounts, indexed by mode and circle."""
    legs = hidden.parts[hidden.parts["is_leg"]]
    return legs.drop(columns=["start", "end", "span", "is_leg", "halt_s"]).groupby(["mode", "circle"]).sum()


def fit_factors(sums: Sequence[pd.DataFrame]) -> dict[str, dict[str, float]]:
    """Return, for each of AMOUNTS, the factor by mode with which the substitutes add up to about the true amounts.

    `sums` has each participant's `sum_by_mode`. A mode of few people or places gets none, as it would tell of them.
    """
    factors: dict[str, dict[str, float]] = {name: {} for name in AMOUNTS}
    modes = pd.concat(dict(enumerate(sums)), names=["person"]).groupby("mode") if sums else []
    for (mode, table), name in product(modes, AMOUNTS):
        weight = _pooling_weights(table[f"base_{name}"])
        if weight.any():
            exact = weight @ (table[f"true_{name}"] - table[f"extra_{name}"]) / (weight @ table[f"base_{name}"])
            factors[name][mode] = FACTOR_STEP ** round(np.log(np.clip(exact, 0.01, 100)) / np.log(FACTOR_STEP))
    return factors


def _pooling_weights(amounts: pd.Series) -> pd.Series:
    """Return weights under which the largest people, and circles, count alike. They are 0 if there are too few."""
    weight = (amounts > 0).astype(float)
    for unit in ("person", "circle"):
        by_unit = (weight * amounts).groupby(unit)
        most = np.append(by_unit.sum().nlargest(FEWEST_POOLED), np.zeros(FEWEST_POOLED))[FEWEST_POOLED - 1]
        weight *= (most / by_unit.transform("sum")).clip(upper=1).fillna(0)
    return weight


def substitutes(parts: pd.DataFrame, name: str, factors: Mapping[str, Mapping[str, float]]) -> Floats:
    """Return the seconds or the metres that stand in for each hidden leg, and 0 for a pause."""
    factor = np.array([factors[name].get(mode, 1) for mode in parts["mode"]], float)
    return np.asarray((factor * parts[f"base_{name}"] + parts[f"extra_{name}"]).clip(lower=0), float)
