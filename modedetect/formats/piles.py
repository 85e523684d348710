"""Arrays that are gathered a block at a time."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Pile:
    """Grows in place. Joining a list of blocks would need the memory of the whole twice."""

    def __init__(self, kind: DTypeLike = np.float64) -> None:
        self._kind, self._bytes = kind, bytearray()

    def add(self, values: NDArray[Any]) -> None:
        self._bytes += np.ascontiguousarray(values, self._kind).data

    def taken(self) -> NDArray[Any]:
        """All that was added. The pile lets go of it."""
        whole, self._bytes = self._bytes, bytearray()
        return np.frombuffer(whole, self._kind)
