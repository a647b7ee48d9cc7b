"""Tells a wheel that its motor is flinging or shaking from one that hands are turning."""

MOVING = 150.0  # °/s
# Hands slow down within half a turn, to stop or to change grip. A motor with the wrong sign never does.
SLOWED = 0.8  # of the fastest in this sweep
LONG_SWEEP_DEG, LONG_SWEEP_SPEED = 240.0, 450.0
BEYOND_HANDS = 1200.0  # °/s
THROUGH_THE_STOP_DEG = 60.0
SHORTEST_SWEEP = 0.1  # s; anything briefer is a jump in the readings
SHAKE_SWING, SHAKE_COUNT = 0.15, 10  # s from one side to the other, and how many in a row


class Runaway:
    def __init__(self) -> None:
        self._time = self._travel = self._fastest = 0.0
        self._swing = self._heading = 0.0
        self._swings = 0

    def step(self, dt: float, spin: float, force: float, past_lock_deg: float) -> bool:
        """`spin` is in °/s, and `force` is a share of what is allowed. Both are positive to the left."""
        return self._flung(dt, spin, force, past_lock_deg) | self._shaken(dt, spin, force)

    def _flung(self, dt: float, spin: float, force: float, past_lock_deg: float) -> bool:
        speed = abs(spin)
        if spin * force > -0.1 * speed or speed < max(MOVING, SLOWED * self._fastest):
            self._time = self._travel = self._fastest = 0.0
            return False
        self._time += dt
        self._travel += speed * dt
        self._fastest = max(self._fastest, speed)
        return self._time > SHORTEST_SWEEP and (
            speed > BEYOND_HANDS
            or (self._travel > LONG_SWEEP_DEG and speed > LONG_SWEEP_SPEED)
            or min(self._travel, past_lock_deg) > THROUGH_THE_STOP_DEG
        )

    def _shaken(self, dt: float, spin: float, force: float) -> bool:
        self._swing += dt
        if self._swing > SHAKE_SWING:
            self._swings = 0
        if abs(spin) > 2 * MOVING and abs(force) > 0.3 and spin * self._heading <= 0:
            self._heading, self._swing = spin, 0.0
            self._swings += 1
            return self._swings >= SHAKE_COUNT
        return False
