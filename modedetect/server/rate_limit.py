"""A rate limit for each participant, so that one link cannot stall the study for the others."""

from collections import defaultdict, deque
from time import monotonic


class RateLimit:
    def __init__(self, limit: int, seconds: float) -> None:
        self.limit, self.seconds = limit, seconds
        self._times: dict[int | None, deque[float]] = defaultdict(lambda: deque(maxlen=limit))

    def allows(self, participant: int | None) -> bool:
        """Count a request and return True, unless the participant has reached the limit."""
        times, now = self._times[participant], monotonic()
        if len(times) == self.limit and times[0] > now - self.seconds:
            return False
        times.append(now)
        return True
