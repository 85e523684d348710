"""An array that is filled a block at a time."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class GrowingArray:
    """An array that grows in place. Concatenating a list of blocks would need twice the memory."""

    def __init__(self, kind: DTypeLike = np.float64) -> None:
        self._kind, self._bytes = kind, bytearray()

    def add(self, values: NDArray[Any]) -> None:
        self._bytes += np.ascontiguousarray(values, self._kind).data

    def taken(self) -> NDArray[Any]:
        """Return all that was added as one array, and empty this one."""
        whole, self._bytes = self._bytes, bytearray()
        return np.frombuffer(whole, self._kind)
