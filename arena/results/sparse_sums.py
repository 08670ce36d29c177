"""Sums by an integer key, for tables in which nearly every cell is empty."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Keys = NDArray[np.int64]

_LEAST_BATCH = 1 << 15


class SparseSums:
    """Each key has `columns` sums. Memory grows with the distinct keys, not with what is added."""

    def __init__(self, columns: int = 1) -> None:
        self._keys: list[Keys] = [np.zeros(0, dtype=np.int64)]
        self._values: list[Floats] = [np.zeros((columns, 0))]
        self._waiting = 0

    def add(self, keys: Keys, *columns: ArrayLike) -> None:
        self._keys.append(keys)
        self._values.append(np.array(columns, dtype=np.float64))
        self._waiting += len(keys)
        if self._waiting > max(_LEAST_BATCH, len(self._keys[0])):
            self.totals()

    def totals(self) -> tuple[Keys, Floats]:
        """The keys in order, and their sums by column."""
        keys, places = np.unique(np.concatenate(self._keys), return_inverse=True)
        columns = np.hstack(self._values)
        sums = np.array([np.bincount(places, column) for column in columns], dtype=np.float64)
        self._keys, self._values, self._waiting = [keys], [sums], 0
        return keys, sums
