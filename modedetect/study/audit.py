"""The audit sample: days drawn at random, whose review gives unbiased scores and corrections."""

import hashlib
import math
from collections.abc import Iterable
from typing import ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from modedetect.arrays import Floats
from modedetect.settings import Section
from modedetect.store import participants
from modedetect.study.access import Study
from modedetect.study.overview import review_progress
from modedetect.study.settings import read_settings


class Audit(Section):
    """The random sample of days."""

    key: ClassVar[str] = "audit"

    share: float = Field(
        0.1, ge=0.01, le=1, title="Share of days to audit", description="Raising it keeps the days already drawn."
    )
    seed: int = Field(0, ge=0, le=2**31, title="Seed", description="Another seed draws other days.")


def draw_days(audit: Audit, participant_key: int | None, dates: Iterable[object]) -> Floats:
    """Return a random number from 0 to 1 for each of a participant's dates. Those under the share are the sample."""
    digests = (hashlib.sha256(f"{audit.seed} {participant_key} {date}".encode()).digest() for date in dates)
    return np.array([math.ldexp(int.from_bytes(digest[:6]), -48) for digest in digests], float)


def audit_days(study: Study) -> pd.DataFrame:
    """`review_progress` in the audit's order, with each day's `draw` (0 to 1) and whether it is `in_sample`.

    A day's draw depends on nothing but the seed, the person and the date. So later imports leave the
    sample as it is and add their share to it, and every reviewer sees the same sample.
    """
    audit, keys, days = read_settings(study, Audit), participants.enrolled(study.folder), review_progress(study)
    dates = days.groupby("participant")["date"]
    days = days.assign(draw=dates.transform(lambda own: draw_days(audit, keys.get(own.name), own)).astype(float))
    return days.assign(in_sample=days["draw"] < audit.share).sort_values("draw", ignore_index=True)
