"""From the car's steering torque to a motor's level, by way of every safety rule."""

import math

from bristle.controls.device.mapping import clamp
from bristle.controls.device.runaway import Runaway
from bristle.controls.messages import Feel, Orders
from bristle.definitions.settings import Profile

CAR_TORQUE = 8.0  # N m, the most that the core gives
RAMP_IN, FADE_OUT, STALE = 0.75, 0.1, 0.1  # s
SLEW = 0.03  # s from nothing to all that is allowed
AFTER_CRASH = 0.3  # of the force, from where it ramps in again
SPIN_SMOOTHING = 0.004  # s

# A spring that acts late pumps energy in, as a negative damper would: stiffness times delay.
# These outweigh that. They are in the car's N m for each rad/s, and scale with its torque.
DAMPING_PARKED, DAMPING_FAST, FAST = 0.5, 0.9, 40.0
DAMPING_EXTRA = 0.6
STOP_DEG = 30.0  # past the car's lock, by which the soft lock has all the force
STOP_DAMPING = 0.8


class ForceShaper:
    """For one wheel, from its connection on."""

    def __init__(self) -> None:
        self.meter = (0.0, False)
        self.runaways = 0
        self._cut = False
        self._runaway = Runaway()
        self._envelope = self._road = self._spin = self._output = 0.0
        self._angle_deg: float | None = None
        self._damping = DAMPING_PARKED
        self._restarts = self._crashes = 0

    def step(
        self, dt: float, angle_deg: float | None, feel: Feel | None, orders: Orders, profile: Profile
    ) -> float:
        """The motor's level, -1 to 1. `feel` is None unless it is fresh and this wheel steers the car."""
        if profile.strength_nm is None or profile.invert is None or angle_deg is None or dt > STALE:
            self.silence()
            return 0.0
        self._follow_wheel(dt, angle_deg)
        self._follow_game(dt, feel, orders)
        allowed = min(profile.limit_nm, profile.strength_nm)
        scale = min(1.0, allowed / CAR_TORQUE)
        road = self._road * scale * orders.gain
        road += orders.force.minimum * allowed * clamp(road / (0.02 * allowed), 1)
        past_deg = max(0.0, abs(angle_deg) - orders.lock_deg) if orders.force.soft_lock else 0.0
        stop = min(1.0, past_deg / STOP_DEG)
        damping = self._damping * orders.gain + DAMPING_EXTRA * orders.force.damping
        damping = max(damping, STOP_DAMPING * min(1.0, 4 * stop))
        held = clamp(road, allowed) * (1 - stop) - math.copysign(stop * scale * CAR_TORQUE, angle_deg)
        torque = self._envelope * clamp(held - damping * scale * self._spin, allowed)
        self._output = clamp(self._output + clamp(torque - self._output, allowed * dt / SLEW), allowed)
        if self._runaway.step(dt, math.degrees(self._spin), self._output / allowed, past_deg):
            self.runaways += 1
            self._cut, self._envelope, self._output = True, 0.0, 0.0
        self.meter = (self._output / allowed, self._envelope > 0 and abs(road) >= allowed)
        return self._output / profile.strength_nm * (-1 if profile.invert else 1)

    def silence(self) -> None:
        """The force starts again from nothing."""
        self._envelope = self._spin = self._output = 0.0
        self._angle_deg, self.meter = None, (0.0, False)

    def _follow_wheel(self, dt: float, angle_deg: float) -> None:
        if self._angle_deg is not None:
            turned = math.radians(angle_deg - self._angle_deg)
            self._spin = (self._spin * SPIN_SMOOTHING + turned) / (SPIN_SMOOTHING + dt)
        self._angle_deg = angle_deg

    def _follow_game(self, dt: float, feel: Feel | None, orders: Orders) -> None:
        self._cut &= orders.live  # by then the game has heard of it, and holds the cut itself
        if orders.restarts != self._restarts:
            self._restarts, self._envelope = orders.restarts, 0.0
        if feel is None or self._cut or not orders.live or not math.isfinite(feel.torque + feel.speed):
            self._envelope = max(0.0, self._envelope - dt / FADE_OUT)
            return
        if feel.crashes != self._crashes:
            self._crashes, self._envelope = feel.crashes, min(self._envelope, AFTER_CRASH)
        self._envelope = min(1.0, self._envelope + dt / RAMP_IN)
        smoothing = orders.force.smoothing_ms / 1000
        self._road += (clamp(feel.torque, CAR_TORQUE) - self._road) * dt / (smoothing + dt)
        self._damping = DAMPING_PARKED + (DAMPING_FAST - DAMPING_PARKED) * min(1.0, feel.speed / FAST)
