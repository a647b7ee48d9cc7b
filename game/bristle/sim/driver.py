"""Who works the controls: a player through the steering aid, or the autopilot."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bristle.core.driver import CoreDriver
from bristle.core.library import STEP_RATE
from bristle.core.simulation import CoreSimulation, Take, joined
from bristle.definitions.base import InputError, printable
from bristle.definitions.checks import number
from bristle.definitions.events import Event, Reset
from bristle.definitions.surface import Surface
from bristle.formats.source import unknown_name
from bristle.sim.line import Line, figure_of_eight, racing_line, start_of

Rows = NDArray[np.void]
Advance = Callable[[int, bool, Take], Rows]
Apply = Callable[[Event], None]

NO_LAST_LAP = 2**31 - 1
MOST_LAPS = 10_000
STINT = 60 * STEP_RATE  # steps between looks at how a race is going
NEAR = 25.0  # m from its line within which the autopilot drives to it


class Memory(NamedTuple):
    driver: bytes
    line: Line | None


class Driver:
    def __init__(self, core: CoreSimulation, surfaces: tuple[Surface, ...]) -> None:
        self._core, self._hands = core, CoreDriver(core)
        self.aided, self.reset = self._hands.aided, self._hands.reset
        self._loose = {surface.name for surface in surfaces if surface.kind != "hard"}
        self._line: Line | None = None
        self._lines: dict[int, tuple[float, Line]] = {}  # by course, with the width of car that each is for

    def save(self) -> Memory:
        return Memory(self._hands.save(), self._line)

    def load(self, memory: Memory) -> None:
        self._hands.load(memory.driver)
        self._line = memory.line

    def tour(self, steps: int, advance: Advance, apply: Apply) -> Rows:
        """The autopilot for a game: where it can get no further, it starts again."""
        stints, end = [], self._core.state.step + steps
        while self._core.state.step < end:
            line = self._engage(None, apply)
            stints.append(advance(end - self._core.state.step, True, self._pilot(line, NO_LAST_LAP)))
            if not self._hands.under_way:
                apply(start_of(line.course) if line.course else Reset())
        return joined(stints)

    def race(
        self,
        steps: int,
        laps: int | None,
        must_finish: bool,
        route: str | None,
        log: bool,
        advance: Advance,
        apply: Apply,
    ) -> Rows:
        """The autopilot for a script: where it can get no further, it says so."""
        state = self._core.state
        if laps is not None and number("laps", laps, 0, MOST_LAPS) % 1:
            raise InputError("laps must be a whole number")
        if laps is not None and not self._core.world.courses:
            raise InputError(f"{printable(self._core.world.track.name)} has no route to lap: give seconds")
        last_lap = NO_LAST_LAP if laps is None else state.ground.lap + int(laps)
        stints, end, restarted_on = [], state.step + steps, None
        while state.step < end and state.ground.lap < last_lap:
            line = self._engage(route, apply)
            stints.append(advance(min(end - state.step, STINT), log, self._pilot(line, last_lap)))
            if self._hands.arrived and line.course and restarted_on != state.ground.lap:
                restarted_on = state.ground.lap
                apply(start_of(line.course))
            elif not self._hands.under_way:
                self.reset()
                x, y = self._core.state.motion.body.position[0:2]
                where = printable(line.course.route.name if line.course else "its figure of eight")
                raise InputError(f"the autopilot cannot finish {where}: it is stuck at x={x:.0f}, y={y:.0f}")
        if must_finish and state.ground.lap < last_lap:
            raise InputError(f"the autopilot cannot finish {laps} laps in {steps // STEP_RATE} s")
        return joined(stints)

    def _pilot(self, line: Line, last_lap: int) -> Take:
        return self._hands.pilot(line.points, line.closed, last_lap)

    def _engage(self, route: str | None, apply: Apply) -> Line:
        """The line to drive, with the car near it."""
        core, line = self._core, self._line
        if line and self._hands.piloting and route in (None, line.course and line.course.route.name):
            return line
        self.reset()
        now, names = core.sample, [course.route.name for course in core.world.courses]
        if route is not None and route not in names:
            raise unknown_name("route", str(route), names)
        if not names:
            self._line = figure_of_eight(core.world, now["x"], now["y"], float(now["yaw"]))
            return self._line
        for index in (core.state.ground.route, 0) if route is None else (names.index(route),):
            self._line = self._line_of(index)
            if _distance(self._line, now) < NEAR:
                return self._line
        apply(start_of(core.world.courses[index]))
        return self._line_of(index)

    def _line_of(self, index: int) -> Line:
        course, width = self._core.world.courses[index], 2 * self._core.model.hull.half_size[1]
        if self._lines.get(index, (math.nan,))[0] != width:
            self._lines[index] = width, racing_line(course, width, course.ribbon.road.surface in self._loose)
        return self._lines[index][1]


def _distance(line: Line, sample: np.void) -> float:
    apart = line.points["position"][:, :3] - (sample["x"], sample["y"], sample["z"])
    return float(np.linalg.norm(apart, axis=1).min())
