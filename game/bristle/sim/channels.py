"""Results: a mapping from each channel's name to a numpy array."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bristle.sim.units import UNITS


class Channels(Mapping[str, NDArray[Any]]):
    """Maps each channel's name to a numpy array, with a row a step and, for a wheel's channel, four columns.

    Attributes:
        rows: The one structured array that they are all views of.
        units: Each channel's unit, by name. Shares, counts and switches have none.
    """

    __slots__ = ("rows",)
    units = UNITS

    def __init__(self, rows: NDArray[np.void]) -> None:
        self.rows = rows

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in (self.rows.dtype.fields or ()):
            raise KeyError(name)
        return self.rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows.dtype.names or ())

    def __len__(self) -> int:
        return len(self.rows.dtype.names or ())

    def __repr__(self) -> str:
        return f"<channels of shape {self.rows.shape}: {' '.join(self)}>"
