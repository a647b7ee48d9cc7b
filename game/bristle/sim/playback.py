"""A recording opened for watching: the car at any point of its tape."""

import math
from typing import NamedTuple

import numpy as np

from bristle.core.library import STEP_RATE
from bristle.definitions.base import InputError
from bristle.definitions.events import Place, Rain, Refit
from bristle.recording.reader import Recording
from bristle.recording.tape import Tape
from bristle.recording.trace import pose_at
from bristle.sim.replay import AS_RECORDED, Replay, WhatIf
from bristle.sim.simulation import Simulation
from bristle.sim.verify import made_by, repeats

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
        return self.sim


class Traced:
    """Follows the recorded poses. The wheels are only made to roll and steer: their forces are not known."""

    def __init__(self, tape: Tape, steps: int) -> None:
        self.tape, self.steps = tape, steps
        self._last, self._turned = 0.0, np.zeros(4)
        self.sim = Simulation.from_setup(self.tape.setup)  # stands still, for the car's dimensions
        self._first = Refit(self.tape.setup.car, self.tape.setup.tyres, self.tape.setup.assists)
        self._refits = [
            (i, event) for i, (_, event) in enumerate(self.tape.events) if isinstance(event, Refit)
        ]
        self._fitted = self._first

    def at(self, steps: float) -> Between:
        self._fit(steps)
        sample, setup = self.sim.sample, self.sim.setup
        pose_at(sample, self.tape, steps)
        sample["spin"] = [sample["speed"] / tyre.radius for tyre in setup.tyres]
        sample["spin"] *= -1 if sample["gear"] < 0 else 1
        self._turned += sample["spin"] * (steps - self._last) / STEP_RATE
        sample["spin_angle"] = self._turned % math.tau
        sample["steer_angle"][:2] = sample["steer"] * math.radians(setup.car.steering.lock_deg)
        sample["vx"] = sample["spin"][0] * setup.tyres[0].radius
        sample["engine_load"] = sample["throttle"]
        self._last = steps
        return sample, sample, 0.0

    def take_over(self, steps: float) -> Simulation:
        """Today's physics, from where the car was."""
        sample = self.at(steps)[0]
        x, y, z, yaw, speed = (float(sample[name]) for name in ("x", "y", "z", "yaw", "vx"))
        self.sim.apply(Rain(float(sample["rain_mm_h"])))
        self.sim.apply(Place(x, y, yaw, min(max(speed, -150), 150), z))
        return self.sim

    def _fit(self, steps: float) -> None:
        legs = self.tape.past(self.tape.mark_at(math.ceil(steps))) if self._refits else ()
        latest = (
            e for start, end in legs for i, e in reversed(self._refits) if start.events <= i < end.events
        )
        if (fitted := next(latest, self._first)) is not self._fitted:
            self._fitted = fitted
            self.sim.apply(fitted)


class Playback(NamedTuple):
    """The car as it was driven, and beside it, if anything is changed, the car as it would have been."""

    car: Simulated | Traced
    what_if: Simulated | None = None
    changes: WhatIf = AS_RECORDED
    notes: tuple[str, ...] = ()  # for whoever watches

    @property
    def steps(self) -> int:
        return self.car.steps

    @property
    def as_driven(self) -> bool:
        return isinstance(self.car, Traced)


def open_playback(
    recording: Recording, changes: WhatIf = AS_RECORDED, as_driven: bool = False, until: float | None = None
) -> Playback:
    """Simulated where today's physics repeats it, and otherwise from its trace."""
    replay = Replay(recording, until=until)
    if not replay.end.steps:
        raise InputError(
            f"{recording.path}: {recording.flaw or 'has no steps'}, so there is nothing to watch"
        )
    notes = [f"This recording was {recording.flaw}."] if recording.flaw else []
    if not as_driven:
        replay.run()
        if as_driven := not repeats(replay):
            notes.append(f"The physics differs, so this is shown as it was driven. {made_by(recording)}")
    return Playback(
        Traced(recording.tape, replay.end.steps) if as_driven else Simulated(replay.sim),
        Simulated(Replay(recording, changes, until).run()) if changes else None,
        changes,
        tuple(notes),
    )
