"""What to do next in a study."""

from typing import NamedTuple

import pandas as pd

from modedetect.analysis.travel.difference_estimator import FEWEST_DAYS
from modedetect.study.access import Study, require_owner
from modedetect.study.importing.stops import stop_sources
from modedetect.study.models import model_history

ENOUGH_TO_TRAIN = 20
"""Checked legs. Fewer hardly move the starter model."""


class Step(NamedTuple):
    title: str
    text: str
    page: str
    done: bool
    query: dict[str, str] | None = None


def _audit_text(audited: int, drawn: int) -> str:
    if not drawn:
        return "Days drawn at random and reviewed in full correct the results for errors."
    state = f"{audited:,} of {drawn:,} are reviewed."
    if drawn < FEWEST_DAYS:
        return f"{state} Correcting for errors takes {FEWEST_DAYS}: draw more in Results."
    return f"{state} They correct the results for errors."


def study_steps(study: Study, days: pd.DataFrame) -> list[Step]:
    """Return the steps of a study and which of them are done, given its `audit.audit_days`."""
    require_owner(study)
    checked = int((days["legs"] - days["open_legs"]).sum())
    stops = int(stop_sources(study)["stops"].sum())
    trained = [model for model in model_history(study) if not model.retired]
    sample = days[days["in_sample"]]
    audited = int(sample["reviewed"].sum())
    return [
        Step(
            "Add traces",
            f"{len(days):,} days are in." if len(days) else "Drop GPS files, a folder or a zip.",
            "traces",
            len(days) > 0,
        ),
        Step(
            "Add stops",
            f"{stops:,} stops are in." if stops else "Optional. They help to tell a bus from a car.",
            "traces",
            stops > 0 or checked > 0,
            {"tab": "Stops"},
        ),
        Step(
            "Correct some legs",
            f"{checked:,} legs are checked."
            if checked >= ENOUGH_TO_TRAIN
            else f"Start with {ENOUGH_TO_TRAIN}, the doubtful first.",
            "review",
            checked >= ENOUGH_TO_TRAIN or (len(days) > 0 and bool(days["reviewed"].all())),
            {"order": "queue"},
        ),
        Step("Retrain", "Your labels improve the detector. See by how much.", "compare", bool(trained)),
        Step(
            "Audit random days",
            _audit_text(audited, len(sample)),
            "review",
            len(days) > 0 and audited == len(sample),
            {"order": "audit"},
        ),
        Step("Read the results", "Mode shares, active minutes, exports and a report.", "results", False),
    ]
