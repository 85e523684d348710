"""The results of a comparison as sentences, for the page, the command and the report."""

import numpy as np

from modedetect.analysis.scoring.comparison import ONE_MODEL, Comparison
from modedetect.analysis.scoring.scores import FEWEST_FOR_SIGNIFICANCE, Difference, Scores
from modedetect.methods import registry

LEFT_OUT = {
    "stay": "{} stationary or indoor",
    "unsure": "{} unsure",
    "other": "{} of a mode that the study does not list",
    "no fixes": "{} with fewer than two fixes",
    "seen": "{} of participants whose traces the model was fitted to",
}


def method_title(name: str) -> str:
    """Return what a method, or another column of predictions, is called after "the"."""
    return registry.METHODS[name].title if name in registry.METHODS else name


def _units(comparison: Comparison) -> str:
    return "days" if comparison.folds.by == "day" else "participants"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _describe_significance(scores: Scores, difference: Difference, units: str) -> str:
    """Return the end of a sentence that has just given two kappas."""
    if scores.units < FEWEST_FOR_SIGNIFICANCE:
        return f"but with fewer than {FEWEST_FOR_SIGNIFICANCE} {units} that could be noise."
    conclusion = "is more than noise" if difference.low > 0 or difference.high < 0 else "could be noise"
    return f"a difference that {conclusion} (95% interval {difference.low:+.2f} to {difference.high:+.2f})."


def who_leads(comparison: Comparison, scores: Scores) -> str:
    """Say which method has the highest kappa, and whether its lead over the others is more than noise."""
    ranked = scores.table().dropna(subset="kappa").sort_values("kappa", ascending=False, kind="stable")
    if ranked.empty or np.count_nonzero(scores.cells.sum(axis=(0, 1, 3))) < 2:
        return "Kappa needs labels of at least two modes, so no method can be said to lead."
    kappas = dict(zip(ranked["method"], ranked["kappa"], strict=True))
    best, *others = kappas
    if not others:
        return f"Kappa is {kappas[best]:.2f} for the {method_title(best)}."
    if kappas[best] == kappas[others[0]]:
        tied = method_title(best), method_title(others[0])
        return f"No method leads: kappa is {kappas[best]:.2f} for both the {' and the '.join(tied)}."
    leads = {other: scores.difference(best, other) for other in others}
    rival = next((other for other in others if not leads[other].low > 0), others[0])
    return (
        f"The {method_title(best)} did best, with a kappa of {kappas[best]:.2f} against {kappas[rival]:.2f} for the"
        f" {method_title(rival)}, " + _describe_significance(scores, leads[rival], _units(comparison))
    )


def describe_change(comparison: Comparison, scores: Scores) -> str:
    """Say whether kappa changed, for a comparison whose methods are `before` and `after`."""
    (before, after), change = scores.table()["kappa"], scores.difference("after", "before")
    if before == after:
        return f"No change: kappa on the same unseen legs is {after:.2f} before and after."
    clear = scores.units >= FEWEST_FOR_SIGNIFICANCE and (change.low > 0 or change.high < 0)
    answer = ("Yes" if change.value > 0 else "No") if clear else "Not clear yet"
    return f"{answer}: kappa on the same unseen legs went from {before:.2f} to {after:.2f}, " + _describe_significance(
        scores, change, _units(comparison)
    )


def describe_split(comparison: Comparison) -> str:
    """Say how many legs were scored, and how they were held out of training."""
    folds, people = comparison.folds, comparison.rows["participant"].unique()
    scored = f"{_counted(comparison.subset_sizes()['all'], 'labelled leg')} of {_counted(len(people), 'participant')}"
    if comparison.kind == ONE_MODEL:
        return f"Scored on {scored}, none of whom the model was fitted to."
    if comparison.kind == "random":
        text = f"Scored on {scored}, split 75/25 at random as in the Hanoi study, so the models have seen these people."
    elif folds.by == "day":
        text = (
            f"Scored on {scored}. With labels of only one or two people the split is by day ({folds.count} folds):"
            " the scores hold for other days of theirs, not for other people."
        )
    else:
        text = f"Scored on {scored}, each by models that never saw that participant ({folds.count} folds)."
    if linked := len(people) - len({folds.groups[id] for id in people}):
        text += f" Participants who share a recording stay on one side, and count as one ({linked} fewer)."
    if comparison.kind == "traces":
        text += " The methods were given raw traces, and had to find the legs themselves."
    return text


def describe_left_out(comparison: Comparison) -> str:
    """Say how many of the study's labels cannot be scored, and why. Empty if all can."""
    reasons = [LEFT_OUT[reason].format(f"{count:,}") for reason, count in comparison.left_out.items() if count]
    left_out = sum(comparison.left_out.values())
    total = left_out + comparison.subset_sizes()["all"]
    return f"Of the study's {total:,} labels, {left_out:,} cannot be scored: {', '.join(reasons)}." if reasons else ""


def describe_basis(whole: Comparison, subset: str = "all") -> list[str]:
    """Return the sentences that say what the scores of a subset of the labels rest on, with the caveats."""
    scored = whole.only(subset)
    sentences = [describe_split(scored), describe_labels(scored), describe_left_out(whole), *whole.notes.values()]
    return [sentence for sentence in sentences if sentence]


def describe_labels(comparison: Comparison) -> str:
    """Say where the scored labels came from, and how that biases the scores."""
    legs = comparison.subset_sizes()
    sources = ", ".join(f"{legs[name]:,} {name}" for name in ("imported", "confirmed", "corrected") if legs[name])
    parts = [f"Their labels: {sources}."]
    if legs["confirmed"]:
        parts.append(
            "People tend to confirm the mode that they are shown, which raises the scores of the model that showed it."
        )
    if legs["hard"]:
        parts.append(
            f"Of all these labels, {legs['hard']:,} came from the queue of hard cases, which lowers the scores."
        )
    if legs["audit"]:
        parts.append(f"The random audit sample holds {legs['audit']:,}, and can be scored on its own.")
    else:
        parts.append("None is from a fully labelled day of the random audit sample.")
    return " ".join(parts)


def describe_random_split_bias(random: Scores, unseen: Scores, by: str) -> str:
    """Say by how many points a random split of legs changes each method's accuracy."""
    gains = (random.table().set_index("method") - unseen.table().set_index("method"))["accuracy"]
    listed = ", ".join(f"{method} {100 * gains[method]:+.1f}" for method in random.methods if method in unseen.methods)
    return f"Against the split by {by}, the random split changes accuracy by these percentage points: {listed}."


def describe_label_needs(comparison: Comparison, method: str) -> str:
    """Say which mode would gain most from further labels."""
    needs = comparison.needs(method)
    first, absent = needs.iloc[0], needs.loc[needs["legs"] == 0, "mode"]
    text = (
        f"Label more {first['mode']} legs first: F1 is {first['f1']:.2f} for that mode with the {method_title(method)},"
        f" from {_counted(first['legs'], 'leg')} of {_counted(first['participants'], 'participant')}."
        if first["need"] > 0
        else f"The {method_title(method)} detected every labelled leg rightly."
    )
    return text + (f" There are no labels at all of {', '.join(absent)}." if len(absent) else "")
