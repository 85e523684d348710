"""Doubt about travel that is unlike all that a model was fitted to: a long run, a ferry, a ski lift.

A network is sure of whatever lies on one side of its boundaries, however far out. So a model also keeps the typical
stretches of each family of modes, and a leg is doubted by its distance from the nearest of its own family.
"""

import numpy as np
import pandas as pd

from modedetect.arrays import Floats, Ints, Singles
from modedetect.errors import Refusal
from modedetect.methods.context.features import FAST, FEATURES, LEVELS, Features
from modedetect.methods.mode_hierarchy import STARTER_MODES
from modedetect.methods.model import Model

WEIGHTS = {
    "speed@stretch": 15,
    "stretch_time": 7,
    "straightness@stretch": 3,
    "halting@stretch": 5,
    "long_silence@stretch": 2,
    "corner@stretch": 5,
    "turn@stretch": 4,
    "change@stretch": 4,
}
"""What describes a stretch, and how much a difference in each counts."""
TYPICAL_EACH = 80
FAMILIAR, UNKNOWN = 1.1, 1.45
MOST_DOUBT = 0.6
"""Between these two distances, this share of a leg's probability comes to be spread over all modes."""

_SCALE = np.array(list(WEIGHTS.values()), np.float32)


def find_typical(examples: pd.DataFrame, family: Ints) -> Singles:
    """Return the typical stretches of some examples: rows of a family's number and its weighted features."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    tables = []
    for number in np.unique(family):
        rows = np.unique(examples[list(WEIGHTS)].to_numpy(np.uint8)[family == number], axis=0) * _SCALE / LEVELS
        if len(rows) > TYPICAL_EACH:
            with threadpool_limits(1):
                rows = KMeans(TYPICAL_EACH, n_init=1, max_iter=20, random_state=0).fit(rows).cluster_centers_
        tables.append(np.insert(rows, 0, number, axis=1))
    return np.vstack(tables).astype(np.float32)


def tick_doubts(model: Model, features: Features) -> Floats:
    """Return the doubt in each tick (rows) as each family (columns). A walk has none, nor has an older model."""
    from scipy.spatial.distance import cdist

    table = features.of(features.stretch_first)
    doubts = np.zeros((len(table), len(STARTER_MODES)))
    typical = model.arrays.get("typical", np.zeros((0, 1 + len(WEIGHTS))))
    if typical.shape[1:] != (1 + len(WEIGHTS),) or not np.isfinite(typical).all():
        raise Refusal("This model is damaged: its weights do not fit together.")
    described = table[:, [FEATURES.index(name) for name in WEIGHTS]] * _SCALE
    for family in range(1, len(STARTER_MODES)):
        if len(known := typical[typical[:, 0] == family, 1:]):
            doubts[:, family] = np.interp(cdist(described, known).min(axis=1), [FAMILIAR, UNKNOWN], [0, MOST_DOUBT])
    # Sparse fixes cannot show that a stretch is unusual, and at a motorway's speed there is little else it could be.
    excused = 2 * np.maximum(table[:, FAST], table[:, FEATURES.index("long_silence@stretch")]) ** 2
    return np.asarray((doubts * (1 - excused.clip(max=1))[:, None])[features.stretch])
