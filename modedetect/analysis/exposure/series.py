"""The study's series: their names, units and kinds, and the columns that they add to tables."""

from typing import ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from modedetect.settings import Section

Kind = Literal["level", "count"]
LONGEST_NAME = 22
"""With the longest ending, a column's name then fits Stata's 32 characters."""


class Series(BaseModel):
    """A level, such as PM2.5, is averaged over time. A count, such as steps, is added up."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    id: int
    """What its recordings refer to, so that it can be renamed."""
    name: str
    unit: str = Field("", max_length=40)
    kind: Kind = "level"
    missing: tuple[float, ...] = ()
    """The values that mean that there was no reading."""
    heading: tuple[str, str] = ("", "")
    """The name and unit that its first file gave it, by which later files are matched."""

    @property
    def value_column(self) -> str:
        return f"{self.name}_{'sum' if self.kind == 'count' else 'mean'}"

    @property
    def covered_column(self) -> str:
        return f"{self.name}_covered_s"

    @property
    def level_unit(self) -> str:
        """The unit in which it is drawn and compared. For a count, that is a rate."""
        return f"{self.unit} a minute".lstrip() if self.kind == "count" else self.unit


class Sensors(Section):
    """Sensors' series."""

    key: ClassVar[str] = "sensors"

    series: tuple[Series, ...] = ()

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = [series.name.casefold() for series in self.series]
        for name in names:
            if not (name.isidentifier() and name[0].isalpha() and len(name) <= LONGEST_NAME):
                raise ValueError(f"A series' name needs a letter, then up to {LONGEST_NAME - 1} letters, digits or _.")
            if names.count(name) > 1:
                raise ValueError(f"There is a series named {name} already.")
        return self
