"""How a study's modes relate to the five that the starter model knows: each has a group and a family."""

from collections.abc import Collection

import numpy as np

from modedetect.arrays import Floats, Ints
from modedetect.methods.predictions import allowed_modes
from modedetect.modes import GROUPS, Modes

STARTER_MODES = ("walk", "bike", "car", "bus", "train")
"""Its `car` is any private motor vehicle: speed alone rarely tells a car from a motorcycle."""
_USUAL = Modes()
LESS_COMMON_MOTOR = 0.55
ADDED_MODE = 0.15
"""The odds of these against the usual mode of their family, until labels say otherwise."""


def families(modes: Modes) -> Ints:
    """Return for each mode the index of the starter's mode that is most like it: bike for an e-bike."""
    return np.array([STARTER_MODES.index(mode.family) for mode in modes.modes])


def top_speeds(modes: Modes) -> Floats:
    """Return for each mode the highest mean speed that a leg can have, in m/s."""
    speeds = modes.top_speeds
    return np.array([speeds[name] for name in modes.names])


def hierarchy(modes: Modes) -> tuple[Ints, Ints, Ints]:
    """Return three arrays that number each mode's group, its family, and the mode itself."""
    group = np.array([GROUPS.index(mode.group) for mode in modes.modes])
    family = np.unique(group * len(STARTER_MODES) + families(modes), return_inverse=True)[1]
    return group, family, np.arange(len(group))


def starter_shares(modes: Modes, never: Collection[str] = ()) -> Floats:
    """Return the share of each starter mode's probability (rows) that each study mode (columns) gets."""
    weights = dict.fromkeys(STARTER_MODES, 1.0) | dict.fromkeys(("car", "motorcycle"), LESS_COMMON_MOTOR)
    weights[modes.common_motor] = 1.0
    listed = {modes.standing_for(name): weight for name, weight in weights.items()}
    odds = np.array([listed.get(name, ADDED_MODE) for name in modes.names]) * allowed_modes(modes, never)
    shares = (families(modes) == np.arange(len(STARTER_MODES))[:, None]) * odds
    # A starter mode with no mode of its family in the study goes to the modes of its group.
    groups = np.array([mode.group for mode in modes.modes])
    for row in np.flatnonzero(~shares.any(axis=1)):
        shares[row] = (groups == _USUAL.groups[STARTER_MODES[row]]) * odds
    return np.asarray(shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9))
