"""Tuning the rules' thresholds on some people's labels, so that they can be scored on the others'."""

from dataclasses import replace

import pandas as pd

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.thresholds import fit_limits
from modedetect.methods.rules import mode_by_rules, named
from modedetect.methods.settings import SPEED_LIMITS, RuleLimits, with_paper_speeds
from modedetect.study.access import Study, require_owner
from modedetect.study.scoring.cross_validation import TooFewLabels, Tuning
from modedetect.study.settings import change_settings, read_settings, read_settings_of_each, write_settings_of_each


def tuning_split(study: Study, comparison: Comparison) -> tuple[Comparison, Comparison]:
    """Return the legs to tune on, and those that are held back for scoring.

    At first one fold is held back. Once thresholds are saved, the people (or days) that they were tuned
    on stay the same, whatever is labelled later, and everyone else is held back.
    """
    require_owner(study)
    rows, folds = comparison.rows, comparison.folds
    tunings = read_settings_of_each(study, Tuning)
    seen = pd.DataFrame([(id, start) for id in folds.groups if id in tunings for start in tunings[id].legs])
    if seen.empty:
        shown = folds.fold_of(rows) != folds.count - 1
    else:
        shown = rows["unit"].isin(folds.unit_of(seen.set_axis(["participant", "start"], axis=1)))
    return replace(comparison, rows=rows[shown]), replace(comparison, rows=rows[~shown])


def by_thresholds(comparison: Comparison, **limits: RuleLimits) -> Comparison:
    """Return a comparison of the same legs in which each keyword is a method: the rules with those thresholds."""
    predictions = {
        name: named(mode_by_rules(comparison.rows, thresholds), comparison.modes) for name, thresholds in limits.items()
    }
    return replace(comparison, rows=comparison.rows.assign(**predictions), methods=tuple(limits))


def held_back_scores(held: Comparison, limits: RuleLimits) -> pd.DataFrame:
    """Return `Scores.table` of the tuned `thresholds` and the paper's, on the legs that were held back."""
    if held.rows.empty:
        raise TooFewLabels("The thresholds were tuned on all labelled people or days. Label another to score them on.")
    table = by_thresholds(held, tuned=limits, paper=with_paper_speeds(limits)).scores().table()
    sizes = {"legs": len(held.rows), "participants": held.rows["participant"].nunique()}
    return table.rename(columns={"method": "thresholds"}).assign(**sizes)


def fit_thresholds(study: Study, comparison: Comparison) -> RuleLimits:
    """Return the thresholds with the highest kappa on the legs to tune on. Nothing is saved."""
    legs = tuning_split(study, comparison)[0].rows
    return fit_limits(legs.assign(mode=legs["mode"].map(comparison.modes.ids)), read_settings(study, RuleLimits))


def save_thresholds(study: Study, comparison: Comparison, limits: RuleLimits) -> None:
    """Make these speeds the study's, and remember which legs they were tuned on."""
    if limits == with_paper_speeds(limits):
        reset_thresholds(study)
        return
    shown, before = tuning_split(study, comparison)[0].rows, read_settings_of_each(study, Tuning)
    starts = shown[shown["participant"].isin(before)].groupby("participant")["start"]
    write_settings_of_each(study, {id: Tuning(legs=tuple(sorted({*before[id].legs, *legs}))) for id, legs in starts})
    change_settings(study, RuleLimits, **limits.model_dump(include=set(SPEED_LIMITS)))


def reset_thresholds(study: Study) -> None:
    """Go back to the paper's speeds."""
    change_settings(study, RuleLimits, **with_paper_speeds(read_settings(study, RuleLimits)).model_dump())
    tuned = [id for id, tuning in read_settings_of_each(study, Tuning).items() if tuning.legs]
    write_settings_of_each(study, dict.fromkeys(tuned, Tuning()))
