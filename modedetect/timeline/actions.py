"""Turn an action sent by Review or My trips into an edit.

An action includes the rows as the person saw them, so it gives the same edit even if it arrives late, after a lost
connection or a retraining. assets/timeline/edits.js does the same in the browser.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from modedetect.errors import Refusal
from modedetect.modes import GAP, MAX_MODES, NOT_MODES, NOT_TRAVEL, UNSURE, Modes
from modedetect.timeline.edits import Circumstances, Edit, Mark, Place, Source
from modedetect.timeline.other_marks import PLACE_KINDS

Time = Annotated[int, Field(ge=0, lt=2**33)]
Name = Annotated[str, Field(max_length=64)]
Corner = tuple[Annotated[float, Field(ge=-90, le=90)], Annotated[float, Field(allow_inf_nan=False)]]
MAX_SPANS, MAX_TEXT, MAX_CORNERS = 20_000, 2000, 500
MAX_PLACE_NAME = 60


class Span(BaseModel):
    """An interval that an action applies to."""

    start: Time
    end: Time
    mode: Name = ""
    """The mode to give it."""
    shown: Name = ""
    """The mode that it had on the screen."""
    labelled: bool = False
    """Whether that was a label, not a detection."""


class DrawnArea(BaseModel):
    id: str = Field(min_length=1, max_length=64)
    corners: list[Corner] = Field(max_length=MAX_CORNERS)


class PlaceChange(BaseModel):
    """The fields of `Place` that the action `place` can set."""

    id: str = Field(min_length=1, max_length=64)
    name: str | None = Field(default=None, max_length=MAX_PLACE_NAME)
    kind: Name | None = None
    points: tuple[Corner, ...] | None = Field(default=None, max_length=MAX_CORNERS)
    visited_at: Time | None = None


class Action(BaseModel):
    """
    - `label`: each span gets its `mode`. That confirms it, if it was shown so.
    - `route`: as `label`, for time that nobody looked at, so the labels are `bulk`.
    - `area`: the `area` is drawn or reshaped, or with no corners removed. `at` is the time that was on the screen.
    - `place`: one of the `places` is named, or two are merged or parted.
    - `wait`: the pause in the span is a wait; with the text `no`, it ends the trip.
    - `split`: cut at `at`.
    - `merge`: two neighbouring spans, the selected one first, become one.
    - `move`: the first span, with its `shown` mode, grows until its edge is at `at`. Only the seconds moved change.
    - `note`, `purpose`: `text` is about the span.
    - `line`: the span, a ride of its `shown` mode, was on the line named `text`, or with no text on none.
    - `not_carried`: the logger lay elsewhere during the span; with the text `no`, it did not.
    - `accept`: the span is right as `shown`, though implausible. Unless it is `labelled`, that also confirms it.
    - `undo`, `redo`: of the edit with the ID `target`.
    """

    id: str = Field(min_length=1, max_length=64)
    action: Literal[
        "label",
        "area",
        "place",
        "route",
        "split",
        "merge",
        "move",
        "note",
        "purpose",
        "wait",
        "line",
        "not_carried",
        "accept",
        "undo",
        "redo",
    ]
    spans: list[Span] = Field(default=[], max_length=MAX_SPANS)
    at: Time | None = None
    area: DrawnArea | None = None
    places: list[PlaceChange] = Field(default=[], max_length=2)
    text: str = Field(default="", max_length=MAX_TEXT)
    target: str | None = Field(default=None, max_length=1000)  # An ID grows each time that its edit is moved.
    order: Name = ""
    blind: bool = False
    present: bool = False
    ruling: bool = False
    mode_ids: dict[Name, Name] = Field(default={}, max_length=MAX_MODES)
    """The ID behind each name of a mode on the page that sent this. Modes may have been renamed since."""


def action_to_edit(action: Action, modes: Modes) -> Edit:
    """Return the edit that an action makes. Raise `Refusal` if the action is incomplete or names an unknown mode."""
    circumstances = Circumstances(action.order, action.blind, action.present, action.ruling)
    if action.action in ("undo", "redo"):
        if not action.target:
            raise Refusal(f"There is nothing to {action.action}.")
        return Edit(action.id, action.action, "corrected", (), action.target, circumstances)
    if action.action == "area":
        if action.area is None or len(action.area.corners) in (1, 2):
            raise Refusal("An area needs three corners or more.")
        area = Place(action.area.id, corners=tuple(action.area.corners), visited_at=action.at)
        return Edit(action.id, action.action, "bulk", circumstances=circumstances, places=(area,))
    if action.action == "place":
        return Edit(action.id, action.action, "corrected", circumstances=circumstances, places=_places(action))
    action = _with_current_names(action, modes)
    # An answer given before its mode was removed is kept, as that mode's other labels are.
    known = (*modes.names, *NOT_MODES, *(mode.name for mode in modes.removed if mode.id in action.mode_ids.values()))
    marks = _marks(action)
    for mark in marks:
        if mark.kind != "cut" and mark.end <= mark.start:
            raise Refusal("An interval must end after it starts.")
        if mark.kind == "label" and mark.value not in known:
            raise Refusal(f"{mark.value} is not one of this study's modes.")
    if action.action == "route":
        return Edit(action.id, action.action, "bulk", tuple(marks), None, circumstances)
    unchanged = action.action in ("label", "accept") and all(s.mode == s.shown for s in action.spans)
    source: Source = "confirmed" if unchanged else "corrected"
    return Edit(action.id, action.action, source, tuple(marks), None, circumstances)


def _places(action: Action) -> tuple[Place, ...]:
    if not action.places:
        raise Refusal("This does not say which place it is about.")
    if wrong := [one.kind for one in action.places if one.kind and one.kind not in PLACE_KINDS]:
        raise Refusal(f"{wrong[0]} is not a kind of place. Choose from {', '.join(PLACE_KINDS)}.")
    return tuple(
        Place(**one.model_dump())._replace(name=one.name and " ".join(one.name.split())) for one in action.places
    )


def _with_current_names(action: Action, modes: Modes) -> Action:
    """Return the action under today's names. Without `mode_ids`, a name that no mode has now may be a former one."""
    former = {name: mode.id for mode in modes.modes for name in mode.former_names if name not in modes.names}
    names = modes.current_names(former | action.mode_ids)
    if not names:
        return action
    spans = [
        span.model_copy(update={"mode": names.get(span.mode, span.mode), "shown": names.get(span.shown, span.shown)})
        for span in action.spans
    ]
    return action.model_copy(update={"spans": spans})


def _marks(action: Action) -> list[Mark]:
    match action.action, action.spans, action.at:
        case "label" | "route", [_, *_] as spans, _:
            return [Mark("label", span.start, span.end, span.mode, span.shown) for span in spans]
        case "accept", [span], _:
            label = Mark("label", span.start, span.end, span.mode, span.shown)
            return [label] * (not span.labelled) + [Mark("accept", span.start, span.end, shown=span.shown)]
        case "split", _, int(at):
            return [Mark("cut", at, at)]
        case "merge", [selected, other], _:
            return [_merge(selected, other)]
        case "move", [growing, *_], int(at):
            return [_extend(growing, at)]
        case ("note" | "purpose" | "wait" | "not_carried") as kind, [span], _:
            return [Mark(kind, span.start, span.end, action.text)]
        case "line", [span], _:
            return [Mark("line", span.start, span.end, action.text, span.shown)]
    raise Refusal(f"This {action.action} does not say where it applies.")


def _merge(selected: Span, other: Span) -> Mark:
    """Return the mark that makes one row of two: a join of like detections, or the selected row's mode for both."""
    start, end = min(selected.start, other.start), max(selected.end, other.end)
    both_legs = selected.shown not in NOT_TRAVEL and other.shown not in NOT_TRAVEL
    if not (selected.labelled or other.labelled) and (both_legs or selected.shown == other.shown):
        return Mark("join", start, end)
    if selected.shown == GAP:
        return _extend(selected, start if other.start < selected.start else end)
    return Mark("label", start, end, selected.shown, selected.shown)


def _extend(row: Span, to: int) -> Mark:
    """Return the mark that moves a row's start or end outwards to a time."""
    mode = UNSURE if row.shown == GAP else row.shown
    if to < row.start:
        return Mark("extend_start", to, row.start, shown=mode)
    return Mark("extend_end", row.end, to, shown=mode)
