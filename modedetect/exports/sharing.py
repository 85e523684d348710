"""The setting for sharing, participants' codes, and the text that a shared table leaves out. `masking` hides places."""

import hmac
from typing import ClassVar

import pandas as pd
from pydantic import Field

from modedetect.settings import Section
from modedetect.timeline.other_marks import PURPOSES


class Sharing(Section):
    """Exports for sharing."""

    key: ClassVar[str] = "sharing"

    hidden_m: float = Field(
        250,
        ge=100,
        le=5000,
        title="Distance to hide around frequent places (m)",
        description="At least this much is removed. Raise it where homes are far apart.",
    )


def secret_of(study_secret: str, key: int, use: str) -> bytes:
    """Return 32 bytes that only this study can make, for one participant and one use."""
    return hmac.digest(study_secret.encode(), f"{use} {key}".encode(), "sha256")


def code_of(study_secret: str, key: int) -> str:
    """Return a participant's code. It is the same in every export, and nothing in it comes from their ID."""
    return f"P{secret_of(study_secret, key, 'code').hex()[:10].upper()}"


def without_words(table: pd.DataFrame) -> pd.DataFrame:
    """Replace free text and reviewers' names, which may say who someone is. The listed purposes stay.

    A place loses its name, and its position even where no circle hides it.
    """
    if "place" in table and "name" in table:
        table = table.assign(name="", **{axis: float("nan") for axis in ("lat", "lon") if axis in table})
    if "purpose" in table:
        table = table.assign(purpose=table["purpose"].where(table["purpose"].isin(["", *PURPOSES]), "other"))
    if "author" in table:
        table = table.assign(author=table["role"], wording=table["mode"])
    return table
