"""How often a participant's browser may ask, so that one link cannot stall the study for the others."""

from collections import defaultdict, deque
from time import monotonic


class Pace:
    def __init__(self, most: int, seconds: float) -> None:
        self.most, self.seconds = most, seconds
        self._times: dict[int | None, deque[float]] = defaultdict(lambda: deque(maxlen=most))

    def allows(self, participant: int | None) -> bool:
        """Count a request, unless there have been `most` within the last `seconds`."""
        times, now = self._times[participant], monotonic()
        if len(times) == self.most and times[0] > now - self.seconds:
            return False
        times.append(now)
        return True
