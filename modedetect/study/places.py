"""Reading a participant's trips and places, and naming, merging and parting places."""

import uuid
from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.intervals import containing_span, spans_of
from modedetect.modes import Modes
from modedetect.study.access import Study, require_team
from modedetect.study.edits import act, to_seconds
from modedetect.study.modelling.method_inputs import read_network
from modedetect.study.participants import timezone_of
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_detections, read_edits, read_path
from modedetect.timeline.actions import MAX_PLACE_NAME, Action, PlaceChange
from modedetect.timeline.edits import Entry, Place
from modedetect.timeline.measuring import overlay_on_path
from modedetect.timeline.trips.itinerary import Itinerary, ItineraryInputs, build_itinerary
from modedetect.timeline.trips.places import stay_centres
from modedetect.traces.geometry import distance_m
from modedetect.traces.limits import TraceLimits

APART_M = 25
"""Stays that are closer than this cannot be told apart."""


def read_itinerary(
    study: Study, participant: str, detections: pd.DataFrame | None = None, entries: Sequence[Entry] | None = None
) -> tuple[pd.DataFrame, Itinerary]:
    """Return a participant's timeline with its trips and places. Pass the detections and edits if they are at hand."""
    modes, stay_s = read_settings(study, Modes), read_settings(study, TraceLimits).stay_s
    entries = read_edits(study, participant) if entries is None else entries
    detections = read_detections(study, participant) if detections is None else detections
    rows, path = overlay_on_path(detections, read_path(study, participant), entries, modes)
    around = ItineraryInputs(modes, stay_s, read_network(study), timezone_of(study, participant))
    return rows, build_itinerary(rows, path, entries, around)


def plan_parting(study: Study, participant: str, at: int) -> list[PlaceChange]:
    """Return the changes that make a place of its own of the stay at a time. Each stay goes to the nearer one."""
    require_team(study)
    rows, itinerary = read_itinerary(study, participant)
    row = containing_span(spans_of(rows), np.array([at]))[0]
    if row < 0 or itinerary.place[row] < 0:
        raise Refusal("There is no stay at a place at that time.")
    place, stays = itinerary.places[itinerary.place[row]], np.flatnonzero(itinerary.place == itinerary.place[row])
    centres = np.column_stack(stay_centres(read_path(study, participant), *spans_of(rows.iloc[stays]))).round(6)
    here, points = centres[stays == row][0], np.array(place.points).reshape(-1, 2)
    metres = distance_m(*points.T, *here)
    if len(points) > 1:  # Merged places come apart as they were.
        kept, parted = np.delete(points, metres.argmin(), axis=0), points[metres.argmin()]
    elif metres.min(initial=np.inf) >= APART_M:
        kept, parted = points, here
    else:
        metres = np.nan_to_num(distance_m(*centres.T, *here))
        kept, parted = centres[[metres.argmax()]], here
        if metres.max() < APART_M:
            raise Refusal(f"The stays at this place lie within {APART_M} m of this one, so they cannot be told apart.")
    return [
        _change(place, points=kept.tolist()),
        _change(Place(uuid.uuid4().hex, visited_at=at), points=[parted.tolist()]),
    ]


def plan_merging(study: Study, participant: str, ids: Sequence[str]) -> list[PlaceChange]:
    """Return the changes that make two places one. It has the name and kind of the first that has any."""
    require_team(study)
    places = {place.id: place for place in read_itinerary(study, participant)[1].places}
    if len(ids) != 2 or len(set(ids) & set(places)) != 2:
        raise Refusal("Choose two different places of this participant.")
    first, second = (places[id] for id in ids)
    points = (*(first.points or ()), *(second.points or ()))
    return [
        _change(first, name=first.name or second.name, kind=first.kind or second.kind, points=points),
        _change(second, name="", kind="", points=()),
    ]


def set_place(study: Study, participant: str, place: int, name: str | None = None, kind: str | None = None) -> None:
    """Give a name or a kind to the place with this number in the table `places`. An empty text takes one back."""
    if name and len(name) > MAX_PLACE_NAME:
        raise Refusal(f"The name of a place has at most {MAX_PLACE_NAME} characters.")
    [found] = _numbered(study, participant, place)
    _save(study, participant, [_change(found, name=name, kind=kind, points=found.points)])


def merge_places(study: Study, participant: str, place: int, other: int) -> None:
    """Make two places one, by their numbers in the table `places`. Later places are then numbered anew."""
    ids = [found.id for found in _numbered(study, participant, place, other)]
    _save(study, participant, plan_merging(study, participant, ids))


def part_place(study: Study, participant: str, at: str | pd.Timestamp) -> None:
    """Make a place of its own of the stay at a time, with the stays that are nearer to it than to their place."""
    _save(study, participant, plan_parting(study, participant, to_seconds(at)))


def _change(place: Place, **fields: object) -> PlaceChange:
    return PlaceChange.model_validate({"id": place.id, "visited_at": place.visited_at, **fields})


def _numbered(study: Study, participant: str, *numbers: int) -> list[Place]:
    places = read_itinerary(study, participant)[1].places
    if wrong := [number for number in numbers if number not in range(1, len(places) + 1)]:
        raise Refusal(f"{participant} has no place {wrong[0]!r}. Give a number from the table of places.")
    return [places[int(number) - 1] for number in numbers]


def _save(study: Study, participant: str, changes: list[PlaceChange]) -> None:
    act(study, participant, [Action(id=uuid.uuid4().hex, action="place", places=changes)])
