"""The audit sample: days drawn at random, whose review gives unbiased scores and corrections."""

import hashlib
import math
from collections.abc import Iterable
from typing import ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from modedetect.analysis.travel.audit_sample import FEWEST_DAYS, audited_in_order, even_order, sample_size
from modedetect.arrays import Bools, Floats
from modedetect.settings import Section
from modedetect.store import cached_tables
from modedetect.study.access import Study, visible_participants
from modedetect.study.caching import DETECTIONS
from modedetect.study.overview import review_progress
from modedetect.study.settings import read_settings


class Audit(Section):
    """The random sample of days."""

    key: ClassVar[str] = "audit"

    share: float = Field(
        0.1,
        ge=0.01,
        le=1,
        title="Share of days to audit",
        description=(
            f"A share of the valid days: 0.1 is one in ten. At least {FEWEST_DAYS} are drawn. Raising it keeps the "
            "days already drawn."
        ),
    )
    seed: int = Field(
        0,
        ge=0,
        le=2**31,
        title="Seed",
        description="The number that fixes the random draw. Another number draws other days.",
    )


class EarlierAudit(Audit):
    """The draw of a study from format version 1, which took each day with the same chance."""

    key: ClassVar[str] = "earlier audit"

    until: float = 0
    """The time of the last edit before the upgrade."""


def audit_days(study: Study) -> pd.DataFrame:
    """Return `review_progress` in the order of the draw, with `in_sample` and `audited`. Days that count come first.

    An audited day is in the sample, is checked, and the review has come as far as it. Every reviewer sees the same
    sample. Later imports can put other days in the place of those that were drawn, but not of those reviewed.
    """
    whole = Study(study.folder)
    audit, earlier = read_settings(whole, Audit), read_settings(whole, EarlierAudit)
    days = review_progress(whole).astype({"checked": bool, "counted": bool, "reviewed_in_audit": bool})
    days["key"] = days["participant"].map(visible_participants(whole))
    days["counted"] |= days["participant"].isin(undetected_participants(whole))
    days["carried_over"], days["first"] = _carried_over(days, earlier)
    days = pd.concat([_in_order(days[days["counted"] == counts], audit.seed) for counts in (True, False)])
    size = max(sample_size(audit.share, int(days["counted"].sum())), int(days["first"].sum()))
    kept = days["carried_over"] | (days["reviewed_in_audit"] & days["checked"])
    days["in_sample"] = days["counted"] & ((np.arange(len(days)) < size) | kept)
    days = days.sort_values("in_sample", ascending=False, kind="stable")
    days["audited"] = audited_in_order((days["in_sample"] & days["checked"]).to_numpy())
    visible = days["participant"].isin(list(visible_participants(study)))
    return days[visible].drop(columns=["key", "carried_over", "first"]).reset_index(drop=True)


def undetected_participants(study: Study) -> list[str]:
    """Return those whose trips were never detected. Until they are, each of their days is taken to count."""
    detected = cached_tables.read_keys(study.folder, DETECTIONS)
    return [id for id, key in visible_participants(study).items() if key not in detected]


def _random_numbers(seed: int, keys: Iterable[int], names: Iterable[object]) -> Floats:
    """Return a number from 0 to 1 for each pair of a participant's key and a name. It depends on nothing else."""
    digests = (hashlib.sha256(f"{seed} {key} {name}".encode()).digest() for key, name in zip(keys, names, strict=True))
    return np.array([math.ldexp(int.from_bytes(digest[:6]), -48) for digest in digests], float)


def _in_order(days: pd.DataFrame, seed: int) -> pd.DataFrame:
    of_days = _random_numbers(seed, days["key"], days["date"]) - days["first"].to_numpy()
    of_people = _random_numbers(seed, days["key"], ["turn"] * len(days))
    in_rounds = days.iloc[even_order(days["participant"], of_days, of_people)]
    return in_rounds.sort_values("first", ascending=False, kind="stable")


def _carried_over(days: pd.DataFrame, earlier: EarlierAudit) -> tuple[Bools, Bools]:
    """Return which days of the earlier draw were checked before the upgrade, and which of those were so in turn."""
    rows = np.flatnonzero(days["counted"] & (earlier.until > 0))
    numbers = _random_numbers(earlier.seed, days["key"].iloc[rows], days["date"].iloc[rows])
    drawn = rows[np.argsort(numbers)][: (numbers < earlier.share).sum()]
    checked, in_turn = np.zeros((2, len(days)), bool)
    checked[drawn] = (days["checked"] & (days["labelled_at"] <= earlier.until)).to_numpy()[drawn]
    in_turn[drawn] = audited_in_order(checked[drawn])
    return checked, in_turn
