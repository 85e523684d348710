"""A participant's readings, as Review draws them under the speed profile."""

from typing import Any

import numpy as np

from modedetect.errors import Refusal
from modedetect.intervals import DAY_S
from modedetect.study.access import Study, require_participant, require_team
from modedetect.study.sensors import find_series, read_held

LONGEST_S = 6 * DAY_S
MOST_READINGS = 200_000
"""More are shown as means of whole seconds."""


def day_series(study: Study, participant: str, name: str, start: int, end: int) -> dict[str, Any]:
    """Return the `start`, `end` and `value` of each reading in an interval, as columns. A count is given a minute."""
    require_team(study)
    require_participant(study, participant)
    if not 0 < end - start <= LONGEST_S:
        raise Refusal(f"Review shows at most {LONGEST_S // DAY_S} days at once.")
    series = find_series(study, name)
    held = read_held(study, participant, series, start, end)
    since, until, rate = held
    if len(rate) > MOST_READINGS:
        edges = np.arange(start, end, step := (end - start) // MOST_READINGS + 1)
        amount, seconds = held.totals(edges, edges + step)
        since = edges[seconds > 0].astype(float)
        until, rate = since + step, amount[seconds > 0] / seconds[seconds > 0]
    value = rate * 60 if series.kind == "count" else rate
    return {"start": since.round(3).tolist(), "end": until.round(3).tolist(), "value": value.tolist()}
