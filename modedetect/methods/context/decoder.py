"""From each tick's probabilities to legs, one level of the hierarchy at a time."""

import numpy as np
from numba import njit

from modedetect.methods.context.kinship import hierarchy
from modedetect.methods.context.signals import Course, Singles
from modedetect.modes import GROUPS, Modes
from modedetect.traces.geometry import Floats, Ints
from modedetect.traces.runs import runs
from modedetect.traces.stays import box_width

TO_OR_FROM_WALK = 12.0
BETWEEN_VEHICLES = 70.0
"""What a change of mode costs, in the log probability of ticks. People nearly always walk between vehicles."""
ACROSS_A_BREAK = 0.3
"""The share of that which a change costs at a short stay or gap."""
DOUBT = 0.01
SHORTEST_WALK_M = 75


def decode(chances: Singles, course: Course, modes: Modes) -> Ints:
    """Each tick's mode. First walk, bike or motorised; then car, bus or train; then, say, car or motorcycle.

    So the motorised modes stand together against walking, and a bus is weighed only against other vehicles.
    """
    bond = np.ones(len(course.outing))
    bond[runs(course.ticks.owner)[0]] = ACROSS_A_BREAK
    bond[runs(course.outing)[0]] = 0
    group, family, _ = hierarchy(modes)

    costs = BETWEEN_VEHICLES * (1 - np.eye(len(GROUPS)))
    costs[0, 1:] = costs[1:, 0] = TO_OR_FROM_WALK
    tick_group = _likeliest_path(_evidence(chances, group, len(GROUPS)), costs, bond)
    tick_group = _without_standing(tick_group, course)

    chances = chances * (group[:, None] == tick_group)
    bond[runs(tick_group)[0]] = 0
    count = family.max() + 1
    tick_family = _likeliest_path(_evidence(chances, family, count), BETWEEN_VEHICLES * (1 - np.eye(count)), bond)

    first, after = runs(course.ticks.owner, tick_family)
    totals = np.add.reduceat(chances, first, axis=1) * (family[:, None] == tick_family[first])
    return np.repeat(totals.argmax(axis=0), after - first)


def _without_standing(group: Ints, course: Course) -> Ints:
    """Gives a walk that gets nowhere to the ride before it, or else after it: that is waiting, or parking."""
    first, after = runs(course.ticks.owner, group)
    joined = course.ticks.owner[first][1:] == course.ticks.owner[first][:-1]
    standing = (group[first] == 0) & (
        box_width(np.append(0, np.cumsum(course.move)), first, after + 1) < SHORTEST_WALK_M
    )
    giver = np.arange(len(first))
    giver[:-1] += standing[:-1] & joined
    giver[1:] = np.where(standing[1:] & joined, np.arange(len(joined)), giver[1:])
    return np.repeat(group[first][giver], after - first)


def _evidence(chances: Singles, state_of_mode: Ints, states: int) -> Singles:
    pooled = (state_of_mode == np.arange(states)[:, None]).astype(np.float32) @ chances
    return np.where(pooled > 0, np.log(pooled / pooled.sum(axis=0) + DOUBT), -np.inf).astype(np.float32)


@njit(cache=True, nogil=True)
def _likeliest_path(evidence: Singles, costs: Floats, bond: Floats) -> Ints:
    """Viterbi's algorithm, where `bond` scales the cost of a change into each tick."""
    states, ticks = evidence.shape
    came_from = np.zeros((ticks + 1, states), np.int8)
    score, next_score = np.zeros(states), np.zeros(states)
    for tick in range(ticks + 1):
        firmness = bond[tick] if tick < ticks else 0.0
        for state in range(states):
            best = -np.inf
            for earlier in range(states):
                through = score[earlier] - firmness * costs[earlier, state]
                if through > best:
                    best, came_from[tick, state] = through, earlier
            next_score[state] = (best if firmness else 0.0) + evidence[state, min(tick, ticks - 1)]
        score, next_score = next_score, score
    path, state = np.zeros(ticks, np.int64), 0
    for tick in range(ticks - 1, -1, -1):
        state = path[tick] = came_from[tick + 1, state]
    return path
