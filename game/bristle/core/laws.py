"""Reads file laws on their own, before there is a Model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bristle.core.library import Fields, ffi, lib

CURVE_CELLS: int = lib.BR_CURVE_CELLS
BRUSH, CURVES, PACEJKA = lib.BR_BRUSH_LAW, lib.BR_CURVES_LAW, lib.BR_PACEJKA_LAW
MF52, MF61 = lib.BR_MF52_LAW, lib.BR_MF61_LAW


def pure_slip_forces(laws: Fields, loads: Sequence[float], slips: Sequence[float]) -> NDArray[np.float32]:
    """Indexed by direction (braking, cornering), slip (a ratio, or a tangent) and wheel."""
    forces = np.empty((2, len(slips), 4), np.float32)
    braking, cornering = (ffi.from_buffer("float[]", direction) for direction in forces)
    lib.br_pure_slip_forces(ffi.new("BrFileLaws *", laws), loads, slips, len(slips), braking, cornering)
    return forces
