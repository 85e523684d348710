"""What to do next in a study."""

from typing import NamedTuple

import pandas as pd

from modedetect.analysis.travel.audit_sample import FEWEST_DAYS
from modedetect.study.access import Study, require_owner
from modedetect.study.importing.stops import stop_sources
from modedetect.study.modelling.models import model_history
from modedetect.timeline.review_orders import Order

ENOUGH_TO_TRAIN = 20
"""Checked legs. Fewer hardly move the starter model."""


class Step(NamedTuple):
    title: str
    text: str
    page: str
    done: bool
    query: dict[str, str] | None = None
    badge: str = "Done"
    """What the step says once it needs no more work."""


def _audit_text(days: pd.DataFrame) -> str:
    sample = days[days["in_sample"]]
    if days.empty:
        return "Review some random days in full, to measure the detector's errors."
    if sample.empty:
        return "There is no valid day yet, so none can be drawn. Results says why."
    reviewed, checked = int(sample["reviewed"].sum()), int(sample["checked"].sum())
    state = f"{reviewed:,} of {len(sample):,} are reviewed{_and_imported(checked - reviewed)}."
    if len(sample) < FEWEST_DAYS:
        return f"{state} The study needs {FEWEST_DAYS} valid days before its errors can be measured."
    return f"{state} They show how far the results can be trusted."


def _and_imported(count: int) -> str:
    return f", and {count:,} {'has' if count == 1 else 'have'} imported labels" if count else ""


def _badge(any_reviewed: bool) -> str:
    return "Done" if any_reviewed else "Imported"


def study_steps(study: Study, days: pd.DataFrame) -> list[Step]:
    """Return the steps of a study and which of them are done, given its `audit.audit_days`."""
    require_owner(study)
    checked = int((days["legs"] - days["open_legs"]).sum())
    reviewed = int(days["reviewed_legs"].sum())
    stops = int(stop_sources(study)["stops"].sum())
    trained = [model for model in model_history(study) if not model.retired]
    sample = days[days["in_sample"]]
    return [
        Step(
            "Add traces",
            f"{len(days):,} days are in." if len(days) else "Drop GPS files, a folder or a zip.",
            "traces",
            len(days) > 0,
        ),
        Step(
            "Add stops",
            f"{stops:,} stops are in."
            if stops
            else "OpenStreetMap tells buses from cars, names their lines, and puts streets on the map.",
            "traces",
            stops > 0 or checked > 0,
            {"tab": "Stops"},
        ),
        Step(
            "Correct some legs",
            f"{reviewed:,} of {int(days['legs'].sum()):,} legs are reviewed{_and_imported(checked - reviewed)}."
            if checked >= ENOUGH_TO_TRAIN
            else f"Start with {ENOUGH_TO_TRAIN} legs, the most doubtful first.",
            "review",
            checked >= ENOUGH_TO_TRAIN or (len(days) > 0 and bool(days["checked"].all())),
            {"order": Order.MOST_DOUBTFUL},
            _badge(reviewed > 0 or bool(days["reviewed"].any())),
        ),
        Step("Retrain", "Your labels improve the detector. See by how much.", "compare", bool(trained)),
        Step(
            "Audit random days",
            _audit_text(days),
            "review",
            len(sample) > 0 and bool(sample["checked"].all()),
            {"order": Order.AUDIT},
            _badge(bool(sample["reviewed"].any())),
        ),
        Step("Read the results", "Mode shares, active minutes, exports and a report.", "results", False),
    ]
