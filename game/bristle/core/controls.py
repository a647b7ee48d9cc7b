"""The car's controls, quantised as the step takes them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bristle.core.library import dtype_of, ffi, lib
from bristle.definitions.base import InputError
from bristle.definitions.checks import numbers

CONTROLS = dtype_of("BrControls")
AUTOMATIC: int = lib.BR_AUTOMATIC
_FULL_STEER, _FULL_PEDAL = lib.BR_FULL_STEER, lib.BR_FULL_PEDAL
_MANUAL_CLUTCH, _STARTER = lib.BR_MANUAL_CLUTCH, lib.BR_STARTER
_LOW_RANGE, _LOCKERS = lib.BR_LOW_RANGE, lib.BR_LOCKERS


def pack_controls(
    steps: int,
    gears: int,
    steer: ArrayLike,
    throttle: ArrayLike,
    brake: ArrayLike,
    handbrake: ArrayLike,
    clutch: ArrayLike | None,
    gear: ArrayLike | None,
    starter: ArrayLike,
    low_range: ArrayLike,
    lockers: ArrayLike,
) -> Any:
    """A C array of one BrControls if every control is a number, and otherwise of one for each step."""

    def whole(name: str, value: ArrayLike, low: int, high: int, scale: int = 1) -> Any:
        if isinstance(value, float | int) and low <= value <= high and (scale > 1 or value % 1 == 0):
            return round(value * scale)
        array = numbers(name, value, low, high)
        if array.shape not in ((), (steps,)):
            raise InputError(
                f"{name} needs one entry for each of the {steps} steps, not the shape {array.shape}"
            )
        if scale == 1 and (array % 1).any():
            raise InputError(f"{name} must be a whole number")
        return np.rint(array * scale).astype(np.int32)

    switches = 0 if clutch is None else _MANUAL_CLUTCH
    if not (starter is low_range is lockers is False):
        switches = (
            switches
            | _STARTER * whole("starter", starter, 0, 1)
            | _LOW_RANGE * whole("low_range", low_range, 0, 1)
            | _LOCKERS * whole("lockers", lockers, 0, 1)
        )
    fields = (
        whole("steer", steer, -1, 1, _FULL_STEER),
        whole("throttle", throttle, 0, 1, _FULL_PEDAL),
        whole("brake", brake, 0, 1, _FULL_PEDAL),
        whole("handbrake", handbrake, 0, 1, _FULL_PEDAL),
        0 if clutch is None else whole("clutch", clutch, 0, 1, _FULL_PEDAL),
        AUTOMATIC if gear is None else whole("gear", gear, -1, gears),
        switches,
    )
    if np.ndarray not in map(type, fields):
        return ffi.new("BrControls[1]", (fields,))
    rows = np.empty(steps, CONTROLS)
    for name, values in zip(CONTROLS.names or (), fields, strict=True):
        rows[name] = values
    return as_controls(rows)


def as_controls(rows: NDArray[np.void]) -> Any:
    return ffi.from_buffer("BrControls[]", rows)
