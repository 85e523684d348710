"""Choose which device to follow at each time, where a person has several.

Time is cut into slots. A device scores in a slot for travelling, and far less for just recording, so a phone wins over
a tablet at home however often that logs. A change of device costs little where the two are together, and is all but
barred where they are apart. The choice is the sequence of devices with the highest score (Viterbi's algorithm).
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import DAY_S
from modedetect.traces.geometry import to_xyz
from modedetect.traces.runs import mask_ranges, runs

SLOT_S = 300
SILENCE_S = 1800
"""A device is not recording between two fixes that are further apart than this."""
HOLD_S = DAY_S // 2
"""How long after its last fix a device still shows that the person is not with another, unless that one travels."""
LONGEST_SLEEP_S = 7 * DAY_S
TRAVEL_M, TOGETHER_M = 100, 500
"""Distances beyond what the fixes' errors explain."""
_USUAL_ERROR_M, _COARSE_M = 20, 100

_RECORDING, _DETAIL, _TRAVEL, _OUT_OF_USE = 0.5, 10, 1000, -1e4
"""Scores for one slot."""
_TOGETHER, _APART, _BARRED = 3, 1000, 1e6
"""Costs of a change of device."""


def _widen(mask: Bools, slots: int = 3) -> Bools:
    rows = np.flatnonzero(mask)
    return mask_ranges((rows - slots).clip(min=0), (rows + slots + 1).clip(max=len(mask)), len(mask))


class _Device:
    """What one device did in each slot, from its fixes by minute."""

    def __init__(self, minutes: pd.DataFrame, edges: Floats) -> None:
        self.t, self.last = minutes["t"].to_numpy(), minutes["last"].to_numpy()
        # The median of three neighbours leaves a journey as it is, and takes a lone stray out.
        xyz = np.pad(to_xyz(minutes["lat"], minutes["lon"]), ((1, 1), (0, 0)), "reflect")
        self._xyz = np.median([xyz[:-2], xyz[1:-1], xyz[2:]], axis=0)
        self._error = 2 * np.nan_to_num(minutes["accuracy"].to_numpy(), nan=_USUAL_ERROR_M)
        self._slot, self._slots = np.searchsorted(edges, self.t, "right") - 1, len(edges) - 1

        before, after = self._around(edges[:-1])
        count = np.bincount(self._slot, minutes["fixes"], self._slots)
        silence = np.where(before < after, self.t[after] - self.t[before], np.inf)
        self.recording: Bools = (count > 0) | (silence <= SILENCE_S)
        self.ended: Bools = edges[:-1] > self.t[-1]
        asleep = silence <= np.where(self._moved_m(before, after) < TOGETHER_M, LONGEST_SLEEP_S, DAY_S)
        self.in_use: Bools = self.recording | asleep | (self.ended & (edges[:-1] < self.t[-1] + HOLD_S))
        self.travelling = self._find_travel()

        spacing = np.where(count > 0, SLOT_S / count.clip(min=1), silence.clip(SLOT_S, SILENCE_S))
        self.detail: Floats = 1 - np.log(spacing.clip(min=1)) / np.log(2 * SILENCE_S)
        """From 0 to 1: how well a route would show."""
        self.detail[self._error[after] > 2 * _COARSE_M] /= 2

    def _around(self, times: Floats) -> tuple[Ints, Ints]:
        """Return the fix before and the fix after each time. Beyond the first or the last fix, both are that one."""
        after = np.searchsorted(self.t, times)
        return (after - 1).clip(min=0), after.clip(max=len(self.t) - 1)

    def _moved_m(self, a: Ints, b: Ints) -> Floats:
        return np.asarray(np.linalg.norm(self._xyz[b] - self._xyz[a], axis=1) - self._error[a] - self._error[b])

    def _find_travel(self) -> Bools:
        rows = np.arange(len(self.t))
        first, after = runs(np.cumsum(np.diff(self.t, prepend=self.t[0]) > SILENCE_S))
        last_before_silence = np.repeat(after - 1, after - first)
        travelling = np.zeros(self._slots, bool)
        for lag_s in (SLOT_S, 3 * SLOT_S):  # The short lag sees a trip round the block, and the long one a stroll.
            later = np.minimum(np.searchsorted(self.t, self.t + lag_s), last_before_silence)
            moved = self._moved_m(rows, later) > TRAVEL_M
            travelling |= mask_ranges(self._slot[moved], self._slot[later[moved]] + 1, self._slots)
        return travelling

    def unseen_trips(self) -> list[slice]:
        """Return the slots of each silence that ends at another place."""
        rows = np.flatnonzero((np.diff(self.t) > SILENCE_S) & (np.diff(self.t) <= DAY_S))
        rows = rows[self._moved_m(rows, rows + 1) > TOGETHER_M]
        return [slice(self._slot[row], self._slot[row + 1] + 1) for row in rows]

    def whereabouts(self, times: Floats) -> tuple[list[Floats], Floats]:
        """Return where it may be at each time (at the fix before, at the one after, or between), and the error."""
        before, after = self._around(times)
        between = np.column_stack([np.interp(times, self.t, axis) for axis in self._xyz.T])
        return [self._xyz[before], between, self._xyz[after]], np.minimum(self._error[before], self._error[after])


def _scores(device: _Device, devices: Sequence[_Device]) -> Floats:
    others_travel = np.any([other.travelling for other in devices if other is not device], axis=0)
    # Devices that are carried together see a trip start in different slots. That is no reason to change.
    travelling = device.travelling | (others_travel & device.recording & _widen(device.travelling))
    scores = device.recording * (_RECORDING + device.detail / 1e4) + travelling * (_TRAVEL + _DETAIL * device.detail)
    for slots in device.unseen_trips():
        if not others_travel[slots].any():
            scores[slots] += 2 * _RECORDING + _TRAVEL / (slots.stop - slots.start)
    return np.where(device.in_use, scores, _OUT_OF_USE)


def _change_costs(old: _Device, new: _Device, slots: Ints, times: Floats) -> Floats:
    """Return the cost of changing from one device to another at the start of each of these slots."""
    (here, old_error), (there, new_error) = old.whereabouts(times), new.whereabouts(times)
    apart_m = np.min([np.linalg.norm(a - b, axis=1) for a in here for b in there], axis=0) - old_error - new_error
    starts = ~new.in_use[(slots - 1).clip(min=0)]
    succeeds = ~old.in_use[slots] | (old.ended[(slots + 1).clip(max=len(old.ended) - 1)] & starts)
    # A device that records only rides takes over, and hands back, some way from where the other one lies.
    ride = _widen(old.travelling | new.travelling) & _widen(~old.recording | ~new.recording)
    return np.select([(apart_m < TOGETHER_M) | succeeds, ride[slots] | starts], [_TOGETHER, _APART], _BARRED)


def _best_sequence(scores: Floats, costs: Floats) -> Ints:
    """Return the best device for each step, given scores by step and device, and costs by step, new and old device."""
    total, came_from = scores[0], np.zeros(scores.shape, np.int64)
    for step in range(1, len(scores)):
        options = total - costs[step]
        came_from[step], total = options.argmax(axis=1), options.max(axis=1) + scores[step]
    chosen = np.full(len(scores), total.argmax())
    for step in range(len(scores) - 1, 0, -1):
        chosen[step - 1] = came_from[step, chosen[step]]
    return chosen


def _time_of_change(old: _Device, new: _Device, edge: float) -> float:
    """Return the slots' edge, or a time near it if the old device stops before it or the new one starts after it."""
    last = old.last[slice(*np.searchsorted(old.last, [edge - SLOT_S, edge + SLOT_S]))]
    if len(last) and last[-1] < edge:
        return float(last[-1]) + 0.001
    first = new.t[slice(*np.searchsorted(new.t, [edge - SLOT_S, edge + SLOT_S]))]
    return float(first[0]) if len(first) and first[0] > edge else edge


def choose_devices(minutes: Sequence[pd.DataFrame]) -> tuple[Floats, Ints]:
    """Return the times from which another device is followed (the first is -inf), and that device's position.

    `minutes` holds a table of `devices.by_minute` for each of two devices or more.
    """
    start, end = min(rows["t"].iloc[0] for rows in minutes), max(rows["t"].iloc[-1] for rows in minutes)
    edges = np.arange(start // SLOT_S, end // SLOT_S + 2) * SLOT_S
    devices = [_Device(rows, edges) for rows in minutes]
    scores = np.column_stack([_scores(device, devices) for device in devices])
    # A change can pay only where something changes, so the slots between such times are taken as one step.
    states = [state for device in devices for state in (device.in_use, device.recording, device.travelling)]
    steps, _ = runs(scores.argmax(axis=1), *states)
    costs = np.zeros((len(steps), len(devices), len(devices)))
    for new, old in np.argwhere(~np.eye(len(devices), dtype=bool)):
        costs[:, new, old] = _change_costs(devices[old], devices[new], steps, edges[steps])
    chosen = _best_sequence(np.add.reduceat(scores, steps), costs)
    first, _ = runs(chosen)
    changes = [_time_of_change(devices[chosen[n - 1]], devices[chosen[n]], edges[steps[n]]) for n in first[1:]]
    return np.maximum.accumulate([-np.inf, *changes]), chosen[first]
