"""A recording opened for watching: the car at any point of its tape."""

import math
from typing import NamedTuple

import numpy as np

from bristle.definitions.base import InputError
from bristle.definitions.events import Inflate, Place
from bristle.recording.reader import Recording
from bristle.sim.held import HeldSimulation
from bristle.sim.replay import Replay, held_notice, repeats
from bristle.sim.simulation import Simulation
from bristle.sim.what_if import AS_RECORDED, WhatIf

Between = tuple[np.void, np.void, float]  # two samples, and how far from the first to the second


class Simulated:
    """Seeks along a simulation's own tape, by stepping again from its keyframes."""

    def __init__(self, sim: Simulation) -> None:
        self.sim, self.tape, self.steps = sim, sim.tape, sim.tape.steps
        self._known: dict[int, np.void] = {}

    def at(self, steps: float) -> Between:
        last = min(max(math.ceil(steps), 1), self.steps)
        jumps = last < 2 or self.tape.mark_at(last - 1).events < self.tape.mark_at(last).events
        self._known = {step: self._sample(step) for step in ((last,) if jumps else (last - 1, last))}
        return self._known[last if jumps else last - 1], self._known[last], steps - last + 1

    def _sample(self, steps: int) -> np.void:
        if steps not in self._known:
            self.sim.return_to(self.tape.mark_at(steps))
            return self.sim.sample
        return self._known[steps]

    def take_over(self, steps: float) -> Simulation:
        self.sim.return_to(self.tape.mark_at(min(max(round(steps), 1), self.steps)))
        return _released(self.sim) if isinstance(self.sim, HeldSimulation) else self.sim


def _released(held: Simulation) -> Simulation:
    """A new drive from where the car is, as a recording of the held one would not repeat."""
    sample, sim = held.sample, Simulation.from_setup(held.setup)
    x, y, z, yaw, speed = (float(sample[name]) for name in ("x", "y", "z", "yaw", "vx"))
    if held.cold_kpa != sim.cold_kpa:
        sim.apply(Inflate(held.cold_kpa[0]))
    sim.apply(Place(x, y, yaw, min(max(speed, -150), 150), z))
    return sim


class Playback(NamedTuple):
    """The car as it was driven, and beside it, if anything is changed, the car as it would have been."""

    car: Simulated
    what_if: Simulated | None = None
    changes: WhatIf = AS_RECORDED
    notes: tuple[str, ...] = ()  # for whoever watches

    @property
    def steps(self) -> int:
        return self.car.steps

    @property
    def as_driven(self) -> bool:
        return isinstance(self.car.sim, HeldSimulation)


def open_playback(
    recording: Recording, changes: WhatIf = AS_RECORDED, as_driven: bool = False, until: float | None = None
) -> Playback:
    """`as_driven` holds it to its trace even if it repeats."""
    differs = not as_driven and not repeats(recording, until)
    replay = Replay(recording, until=until, held=as_driven or differs)
    if not replay.end.steps:
        raise InputError(
            f"{recording.path}: {recording.flaw or 'has no steps'}, so there is nothing to watch"
        )
    notes = [f"This recording was {recording.flaw}."] if recording.flaw else []
    if differs:
        notes.append(held_notice(recording))
    return Playback(
        Simulated(replay.run()),
        Simulated(Replay(recording, changes, until).run()) if changes else None,
        changes,
        tuple(notes),
    )
