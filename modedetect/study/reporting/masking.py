"""Masking a study's timelines for sharing, with circles that are stored the first time that they are needed."""

from typing import NamedTuple

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.exports.masking.circles import HiddenAreas, frequent_places, new_hidden_places
from modedetect.exports.masking.hidden_travel import find_hidden_travel, fit_factors, sum_by_mode
from modedetect.exports.masking.masked_timeline import mask_timeline
from modedetect.exports.sharing import Sharing, secret_of
from modedetect.intervals import FOREVER, Spans
from modedetect.progress import Progress, progress_part
from modedetect.store import hidden_places
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.reporting.timeline_loader import TimelineLoader
from modedetect.study.settings import read_settings


class Mask(NamedTuple):
    """What is hidden of one participant."""

    areas: HiddenAreas
    spans: Spans


class Masker:
    """Gives each participant's timeline as it may be shared. Making one stores the circles that are still missing.

    The caller holds the data lock, and has brought the study's detections up to date.
    """

    def __init__(self, study: Study, progress: Progress) -> None:
        require_owner(study)
        self._loader, self._keys = TimelineLoader(study), visible_participants(study)
        self._present, self._hidden_m = study.as_of(FOREVER), read_settings(study, Sharing).hidden_m
        self._places = hidden_places.read_all(study.folder)
        self._drawn_before = set(self._places)
        self.new_places = 0
        """How many places got a circle now, of participants of whom something was shared before."""
        if study.folder.as_of != FOREVER:
            # A place that has become frequent since must be hidden in the past too.
            refresh_detections(self._present, progress=progress_part(progress, 0, 0.2))
            loader = TimelineLoader(self._present)
            for id, key in visible_participants(self._present).items():
                progress(0.2, "Finding frequent places")
                self._draw_circles(key, loader.of(id))
        sums = []
        for number, (id, key) in enumerate(self._keys.items()):
            progress(0.2 + 0.8 * number / len(self._keys), "Hiding frequent places")
            timeline = self._loader.of(id)
            self._draw_circles(key, timeline)
            sums.append(sum_by_mode(find_hidden_travel(timeline, self._areas(id))))
        self._factors = fit_factors(sums)

    def load(self, participant: str | None) -> tuple[MeasuredTimeline, Mask]:
        """Return a participant's masked timeline, and what it hides. None gives an empty one."""
        timeline, areas = self._loader.of(participant), self._areas(participant)
        hidden = find_hidden_travel(timeline, areas)
        return mask_timeline(timeline, hidden, self._factors), Mask(areas, hidden.spans)

    def _areas(self, participant: str | None) -> HiddenAreas:
        return HiddenAreas([] if participant is None else self._places.get(self._keys[participant], []), self._hidden_m)

    def _draw_circles(self, key: int, timeline: MeasuredTimeline) -> None:
        # The secrets come from the study's own, so a backup from before the first export draws the same circles.
        folder, own = self._present.folder, self._places.get(key, [])
        others = [place for other, places in self._places.items() if other != key for place in places]
        new = new_hidden_places(
            frequent_places(timeline), own, others, lambda number: secret_of(folder.uid(), key, f"circle {number}")
        )
        if new:
            hidden_places.add(folder, key, new)
            self._places[key] = [*own, *new]
            self.new_places += len(new) * (key in self._drawn_before)
