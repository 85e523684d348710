"""The lines that a participant's rides were on. A study without lines loads nothing for this."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from modedetect.formats.transit.network import KINDS
from modedetect.intervals import spans_from, spans_of
from modedetect.modes import Modes
from modedetect.store import cached_tables
from modedetect.store.maps import stops
from modedetect.study.access import Study, require_participant
from modedetect.study.caching import DETECTIONS, cache_key, settings_key
from modedetect.study.settings import read_settings
from modedetect.study.streets.area import read_visible_network, visible_squares
from modedetect.study.timelines import read_path
from modedetect.timeline.edits import Entry
from modedetect.timeline.trips.chosen_lines import chosen_lines
from modedetect.transit.naming import ENDS, describe_candidates, name_rides
from modedetect.transit.network import Network
from modedetect.transit.rides import measure_rides

LINE_COLUMNS = ("line", "board_stop", "alight_stop")
_STOP_POSITIONS = [f"{end}_{axis}" for end in ENDS for axis in ("lat", "lon")]
_CACHE_NAME = "lines"


class LineFinder:
    """Matches the rides of a study's participants to its lines."""

    def __init__(self, study: Study) -> None:
        self._study, self._modes = study, read_settings(study, Modes)
        self._kinds: dict[str, list[str]] = defaultdict(list)
        for kind in KINDS if stops.sources(study.folder)["lines"].any() else ():
            if mode := self._modes.standing_for(kind):
                self._kinds[mode].append(kind)

    def name_legs(self, legs: pd.DataFrame, path: pd.DataFrame, entries: Sequence[Entry]) -> pd.DataFrame:
        """Return LINE_COLUMNS and the stops' positions for those of the legs that are rides, by the legs' index."""
        named = [
            name_rides(
                self._network, kinds, measure_rides(path, spans_of(rides)), chosen_lines(entries, rides)
            ).set_axis(rides.index)
            for mode, kinds in self._kinds.items()
            if len(path) > 1 and len(rides := legs[legs["mode"] == mode])
        ]
        return pd.concat(named) if named else _no_lines()

    def list_named(self, legs: pd.DataFrame, path: pd.DataFrame, entries: Sequence[Entry]) -> list[dict[Any, Any]]:
        """Return the `start`, `end`, `mode` and `line` of each leg whose line is known."""
        named = legs[["start", "end", "mode"]].join(self.name_legs(legs, path, entries)["line"], how="inner")
        return list(named[named["line"] != ""].to_dict("records"))

    def name_legs_cached(
        self, participant: str, legs: pd.DataFrame, path: pd.DataFrame, entries: Sequence[Entry]
    ) -> pd.DataFrame:
        """Return `name_legs` for a participant's stored path. Only an edit of a ride makes it match them again."""
        if not self._kinds or (rides := legs.loc[legs["mode"].isin(self._kinds), ["start", "end", "mode"]]).empty:
            return _no_lines()
        folder, key = self._study.folder, require_participant(self._study, participant)
        inputs = cache_key(self._input_keys.get(key), rides.to_dict("list"), chosen_lines(entries, rides))
        stored, tables = cached_tables.read(folder, _CACHE_NAME, key)
        if stored != inputs:
            tables = {"table": self.name_legs(rides, path, entries).sort_index()}
            cached_tables.write(folder, _CACHE_NAME, key, inputs, tables)
        return tables["table"].set_axis(rides.index[: len(tables["table"])])

    @cached_property
    def _network(self) -> Network:
        return read_visible_network(self._study)

    @cached_property
    def _input_keys(self) -> dict[int, str]:
        """A cache key for each participant's path, with the code and the lines that the actor may see."""
        common = settings_key(self._study), visible_squares(self._study)
        paths = cached_tables.read_keys(self._study.folder, DETECTIONS)
        return {key: cache_key(common, path) for key, path in paths.items()}

    def describe_leg(self, participant: str, start: int, end: int) -> dict[str, Any] | None:
        """Return the `modes` that have lines, an interval's `candidates` of each `mode`, and the modes `onFoot`."""
        if not self._kinds or len(path := read_path(self._study, participant)) < 2:
            return None
        network, ride = self._network, measure_rides(path, spans_from([(start, end)]))
        candidates = [
            candidate | {"mode": mode}
            for mode, kinds in self._kinds.items()
            for candidate in describe_candidates(network, kinds, ride)
        ]
        on_foot = [mode.name for mode in self._modes.modes if mode.group == "walk"]
        return {"modes": list(self._kinds), "onFoot": on_foot, "candidates": candidates}


def _no_lines() -> pd.DataFrame:
    texts = {name: pd.array([], dtype=str) for name in LINE_COLUMNS}
    return pd.DataFrame(texts | dict.fromkeys(_STOP_POSITIONS, np.empty(0)))
