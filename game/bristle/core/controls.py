"""The car's controls, quantised as the step takes them."""

import struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bristle.core.library import dtype_of, ffi, lib
from bristle.definitions.base import InputError
from bristle.definitions.car import Car
from bristle.definitions.checks import numbers

CONTROLS = dtype_of("BrControls")
AUTOMATIC: int = lib.BR_AUTOMATIC
_FULL_STEER, _FULL_PEDAL = lib.BR_FULL_STEER, lib.BR_FULL_PEDAL
MANUAL_CLUTCH: int = lib.BR_MANUAL_CLUTCH
SWITCHES = {"starter": lib.BR_STARTER, "low_range": lib.BR_LOW_RANGE, "lockers": lib.BR_LOCKERS}
FULL_SCALE = {"steer": _FULL_STEER} | dict.fromkeys(("throttle", "brake", "handbrake", "clutch"), _FULL_PEDAL)
_PLAIN = {float, int, np.float64, np.float32}
_write_controls = struct.Struct("=h4HbB").pack_into


class HeldControls:
    """The quick way for the commonest call, a controller's: steering, pedals and gear as plain numbers."""

    def __init__(self) -> None:
        self.pointer = ffi.new("BrControls[1]")
        self._bytes = memoryview(ffi.buffer(self.pointer))

    def hold(
        self, steer: Any, throttle: Any, brake: Any, handbrake: Any, clutch: Any, gear: Any, car: Car
    ) -> bool:
        """False leaves it to `pack_controls`, to take or to refuse."""
        if not {type(steer), type(throttle), type(brake), type(handbrake)} <= _PLAIN:
            return False
        if not (-1 <= steer <= 1 and 0 <= throttle <= 1 and 0 <= brake <= 1 and 0 <= handbrake <= 1):
            return False
        if clutch is not None and not (type(clutch) in _PLAIN and 0 <= clutch <= 1):
            return False
        if gear is not None and not (type(gear) is int and -1 <= gear <= len(car.transmission.gears)):
            return False
        _write_controls(
            self._bytes,
            0,
            round(float(steer) * _FULL_STEER) if steer else 0,
            round(float(throttle) * _FULL_PEDAL) if throttle else 0,
            round(float(brake) * _FULL_PEDAL) if brake else 0,
            round(float(handbrake) * _FULL_PEDAL) if handbrake else 0,
            round(float(clutch) * _FULL_PEDAL) if clutch else 0,
            AUTOMATIC if gear is None else gear,
            0 if clutch is None else MANUAL_CLUTCH,
        )
        return True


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

    switches = 0 if clutch is None else MANUAL_CLUTCH
    if not (starter is low_range is lockers is False):
        for (name, bit), value in zip(SWITCHES.items(), (starter, low_range, lockers), strict=True):
            switches = switches | bit * whole(name, value, 0, 1)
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
