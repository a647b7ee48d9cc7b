"""A car on a track, stepped at 240 Hz."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from bristle.assemble.model import assemble_model
from bristle.assemble.world import assemble_world
from bristle.core.controls import pack_controls
from bristle.core.library import STEP_RATE
from bristle.core.simulation import CoreSimulation, Ruts, Saved
from bristle.core.world import SKY
from bristle.definitions.base import InputError
from bristle.definitions.car import Car
from bristle.definitions.checks import checked, number
from bristle.definitions.events import Event, Inflate, Place, Rain, Refit, Reset
from bristle.definitions.setup import Setup
from bristle.definitions.track import Track
from bristle.formats.source import Source
from bristle.sim.channels import Channels
from bristle.sim.setup import TyreChoice, resolve_setup

LONGEST_RUN = 24 * 3600  # s in one call
LONGEST_LOG = 2 * 3600  # s, at 0.17 MB a second


@dataclass(frozen=True)
class Snapshot:
    owner: object = field(repr=False)
    setup: Setup = field(repr=False)
    saved: Saved = field(repr=False)


class Simulation:
    """`car`, `track` and `tyres` are each a built-in name, a file's path or a definition."""

    def __init__(
        self,
        car: Source | Car = "coupe",
        track: Source | Track = "pad",
        tyres: TyreChoice = None,
        compound: int | str = 0,
        rain_mm_h: float = 0.0,
        assists: Iterable[str] | None = None,
        warm: bool = False,
        pressure_kpa: float | None = None,
    ) -> None:
        self._start(resolve_setup(car, track, tyres, compound, rain_mm_h, assists, warm, pressure_kpa))

    @classmethod
    def from_setup(cls, setup: Setup) -> "Simulation":
        simulation = cls.__new__(cls)
        simulation._start(setup)
        return simulation

    def _start(self, setup: Setup) -> None:
        self.setup = setup  # as it is now: events change it
        self.world = assemble_world(setup.track, setup.surfaces)
        self._core = CoreSimulation(assemble_model(setup), self.world, setup.rain_mm_h)
        self._recoveries = 0
        start = setup.track.start
        self._place(Place(start.x, start.y, start.heading, z=start.z))

    @property
    def sample(self) -> np.void:
        """A copy of every channel at the latest step."""
        return self._core.sample

    def run(
        self,
        seconds: float,
        steer: ArrayLike = 0.0,
        throttle: ArrayLike = 0.0,
        brake: ArrayLike = 0.0,
        handbrake: ArrayLike = 0.0,
        clutch: ArrayLike | None = None,
        gear: ArrayLike | None = None,
        log: bool = True,
        *,
        starter: ArrayLike = False,
        low_range: ArrayLike = False,
        lockers: ArrayLike = False,
    ) -> Channels:
        """Each control is a number, or an array with one entry a step. Without `log` the result is empty."""
        steps = round(number("seconds", seconds, 0, LONGEST_LOG if log else LONGEST_RUN) * STEP_RATE)
        gears = len(self.setup.car.transmission.gears)
        controls = pack_controls(
            steps, gears, steer, throttle, brake, handbrake, clutch, gear, starter, low_range, lockers
        )
        return Channels(self._step(controls, steps, log))

    def _step(self, controls: Any, steps: int, log: bool) -> NDArray[np.void]:
        rows = self._core.run(controls, steps, log)
        if self._core.state.recoveries > self._recoveries:
            self._recoveries = self._core.state.recoveries
            warnings.warn("the car's motion went bad, so it was stood up again", RuntimeWarning, stacklevel=3)
        return rows

    def place(
        self, x: float = 0.0, y: float = 0.0, heading: float = 0.0, speed: float = 0.0, z: float | None = None
    ) -> None:
        """Stands the car at ride height, with its wheels rolling, in a fitting gear."""
        self.apply(Place(x, y, heading, speed, z))

    def apply(self, event: Event) -> None:
        match checked(event, Event):
            case Place() as place:
                self._place(place)
            case Reset():
                now = self.sample
                self._core.fit_tyres()
                self._place(Place(now["x"], now["y"], now["yaw"], z=now["z"]))
            case Rain(mm_h):
                self._core.state.weather.rain_mm_h = mm_h
                self.setup = replace(self.setup, rain_mm_h=mm_h)
            case Inflate(kpa):
                self._core.state.heat.cold_kpa = [kpa] * 4
            case Refit(car, tyres, assists):
                self.setup = replace(self.setup, car=car, tyres=tyres, assists=assists)
                self._core.refit(assemble_model(self.setup))

    def _place(self, place: Place) -> None:
        self._core.place(place.x, place.y, SKY if place.z is None else place.z, place.heading, place.speed)

    def snapshot(self) -> Snapshot:
        return Snapshot(self._core, self.setup, self._core.save())

    def restore(self, snapshot: Snapshot) -> None:
        if not isinstance(snapshot, Snapshot) or snapshot.owner is not self._core:
            raise InputError("restore needs a snapshot from this simulation")
        self.setup = snapshot.setup
        self._core.load(snapshot.saved)
        self._recoveries = self._core.state.recoveries

    def checksum(self) -> int:
        """Of the whole state: equal on every machine after the same controls and events."""
        return self._core.checksum()

    def ruts(self, x: float, y: float) -> Ruts:
        """A copy of the ruts in the 64 m square round a point."""
        return self._core.ruts(number("x", x, -1e8, 1e8), number("y", y, -1e8, 1e8))
