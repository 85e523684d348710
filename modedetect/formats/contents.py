"""What readers return, and what they ask.

Fix times are float seconds since 1970 in UTC, cut to the millisecond. The edges of an interval are
whole seconds (int64); it includes its start and excludes its end.
"""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from modedetect.errors import Refusal

FIX_COLUMNS = ["t", "lat", "lon", "logged_speed", "accuracy"]


@dataclass(frozen=True)
class Answers:
    """The user's answers to what a file leaves ambiguous."""

    timezone: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    columns: dict[str, str] = field(default_factory=dict)
    """The file's name for each role, such as {"lat": "Y"}."""
    speed_unit: str | None = None
    start_time: str | None = None
    """When a recording began that holds only elapsed time."""
    rollover: Literal["yes", "no"] | None = None
    """Whether dates of some twenty years ago are 1,024 weeks early, through the rollover of the GPS week number."""
    encoding: str | None = None
    """The encoding of text that is neither UTF-8 nor UTF-16."""
    series: str | None = None
    """The columns to take as a sensor's readings, one on each line, or "none"."""

    def over(self, earlier: "Answers | None") -> "Answers":
        """Return these answers, with those that are missing filled in from `earlier`."""
        if earlier is None:
            return self
        return Answers(
            self.timezone or earlier.timezone,
            self.date_order or earlier.date_order,
            earlier.columns | self.columns,
            self.speed_unit or earlier.speed_unit,
            self.start_time,  # It belongs to one recording, never to a layout.
            self.rollover or earlier.rollover,
            self.encoding or earlier.encoding,
            self.series or earlier.series,
        )


class Question(Refusal):
    """A file is ambiguous. The hint names the command's option that settles it."""

    def __init__(
        self,
        message: str,
        topic: str = "",
        choices: tuple[str, ...] = (),
        layout: str = "",
        preview: pd.DataFrame | None = None,
        hint: str = "",
    ) -> None:
        super().__init__(message, hint=hint)
        self.topic = topic
        """A field of `Answers`, or "columns.<role>"."""
        self.choices = choices
        self.layout = layout
        """The same for all files of one layout, so that one answer serves them all."""
        self.preview = preview
        """The first rows as text, with numeric `lat` and `lon` columns where those are known."""
        self.undecoded: list[bytes] = []
        """For a question on the encoding, some cells that are not UTF-8."""


class OtherKind(Refusal):
    """A file holds another kind of data than was asked for. `holds` is such as "traces" or "labels", if known."""

    def __init__(self, message: str, holds: str = "", hint: str = "") -> None:
        super().__init__(message, hint=hint)
        self.holds = holds


class NotData(OtherKind):
    """A file in a folder or archive holds nothing to import, as a README. It is skipped without an error."""


@dataclass
class ReadReport:
    """The records that a reader left out, counted by reason, and its warnings."""

    dropped: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def drop(self, reason: str, count: int = 1) -> None:
        if count:
            self.dropped[reason] = self.dropped.get(reason, 0) + int(count)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def cut_short(self) -> None:
        self.warn("The file is cut short or damaged. What comes before that point was read.")

    def nothing_usable(self, what: str, otherwise: str) -> Refusal:
        """Return the refusal for a file with no usable record. `otherwise` is the cause if none was dropped."""
        causes = ", ".join(f"{count:,} with {reason}" for reason, count in self.dropped.items())
        damage = " The file is cut short or damaged." * any("cut short" in text for text in self.warnings)
        return Refusal(f"It holds no usable {what}: {f'of its records, {causes}' if causes else otherwise}.{damage}")


@dataclass
class TraceFile:
    """The fixes of one file."""

    format: str
    fixes: pd.DataFrame
    """FIX_COLUMNS (m/s and m; NaN where not logged), and `participant` and `device` where the file has
    them. Each participant and device has distinct times, in order."""
    labels: pd.DataFrame | None = None
    """From a mode column: `start`, `end`, `wording`, and `participant` where the file has it."""
    dropped: dict[str, int] = field(default_factory=dict)
    """How many records were left out, by reason."""
    warnings: list[str] = field(default_factory=list)
    assumed_zone: str | None = None
    """The answer that was used, where the file's times carry no zone."""
    layout: str = ""
    other_columns: list[str] = field(default_factory=list)
    """The names of a table's further columns of numbers, which may be a sensor's readings."""


@dataclass
class LabelFile:
    """A diary, an export of labels, or GeoLife's labels.txt."""

    labels: pd.DataFrame
    """`start`, `end`, `wording`, `line`, and `participant` and `source` where the file has them."""
    dropped: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    layout: str = ""


@dataclass
class StopFile:
    """Stops, and lines where the file has them. A kind is bus, tram, subway, train or ferry."""

    format: str
    stops: pd.DataFrame
    """`name`, `lat`, `lon`, `kind`."""
    lines: pd.DataFrame
    """The points of each line, in order: `line` (a number from 0), `name`, `kind`, `lat`, `lon`."""
    calls: pd.DataFrame
    """Where each line stops: `line`, `stop` (a row of `stops`)."""
    dropped: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    repeats: int = 0
    """A stop that several kinds serve has a row for each. These are the rows after its first."""
    streets: pd.DataFrame | None = None
    """The street map, where the file has one: see `formats.transit.streets`."""
