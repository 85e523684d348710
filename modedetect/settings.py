"""The base class of every section of settings. Each section is defined beside the code that uses it."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict

KMH = 3.6
"""Kilometres an hour in one metre a second."""


class Section(BaseModel):
    """Settings stored together under `key`. A field's title, description and bounds make its form."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)
    key: ClassVar[str]

    @classmethod
    def heading(cls) -> str:
        """Return the heading of the section's form, which is the first line of its docstring."""
        return (cls.__doc__ or cls.key).splitlines()[0].removesuffix(".")

    @classmethod
    def displayed(cls, name: str) -> tuple[str, float]:
        """Return a field's title on a page, and the factor for its value: a speed in m/s is shown in km/h."""
        title = cls.model_fields[name].title or name
        return (title.replace("(m/s)", "(km/h)"), KMH) if title.endswith("(m/s)") else (title, 1)
