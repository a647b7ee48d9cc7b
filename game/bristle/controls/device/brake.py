"""Brings a wheel to rest once its force is cut, whichever way its motor turns out to pull."""

import math

GENTLE = 0.15  # N m s, which even the lightest and slowest wheel can take
SETTLING = 0.06  # s in which a known inertia is stopped; any sooner, and the delay would throw it back
ANSWERS = 0.07  # s by which the wheel has felt a change of force
GROWN, GROWN_BY = 1.1, 30.0  # times, and °/s
AT_REST, RESTED, LONGEST = 3.0, 0.1, 1.5  # °/s, s, s


class Brake:
    """A damper. With the wrong sign that speeds the wheel up: then it tries the other, and then gives up."""

    def __init__(self, sign: int, inertia: float = 0.0) -> None:
        self.done = False
        self._signs = [sign, -sign]
        self._damping = max(GENTLE, inertia / SETTLING)
        self._time = self._moved_at = self._tried_at = self._spin = self._start_speed = 0.0

    def step(self, dt: float, spin: float) -> float:
        """In N m. `spin` is in °/s."""
        self._time += dt
        speed = abs(spin)
        if spin * self._spin < 0:
            self._try_afresh()
        self._spin = spin or self._spin
        if self._time < self._tried_at + ANSWERS:
            self._start_speed = max(self._start_speed, speed)
        elif speed > GROWN * self._start_speed + GROWN_BY:
            del self._signs[:1]
            self._try_afresh()
        if speed > AT_REST:
            self._moved_at = self._time
        self.done |= not self._signs or self._time > min(self._moved_at + RESTED, LONGEST)
        return 0.0 if self.done else -self._signs[0] * self._damping * math.radians(spin)

    def _try_afresh(self) -> None:
        self._damping, self._tried_at, self._start_speed = GENTLE, self._time, 0.0
