"""The base class of every section of settings. Each section is defined beside the code that uses it."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Settings stored together under `key`. A field's title, description and bounds make its form."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)
    key: ClassVar[str]
