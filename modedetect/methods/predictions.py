"""The table of predictions that every method returns, and the mapping of a model's modes to the study's."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.errors import Refusal
from modedetect.methods.interface import MethodInputs
from modedetect.methods.model import Model
from modedetect.methods.stay_width import limits_for_model
from modedetect.modes import GAP, STATIONARY, UNSURE, Modes
from modedetect.traces.legs import cut_at_walking_pace
from modedetect.traces.runs import runs
from modedetect.traces.stays import TRAVEL, segment_trace

FEWEST_LEGS = 10
REASONS = {STATIONARY: "The position stayed at one place.", GAP: "There are no fixes in this time."}


def prediction_table(
    probabilities: Floats, modes: Sequence[str], known: Bools | None = None, chosen: Ints | None = None
) -> pd.DataFrame:
    """Return the table that `classify` gives, from each leg's probabilities.

    A leg that is not `known` is unsure. Its mode is the likeliest, unless one was `chosen`.
    """
    ranks = np.argsort(-probabilities, axis=1, kind="stable")[:, :3]
    top = np.take_along_axis(probabilities, ranks, axis=1)
    chosen = ranks[:, 0] if chosen is None else chosen
    reasons = [
        "Chances: " + ", ".join(f"{modes[m]} {p:.0%}" for m, p in zip(*leg, strict=True) if p >= 0.005) + "."
        for leg in zip(ranks.tolist(), top.tolist(), strict=True)
    ]
    table = pd.DataFrame(
        {
            "mode": pd.array(np.array(modes)[chosen], "str"),
            "confidence": probabilities[np.arange(len(probabilities)), chosen],
            "reason": pd.array(reasons, "str"),
            **{f"p_{mode}": probabilities[:, column] for column, mode in enumerate(modes)},
        }
    )
    return table if known is None else mark_unsure(known, table)


def mark_unsure(known: Bools, table: pd.DataFrame) -> pd.DataFrame:
    """Set the rows that are not `known` to unsure, without probabilities, and return the table."""
    table.loc[~known, table.columns.difference(["mode", "reason"])] = np.nan
    table.loc[~known, ["mode", "reason"]] = UNSURE, "There are too few fixes to tell."
    return table


def allowed_modes(modes: Modes, never: Collection[str]) -> Bools:
    """Return a mask of the modes that a participant uses. If all are ruled out, all are allowed."""
    uses = np.array([name not in never for name in modes.names])
    return np.asarray(uses | ~uses.any())


def match_modes(names: Sequence[str], modes: Modes) -> Bools:
    """Return a matrix that says, for each name (rows), which of the study's modes (columns) it means."""
    return np.array([[meaning == mode for mode in modes.names] for meaning in map(modes.meaning, names)])


def to_study_modes(probabilities: Floats, model: Model, inputs: MethodInputs) -> Floats:
    """Convert a model's probabilities to the modes that this study lists and this participant uses.

    A mode that the study lacks goes to the mode that it means there (taxi to car), or else is ruled out, unless
    that leaves its group (`details["groups"]`) with nothing.
    """
    names, groups, allowed = inputs.modes.names, inputs.modes.groups, allowed_modes(inputs.modes, inputs.never)
    transfer = (match_modes(model.modes, inputs.modes) & allowed).astype(float)
    reached = transfer.any(axis=0)
    for row in np.flatnonzero(~transfer.any(axis=1)):
        group = model.details.get("groups", {}).get(model.modes[row], groups.get(model.modes[row]))
        same_group = allowed & np.array([groups[name] == group for name in names])
        if same_group.any() and not (same_group & reached).any():
            transfer[row] = same_group / same_group.sum()
    moved = probabilities @ transfer + 1e-9 * allowed
    return np.asarray(moved / moved.sum(axis=1, keepdims=True))


def select_training_examples(examples: pd.DataFrame, inputs: MethodInputs, method: str) -> pd.DataFrame:
    """Return the examples of the study's modes in a fixed order. Refuse if they are too few to fit a model."""
    if len(examples):
        examples = examples[examples["mode"].isin(inputs.modes.names)]
    legs = len(examples.drop_duplicates(["person", "start"])) if len(examples) else 0
    if legs < FEWEST_LEGS:
        raise Refusal(
            f"The {method} method needs at least {FEWEST_LEGS} labelled legs, and there are {legs}."
            " Confirm or correct more legs in Review."
        )
    if examples["mode"].nunique() < 2:
        raise Refusal(
            f"The {method} method needs labels of at least two modes, and all are {examples['mode'].iloc[0]}."
        )
    return sort_examples(examples, inputs.modes)


def sort_examples(examples: pd.DataFrame, modes: Modes) -> pd.DataFrame:
    """Return the examples in an order that depends neither on the order of import nor on the modes' names."""
    return examples.sort_values(
        ["start", "end", "mode"],
        kind="stable",
        key=lambda column: column.map(modes.ids) if column.name == "mode" else column,
    )


def add_stays_and_gaps(legs: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """Return the legs with the stays and gaps of `parts`, as one table in time order."""
    rest = parts[parts["mode"] != TRAVEL]
    rest = rest.assign(reason=rest["mode"].map(REASONS).astype("str"))
    return pd.concat([legs, rest]).sort_values("start", ignore_index=True)


def cut_then_classify(
    classify: Callable[[Model, pd.DataFrame, pd.DataFrame, MethodInputs], pd.DataFrame],
    model: Model,
    trace: pd.DataFrame,
    inputs: MethodInputs,
) -> pd.DataFrame:
    """`detect` for a method that only names legs: cut at walking pace, name, and join equal neighbours."""
    parts = segment_trace(trace, limits_for_model(model, inputs.limits))
    legs = cut_at_walking_pace(trace, parts[parts["mode"] == TRAVEL]).reset_index(drop=True)
    predicted = classify(model, trace, legs, inputs).reset_index(drop=True)
    return add_stays_and_gaps(join_same_mode(legs.join(predicted)), parts)


def join_same_mode(legs: pd.DataFrame) -> pd.DataFrame:
    """Join touching legs of one mode. The joined leg takes the confidence and reason of its longest part."""
    start, end = legs["start"].to_numpy(), legs["end"].to_numpy()
    first, after = runs(np.cumsum(start != np.roll(end, 1)), legs["mode"].to_numpy())
    longest = np.lexsort((start - end, np.repeat(first, after - first)))[first]
    return legs.iloc[longest].assign(start=start[first], end=end[after - 1])
