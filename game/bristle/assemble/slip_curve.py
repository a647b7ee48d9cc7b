"""Turns a TBC slip curve, a natural cubic spline through its points, into the core's straight pieces."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bristle.core.laws import CURVE_CELLS
from bristle.core.library import Fields
from bristle.definitions.laws import SlipCurve

Floats = NDArray[np.float64]


class _Spline:
    """Its argument counts points."""

    def __init__(self, values: tuple[float, ...]) -> None:
        self.last = len(values) - 1
        bends, ratios = [0.0] * len(values), [0.0] * len(values)
        for i in range(1, self.last):
            ratios[i] = 1 / (4 - ratios[i - 1])
            bends[i] = (values[i - 1] - 2 * values[i] + values[i + 1] - bends[i - 1]) * ratios[i]
        for i in range(self.last - 1, 0, -1):
            bends[i] -= ratios[i] * bends[i + 1]
        self._values, self._bends = np.array(values), np.array(bends)  # a sixth of the second derivative

    def __call__(self, x: Floats) -> Floats:
        i = np.minimum(x.astype(int), self.last - 1)
        after = x - i
        before = 1 - after
        straight = before * self._values[i] + after * self._values[i + 1]
        bowed = (1 + before) * self._bends[i] + (1 + after) * self._bends[i + 1]
        return np.asarray(straight - before * after * bowed)

    def peak(self) -> float:
        coarse = np.arange(1, 16 * self.last + 1) / 16
        fine = np.minimum(coarse[self(coarse).argmax()] + np.arange(-63, 64) / 1024, self.last)
        return float(fine[self(fine).argmax()])


@lru_cache(maxsize=32)
def slip_curve(curve: SlipCurve) -> Fields:
    """One lane of a BrSlipCurve."""
    spline = _Spline(curve.values)
    peak = spline.peak()
    edges = np.square(np.arange(CURVE_CELLS + 1) / CURVE_CELLS)
    halves = np.array([spline(edges * peak), spline(peak + edges * (spline.last - peak))])
    halves = np.maximum(halves / halves[0, -1], 0)
    slopes = np.diff(halves) / np.diff(edges)
    pieces = np.stack([halves[:, :-1] - slopes * edges[:-1], slopes], axis=-1)

    # The tail's length blends from shifted (its own length) to stretched with the peak, or to squeezed.
    stretched, squeezed = max(curve.dropoff, 0), max(-curve.dropoff, 0)
    return {
        "pieces": pieces.reshape(-1, 2).tolist(),
        "tail": ((spline.last - peak) * (1 - stretched) + peak * squeezed) * curve.step,
        "tail_per_peak": (spline.last - peak) / peak * stretched - squeezed,
    }
