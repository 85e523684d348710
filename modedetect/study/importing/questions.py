"""Answers to the readers' questions: those given for this import, and those remembered for a layout."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, Field

from modedetect.formats.contents import Answers, Question
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables.table import NONE
from modedetect.formats.tables.time_zones import LOCAL
from modedetect.settings import Section
from modedetect.study.access import Study
from modedetect.study.settings import change_settings, read_settings

Contents = TypeVar("Contents")
ORDERS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}
NOT_REMEMBERED = ("start_time", "rollover", "encoding")
"""The answers that say nothing about the next file of the same layout."""


class Layout(BaseModel):
    """The answers for the files that have these columns."""

    columns: tuple[str, ...] = ()
    answers: Answers = Answers()


class Remembered(Section):
    key: ClassVar[str] = "answers"

    layouts: dict[str, Layout] = Field(default_factory=dict)


@dataclass(frozen=True)
class KnownAnswers:
    """All the answers that one import may use."""

    answers: Answers = field(default_factory=Answers)
    """For every file."""
    given: Mapping[str, Answers] = field(default_factory=dict)
    """By layout, or by a file's name."""
    remembered: Mapping[str, Answers] = field(default_factory=dict)
    one_person: bool = False
    """Whether the participant was named, so that no column has to."""

    def read(self, source: Source, reader: Callable[[Source, Answers], Contents]) -> tuple[Contents, list[str]]:
        """Read a source, applying an answer whenever the reader asks for it.

        Return the contents, and a note for each remembered answer that was used.
        """
        answers = self.given.get(source.name, self.answers).over(self.answers)
        notes: list[str] = []
        while True:
            try:
                return reader(source, answers), notes
            except Question as question:
                more = answers.over(self.given.get(question.layout))
                if self.one_person and question.topic == "columns.participant":
                    more = more.over(answer_on(question.topic, NONE))
                if more == answers:
                    earlier = _about(question.topic, self.remembered.get(question.layout, Answers()))
                    if (more := answers.over(earlier)) == answers:
                        raise
                    notes.append(f"A remembered answer was used: {describe_answers(earlier)}.")
                answers = more


def known_answers(study: Study, answers: Answers | None) -> KnownAnswers:
    """Return the answers for a command or a script. A remembered zone is left out: loggers' clocks differ."""
    earlier = {key: replace(layout.answers, timezone=None) for key, layout in remembered(study).items()}
    return KnownAnswers(answers or Answers(), remembered=earlier)


def answer_on(topic: str, value: str) -> Answers:
    """Return `Answers` that hold only this value for this topic."""
    field, _, role = topic.partition(".")
    return Answers(columns={role: value}) if role else replace(Answers(), **{field: value})  # type: ignore[arg-type]


def _about(topic: str, answers: Answers) -> Answers:
    """Return only the answer on this topic."""
    field, _, role = topic.partition(".")
    value = answers.columns.get(role) if role else getattr(answers, field, None)
    return answer_on(topic, value) if value else Answers()


def describe_answers(answers: Answers) -> str:
    """Describe answers in words."""
    parts = [
        answers.timezone and f"times are in {'local time' if answers.timezone == LOCAL else answers.timezone}",
        answers.date_order and f"dates run {ORDERS[answers.date_order]}",
        answers.speed_unit and f"the unit of speed is '{answers.speed_unit}'",
        answers.series and f"the columns of readings are {', '.join(answers.series.splitlines())}",
        *(f"the column for {role} is '{name}'" for role, name in answers.columns.items()),
    ]
    return "; ".join(filter(None, parts))


def remembered(study: Study) -> dict[str, Layout]:
    return read_settings(study, Remembered).layouts


def remember(study: Study, key: str, layout: Layout) -> None:
    layouts = remembered(study)
    forgotten: dict[str, Any] = dict.fromkeys(NOT_REMEMBERED)
    answers = replace(layout.answers, **forgotten).over(layouts.get(key, Layout()).answers)
    change_settings(study, Remembered, layouts=layouts | {key: Layout(columns=layout.columns, answers=answers)})


def forget(study: Study, key: str) -> None:
    """Ask again for files of this layout. Those already imported stay as they are."""
    change_settings(study, Remembered, layouts={k: layout for k, layout in remembered(study).items() if k != key})
