"""Lap and sector times, worked out from the samples."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bristle.core.simulation import POSE_STEPS
from bristle.core.world import Course, World
from bristle.definitions.events import Place, Refit
from bristle.recording.ghosts import GHOST_POSE, LONGEST_LAP, Ghost, Lap
from bristle.recording.tape import Return, Rows, Tape

_REMEMBERED = 1000  # lines and splits that a rewind can go back over


class Timing(NamedTuple):
    """How things stand. It changes only at a line, a split or a jump."""

    course: Course | None = None
    began: float | None = None  # `t` at the start line; None while no lap is under way
    splits: tuple[float, ...] = ()  # s from the line, so far
    rewound: bool = False
    last: Lap | None = None
    best: Ghost | None = None
    cut: bool = False  # the latest run reached the finish by a short cut, and has no time

    def elapsed(self, sample: np.void) -> float | None:
        return None if self.began is None else max(float(sample["t"]) - self.began, 0.0)

    def gap(self, sample: np.void) -> float | None:
        """Seconds behind the best lap at this point of the route."""
        elapsed = self.elapsed(sample)
        if elapsed is None or not self.best or not self.course:
            return None
        progress = float(sample["progress"])
        if elapsed < 0.1 and progress > self.course.length / 2:  # the picture is still short of the line
            return 0.0
        return elapsed - self.best.time_at(progress)

    def ghost(self, sample: np.void) -> np.void | None:
        elapsed = self.elapsed(sample)
        return self.best.sample_at(elapsed) if self.best and elapsed is not None else None


class LapTimer:
    """Is given every step's sample. `best` is by route and car, and gains each lap that beats it."""

    def __init__(
        self,
        tape: Tape,
        world: World,
        best: dict[tuple[str, str], Ghost],
        finished: Callable[[Lap, Ghost | None], object],
    ) -> None:
        self.timing = Timing()
        self._tape, self._courses, self._best, self._finished = tape, world.courses, best, finished
        self._events_seen = len(tape.events)
        self._history: deque[tuple[float, Timing]] = deque(maxlen=_REMEMBERED)  # each since when
        self._before: tuple[float, int, float, int] | None = None  # t, route, progress, lap
        self._car = self._build = ""
        self._poses: list[tuple[object, ...]] = []
        self._steps = 0  # of this lap
        self._autopilot = False

    def at(self, t: float) -> Timing:
        """As it stood then, for a drive that has been rewound."""
        timing = next((timing for since, timing in reversed(self._history) if since <= t), Timing())
        return timing._replace(rewound=timing.began is not None, best=self._best_on(timing.course))

    def follow(self, samples: Rows, car: str, autopilot: bool = False, build: str = "") -> None:
        """`build` tells two cars of one name apart."""
        if not self._courses or not len(samples):
            return
        if self._events_seen < len(self._tape.events) or (car, build) != (self._car, self._build):
            self._meet_events(float(samples["t"][0]), car, build)
        self._autopilot |= autopilot
        channels = (samples[name].tolist() for name in ("t", "route", "progress", "lap"))
        for index, now in enumerate(zip(*channels, strict=True)):
            if not self._before or now[1] != self._before[1]:
                course = self._courses[now[1]]
                if course is not self.timing.course:
                    self._set(now[0], Timing(course, best=self._best_on(course)))
            elif self._cross(self._before, now):
                self._poses, self._steps, self._autopilot = [], 0, autopilot
            self._before = now
            if self.timing.began is not None:
                self._trace(samples, index, now[0] - self.timing.began)

    def _meet_events(self, t: float, car: str, build: str) -> None:
        other_car = (car, build) != (self._car, self._build)
        self._car, self._build = car, build
        for _, event in self._tape.events[self._events_seen :]:
            if isinstance(event, Return):
                while self._history and self._history[-1][0] >= t:
                    self._history.pop()
                self.timing, self._before = self.at(t), None
                self._set(t, self.timing)
            elif isinstance(event, Place) or (isinstance(event, Refit) and other_car):
                self._before = None
                self._abandon(t)
        self._events_seen = len(self._tape.events)

    def _cross(self, before: tuple[float, int, float, int], now: tuple[float, int, float, int]) -> bool:
        """Takes the lines and splits between two steps. True if a lap begins."""
        (then, route, behind, laps), (t, _, ahead, _) = before, now
        course, timing = self._courses[route], self.timing
        if course.ribbon.road.closed and abs(ahead - behind) > course.length / 2:
            if ahead > behind:  # backwards over the line
                return False
            behind, finish = behind - course.length, 0.0
        else:
            finish = course.length

        def when(line: float) -> float:
            return then + (t - then) * min(max((line - behind) / max(ahead - behind, 1e-6), 0), 1)

        if timing.began is not None:
            for line in course.route.sectors[len(timing.splits) :][:1]:
                if behind < line <= ahead:
                    self._set(t, timing._replace(splits=(*timing.splits, when(line) - timing.began)))
            if now[3] > laps:
                self._finish(t, when(finish) - timing.began)
            elif behind < finish <= ahead:  # too much of it was cut
                self._abandon(t, cut=True)
        if behind <= 0 < ahead:
            self._set(t, self.timing._replace(began=when(0.0), splits=(), rewound=False))
            return True
        return False

    def _finish(self, t: float, seconds: float) -> None:
        timing = self.timing
        assert timing.course
        sectors = tuple(np.diff([0.0, *timing.splits, seconds]).tolist())
        lap = Lap(timing.course.route.name, self._car, seconds, sectors, timing.rewound, self._autopilot)
        ghost = None
        if not lap.rewound and lap.beats(timing.best):
            ghost = self._best[lap.route, lap.car] = Ghost(lap, np.array(self._poses, GHOST_POSE))
        self._set(t, Timing(timing.course, last=lap, best=ghost or timing.best))
        self._finished(lap, ghost)

    def _trace(self, samples: Rows, index: int, elapsed: float) -> None:
        if self._steps % POSE_STEPS == 0:
            sample = samples[index]
            if elapsed > LONGEST_LAP:
                self._abandon(float(sample["t"]))
            elif not self.timing.rewound:
                place = (float(sample[name]) for name in ("progress", "x", "y", "z"))
                self._poses.append((elapsed, *place, tuple(sample["orientation"].tolist())))
        self._steps += 1

    def _abandon(self, t: float, cut: bool = False) -> None:
        course = self.timing.course
        self._set(t, Timing(course, last=self.timing.last, best=self._best_on(course), cut=cut))

    def _best_on(self, course: Course | None) -> Ghost | None:
        return self._best.get((course.route.name, self._car)) if course else None

    def _set(self, t: float, timing: Timing) -> None:
        self.timing = timing
        self._history.append((t, timing._replace(best=None)))
