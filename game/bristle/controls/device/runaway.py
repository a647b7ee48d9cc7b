"""Tells a wheel that its motor is flinging or shaking from one that hands are turning."""

MOVING = 150.0  # °/s
# Hands slow down within half a turn, to stop or to change grip. A motor with the wrong sign never does.
SLOWED = 0.8  # of the fastest in this sweep
FAST, BEYOND_HANDS = 450.0, 1400.0  # °/s
GATHERING_DEG = 200.0  # of speeding up all the way
INTO_THE_END_DEG = 120.0
SHORTEST_SWEEP = 0.1  # s; anything briefer is a jump in the readings
SHAKE_DEG = 8.0  # less is a kerb's rattle, or noise in the readings
SHAKE_SWING, SHAKE_COUNT = 0.15, 10  # s from one side to the other, and how many in a row


class Runaway:
    def __init__(self) -> None:
        self._time = self._travel = self._fastest = self._record = 0.0
        self._swing = self._swept = self._heading = 0.0
        self._swings = 0

    def step(self, dt: float, spin: float, force: float, at_end: bool) -> bool:
        """`spin` is in °/s, and `force` is a share of what is allowed. Both are positive to the left."""
        return self._flung(dt, spin, force, at_end) | self._shaken(dt, spin, force)

    def _flung(self, dt: float, spin: float, force: float, at_end: bool) -> bool:
        speed = abs(spin)
        if spin * force > -0.1 * speed or speed < max(MOVING, SLOWED * self._fastest):
            self._time = self._travel = self._fastest = self._record = 0.0
            return False
        self._time += dt
        self._travel += speed * dt
        self._fastest = max(self._fastest, speed)
        gathering = speed > 1.1 * self._record
        self._record = speed if gathering else self._record
        flung = (gathering and self._travel > GATHERING_DEG) or (at_end and self._travel > INTO_THE_END_DEG)
        return self._time > SHORTEST_SWEEP and speed > (FAST if flung else BEYOND_HANDS)

    def _shaken(self, dt: float, spin: float, force: float) -> bool:
        self._swing += dt
        self._swept += spin * dt
        if self._swing > SHAKE_SWING:
            self._swings = 0
        if abs(spin) > 2 * MOVING and abs(force) > 0.3 and spin * self._heading <= 0:
            self._swings = self._swings + 1 if abs(self._swept) > SHAKE_DEG else 0
            self._heading, self._swing, self._swept = spin, 0.0, 0.0
            return self._swings >= SHAKE_COUNT
        return False
