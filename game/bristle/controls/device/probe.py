"""Finds which way a motor pulls: a nudge each way, each growing only until the wheel has moved a little."""

from collections.abc import Generator
from typing import Literal

from bristle.controls.trust import UNCONFIRMED_SHARE

Form = Literal["steering", "cartesian"]
MOST_NM = 1.2
GROWTH, PUSHING, SETTLING = 1.5, 2.5, 0.6  # s
MOVED_DEG = 8.0


class Probe:
    def __init__(self, strength_nm: float, limit_nm: float = MOST_NM) -> None:
        self.done = False
        self.form: Form = "steering"
        self.invert: bool | None = None  # None if the wheel did not answer
        self._most = min(UNCONFIRMED_SHARE, min(MOST_NM, limit_nm) / strength_nm)
        self._dt = self._angle_deg = 0.0
        self._levels = self._script()

    def step(self, dt: float, angle_deg: float) -> float:
        """The motor's level."""
        self._dt, self._angle_deg = min(dt, 0.02), angle_deg
        return next(self._levels, 0.0)

    def _script(self) -> Generator[float, None, None]:
        for self.form in ("steering", "cartesian"):
            out = yield from self._nudge(1)
            back = (yield from self._nudge(-1)) if out else 0
            if out * back < 0:  # a hand or a centring spring would not follow both
                self.invert = out < 0
                break
        self.done = True

    def _nudge(self, sign: int) -> Generator[float, None, float]:
        still_at, time, waited = self._angle_deg, 0.0, 0.0
        while time < SETTLING and waited < 5 * SETTLING:
            if abs(self._angle_deg - still_at) > 2:
                still_at, time = self._angle_deg, 0.0
            time, waited = time + self._dt, waited + self._dt
            yield 0.0
        start, time = self._angle_deg, 0.0
        while time < PUSHING:
            if abs(self._angle_deg - start) > MOVED_DEG:
                return self._angle_deg - start
            time += self._dt
            yield sign * self._most * min(1.0, time / GROWTH)
        return 0.0
