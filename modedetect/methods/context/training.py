"""Examples of labelled legs, and fitting a network to them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from modedetect.arrays import Ints, Singles
from modedetect.methods import stay_width
from modedetect.methods.context.features import FAST, FEATURES, LEVELS, Features
from modedetect.methods.context.novelty import find_typical
from modedetect.methods.context.perceptron import Perceptron, train_network
from modedetect.methods.context.signals import OF_LINES, TickSignals
from modedetect.methods.interface import MethodInputs
from modedetect.methods.mode_hierarchy import STARTER_MODES, families, starter_shares
from modedetect.methods.model import Model
from modedetect.methods.predictions import sort_examples
from modedetect.traces.runs import expand_ranges

DENSITY = 1.4
LEG_POWER, PERSON_POWER, MODE_POWER = 0.7, 0.2, 0.25
"""A leg counts as this power of its length. A person's and a mode's total is divided by these powers of it."""
DROPOUT = 0.2
WITHOUT_STOPS = WITHOUT_LINES = 0.12
"""The shares of rows that are shown as if the study had none, so that the model works elsewhere."""
RATE, PENALTY = 0.0005, 0.6
MOST_ROUNDS = 40
HALF_TRUST_LEGS, ABSENCE = 8, 0.02

_TRANSIT = np.array([name.startswith(("bus_", "rail_")) for name in FEATURES])
_LINES = _TRANSIT & [name.partition("_")[2].startswith(OF_LINES) for name in FEATURES]


def sample_ticks(measured: TickSignals, legs: pd.DataFrame, share: float) -> pd.DataFrame:
    """Return the features of evenly spaced ticks of each leg: `share` times DENSITY times the root of their number."""
    first, after = measured.ticks.within(legs)
    size = np.maximum(after - first, 0)
    count = np.minimum(np.ceil(np.sqrt(size) * DENSITY * share), size).astype(np.int64)
    number, leg = expand_ranges(np.zeros_like(count), count)
    # An offset that differs from leg to leg, so that the first and last ticks get their turn.
    offset = legs["start"].to_numpy()[leg] % 997 * 0.618034 % 1
    ticks = first[leg] + ((number + offset) * size[leg] / count[leg]).astype(np.int64)
    levels = (Features(measured).of(ticks) * LEVELS + 0.5).clip(0, 255).astype(np.uint8)
    about = legs[["start", "end", "mode"]].iloc[leg].reset_index(drop=True)
    about["weight"] = share * size[leg] ** LEG_POWER / count[leg]
    return pd.concat([about, pd.DataFrame(levels, columns=list(FEATURES))], axis=1)


def batch_sampler(
    examples: pd.DataFrame, modes: tuple[str, ...], centre: Singles, scale: Singles, seed: int = 0
) -> Callable[[int], tuple[Singles, Ints]]:
    """Return a function that samples standardised rows by their weight, with dropout, and their classes."""
    weight = examples["weight"]
    for column, power in (("person", PERSON_POWER), ("mode", MODE_POWER)):
        weight = weight / weight.groupby(examples[column].to_numpy()).transform("sum").to_numpy() ** power
    cumulative_weight = np.cumsum(weight.to_numpy())
    levels = np.ascontiguousarray(examples[list(FEATURES)].to_numpy(np.uint8))
    classes = pd.Index(modes).get_indexer(examples["mode"])
    rng = np.random.default_rng(seed)

    def draw(count: int) -> tuple[Singles, Ints]:
        rows, uniform = np.searchsorted(cumulative_weight, rng.random(count) * cumulative_weight[-1]), rng.random(count)
        table = levels[rows]
        table[uniform < WITHOUT_STOPS] *= ~_TRANSIT
        table[uniform > 1 - WITHOUT_LINES] *= ~_LINES
        standard = table.astype(np.float32)
        standard -= centre * LEVELS
        standard *= rng.integers(0, 256, table.shape, np.uint8) >= 256 * DROPOUT
        standard /= scale * LEVELS * (1 - DROPOUT)
        return standard, classes[rows]

    return draw


def fine_tune(starter: Model, examples: pd.DataFrame, inputs: MethodInputs) -> Model:
    """Return a model that holds the starter's network, and a copy of it fitted further to the examples."""
    names = inputs.modes.names
    legs = examples.drop_duplicates(["person", "start"])["mode"].value_counts().reindex(names, fill_value=0)
    centre, scale = starter.arrays["centre"], starter.arrays["scale"]
    known = Perceptron.stored(starter.arrays, "starter", len(FEATURES), len(STARTER_MODES)).rescale(centre, scale)
    family = families(inputs.modes)
    share = np.log(starter_shares(inputs.modes)[family, np.arange(len(family))], dtype=np.float32)
    start = Perceptron(
        [*known.weights[:-1], known.weights[-1][:, family]], [*known.biases[:-1], known.biases[-1][family] + share]
    )
    rounds = int(np.clip(np.sqrt(legs.sum()) * 0.7, 2, MOST_ROUNDS))
    network = train_network(
        start, batch_sampler(sort_examples(examples, inputs.modes), names, centre, scale), rounds, RATE, PENALTY
    )
    arrays = network.rescale(-centre / scale, 1 / scale).arrays("study") | {"trust": trust(legs.to_numpy())}
    typical = find_typical(examples, family[pd.Index(names).get_indexer(examples["mode"])])
    arrays["typical"] = np.vstack([starter.arrays["typical"], typical])
    details = starter.details | {"legs": {name: int(count) for name, count in legs.items()}}
    fast = examples[examples[FEATURES[FAST]] > LEVELS * 0.5**0.5]
    details["fast_legs"] = len(fast.drop_duplicates(["person", "start"]))
    details["pottering_is_travel"] = stay_width.choose_narrowing(examples)
    return Model("context", names, FEATURES, details, starter.arrays | arrays)


def trust(legs: Ints) -> Singles:
    """How far the study's network overrules the starter on each mode, from the legs labelled with each.

    That a mode never turns up among many varied labels is a little evidence too.
    """
    evidence = legs + ABSENCE * (legs.sum() - legs.max())
    return np.asarray(evidence / (evidence + HALF_TRUST_LEGS), np.float32)
