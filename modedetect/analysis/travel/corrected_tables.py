"""The corrected results of the chosen days, for everyone and by group."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from modedetect.analysis.travel.audit_sample import FEWEST_DAYS
from modedetect.analysis.travel.difference_estimator import CorrectedEstimate, correct_estimate
from modedetect.analysis.travel.measures import CHECKED, REVIEWED, TIME_USE
from modedetect.analysis.travel.selection import EVERYONE, SelectedDays

_KEY = ["participant", "date"]
_BOUNDS = ("low", "high", "audit_low", "audit_high")


@dataclass(frozen=True)
class CorrectedResults:
    table: pd.DataFrame
    """`group`, `measure`, `mode`, the `estimate` and its interval (`low`, `high`).

    `detected` is what the detector alone says, and `uncorrected` what it says with the labels laid over it. `applied`
    is the share of the correction that the audit supports, from 0 to 1. The interval is for people like these.
    `audit_low` and `audit_high` are for just these people's days, and `audit_margin` is the doubt that the audit
    leaves. Then `people`, `days`, the days `audited`, those of them that rest on `imported` labels, and the `filters`.
    """
    differences: pd.DataFrame
    """The same with `reference` and `difference`, for each two groups."""
    too_few: dict[str, int]
    """The groups that cannot be corrected yet, with their audited days."""


def is_audited(days: pd.DataFrame, audit: pd.DataFrame) -> np.ndarray:
    """Return which of `days` are audited, according to a table of `participant`, `date` and `audited`."""
    return np.asarray(days[_KEY].merge(audit, "left", on=_KEY)["audited"].eq(True))


def correct_results(chosen: SelectedDays, detected: pd.DataFrame, audit: pd.DataFrame) -> CorrectedResults:
    """Correct the results of the chosen days, for everyone and for each group with enough audited days.

    `detected` holds amounts from models that were not fitted to the person. `audit` has each day that could be drawn.
    """
    drawable = is_audited(chosen.days, audit.assign(audited=True))
    measures, days = chosen.measures, chosen.days.assign(audited=is_audited(chosen.days, audit), drawable=drawable)
    predicted, found = measures.by_day(days, detected), dict[str, CorrectedEstimate]()
    sizes, too_few, tables, differences = {}, {}, [], []
    for group in (EVERYONE, *chosen.groups):
        own = days.loc[chosen.only(group).days.index]
        if own["audited"].sum() < FEWEST_DAYS:
            too_few[group] = int(own["audited"].sum())
            continue
        applied = found[EVERYONE].applied if found else None
        found[group] = correct_estimate(measures, own, predicted[own.index], chosen.rows[own.index], applied)
        sizes[group] = own["participant"].nunique()
        table = _table(chosen, found[group], sizes[group])
        table.insert(len(table.columns) - 1, "imported", int((own["audited"] & ~own["reviewed"]).sum()))
        bounds = {name: measures.bounded(table[name].to_numpy()) for name in _BOUNDS}
        tables.append(table.assign(**bounds, group=group))
    for reference, group in combinations([name for name in found if name != EVERYONE], 2):
        table = _table(chosen, found[group] - found[reference], min(sizes[group], sizes[reference]))
        table = table.drop(columns=["people", "days", "audited"]).rename(columns={"estimate": "difference"})
        bounds = {name: measures.bounded_differences(table[name].to_numpy()) for name in _BOUNDS}
        differences.append(table.assign(**bounds, group=group, reference=reference))
    return CorrectedResults(_joined(tables, ["group"]), _joined(differences, ["group", "reference"]), too_few)


def _table(chosen: SelectedDays, result: CorrectedEstimate, people: int) -> pd.DataFrame:
    (low, high), (audit_low, audit_high) = result.interval(result.margin(people)), result.interval(result.audit_margin)
    return chosen.measures.names.assign(
        detected=result.detected,
        uncorrected=result.uncorrected,
        applied=np.where(chosen.measures.numerator > 0, result.applied[:, None], 0).max(axis=0),
        estimate=result.estimate,
        low=low,
        high=high,
        audit_low=audit_low,
        audit_high=audit_high,
        audit_margin=result.audit_margin,
        people=people,
        days=result.days,
        audited=result.audited,
        filters=chosen.filters,
    )


def _joined(tables: list[pd.DataFrame], first: list[str]) -> pd.DataFrame:
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=[*first, "measure", "mode"])
    of_travel = ~table["measure"].isin([CHECKED, REVIEWED, *TIME_USE])
    return table.loc[of_travel, [*first, *table.columns.drop(first)]].reset_index(drop=True)
