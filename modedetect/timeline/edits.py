"""What an edit is, and which edits of a log are in force."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Source = Literal["confirmed", "corrected", "imported", "bulk"]
DETECTED = "detected"
REVIEWED = ("confirmed", "corrected")
TRUTH = (*REVIEWED, "imported")
"""The sources that train and score."""

RETIRE = "retire"
"""The action that ends another edit for good, because its import was removed or replaced."""

Kind = Literal[
    "label", "cut", "join", "extend_start", "extend_end", "note", "purpose", "wait", "line", "not_carried", "accept"
]
EXTENSIONS: tuple[Kind, ...] = ("extend_start", "extend_end")
"""A moved boundary: the mark's seconds go to the row after it, or to the row before it. `shown` is that row's mode."""


class Mark(NamedTuple):
    """One statement about an interval, such as a label or a note. A cut has no length. Cuts and joins name no mode."""

    kind: Kind
    start: int
    end: int
    value: str = ""
    """A label's mode, or an imported name that the study's modes give a meaning; a note; a purpose; a line."""
    shown: str = ""
    """The mode that the person saw there."""
    wording: str = ""
    """A label as it was given, if its mode has been renamed since."""


Position = tuple[float, float]
"""A latitude and a longitude."""


class Place(NamedTuple):
    """What someone said about one of a participant's places. A field that is None stays as it was."""

    id: str
    name: str | None = None
    kind: str | None = None
    """One of the purposes, or `other`. If it is empty, one is proposed."""
    points: tuple[Position, ...] | None = None
    """The stays near any of these are at this place. A merged place has several."""
    corners: tuple[Position, ...] | None = None
    """Its indoor area: the stays inside are at this place, and all time inside is `indoor`."""
    visited_at: int | None = None
    """A time of a visit. If the trace was misfiled then, it tells whose place this really is."""


class Circumstances(NamedTuple):
    order: str = ""
    """The review order that led here: a value of `review_orders.Order`, or none."""
    blind: bool = False
    present: bool = False
    """Whether the participant was there."""
    ruling: bool = False
    """Whether this is the owner's decision on a disagreement."""


class Edit(NamedTuple):
    """One action of a person. An edit that is sent twice with the same ID is stored once."""

    id: str
    action: str
    source: Source
    marks: tuple[Mark, ...] = ()
    target: str | None = None
    """For the actions `undo`, `redo` and `retire`: the ID of the edit that they switch off or on."""
    circumstances: Circumstances = Circumstances()
    places: tuple[Place, ...] = ()


class Entry(NamedTuple):
    """An edit as the log holds it. The author is `owner`, `participant` or a reviewer's name."""

    edit: Edit
    seq: int
    author: str
    role: str
    at: float

    @property
    def rank(self) -> int:
        """The edit's priority. Where labels overlap, the highest rank wins, and within a rank the newest."""
        if self.edit.source not in REVIEWED:
            return 1 if self.edit.source == "imported" else 0
        if self.edit.circumstances.ruling:
            return 4
        return 3 if self.role == "participant" else 2


def _unretired(log: Sequence[Entry]) -> Sequence[Entry]:
    retired = {entry.edit.target for entry in log if entry.edit.action == RETIRE}
    return [entry for entry in log if (entry.edit.target or entry.edit.id) not in retired] if retired else log


def in_force(log: Sequence[Entry], blind: bool = False) -> list[Entry]:
    """Return the edits that are neither undone nor retired: the ordinary ones, or with `blind` the blind ones."""
    undone = {entry.edit.target: entry.edit.action == "undo" for entry in log if entry.edit.target}
    return [
        entry
        for entry in _unretired(log)
        if not entry.edit.target and not undone.get(entry.edit.id) and entry.edit.circumstances.blind == blind
    ]


def marks_of(entries: Sequence[Entry], kind: Kind) -> list[tuple[Entry, Mark]]:
    return [(entry, mark) for entry in entries for mark in entry.edit.marks if mark.kind == kind]


def undo_stacks(log: Sequence[Entry], author: str, blind: bool = False) -> tuple[list[str], list[str]]:
    """Return the IDs of the edits that an author can undo, and of those to redo, the next one last.

    Imports cannot be undone.
    """
    done: dict[str, None] = {}
    undone: dict[str, None] = {}
    for edit in (e.edit for e in _unretired(log) if e.author == author and e.edit.circumstances.blind == blind):
        if edit.target:
            source, sink = (done, undone) if edit.action == "undo" else (undone, done)
            if edit.target in source:
                sink[edit.target] = source.pop(edit.target)
        elif edit.action != "import":
            done[edit.id] = None
            undone.clear()
    return list(done), list(undone)
