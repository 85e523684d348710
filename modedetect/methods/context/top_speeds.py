"""Keeping each leg to what its mode can do."""

import numpy as np
import pandas as pd

from modedetect.arrays import Ints
from modedetect.methods.context.signals import TickSignals
from modedetect.methods.interface import MethodInputs
from modedetect.methods.mode_hierarchy import top_speeds
from modedetect.methods.predictions import join_same_mode, prediction_table
from modedetect.modes import OTHER
from modedetect.traces.ticks import TICK_S

FLYING_SPEED, FLYING_S = 105, 240
"""A leg that gets on at this many m/s for so long is a flight, taxiing included."""
OTHER_CONFIDENCE = 0.5
"""The model knows nothing so fast, so someone should look."""


def enforce_top_speeds(
    legs: pd.DataFrame, measured: TickSignals, first: Ints, after: Ints, inputs: MethodInputs
) -> pd.DataFrame:
    """Give a leg that is too fast for its mode the likeliest mode that can go so fast. A flight is `other`.

    `first` and `after` are the legs' ticks.
    """
    names = inputs.modes.names
    speed = np.add.reduceat(np.abs(measured.move), first) / (legs["end"] - legs["start"]).to_numpy()
    position, ticks = np.cumsum(measured.move), FLYING_S // TICK_S
    flying = np.zeros(len(position), bool)
    flying[: -ticks or None] = np.abs(position[ticks:] - position[:-ticks]) > FLYING_SPEED * FLYING_S
    flying &= np.arange(len(position)) + ticks < np.repeat(after, after - first)
    possible = (speed[:, None] <= top_speeds(inputs.modes)) & ~np.logical_or.reduceat(flying, first)[:, None]
    rows = np.flatnonzero(~possible[np.arange(len(legs)), pd.Index(names).get_indexer(legs["mode"])])
    if not len(rows):
        return legs
    probabilities = legs[[f"p_{name}" for name in names]].to_numpy()[rows] * possible[rows]
    total = probabilities.sum(axis=1)
    table = prediction_table(probabilities / total.clip(min=1e-9)[:, None], names).set_axis(legs.index[rows])
    # The model gave the leg another mode, so this one is no better than a guess.
    table["confidence"] = table["confidence"].clip(upper=0.5)
    table.loc[total == 0, ["mode", "confidence", "reason"]] = OTHER, OTHER_CONFIDENCE, "Too fast for any listed mode."
    legs.loc[table.index, table.columns] = table
    return join_same_mode(legs)
