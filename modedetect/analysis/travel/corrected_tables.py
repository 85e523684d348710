"""The corrected results of the chosen days, for everyone and by group."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from modedetect.analysis.travel.difference_estimator import FEWEST_DAYS, CorrectedEstimate, correct_estimate
from modedetect.analysis.travel.measures import CHECKED, REVIEWED
from modedetect.analysis.travel.selection import EVERYONE, SelectedDays

_KEY = ["participant", "date"]
_BOUNDS = ("low", "high", "audit_low", "audit_high")


@dataclass(frozen=True)
class CorrectedResults:
    table: pd.DataFrame
    """`group`, `measure`, `mode`, what was `detected`, the `estimate` and its interval (`low`, `high`).

    That interval is for people like these. `audit_low` and `audit_high` are for just these people's days, and
    `audit_margin` is half their distance before they are bounded. Then `people`, `days`, the days `audited`
    and the `filters`.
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
    measures, days = chosen.measures, chosen.days.assign(audited=is_audited(chosen.days, audit))
    # A day without fixes cannot be drawn, and all that is known of it comes from people already.
    drawable = is_audited(days, audit.assign(audited=True))
    predicted = np.where(drawable[:, None], measures.by_day(days, detected), chosen.rows)
    found, sizes, too_few, tables, differences = {}, {}, {}, [], []
    for group in (EVERYONE, *chosen.groups):
        own = days.loc[chosen.only(group).days.index]
        if own["audited"].sum() < FEWEST_DAYS:
            too_few[group] = int(own["audited"].sum())
            continue
        found[group] = correct_estimate(measures, own, predicted[own.index], chosen.rows[own.index])
        sizes[group] = own["participant"].nunique()
        table = _table(chosen, found[group], sizes[group])
        bounds = {name: measures.bounded(table[name].to_numpy()) for name in _BOUNDS}
        tables.append(table.assign(**bounds, group=group))
    for reference, group in combinations([name for name in found if name != EVERYONE], 2):
        table = _table(chosen, found[group] - found[reference], min(sizes[group], sizes[reference]))
        table = table.drop(columns=["people", "days", "audited"]).rename(columns={"estimate": "difference"})
        bounds = {name: measures.bounded_differences(table[name].to_numpy()) for name in _BOUNDS}
        differences.append(table.assign(**bounds, group=group, reference=reference))
    return CorrectedResults(_joined(tables, ["group"]), _joined(differences, ["group", "reference"]), too_few)


def _table(chosen: SelectedDays, result: CorrectedEstimate, people: int) -> pd.DataFrame:
    estimate, margin, audit_margin = result.estimate, result.margin(people), result.audit_margin
    return chosen.measures.names.assign(
        detected=result.detected,
        estimate=estimate,
        low=estimate - margin,
        high=estimate + margin,
        audit_low=estimate - audit_margin,
        audit_high=estimate + audit_margin,
        audit_margin=audit_margin,
        people=people,
        days=result.days,
        audited=result.audited,
        filters=chosen.filters,
    )


def _joined(tables: list[pd.DataFrame], first: list[str]) -> pd.DataFrame:
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=[*first, "measure", "mode"])
    return table.loc[~table["measure"].isin([CHECKED, REVIEWED]), [*first, *table.columns.drop(first)]].reset_index(
        drop=True
    )
