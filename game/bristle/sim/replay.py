"""Drives a recording again, as it was or with something changed."""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from bristle.core.library import STEP_RATE
from bristle.core.simulation import SAMPLE
from bristle.definitions.base import InputError
from bristle.definitions.car import Car
from bristle.definitions.checks import checked, file_path, number
from bristle.definitions.events import Event, Inflate, Rain, Refit
from bristle.definitions.setup import RainRate, Setup
from bristle.definitions.tyre import TyreSet
from bristle.formats.source import Source
from bristle.recording.reader import Recording, read_recording
from bristle.recording.tape import MOST_STEPS, START, Mark, Return, Rows, Tape
from bristle.recording.trace import trace_rows
from bristle.sim.channels import Channels
from bristle.sim.setup import TyreChoice, at_pressure, resolve_car
from bristle.sim.simulation import LONGEST_LOG, Simulation, Snapshot

_MOST_SNAPSHOTS = 1000  # kept for returns still to come; any more are reached from keyframes
Fitted = TypeVar("Fitted", Setup, Refit)


@dataclass(frozen=True)
class WhatIf:
    """What to change, from start to end. None is as recorded."""

    car: Car | None = None
    tyres: TyreSet | None = None
    pressure_kpa: float | None = None
    rain_mm_h: float | None = None

    def __bool__(self) -> bool:
        return self != WhatIf()

    def __str__(self) -> str:
        rain, kpa = self.rain_mm_h, self.pressure_kpa
        parts = (
            self.car and self.car.name,
            self.tyres and self.tyres[0].name,
            kpa and f"{kpa:g} kPa",
            rain is not None and (f"{rain:g} mm/h of rain" if rain else "no rain"),
        )
        return ", ".join(part for part in parts if part)

    def setup(self, setup: Setup) -> Setup:
        return replace(
            self._fit(setup), rain_mm_h=setup.rain_mm_h if self.rain_mm_h is None else self.rain_mm_h
        )

    def event(self, event: Event) -> Event:
        match event:
            case Refit():
                return self._fit(event)
            case Rain() if self.rain_mm_h is not None:
                return Rain(self.rain_mm_h)
            case Inflate() if self.pressure_kpa:
                return Inflate(self.pressure_kpa)
        return event

    def _fit(self, fitted: Fitted) -> Fitted:
        if self.car:
            fitted = replace(fitted, car=self.car, assists=self.car.assists)
        return replace(
            fitted, tyres=tuple(at_pressure(t, self.pressure_kpa) for t in self.tyres or fitted.tyres)
        )


AS_RECORDED = WhatIf()


def what_if(
    tape: Tape,
    car: Source | Car | None = None,
    tyres: TyreChoice = None,
    compound: int | str | None = None,
    pressure_kpa: float | None = None,
    rain_mm_h: float | None = None,
) -> WhatIf:
    """Another car brings its own tyres and assists."""
    rain_mm_h = checked(rain_mm_h, RainRate | None, "rain_mm_h")
    pressure_kpa = None if pressure_kpa is None else number("pressure_kpa", pressure_kpa, 10, 1500)
    if car is None and tyres is None:
        if compound is not None:
            raise InputError("a recording holds only the compound that was driven, so name the tyres too")
        return WhatIf(None, None, pressure_kpa, rain_mm_h)
    new_car, new_tyres = resolve_car(tape.setup.car if car is None else car, tyres, compound or 0)
    return WhatIf(None if car is None else new_car, new_tyres, pressure_kpa, rain_mm_h)


def end_of(tape: Tape, until: float | None) -> Mark:
    """After so many seconds of the tape, rewound ones included."""
    if until is None:
        return tape.end
    steps = round(min(number("until", until, 0, np.inf) * STEP_RATE, MOST_STEPS))
    return tape.mark_at(steps) if steps < tape.steps else tape.end


class Replay:
    """A new simulation that is fed a recording's controls and events, and so makes a tape of its own."""

    def __init__(
        self, recording: Recording, changes: WhatIf = AS_RECORDED, until: float | None = None
    ) -> None:
        self.recording, self.changes = recording, changes
        self.end = end_of(recording.tape, until)
        try:
            self.sim = Simulation.from_setup(changes.setup(recording.tape.setup))
        except InputError as error:
            raise InputError(f"{recording.path}: {error}") from None

    def blocks(self, log: bool = True) -> Iterator[Rows]:
        """Plays it, and gives the samples of each stretch of up to ten seconds."""
        tape, sim, at = self.recording.tape, self.sim, START
        wanted = Counter(
            event.mark for _, event in tape.events[: self.end.events] if isinstance(event, Return)
        )
        snapshots: dict[Mark, Snapshot] = {}
        for stop in sorted({*wanted, self.end}):
            for part in tape.between(at, stop):
                if isinstance(part, np.ndarray):
                    yield sim.play(part, log)
                elif not isinstance(part, Return):
                    sim.apply(self.changes.event(part))
                elif part.mark in snapshots:
                    wanted[part.mark] -= 1
                    sim.restore(snapshots[part.mark] if wanted[part.mark] else snapshots.pop(part.mark))
                else:
                    sim.return_to(part.mark)
            at = stop
            if len(snapshots) < _MOST_SNAPSHOTS:
                snapshots[stop] = sim.snapshot()

    def run(self) -> Simulation:
        for _ in self.blocks(log=False):
            pass
        return self.sim


def replay(
    path: str | PathLike[str],
    tyres: TyreChoice = None,
    *,
    car: Source | Car | None = None,
    compound: int | str | None = None,
    pressure_kpa: float | None = None,
    rain_mm_h: float | None = None,
    until: float | None = None,
    as_driven: bool = False,
) -> Channels:
    """Every step of a recording, simulated afresh; or, `as_driven`, its trace of ten poses a second."""
    recording = read_recording(file_path(path))
    if recording.damage:
        raise InputError(f"{path}: {recording.flaw}")
    if recording.flaw:
        warnings.warn(f"{path}: {recording.flaw}", RuntimeWarning, stacklevel=2)
    changes = what_if(recording.tape, car, tyres, compound, pressure_kpa, rain_mm_h)
    steps = end_of(recording.tape, until).steps
    if as_driven:
        if changes:
            raise InputError("as_driven reads what happened, so nothing can be changed")
        return Channels(trace_rows(recording.tape, 0, steps))
    if steps > LONGEST_LOG * STEP_RATE:
        raise InputError(
            f"{path}: a log holds at most {LONGEST_LOG} s. Give until=, or use bristle replay --csv"
        )
    log = bytearray()
    for rows in Replay(recording, changes, until).blocks():
        log += rows.view(np.uint8).data
    return Channels(np.frombuffer(log, SAMPLE))
