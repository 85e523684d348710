"""Loading participants' measured timelines from their stored detections and paths. No fixes are read."""

from collections.abc import Sequence

import pandas as pd

from modedetect.analysis.travel.counting import Counting
from modedetect.analysis.travel.measured_timeline import MeasuredTimeline, ResultSettings
from modedetect.methods.registry import method_info
from modedetect.modes import OTHER, Modes
from modedetect.study.access import Study
from modedetect.study.modelling.method_inputs import read_network
from modedetect.study.modelling.models import chosen_model
from modedetect.study.overview import waves_of_each
from modedetect.study.participants import timezones
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_detections, read_edits, read_path
from modedetect.timeline.days import Calendar
from modedetect.timeline.edits import Entry
from modedetect.timeline.measuring import overlay_on_path
from modedetect.timeline.overlay import NO_DETECTIONS
from modedetect.timeline.silent_steps import NO_PATH
from modedetect.traces.limits import TraceLimits


def read_result_settings(study: Study) -> ResultSettings:
    """Read the settings that results depend on."""
    modes = read_settings(study, Modes)
    of_method = map(modes.name_of, method_info(chosen_model(study).method).own_modes)
    return ResultSettings(
        modes,
        read_settings(study, TraceLimits),
        read_settings(study, Counting),
        read_settings(study, Calendar).day_start_hour,
        tuple(dict.fromkeys([*modes.names, *of_method, OTHER])),
    )


class TimelineLoader:
    """Loads one participant at a time. The settings, stops, zones and waves are read only once."""

    def __init__(self, study: Study) -> None:
        self.study, self.rules, self._zones = study, read_result_settings(study), timezones(study)
        self._network, self._waves = read_network(study), waves_of_each(study)

    def of(self, participant: str | None, detected: bool = True) -> MeasuredTimeline:
        """Load a participant's timeline: an empty one for None, and only their edits unless `detected`."""
        entries = [] if participant is None else read_edits(self.study, participant)
        found, path = NO_DETECTIONS, NO_PATH
        if participant is not None and detected:
            found, path = read_detections(self.study, participant), read_path(self.study, participant)
        return self.measure(participant, found, path, entries)

    def measure(
        self, participant: str | None, found: pd.DataFrame, path: pd.DataFrame, entries: Sequence[Entry]
    ) -> MeasuredTimeline:
        """Return the timeline that some detections and edits give on a participant's path."""
        return MeasuredTimeline(
            *overlay_on_path(found, path, entries, self.rules.modes),
            entries,
            self._waves.get(participant or "", []),
            self._zones.get(participant or "", "UTC"),
            self.rules,
            self._network,
        )
