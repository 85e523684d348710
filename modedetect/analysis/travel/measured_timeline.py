"""One participant's timeline with their path, from which every table of results takes its times and distances."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from modedetect.analysis.travel.counting import Counting
from modedetect.analysis.travel.halts import SHORTEST_S, find_halts
from modedetect.analysis.travel.valid_days import Waves, calendar_days
from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import FOREVER, Spans, overlap_s, spans_of
from modedetect.modes import NOT_TRAVEL, STAYING, Modes
from modedetect.timeline.edits import REVIEWED, TRUTH, Entry
from modedetect.timeline.legs import travelled_m
from modedetect.timeline.other_marks import not_carried_spans, trip_purposes
from modedetect.timeline.trips.itinerary import Itinerary, ItineraryInputs, build_itinerary
from modedetect.timeline.trips.place_kinds import UNKNOWN
from modedetect.traces.geometry import wrap_degrees
from modedetect.traces.limits import TraceLimits
from modedetect.traces.path import LONGEST_THINNED_S
from modedetect.traces.silences import Step
from modedetect.transit.network import Network

LEG_SECONDS = ("active", "halt", "checked", "reviewed", "unseen")


@dataclass(frozen=True)
class ResultSettings:
    """The settings that results depend on."""

    modes: Modes
    limits: TraceLimits
    counting: Counting
    day_start_hour: int
    travel_modes: tuple[str, ...]
    """Every mode that a leg can have: the study's modes, any that only the Hanoi rules name, and `other`."""


@dataclass
class MeasuredTimeline:
    """A timeline and its path, with what several tables need of them computed once."""

    rows: pd.DataFrame
    path: pd.DataFrame
    """These two are as `timeline.measuring.overlay_on_path` gives them."""
    entries: Sequence[Entry]
    """The edits in force."""
    waves: Waves
    zone: str
    rules: ResultSettings
    network: Network = field(default_factory=Network.of)
    true_itinerary: Itinerary | None = None
    """Of a masked timeline, whose own rows and path cannot tell its trips and places."""

    @property
    def silence_s(self) -> int:
        """The longest step of the path that still counts as time with fixes."""
        return max(self.rules.limits.gap_s, LONGEST_THINNED_S)

    @cached_property
    def not_carried(self) -> Spans:
        """The intervals in which the logger was not carried."""
        return not_carried_spans(self.entries)

    @cached_property
    def spans(self) -> Spans:
        return spans_of(self.rows)

    @cached_property
    def mode_codes(self) -> tuple[Ints, list[str]]:
        """A number for each row's mode, and the modes that they stand for."""
        codes, names = pd.factorize(self.rows["mode"].array)
        return codes, list(names)

    def is_in(self, modes: Sequence[str]) -> Bools:
        """Return which rows have one of these modes."""
        codes, names = self.mode_codes
        return np.array([name in modes for name in names], bool)[codes]

    @cached_property
    def is_leg(self) -> Bools:
        return ~self.is_in(NOT_TRAVEL)

    @cached_property
    def is_checked(self) -> Bools:
        return np.asarray(self.rows["source"].isin(TRUTH))

    @cached_property
    def is_reviewed(self) -> Bools:
        return np.asarray(self.rows["source"].isin(REVIEWED))

    @cached_property
    def is_active(self) -> Bools:
        """Which rows give active minutes: those of an active mode, unless they are implausible or of uncertain time."""
        in_active_mode = self.is_in([mode.name for mode in self.rules.modes.modes if mode.active])
        return in_active_mode & self.is_timed & self.is_plausible

    @cached_property
    def is_plausible(self) -> Bools:
        return np.asarray(self.rows["implausible"] == "")

    @cached_property
    def is_timed(self) -> Bools:
        return np.asarray(self.rows["time_known"])

    @cached_property
    def is_traced(self) -> Bools:
        """Which rows have a fix or a distance. A label over a logger that lay silent has neither."""
        start, end = self.spans
        return (self.unobserved_s(start, end) < end - start) | (travelled_m(self.path, start, end) > 0)

    @cached_property
    def is_unseen(self) -> Bools:
        return np.asarray(self.is_leg & ~(self.rows["seen"].to_numpy() & self.is_traced))

    def seconds_in(self, chosen: Bools, start: Ints, end: Ints) -> Ints:
        """Return how many seconds of each interval lie in the chosen rows."""
        return overlap_s((self.spans[0][chosen], self.spans[1][chosen]), start, end)

    @cached_property
    def _halts(self) -> Spans:
        return find_halts(self.path, self.silence_s)

    @cached_property
    def _can_halt(self) -> Bools:
        """Which rows may lose time to halts: active legs with fixes. A label without fixes counts in full."""
        observed_s = self.spans[1] - self.spans[0] - self.unobserved_s(*self.spans)
        return self.is_active & (observed_s >= SHORTEST_S)

    def measure_legs(self, row: Ints, start: Ints, end: Ints) -> dict[str, Floats | Ints]:
        """Return `distance_m`, and the seconds of each of LEG_SECONDS, of intervals that lie within a leg's `row`."""
        halt_s = overlap_s(self._halts, start, end) * self._can_halt[row]
        return {
            "distance_m": travelled_m(self.path, start, end),
            "active_s": (end - start) * self.is_active[row] - halt_s,
            "halt_s": halt_s,
            "checked_s": (end - start) * self.is_checked[row],
            "reviewed_s": (end - start) * self.is_reviewed[row],
            "unseen_s": (end - start) * self.is_unseen[row],
        }

    def unobserved_s(self, start: Ints, end: Ints) -> Ints:
        """Return the seconds of each interval that lie in a gap between fixes, or outside the trace."""
        t = np.concatenate([[-FOREVER], self.path["t"].to_numpy(float), [FOREVER]])
        silent = np.flatnonzero((np.diff(t) > self.silence_s) | np.append(self.path["step"] >= Step.ELSEWHERE, True))
        return overlap_s((np.floor(t[silent]).astype(np.int64), np.floor(t[silent + 1]).astype(np.int64)), start, end)

    @cached_property
    def itinerary(self) -> Itinerary:
        around = ItineraryInputs(self.rules.modes, self.rules.limits.stay_s, self.network, self.zone)
        return self.true_itinerary or build_itinerary(self.rows, self.path, self.entries, around)

    @property
    def trip_of_row(self) -> Ints:
        """Each row's trip, counted from 0, or -1 between trips."""
        return self.itinerary.trip

    @cached_property
    def trip_spans(self) -> Spans:
        first, last = self.itinerary.trip_rows()
        return self.spans[0][first], self.spans[1][last]

    @cached_property
    def is_wait(self) -> Bools:
        return self.is_in(STAYING) & (self.trip_of_row >= 0)

    def is_at(self, kinds: Sequence[str]) -> Bools:
        """Return which rows are stays at a place of one of these kinds."""
        return np.array([*(kind in kinds for kind in self.itinerary.kinds), False])[self.itinerary.place]

    @cached_property
    def purposes(self) -> np.ndarray:
        """The purpose that was given to each trip, or else the kind of its destination, or else an empty text."""
        kinds = np.array([*("" if kind == UNKNOWN else kind for kind in self.itinerary.kinds), ""], object)
        given = np.array(trip_purposes(self.entries, self.trip_spans), object)
        return np.where(given != "", given, kinds[self.itinerary.destination[self.itinerary.trip_rows()[1]]])

    @cached_property
    def days(self) -> pd.DataFrame:
        """`date`, `start`, `end` and `wave` of every day from the first to the last."""
        return calendar_days(self.rows, self.zone, self.rules.day_start_hour, self.waves)

    def date_and_wave(self, t: Ints) -> dict[str, pd.api.extensions.ExtensionArray]:
        """Return the `date` and `wave` of times within the timeline."""
        day = np.searchsorted(self.days["end"].to_numpy(), t, "right")
        return {name: self.days[name].array.take(day) for name in ("date", "wave")}

    def position(self, t: Floats | Ints) -> tuple[Floats, Floats]:
        """Return the latitude and longitude at each time.

        In a gap, that is the position of the nearer fix if it is within `silence_s`, and otherwise missing.
        """
        times, lat, lon = (self.path[name].to_numpy(float) for name in ("t", "lat", "lon"))
        if not len(times):
            return np.full(len(t), np.nan), np.full(len(t), np.nan)
        after = np.searchsorted(times, t).clip(max=len(times) - 1)
        before = (after - 1).clip(min=0)
        step_s = times[after] - times[before]
        share = ((t - times[before]) / np.maximum(step_s, 1e-9)).clip(0, 1)
        share = np.where(step_s > self.silence_s, share.round(), share)
        known = np.minimum(np.abs(t - times[before]), np.abs(times[after] - t)) <= self.silence_s
        north = lat[before] + share * (lat[after] - lat[before])
        east = wrap_degrees(lon[before] + share * wrap_degrees(lon[after] - lon[before]))
        return np.where(known, north, np.nan), np.where(known, east, np.nan)
