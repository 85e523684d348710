"""The outcome of each file of an import, and its wording. Outcomes are plain data, so a job can store them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from modedetect.errors import Refusal
from modedetect.formats.contents import NotData, OtherKind, Question
from modedetect.formats.tables.columns import roles_of
from modedetect.formats.tracks.fixes import is_valid_position
from modedetect.study.participants import Withdrawn
from modedetect.traces.time_zones import zone_at

Status = Literal["imported", "unchanged", "skipped", "refused"]
ALREADY_HERE = "It is in the study already."
_PREVIEW_ROWS = 5


@dataclass
class OpenQuestion:
    """A question that must be answered before a file can be imported."""

    topic: str
    """A field of `Answers` or `columns.<role>`; or `whose`, `two_places`, `readmit`, `use` or `replace`."""
    subject: str
    """What one answer serves: a layout, a folder, an ID or a file."""
    choices: list[str] = field(default_factory=list)
    preview: dict[str, list[str]] = field(default_factory=dict)
    """The first rows of each column."""
    points: list[list[float]] = field(default_factory=list)
    zone: str | None = None
    """The local time zone."""
    path_ids: dict[str, str] = field(default_factory=dict)
    """The answers that would take an ID from the file's path, each with that ID."""
    undecoded: list[str] = field(default_factory=list)
    """Some cells that are not UTF-8, as hexadecimal bytes."""


@dataclass
class Outcome:
    """What became of one file."""

    name: str
    status: Status
    cause: str = ""
    holds: str = "traces"
    """Or `stops`, `labels`, `zones`, `deployments` or `readings`."""
    participants: list[str] = field(default_factory=list)
    fixes: int = 0
    outside: int = 0
    """How many of the fixes lie outside every deployment."""
    labels: int = 0
    stops: int = 0
    lines: int = 0
    zones: int = 0
    streets: int = 0
    deployments: int = 0
    readings: int = 0
    series: list[str] = field(default_factory=list)
    """The names of the series that it holds."""
    other_columns: list[str] = field(default_factory=list)
    """The columns of a GPS file that may be a sensor's readings."""
    dropped: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    question: OpenQuestion | None = None
    hints: dict[str, str] = field(default_factory=dict)
    """For the cause or a warning, the advice about options that a command adds to it."""

    def warn(self, message: str, hint: str = "") -> None:
        if message not in self.warnings:
            self.warnings.append(message)
        if hint:
            self.hints[message] = hint

    def with_hint(self, message: str) -> str:
        return f"{message} {self.hints.get(message, '')}".rstrip()

    @property
    def in_words(self) -> str:
        """What the file held, or why it was not imported, for a page."""
        return describe_contents([self]) + "." if self.status == "imported" else self.cause


def outcomes_of(result: Iterable[dict[str, Any]] | None) -> list[Outcome]:
    """Rebuild outcomes from their JSON, such as a job's result."""
    return [
        replace(Outcome(**row), question=row["question"] and OpenQuestion(**row["question"])) for row in result or ()
    ]


def outcome_of_refusal(name: str, refusal: Refusal, holds: str = "traces") -> Outcome:
    """Return the outcome of a file that was refused, was skipped, or waits for an answer."""
    status: Status = "skipped" if isinstance(refusal, NotData) else "refused"
    outcome = Outcome(name, status, str(refusal), (isinstance(refusal, OtherKind) and refusal.holds) or holds)
    if refusal.hint:
        outcome.hints[outcome.cause] = refusal.hint
    if isinstance(refusal, Withdrawn):
        outcome.question = OpenQuestion("readmit", refusal.args[0])
    elif isinstance(refusal, Question):
        outcome.question = _open_question(refusal, name)
    return outcome


def _open_question(question: Question, name: str) -> OpenQuestion:
    asked = OpenQuestion(
        question.topic, name if question.topic == "start_time" else question.layout, list(question.choices)
    )
    asked.undecoded = [cell.hex() for cell in question.undecoded]
    if (preview := question.preview) is None:
        return asked
    numeric = preview.select_dtypes("number")
    # The reader adds the positions as numbers, beside the columns that it took them from or in their place.
    added = [role for role in numeric if any(role in roles_of(name) for name in preview if name != role)]
    asked.preview = {name: preview[name][:_PREVIEW_ROWS].astype(str).tolist() for name in preview if name not in added}
    if {"lat", "lon"} <= set(numeric):
        points = numeric[["lat", "lon"]].to_numpy()
        asked.points = points[is_valid_position(*points.T)].tolist()
        asked.zone = zone_at(*asked.points[0]) if asked.points else None
    return asked


def counted(count: int, one: str, many: str = "") -> str:
    """Return a count with its noun, such as "1 file" or "1,200 fixes"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def join_names(names: Sequence[object], most: int = 5) -> str:
    """Join the first few names, as in "A, B and 7 more"."""
    shown = [*map(str, names[:most]), *[f"{len(names) - most:,} more"] * (len(names) > most)]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def describe_contents(outcomes: Sequence[Outcome]) -> str:
    """Describe what was imported, as in "1,200 fixes and 4 labels"."""
    kinds = {
        "fixes": "fix",
        "labels": "label",
        "stops": "stop",
        "lines": "line",
        "streets": "street",
        "zones": "zone",
        "deployments": "deployment",
        "readings": "reading",
    }
    totals = {many: sum(getattr(outcome, many) for outcome in outcomes) for many in kinds}
    return join_names([counted(total, kinds[many], many) for many, total in totals.items() if total]) or "nothing new"


def describe_other_columns(names: Sequence[str]) -> str:
    return f"It has other columns of numbers, which were not imported: {join_names(names, 12)}."


def describe_dropped(dropped: dict[str, int]) -> str:
    """Describe the records that were dropped, as in "3 with no position"."""
    return join_names([f"{count:,} with {reason}" for reason, count in dropped.items()], len(dropped))


def summarise(outcomes: Sequence[Outcome]) -> list[str]:
    """Return sentences that sum up an import: what was stored, left out, skipped and refused."""
    new = [outcome for outcome in outcomes if outcome.status == "imported"]
    files = Counter("asked" if o.question else o.status for o in outcomes)
    divided = [outcome for outcome in new if outcome.deployments]  # The others then went by their loggers' names.
    people = sorted({id for outcome in divided or new for id in outcome.participants})
    whose = f", for {counted(len(people), 'participant')} ({join_names(people)})" if people else ""
    lines = [
        f"Imported {describe_contents(new)} from {counted(len(new), 'file')}{whose}."
        if new
        else "Nothing was imported."
    ]
    if dropped := sum((Counter(outcome.dropped) for outcome in new), Counter[str]()):
        lines.append(f"Left out {counted(dropped.total(), 'record')}: {describe_dropped(dropped)}.")
    if outside := sum(outcome.outside for outcome in new):
        lines.append(f"Outside every deployment, and so in nobody's trace: {counted(outside, 'fix', 'fixes')}.")
    others = {"unchanged": "Already in the study", "skipped": "Skipped", "asked": "In need of an answer"}
    others["refused"] = "Refused"
    return lines + [f"{words}: {counted(files[status], 'file')}." for status, words in others.items() if files[status]]
