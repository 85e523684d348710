"""Describes each tick by its signals over windows from ten seconds to forty minutes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modedetect.arrays import Floats, Ints, Singles
from modedetect.compiling import compiled
from modedetect.methods.context.signals import LONGEST_FOLLOWED_M, MOTION, SIGNALS, TickSignals
from modedetect.traces.runs import runs

_TRIP, _OUTING, _STRETCH, _SPELL = range(4)
_WHOLE = 10**6
LEVELS = 200
"""Examples keep each feature as one byte, in steps of 1 / LEVELS."""
_UNIT = 4096
"""Signals are summed as whole numbers, so that no sum depends on where the trace began."""


class _Window(NamedTuple):
    within: int
    """What it never reaches beyond. A stretch is a part of a trip that is above, or at, walking pace. A spell is the
    same however brief, so a ride has one for each halt and for each run between two."""
    ticks_before: int
    ticks_after: int
    signals: int
    """It takes this many of SIGNALS, from the first."""


_BASIC = MOTION.index("jerk")
WINDOWS = {
    "tick": _Window(_TRIP, 0, 0, _BASIC),
    "50s": _Window(_TRIP, 2, 2, _BASIC),
    "2min": _Window(_TRIP, 6, 6, len(MOTION)),
    "8min": _Window(_TRIP, 24, 24, len(SIGNALS)),
    "40min": _Window(_OUTING, 120, 120, len(MOTION)),
    "50s_before": _Window(_TRIP, 4, 0, _BASIC),
    "50s_after": _Window(_TRIP, 0, 4, _BASIC),
    "3min_before": _Window(_TRIP, 15, 0, _BASIC),
    "3min_after": _Window(_TRIP, 0, 15, _BASIC),
    "10min_before": _Window(_OUTING, 60, 0, _BASIC),
    "10min_after": _Window(_OUTING, 0, 60, _BASIC),
    "stretch": _Window(_STRETCH, _WHOLE, _WHOLE, len(SIGNALS)),
    "spell": _Window(_SPELL, _WHOLE, _WHOLE, _BASIC),
}
_OF_OTHER_STRETCH = ("speed", "over_9", "bus_call_halting")
_OF_STRETCH = (
    *("riding", "stretch_time", "stretch_length", "trip_length"),
    *(f"{kind}_{name}" for kind in ("bus", "rail") for name in ("followed_share", "stop_first", "stop_last")),
    *(f"{name}@two_stretches_{side}" for name in _OF_OTHER_STRETCH for side in ("before", "after")),
    *("break_speed_before", "break_speed_after"),
)
_OF_TICK = ("since_trip", "until_trip", "since_stretch", "until_stretch", "near_break_before", "near_break_after")
_OF_SPELL = ("fast", "spell_time", "spell_reach", "spell_begins_trip", "spell_ends_trip")
FEATURES = (
    *(f"{s}@{name}" for name, w in WINDOWS.items() for s in (*SIGNALS[: w.signals], "straightness", "net_speed")),
    *_OF_STRETCH,
    *_OF_TICK,
    *_OF_SPELL,
)
FAST = FEATURES.index("over_18@stretch")
"""The root of the share of a stretch that is at the speed of a motorway or a main line."""


class Features:
    """Gives FEATURES for a few thousand ticks at a time, since all at once would fill the memory."""

    def __init__(self, measured: TickSignals) -> None:
        whole = np.stack([(measured.signals[name] * _UNIT + 0.5).astype(np.uint16) for name in SIGNALS])
        self._sums = _running_sums(whole)
        self._way = np.zeros((len(measured.move) + 1, 3))
        self._way[1:] = np.column_stack(
            [measured.move.real, measured.move.imag, np.rint(np.abs(measured.move) * 16) / 16]
        )
        np.cumsum(self._way, axis=0, out=self._way)
        scopes = [runs(measured.ticks.owner), runs(measured.outing), runs(measured.ticks.owner, measured.riding)]
        scopes.append(runs(measured.ticks.owner, measured.fast))
        self._edges = np.stack([np.repeat(np.column_stack([a, b]), b - a, axis=0) for a, b in scopes], axis=1)
        first, after = scopes[_STRETCH]
        self.stretch_first, self.stretch = first, np.repeat(np.arange(len(first)), after - first)
        self._of_stretch = _of_stretches(measured, first, after).astype(np.float32)
        self._fast = measured.fast

    def of(self, ticks: Ints) -> Singles:
        table = np.empty((len(ticks), len(FEATURES)), np.float32)
        edges, of_stretch = self._edges[ticks], self._of_stretch[self.stretch[ticks]]
        _fill_windows(table, ticks, edges, np.array(list(WINDOWS.values())), self._sums, self._way)
        away = np.abs(edges[:, [_TRIP, _STRETCH]].reshape(-1, 4) - ticks[:, None]).clip(max=120).astype(np.float32)
        near_break = of_stretch[:, -2:] * np.exp(-away[:, :2] / 18)
        first, after = edges[:, _SPELL].T
        reach = np.hypot(*(self._way[after, :2] - self._way[first, :2]).T)
        sizes = np.log1p([(after - first).clip(max=120), reach.clip(max=2400) / 20]).T / 5
        of_spell = [self._fast[ticks], sizes, edges[:, _SPELL] == edges[:, _TRIP]]
        rest = np.column_stack([of_stretch, np.log1p(away) / 5, near_break, *of_spell])
        table[:, -rest.shape[1] :] = rest
        return table


def _of_stretches(measured: TickSignals, first: Ints, after: Ints) -> Floats:
    signals, trip = measured.signals, measured.ticks.owner[first]
    length = np.add.reduceat(np.abs(measured.move), first)
    sizes = (after - first, length / 100, np.bincount(trip, length)[trip] / 100)
    columns = [measured.riding[first], *(np.log1p(size) / 7 for size in sizes)]
    for kind in ("bus", "rail"):
        followed = np.maximum.reduceat(signals[f"{kind}_followed"], first) * LONGEST_FOLLOWED_M
        share = np.minimum(followed / np.minimum(length + 200, LONGEST_FOLLOWED_M), 1)
        columns += [share, signals[f"{kind}_stop"][first], signals[f"{kind}_stop"][after - 1]]
    # Two stretches away from a ride is the next ride, or more of the same one after a jam.
    outing = np.pad(measured.outing[first], 2, constant_values=-1)
    for name in _OF_OTHER_STRETCH:
        level = np.pad(np.sqrt(np.add.reduceat(signals[name], first) / (after - first)), 2)
        columns += [level[:-4] * (outing[:-4] == outing[2:-2]), level[4:] * (outing[4:] == outing[2:-2])]
    return np.column_stack([*columns, np.sqrt(np.minimum(measured.break_speeds[trip] / 30, 1))])


@compiled()
def _running_sums(signals: NDArray[np.uint16]) -> NDArray[np.uint32]:
    """A row for each tick. The sums may wrap round, which leaves their differences right."""
    sums = np.zeros((signals.shape[1] + 1, len(signals)), np.uint32)
    for tick in range(signals.shape[1]):
        for signal in range(len(signals)):
            sums[tick + 1, signal] = sums[tick, signal] + signals[signal, tick]
    return sums


@compiled(error_model="numpy")
def _fill_windows(
    table: Singles, ticks: Ints, edges: Ints, windows: Ints, sums: NDArray[np.uint32], way: Floats
) -> None:
    """Write each window's features into `table`. Means are square-rooted, so that a rare event counts."""
    for row in range(len(ticks)):
        column = 0
        for window in range(len(windows)):
            within, count = windows[window, 0], windows[window, 3]
            first = max(ticks[row] - windows[window, 1], edges[row, within, 0])
            after = min(ticks[row] + windows[window, 2] + 1, edges[row, within, 1])
            scale = np.float32(1 / (_UNIT * (after - first)))
            early, late, out = sums[first], sums[after], table[row, column:]
            for signal in range(count):
                out[signal] = np.sqrt(np.float32(np.uint32(late[signal] - early[signal])) * scale)
            east, north = way[after, 0] - way[first, 0], way[after, 1] - way[first, 1]
            net = np.sqrt(east * east + north * north)
            out[count] = net / (way[after, 2] - way[first, 2] + 1)
            out[count + 1] = np.sqrt(min(net / (after - first) / 400, 1.0))
            column += count + 2
