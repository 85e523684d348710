"""Each tick's probability of each mode: the starter model's, adjusted by the study's labels."""

import numpy as np

from modedetect.arrays import Floats, Ints, Singles
from modedetect.errors import Refusal
from modedetect.methods.context.features import FAST, FEATURES, Features
from modedetect.methods.context.perceptron import Perceptron
from modedetect.methods.interface import MethodInputs
from modedetect.methods.mode_hierarchy import STARTER_MODES, hierarchy, starter_shares
from modedetect.methods.model import Model
from modedetect.methods.predictions import allowed_modes, match_modes
from modedetect.modes import Modes
from modedetect.traces.runs import reduce_ranges

BLOCK = 2048
FLOOR = 0.003
"""Neither network may rule a mode out altogether."""
MOST_TRUST = (0.75, 0.5, 0.95)
"""How far labels can overrule the starter on the group, on the family, and on the mode within it.

A few people's labels say little about vehicles and journeys that they did not use, and the starter knows
nothing of a car against a motorcycle."""
HALF_TRUST_FAST_LEGS = 40
"""Fast legs are few and long, so a handful of them must not decide between car and train for all."""
PRIOR_TICKS = (9, 2.5)


def tick_probabilities(model: Model, features: Features, inputs: MethodInputs) -> Singles:
    """Return the probabilities, with a row for each of the study's modes and a column for each tick."""
    networks = [_read_network(model, "starter", len(STARTER_MODES))]
    if "trust" in model.arrays:
        networks.append(_read_network(model, "study", len(model.modes)))
    count = len(features.stretch)
    logits = [np.empty((len(network.biases[-1]), count), np.float32) for network in networks]
    fast = np.empty(count, np.float32)
    for first in range(0, count, BLOCK):
        table = features.of(np.arange(first, min(first + BLOCK, count)))
        fast[first : first + BLOCK] = table[:, FAST]
        for network, found in zip(networks, logits, strict=True):
            found[:, first : first + BLOCK] = network.logits(table).T

    probabilities = starter_shares(inputs.modes, inputs.never).T.astype(np.float32) @ _softmax(logits[0]) + FLOOR
    if "trust" in model.arrays:
        same = match_modes(model.modes, inputs.modes).T.astype(np.float32)
        if model.arrays["trust"].shape != (len(model.modes),):
            raise Refusal("This model is damaged: its weights do not fit together.")
        trust = (same * model.arrays["trust"]).max(axis=1).astype(np.float32)
        untaught = np.minimum(2 * fast**2, 1) / (1 + (model.details.get("fast_legs", 0) / HALF_TRUST_FAST_LEGS) ** 2)
        probabilities = _blend_by_level(
            probabilities, same @ _softmax(logits[1]) + FLOOR, trust, untaught, inputs.modes
        )
    probabilities *= allowed_modes(inputs.modes, inputs.never)[:, None]
    return np.asarray(probabilities / probabilities.sum(axis=0))


def leg_probabilities(probabilities: Singles, first: Ints, after: Ints, model: Model, inputs: MethodInputs) -> Floats:
    """Return the probabilities of whole legs: the mean of their ticks and of a few ticks of a uniform prior.

    So a short leg is less sure than a long one, and all are less sure until labels of two modes are in.
    """
    taught = np.sort(np.append(model.arrays.get("trust", []), [0, 0]))[-2]
    doubt = np.interp(taught**4, [0, 1], PRIOR_TICKS)
    allowed = allowed_modes(inputs.modes, inputs.never)
    total = reduce_ranges(np.add, probabilities.T.astype(float), first, after) + doubt * allowed / allowed.sum()
    return np.asarray(total / total.sum(axis=1, keepdims=True))


def _read_network(model: Model, name: str, outputs: int) -> Perceptron:
    """Return one of the model's networks for a table of FEATURES. An older model lists only some of them."""
    model.require_features(tuple(feature for feature in model.features if feature in FEATURES))
    columns = np.array([FEATURES.index(feature) for feature in model.features], np.int64)
    return Perceptron.stored(model.arrays, name, len(columns), outputs).widen(columns, len(FEATURES))


def _blend_by_level(starter: Singles, study: Singles, trust: Singles, untaught: Singles, modes: Modes) -> Singles:
    """Blend the two networks' probabilities: first of groups, then of families, then of modes.

    As far as a tick is `untaught` (fast, in a study with few fast legs), the starter alone decides the family.
    """
    probabilities, above = np.ones_like(starter), np.zeros(len(starter), np.int64)
    levels = hierarchy(modes)
    # Modes compete only within their family, so what a car loses to a train does not go to a motorcycle.
    rivals, nothing = (above, above, levels[1]), np.zeros_like(untaught)
    for level, most, kept, among in zip(levels, MOST_TRUST, (nothing, untaught, nothing), rivals, strict=True):
        moved = _blend(starter, study, trust * most, among)
        moved = moved + (starter - moved) * kept
        own, parent = ((part == part[:, None]).astype(np.float32) @ moved for part in (level, above))
        probabilities *= own / parent
        above = level
    return probabilities


def _blend(starter: Singles, study: Singles, trust: Singles, among: Ints) -> Singles:
    """Moves probability towards the study's network, for each mode as far as it is trusted.

    It moves only between trusted modes with the same number in `among`, so labels of a single mode change nothing.
    """
    pool = (among == among[:, None]) * (trust + np.float32(1e-9))
    together = pool @ starter
    moved = starter * (study / starter * (together / (pool @ study))) ** trust[:, None]
    # A geometric mean is smaller than its parts, which would favour the modes that have no labels.
    return np.asarray(moved * (together / (pool @ moved)) ** (trust / pool.max(axis=1))[:, None])


def _softmax(logits: Singles) -> Singles:
    odds = np.exp(logits - logits.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0))
