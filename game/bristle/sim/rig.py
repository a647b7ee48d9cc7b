"""A tyre on a test rig."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bristle.assemble.tyres import assemble_rig
from bristle.definitions.base import InputError
from bristle.definitions.checks import checked, number, numbers
from bristle.definitions.tyre import Tyre
from bristle.formats.surfaces import find_surface
from bristle.sim.channels import Channels

MOST_LOAD = 1e6  # N
MOST_SPEED = 1000.0  # m/s
MOST_SLIP_RATIO = 1000.0
MOST_POINTS = 100_000_000


class TyreRig:
    """Runs the car's own tyre code, with the wheel's load and motion prescribed.

    The conditions are held constant. A temperature or pressure of None is the best one for each load.
    """

    def __init__(
        self,
        tyre: Tyre,
        surface: str = "asphalt",
        wetness: float = 0.0,
        water_mm: float = 0.0,
        temperature_c: float | None = None,
        pressure_kpa: float | None = None,
        wear: float = 0.0,
    ) -> None:
        if not isinstance(tyre, Tyre):
            raise InputError("TyreRig needs a tyre, as load_tyre gives")
        self.tyre = checked(tyre)
        self._rig = assemble_rig(
            self.tyre,
            find_surface(surface),
            number("wetness", wetness, 0, 1),
            number("water_mm", water_mm, 0, 1000),
            None if temperature_c is None else number("temperature_c", temperature_c, -50, 300),
            None if pressure_kpa is None else number("pressure_kpa", pressure_kpa, 10, 1500),
            number("wear", wear, 0, 1),
        )

    def steady(
        self,
        load: ArrayLike = 4000.0,
        speed: ArrayLike = 20.0,
        slip_angle: ArrayLike = 0.0,
        slip_ratio: ArrayLike = 0.0,
        camber: ArrayLike = 0.0,
    ) -> Channels:
        """What `run` settles to. The arguments broadcast."""
        load, speed, angle, ratio, camber = _broadcast(
            load=numbers("load", load, 0, MOST_LOAD),
            speed=numbers("speed", speed, -MOST_SPEED, MOST_SPEED),
            slip_angle=numbers("slip_angle", slip_angle, -np.pi / 2, np.pi / 2),
            slip_ratio=numbers("slip_ratio", slip_ratio, -MOST_SLIP_RATIO, MOST_SLIP_RATIO),
            camber=numbers("camber", camber, -np.pi / 2, np.pi / 2),
        )
        vy = np.abs(speed) * np.clip(np.tan(angle), -MOST_SLIP_RATIO, MOST_SLIP_RATIO)
        roll_speed = speed + np.abs(speed) * ratio
        return Channels(self._rig.steady(load=load, vx=speed, vy=vy, roll_speed=roll_speed, camber=camber))

    def run(
        self,
        load: ArrayLike = 4000.0,
        vx: ArrayLike = 0.0,
        vy: ArrayLike = 0.0,
        roll_speed: ArrayLike | None = None,
        camber: ArrayLike = 0.0,
    ) -> Channels:
        """One step for each entry, on from the last call. With no `roll_speed` the wheel rolls freely."""
        load, vx, vy, roll_speed, camber = _broadcast(
            load=np.atleast_1d(numbers("load", load, 0, MOST_LOAD)),
            vx=numbers("vx", vx, -MOST_SPEED, MOST_SPEED),
            vy=numbers("vy", vy, -MOST_SPEED, MOST_SPEED),
            roll_speed=numbers(
                "roll_speed", vx if roll_speed is None else roll_speed, -MOST_SPEED, MOST_SPEED
            ),
            camber=numbers("camber", camber, -np.pi / 2, np.pi / 2),
        )
        if any(array.ndim > 1 for array in (load, vx, vy, roll_speed, camber)):
            raise InputError("run takes numbers, or arrays with one entry for each step")
        return Channels(self._rig.run(load=load, vx=vx, vy=vy, roll_speed=roll_speed, camber=camber))


def _broadcast(**arrays: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """Checks that they would broadcast, and leaves them as they are."""
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items() if array.ndim)
        raise InputError(f"these shapes do not match: {shapes}") from None
    if np.prod(shape, dtype=float) > MOST_POINTS:
        raise InputError(f"the shape {shape} is past the limit of {MOST_POINTS:,} points")
    return list(arrays.values())
