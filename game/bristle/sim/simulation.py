"""A car on a track, stepped at 240 Hz."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import length_hint
from os import PathLike

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from bristle.assemble.model import assemble_model
from bristle.assemble.world import TrackError, assemble_world
from bristle.core.controls import as_controls, pack_controls
from bristle.core.library import STEP_RATE, new_rows
from bristle.core.simulation import NO_LOG, PAGE_STEPS, SAMPLE, CoreSimulation, Ruts, Saved, Take, as_log
from bristle.core.world import SKY
from bristle.definitions.base import InputError
from bristle.definitions.car import Car
from bristle.definitions.checks import checked, file_path, number
from bristle.definitions.driver_input import DriverInput
from bristle.definitions.events import Event, Inflate, Place, Rain, Refit, Reset
from bristle.definitions.setup import Setup
from bristle.definitions.track import Track
from bristle.formats.output import replacing
from bristle.formats.source import Source
from bristle.recording.keyframes import Keyframes
from bristle.recording.tape import Mark, Return, Tape
from bristle.recording.writer import write_recording
from bristle.sim.channels import Channels
from bristle.sim.driver import Driver, Memory
from bristle.sim.rescue import reset_place
from bristle.sim.setup import TyreChoice, resolve_setup

LONGEST_RUN = 24 * 3600  # s in one call
LONGEST_LOG = 2 * 3600  # s, at 0.17 MB a second
_TICKS = 3_000_000  # in a step: time is counted in whole ticks, so that no rounding builds up
_NO_ROWS = np.empty(0, SAMPLE)


@dataclass(frozen=True)
class Snapshot:
    owner: object = field(repr=False)
    setup: Setup = field(repr=False)
    saved: Saved = field(repr=False)
    driver: Memory = field(repr=False)
    mark: Mark
    spare_ticks: int = field(repr=False)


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
        try:
            self._start(resolve_setup(car, track, tyres, compound, rain_mm_h, assists, warm, pressure_kpa))
        except TrackError as error:
            raise error if isinstance(track, Track) else InputError(f"{track}: {error}") from None

    @classmethod
    def from_setup(cls, setup: Setup) -> "Simulation":
        simulation = cls.__new__(cls)
        simulation._start(setup)
        return simulation

    def _start(self, setup: Setup) -> None:
        self.setup = setup  # as it is now: events change it
        self.world = assemble_world(setup.track, setup.surfaces)
        self._core = CoreSimulation(assemble_model(setup), self.world, setup.rain_mm_h)
        self._driver = Driver(self._core, setup.surfaces)
        self._recoveries = 0
        self._spare_ticks = _TICKS // 2  # asked for and not yet stepped; half a step rounds to the nearest
        start = setup.track.start
        self._place(Place(start.x, start.y, start.heading, z=start.z))
        self.tape = Tape(setup)
        self._core.write_on(self.tape.page)
        self._keyframes = Keyframes(self.snapshot())

    @property
    def sample(self) -> np.void:
        """A copy of every channel at the latest step."""
        return self._core.sample

    @property
    def cold_kpa(self) -> list[float]:
        """What each tyre's pressure would be at the outside temperature: what `Inflate` sets."""
        return list(self._core.state.heat.cold_kpa)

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
        """Each control is a number, or an array with one entry a step. Without `log` the result is empty.

        What is left over after whole steps is carried to the next call, so short calls keep time.
        """
        steps, spare = self._in_steps(number("seconds", seconds, 0, LONGEST_LOG if log else LONGEST_RUN))
        plain = starter is low_range is lockers is False
        if plain and self._core.held.hold(steer, throttle, brake, handbrake, clutch, gear, self.setup.car):
            take = self._core.take_held
        else:
            gears = len(self.setup.car.transmission.gears)
            given = (steer, throttle, brake, handbrake, clutch, gear, starter, low_range, lockers)
            entries = next(filter(None, map(length_hint, given)), steps)
            if entries != steps and abs(entries - seconds * STEP_RATE) < 0.999:  # rounded the other way
                steps, spare = entries, self._spare_ticks
            take = self._core.feed(pack_controls(steps, gears, *given))
        self._spare_ticks = spare
        return Channels(self._advance(steps, log, take))

    def _in_steps(self, seconds: float) -> tuple[int, int]:
        """The whole steps that are due after so long, and the ticks that are left over."""
        return divmod(self._spare_ticks + round(seconds * (STEP_RATE * _TICKS)), _TICKS)

    def drive(self, steps: int, driver_input: DriverInput | None) -> NDArray[np.void]:
        """Takes steps for a player, through the steering aid; with None, the autopilot drives."""
        steps = round(number("steps", steps, 0, LONGEST_LOG * STEP_RATE))
        if driver_input is None:
            return self._driver.tour(steps, self._advance, self.apply)
        return self._advance(steps, True, self._driver.aided(driver_input))

    def autopilot(
        self,
        laps: int | None = None,
        seconds: float | None = None,
        log: bool = True,
        route: str | None = None,
    ) -> Channels:
        """Drives for so many laps or seconds, whichever ends first; one lap, given neither.

        It takes the named route, or else the one that the car is on, or else the main one, and starts by
        placing the car at the route's start if it is elsewhere. With no route it drives a figure of eight.
        """
        longest = LONGEST_LOG if log else LONGEST_RUN
        steps, spare = self._in_steps(number("seconds", longest if seconds is None else seconds, 0, longest))
        laps = 1 if laps is seconds is None else laps
        rows = self._driver.race(steps, laps, seconds is None, route, log, self._advance, self.apply)
        self._spare_ticks = spare
        return Channels(rows)

    def play(self, controls: NDArray[np.void], log: bool = True) -> NDArray[np.void]:
        """Takes a step for each row of quantised controls, such as a tape's."""
        return self._advance(len(controls), log, self._core.feed(as_controls(controls)))

    def _advance(self, steps: int, log: bool, take: Take) -> NDArray[np.void]:
        """Steps a page of the tape at a time, and stops early if `take` does."""
        core, done = self._core, 0
        rows = new_rows(steps, SAMPLE) if log else _NO_ROWS
        into = as_log(rows) if log else NO_LOG
        while True:
            room, left = PAGE_STEPS - core.page.steps, steps - done
            taken = take(left if left < room else room, into + done if log and done else into)
            done += taken
            if taken < room:
                break
            self.tape.turn_page()
            if not self.tape.full:
                self._keyframes.add(self.tape.end, self.snapshot())
        if core.state.recoveries > self._recoveries:
            self._recoveries = core.state.recoveries
            warnings.warn("the car's motion went bad, so it was stood up again", RuntimeWarning, stacklevel=3)
        return rows[:done] if log and done < steps else rows

    def place(
        self, x: float = 0.0, y: float = 0.0, heading: float = 0.0, speed: float = 0.0, z: float | None = None
    ) -> None:
        """Stands the car at ride height, with its wheels rolling, in a fitting gear."""
        self.apply(Place(x, y, heading, speed, z))

    def apply(self, event: Event) -> None:
        event = checked(event, Event)
        if event == Reset():
            event = Reset(reset_place(self.world, self.setup, self.sample, self._core.reached))
        self._undergo(event)
        self.tape.add(event)

    def _undergo(self, event: Event) -> None:
        match event:
            case Place() as place:
                if not self.setup.track.holds(place.x, place.y):
                    raise InputError(f"({place.x:g}, {place.y:g}) is off the edge of the track's land")
                self._place(place)
            case Reset(Place() as to):
                self._driver.reset()
                self._core.reset(to.x, to.y, SKY if to.z is None else to.z, to.heading)
            case Rain(mm_h):
                self._core.state.weather.rain_mm_h = mm_h
                self.setup = replace(self.setup, rain_mm_h=mm_h)
            case Inflate(kpa):
                self._core.state.heat.cold_kpa = [kpa] * 4
            case Refit(car, tyres, assists):
                old, self.setup = self.setup, replace(self.setup, car=car, tyres=tyres, assists=assists)
                self._core.refit(assemble_model(self.setup), car != old.car, tyres != old.tyres)
                self._driver.reset()

    def _place(self, place: Place) -> None:
        self._driver.reset()
        self._core.place(place.x, place.y, SKY if place.z is None else place.z, place.heading, place.speed)

    def snapshot(self) -> Snapshot:
        saved, driver = self._core.save(), self._driver.save()
        return Snapshot(self._core, self.setup, saved, driver, self.tape.here, self._spare_ticks)

    def restore(self, snapshot: Snapshot) -> None:
        if not isinstance(snapshot, Snapshot) or snapshot.owner is not self._core:
            raise InputError("restore needs a snapshot from this simulation")
        self._load(snapshot)
        self._spare_ticks = snapshot.spare_ticks
        self.tape.add(Return(*snapshot.mark))

    def _load(self, snapshot: Snapshot) -> None:
        self.setup = snapshot.setup
        self._core.load(snapshot.saved)
        self._driver.load(snapshot.driver)
        self._recoveries = self._core.state.recoveries

    def rewind(self, seconds: float) -> None:
        """Goes back in time, ruts, heat and weather too; at most to the start."""
        steps, spare = self._in_steps(-number("seconds", seconds, 0, LONGEST_RUN))
        self.return_to(self.tape.back(-steps))
        self._spare_ticks = spare

    def return_to(self, mark: Mark) -> None:
        """Makes all as it was at a mark on the tape, by stepping again from a keyframe."""
        if self.tape.full:
            raise InputError("this drive has outgrown its recording, so it cannot be rewound")
        keyframe, legs = self._keyframes.route(self.tape, mark)
        if keyframe:
            self._load(keyframe)
        for leg in legs:
            at = leg[0].steps
            for part in self.tape.between(*leg):
                if isinstance(part, np.ndarray):
                    self._rerun(at, part)
                    at += len(part)
                elif not isinstance(part, Return):
                    self._undergo(part)
        self._recoveries = self._core.state.recoveries
        self._driver.reset()
        self.tape.add(Return(*mark))

    def _rerun(self, start: int, controls: NDArray[np.void]) -> None:
        """Takes again the steps that follow `start` steps of the tape."""
        self._core.rerun(controls)

    def checksum(self) -> int:
        """Of the whole state: equal on every machine after the same controls and events."""
        return self._core.checksum()

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a recording of everything since the simulation was made."""
        try:
            with replacing(file_path(path)) as file:
                write_recording(file, self.tape, self.checksum())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error

    def ruts(self, x: float, y: float) -> Ruts:
        """A copy of the ruts in the 64 m square round a point."""
        return self._core.ruts(number("x", x, -1e8, 1e8), number("y", y, -1e8, 1e8))
