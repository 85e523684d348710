"""How fast a participant's browser may ask, so that one link cannot stall the study for the others."""

import time
from collections import defaultdict, deque

REQUESTS_A_MINUTE = 600
TOO_FAST = f"A participant's link sends at most {REQUESTS_A_MINUTE} requests a minute. Wait a moment."


class Pace:
    def __init__(self) -> None:
        self._times: dict[int | None, deque[float]] = defaultdict(lambda: deque(maxlen=REQUESTS_A_MINUTE))

    def allows(self, participant: int | None) -> bool:
        """Count a request, unless the last minute had too many."""
        times, now = self._times[participant], time.monotonic()
        if len(times) == REQUESTS_A_MINUTE and times[0] > now - 60:
            return False
        times.append(now)
        return True
