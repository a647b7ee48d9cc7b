"""Instances that are written round and round a fixed store, and animated by their shader."""

from collections.abc import Sequence

import numpy as np

from bristle.scene.gpu import Shape
from bristle.scene.mesh import Array


class Trail:
    """A row starts with its place, and the time at which it was made."""

    def __init__(self, shape: Shape, capacity: int, width: int) -> None:
        self._shape = shape
        self._store = np.zeros((2 * capacity, width), np.float32)  # oldest first, slid back when it fills
        self._capacity, self._first, self._end = capacity, 0, 0

    @property
    def rows(self) -> Array:
        return self._store[self._first : self._end]

    def add(self, rows: Sequence[Sequence[float]]) -> None:
        rows = rows[-self._capacity :]
        if self._end + len(rows) > len(self._store):
            kept = len(self.rows)
            self._store[:kept], self._first, self._end = self.rows.copy(), 0, kept
        self._store[self._end : self._end + len(rows)] = rows
        self._end += len(rows)
        self._first = max(self._first, self._end - self._capacity)
        self._shape.set_instances(self.rows)

    def keep(self, since: float, until: float) -> None:
        """Forgets what was made at other times."""
        rows = self.rows
        if len(rows) and (rows[0, 3] < since or rows[-1, 3] > until):
            first, end = np.searchsorted(rows[:, 3], [since, until], "right").tolist()
            self._first, self._end = self._first + first, self._first + end
            if end < len(rows) or first == end:  # the shader hides what is merely old
                self._shape.set_instances(self.rows)

    def shift(self, offset: Array) -> None:
        self.rows[:, :3] += offset
        self._shape.set_instances(self.rows)
