"""Carries a car along any path, and judges its laps from the path alone."""

from bisect import bisect_left
from functools import cache

import numpy as np

from bristle.recording.laps import LapTimer
from support.grounds import positions

PACE = 2.5  # m a step
GATE_GAP, GATE_REACH = 2.0, 42.0  # m between gates, and from a gate's middle to its ends


class Puppet:
    """`rows` are the steps that have not been undone, and `laps` those that were given a time."""

    def __init__(self, sim):
        self.sim, self.rows, self.laps = sim, [], []
        self.jumps = {}  # "place" or "reset", by the number of rows before it
        self._timer = LapTimer(sim.tape, sim.world, {}, lambda lap, _: self.laps.append(lap))
        self.counted = []  # for each lap in the `lap` channel: the path up to it, its jumps, and its time

    def through(self, points):
        body = self.sim._core.cars[0].state.motion.body
        for point in points:
            body.position, body.velocity, body.spin = point.tolist(), [0] * 4, [0] * 4
            laps, timed = self.sim._core.cars[0].state.ground.lap, len(self.laps)
            row = self.sim.run(1 / 240).rows
            self.rows.append(row)
            self._timer.follow(row, "puppet")
            if self.sim._core.cars[0].state.ground.lap > laps or len(self.laps) > timed:
                self.counted.append((self.path(), dict(self.jumps), self.laps[timed:]))

    def path(self):
        return np.frombuffer(b"".join(row.tobytes() for row in self.rows), self.rows[0].dtype)

    def along(self, course, start, end, across=0.0):
        """Swings out to `across` half way, and back."""
        share = np.linspace(0, 1, int((abs(end - start) + 3 * abs(across)) / PACE) + 2)
        road = course.ribbon.sections(course.start + start + (end - start) * share)
        aside = across * np.minimum(1, 4 * np.minimum(share, 1 - share))
        points = road["position"] + road["up"] + aside[:, None] * road["leftward"]
        self.through(self._over_ground(points) if across else points)

    def across_to(self, point):
        here = positions(self.sim.sample)
        steps = int(np.linalg.norm(point - here) / PACE) + 2
        self.through(self._over_ground(np.linspace(here, point, steps)))

    def jump(self, event):
        self.sim.apply(event)
        self.jumps[len(self.rows)] = type(event).__name__.lower()
        self.through([positions(self.sim.sample)])

    def mark(self):
        return self.sim.snapshot(), list(self.rows), dict(self.jumps)

    def return_to(self, mark):
        self.sim.restore(mark[0])
        self.rows, self.jumps = list(mark[1]), dict(mark[2])

    def _over_ground(self, points):
        points[:, 2] = self.sim.world.ground(*points.T)["z"] + 1
        return points


def point_of(course, progress):
    return course.ribbon.sections(course.start + progress)["position"].astype(float)


def crossings(course, progress, path, jumps=()):
    """The steps, with their fractions, at which a path goes forwards through a gate across the road."""
    gate = course.ribbon.sections(course.start + progress)
    offsets = path - gate["position"]
    past = offsets @ gate["forward"]
    steps = np.flatnonzero((past[:-1] <= 0) & (past[1:] > 0))
    steps = [
        s for s in steps if s + 1 not in jumps and np.linalg.norm(offsets[s]) < GATE_REACH + gate["left"]
    ]
    return np.array([s + past[s] / (past[s] - past[s + 1]) for s in steps])


@cache
def _gates(course):
    return course.ribbon.sections(course.start + np.arange(GATE_GAP / 2, course.length, GATE_GAP))


def share_driven(course, path, jumps=()):
    """The most gates that the path passes in their order, over all that there are."""
    gates, passes = _gates(course), []
    driven = np.ones(len(path) - 1, bool)
    driven[[step - 1 for step in jumps if 0 < step < len(path)]] = False
    past = path @ gates["forward"].T - (gates["position"] * gates["forward"]).sum(axis=1)
    step, gate = np.nonzero((past[:-1] <= 0) & (past[1:] > 0) & driven[:, None])
    near = np.linalg.norm(path[step] - gates["position"][gate], axis=1) < GATE_REACH + gates["left"][gate]
    for number in gate[near]:  # the longest rising subsequence
        place = bisect_left(passes, number)
        passes[place : place + 1] = [number]
    return len(passes) / len(gates)
