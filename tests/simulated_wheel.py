"""A wheel with inertia, friction and delay, in a loop with the force shaper and the real car."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from bristle.controls.device.force import ForceShaper
from bristle.controls.device.mapping import share_of_lock
from bristle.controls.feel import Feeler
from bristle.controls.messages import Feel, Orders
from bristle.definitions.settings import Force, Profile

RATE = 480  # Hz, about that of the device process


@dataclass(frozen=True)
class Wheel:
    strength_nm: float
    inertia: float  # kg m²
    friction: float  # N m
    drag: float  # N m s
    limit_nm: float = 3.0
    range_deg: float = 900.0


GEARED = Wheel(2.2, inertia=0.015, friction=0.15, drag=0.03)
DIRECT = Wheel(20, inertia=0.04, friction=0.05, drag=0.01)
DIRECT_IN_FULL = Wheel(20, inertia=0.04, friction=0.05, drag=0.01, limit_nm=20)


class Rig:
    def __init__(self, sim, wheel, delay=0.02, gain=1.0, sign=1):
        steering = sim.setup.car.steering
        self.sim, self.wheel, self.sign, self.shaper = sim, wheel, sign, ForceShaper()
        self.orders = Orders(Force(), gain=gain, lock_deg=steering.lock_deg * steering.ratio, live=True)
        self.profile = Profile(
            range_deg=wheel.range_deg, strength_nm=wheel.strength_nm, limit_nm=wheel.limit_nm, invert=False
        )
        self.angle = self.spin = self.level = 0.0
        self._on_the_way = deque([0.0] * round(delay * RATE))
        self._feeler, self._feel, self._arriving = Feeler(), Feel(), Feel()

    def run(self, seconds, hands=None, **controls):
        """Hands off, or holding it at `hands(t)` degrees. Each step's angle (°), torque and sample."""
        rows, samples, wheel = [], [], self.wheel
        for tick in range(round(seconds * 240) * 2):
            angle_deg = round(math.degrees(self.angle) * 16384 / wheel.range_deg) * wheel.range_deg / 16384
            level = self.shaper.step(1 / RATE, angle_deg, self._feel, self.orders, self.profile)
            self._feel = self._arriving
            if tick % (RATE // self.orders.force.rate_hz) == 0:
                self.level = level
            self._on_the_way.append(self.level * wheel.strength_nm * self.sign)
            torque = self._on_the_way.popleft()
            if hands:
                target = math.radians(hands(tick / RATE))
                self.spin, self.angle = (target - self.angle) * RATE, target
            else:
                self._move(torque)
            if tick % 2:
                steer = share_of_lock(angle_deg, wheel.range_deg / 2, self.orders.lock_deg)
                self.sim.run(1 / 240, steer=steer, log=False, **controls)
                samples.append(sample := self.sim.sample)
                self._arriving = self._feeler.feel(np.array([sample]), self.sim.setup.car.steering.ratio)
                rows.append((angle_deg, torque))
        return *np.array(rows).T, np.array(samples)

    def _move(self, torque):
        wheel, end = self.wheel, math.radians(self.wheel.range_deg / 2)
        spin = self.spin + (torque - wheel.drag * self.spin) / wheel.inertia / RATE
        self.spin = math.copysign(max(0.0, abs(spin) - wheel.friction / wheel.inertia / RATE), spin)
        self.angle += self.spin / RATE
        if abs(self.angle) > end:
            self.angle, self.spin = math.copysign(end, self.angle), 0.0
