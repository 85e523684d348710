"""From each tick's probabilities to legs, one level of the hierarchy at a time."""

import numpy as np

from modedetect.arrays import Floats, Ints, Singles
from modedetect.compiling import compiled
from modedetect.methods.context.edges import refine_edges
from modedetect.methods.context.signals import TickSignals
from modedetect.methods.mode_hierarchy import hierarchy
from modedetect.modes import GROUPS, Modes
from modedetect.traces.geometry import box_width
from modedetect.traces.runs import runs

WALK_AND_MOTOR, WALK_AND_BIKE = 8.0, 16.0
BETWEEN_VEHICLES = 100.0
"""What a change of mode costs, in the log probability of ticks. People nearly always walk between vehicles, but
most ride a bike from door to door."""
ACROSS_A_BREAK = 0.3
"""The share of that which a change costs at a short stay or gap."""
SMOOTHING = 0.01
SHORTEST_WALK_M = (75, 200, 75)
"""By the group of the ride beside it. A bike is often wheeled for its first and last metres."""


def decode(probabilities: Singles, measured: TickSignals, modes: Modes) -> Ints:
    """Return each tick's mode: first walk, bike or motorised; then car, bus or train; then car or motorcycle.

    So the motorised modes are pooled against walking, and a bus is weighed only against other vehicles.
    """
    cost_scale = np.ones(len(measured.outing))
    cost_scale[runs(measured.ticks.owner)[0]] = ACROSS_A_BREAK
    cost_scale[runs(measured.outing)[0]] = 0
    group, family, _ = hierarchy(modes)

    costs = BETWEEN_VEHICLES * (1 - np.eye(len(GROUPS)))
    costs[0, 1:] = costs[1:, 0] = WALK_AND_BIKE, WALK_AND_MOTOR
    of_group = _log_likelihoods(probabilities, group, len(GROUPS))
    tick_group = _viterbi(of_group, costs, cost_scale)
    tick_group = refine_edges(tick_group, (of_group[1:].max(axis=0) - of_group[0]).astype(float), measured)
    tick_group = _merge_standing(tick_group, measured)

    probabilities = probabilities * (group[:, None] == tick_group)
    cost_scale[runs(tick_group)[0]] = 0
    count = family.max() + 1
    tick_family = _viterbi(
        _log_likelihoods(probabilities, family, count), BETWEEN_VEHICLES * (1 - np.eye(count)), cost_scale
    )

    first, after = runs(measured.ticks.owner, tick_family)
    totals = np.add.reduceat(probabilities, first, axis=1) * (family[:, None] == tick_family[first])
    return np.repeat(totals.argmax(axis=0), after - first)


def _merge_standing(group: Ints, measured: TickSignals) -> Ints:
    """Merge a walk that covers no distance (waiting, parking) into the ride before it, or else after it."""
    first, after = runs(measured.ticks.owner, group)
    joined = measured.ticks.owner[first][1:] == measured.ticks.owner[first][:-1]
    own = group[first]
    beside = np.where(np.append(False, joined), np.roll(own, 1), np.roll(own, -1) * np.append(joined, False))
    width = box_width(np.append(0, np.cumsum(measured.move)), first, after + 1)
    return np.repeat(np.where((own == 0) & (width < np.array(SHORTEST_WALK_M)[beside]), beside, own), after - first)


def _log_likelihoods(probabilities: Singles, state_of_mode: Ints, states: int) -> Singles:
    pooled = (state_of_mode == np.arange(states)[:, None]).astype(np.float32) @ probabilities
    return np.where(pooled > 0, np.log(pooled / pooled.sum(axis=0) + SMOOTHING), -np.inf).astype(np.float32)


@compiled()
def _viterbi(log_likelihoods: Singles, costs: Floats, cost_scale: Floats) -> Ints:
    """Return the likeliest state of each tick. `cost_scale` scales the cost of a change into that tick."""
    states, ticks = log_likelihoods.shape
    came_from = np.zeros((ticks + 1, states), np.int8)
    score, next_score = np.zeros(states), np.zeros(states)
    for tick in range(ticks + 1):
        scale = cost_scale[tick] if tick < ticks else 0.0
        for state in range(states):
            best = -np.inf
            for earlier in range(states):
                through = score[earlier] - scale * costs[earlier, state]
                if through > best:
                    best, came_from[tick, state] = through, earlier
            next_score[state] = (best if scale else 0.0) + log_likelihoods[state, min(tick, ticks - 1)]
        score, next_score = next_score, score
    path, state = np.zeros(ticks, np.int64), 0
    for tick in range(ticks - 1, -1, -1):
        state = path[tick] = came_from[tick + 1, state]
    return path
