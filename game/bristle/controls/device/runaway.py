"""Tells a wheel that its motor is flinging from one that hands are turning.

A motor with the wrong sign speeds the wheel up against the force that we think it gives. So do hands,
but they ease off within a stroke, to stop or to change grip.
"""

import math
from collections import deque
from typing import NamedTuple

MOVING, FAST, BEYOND_HANDS = 100.0, 450.0, 1600.0  # °/s
SLOWED = 0.8  # of the fastest in this sweep
OPPOSED = 0.1  # of the allowed force
SHORTEST_SWEEP = 0.06  # s; anything briefer is a jump in the readings, or a late motor's last push
STROKE_DEG, LONGEST_STROKE_DEG = 110.0, 300.0  # between these, hands and a motor can look alike
UNFLAGGING = 0.75  # of the sweep's keenest response
REACTION = 0.065  # s of travel that the delay adds to a stop


class _Point(NamedTuple):
    time: float = 0.0
    travel: float = 0.0  # °
    impulse: float = 0.0  # of the allowed force, times s
    speed: float = 0.0  # °/s


class Runaway:
    def __init__(self) -> None:
        self._first = self._last = _Point()
        self._latest: deque[_Point] = deque()  # the last third of the sweep's travel
        self._fastest = self._keenest = 0.0

    @property
    def inertia(self) -> float:
        """As the sweep showed it, with the allowed force as the unit of torque."""
        return self._last.impulse / math.radians(max(self._last.speed - self._first.speed, FAST))

    def step(self, dt: float, spin: float, force: float, room_deg: float) -> bool:
        """`spin` is in °/s, and `force` is a share of what is allowed. Both are positive to the left.

        `room_deg` is what is left to the end stop.
        """
        speed, last, latest = abs(spin), self._last, self._latest
        if spin * force > -OPPOSED * speed or speed < max(MOVING, SLOWED * self._fastest):
            self._first = self._last = _Point(speed=speed)
            self._fastest = self._keenest = 0.0
            latest.clear()
            return False
        now = self._last = _Point(
            last.time + dt, last.travel + speed * dt, last.impulse + abs(force) * dt, speed
        )
        self._fastest = max(self._fastest, speed)
        latest.append(now)
        while latest[0].travel < now.travel * 2 / 3:
            latest.popleft()
        if now.time < SHORTEST_SWEEP:
            return False
        response = _response(latest[0], now)
        self._keenest = max(self._keenest, response if now.travel > STROKE_DEG / 3 else 0.0)
        gathering = speed > 1.05 * latest[0].speed
        # Hands get the benefit of the doubt for as long as there is room: stopping takes as far as starting.
        last_chance = now.travel > STROKE_DEG and now.travel + REACTION * speed > room_deg
        flung = now.travel > LONGEST_STROKE_DEG or (last_chance and response > UNFLAGGING * self._keenest)
        return speed > BEYOND_HANDS or (speed > FAST and gathering and flung)


def _response(start: _Point, end: _Point) -> float:
    """The speed gained for the impulse given, which is constant for a free wheel."""
    return (end.speed - start.speed) / (end.impulse - start.impulse) if end.impulse > start.impulse else 0.0
