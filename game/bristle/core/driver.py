"""The core's steering aid and autopilot, and what they remember."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bristle.core.controls import AUTOMATIC
from bristle.core.library import dtype_of, ffi, lib
from bristle.core.simulation import CoreSimulation, Take
from bristle.definitions.base import InputError
from bristle.definitions.driver_input import DriverInput

WAYPOINT = dtype_of("BrWaypoint")
_STEERING_BY = {"keys": lib.BR_BY_KEYS, "pad": lib.BR_BY_PAD, "wheel": lib.BR_BY_WHEEL}


class CoreDriver:
    def __init__(self, core: CoreSimulation) -> None:
        self._core = core
        self._memory, self._input = ffi.new("BrDriver *"), ffi.new("BrInput *")
        self._take_aided = partial(lib.br_drive, core.pointer, self._memory, self._input)

    @property
    def piloting(self) -> bool:
        """Whether the autopilot drove the last step."""
        return bool(lib.br_is_seated(self._memory, self._core.state, lib.BR_PILOT))

    @property
    def under_way(self) -> bool:
        """The autopilot has neither arrived nor got stuck."""
        return bool(self._memory.pilot.outcome == lib.BR_UNDER_WAY)

    @property
    def arrived(self) -> bool:
        return bool(self._memory.pilot.outcome == lib.BR_ARRIVED)

    def reset(self) -> None:
        self._memory.seat = lib.BR_NOBODY

    def save(self) -> bytes:
        return bytes(ffi.buffer(self._memory))

    def load(self, saved: bytes) -> None:
        ffi.buffer(self._memory)[:] = saved

    def aided(self, player: DriverInput) -> Take:
        """With the player's input held."""
        try:
            self._input[0] = _input_fields(player)
        except (AttributeError, KeyError, OverflowError, TypeError):
            raise InputError("drive needs a DriverInput whose fields are of their types, or None") from None
        return self._take_aided

    def pilot(self, waypoints: NDArray[np.void], closed: bool, last_lap: int) -> Take:
        """It stops early at that lap, or once it is no longer under way."""

        def take(steps: int, log: Any) -> int:
            line = ffi.new("BrLine *", (ffi.from_buffer("BrWaypoint[]", waypoints), len(waypoints), closed))
            return int(lib.br_autopilot(self._core.pointer, self._memory, line, last_lap, steps, log))

        return take


def _input_fields(player: DriverInput) -> tuple[float, ...]:
    return (
        player.steer,
        player.throttle,
        player.brake,
        player.handbrake,
        player.clutch or 0.0,
        player.aid_strength,
        _STEERING_BY[player.steering_by],
        player.ramp_pedals,
        AUTOMATIC if player.gear is None else max(-1, min(player.gear, lib.BR_MOST_GEARS)),
        lib.BR_MANUAL_CLUTCH * (player.clutch is not None)
        | lib.BR_STARTER * player.starter
        | lib.BR_LOW_RANGE * player.low_range
        | lib.BR_LOCKERS * player.lockers,
    )
