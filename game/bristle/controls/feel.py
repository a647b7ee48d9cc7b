"""What a wheel or a pad should be told of the steps just driven."""

import math
from typing import Any

from bristle.controls.messages import Feel

CRASH = 0.3  # m/s lost in one step
SMOOTHING = 0.02  # s
FOLLOW, LEAD = 0.6, 0.08
CRAWL, ROLLING, WEAVING = 3.0, 10.0, 45.0  # m/s; by the last, a car left to steer itself would weave


class Feeler:
    def __init__(self) -> None:
        self._serial = self._crashes = 0
        self._time, self._course, self._yaw_rate = 0.0, _Rate(), _Rate()

    def feel(self, samples: Any, ratio: float, device: str = "", pad: bool = False) -> Feel:
        """`ratio` is the car's steering ratio."""
        last, impact = samples[-1], max(samples["impact"].tolist())
        self._serial += 1
        self._crashes += impact > CRASH
        return Feel(
            self._serial,
            device,
            float(last["steering_torque"]),
            float(last["speed"]),
            ratio * self._free_spin(last),
            self._crashes,
            _rumble(last, impact) if pad else (0.0, 0.0),
        )

    def _free_spin(self, sample: Any) -> float:
        """In rad/s at the road wheels: part of the swing of the front axle's path, and against yaw gathering.

        The second leads the first, which makes up for a real wheel's inertia and delay.
        """
        time, forward, yaw_rate = float(sample["t"]), float(sample["vx"]), float(sample["yaw_rate"])
        sideways = float(sample["vy"]) + yaw_rate * float(sample["hub_x"][0])
        dt, self._time = time - self._time, time
        swing = self._course.rate(math.atan2(sideways, max(forward, CRAWL)), dt)
        gathering = self._yaw_rate.rate(yaw_rate, dt)
        if max(sample["fz"][:2].tolist()) <= 0:
            return 0.0
        return (
            FOLLOW * ramp(forward, CRAWL, ROLLING) * swing
            - LEAD * ramp(forward, ROLLING, WEAVING) * gathering
        )


class _Rate:
    def __init__(self) -> None:
        self._value = self._rate = 0.0

    def rate(self, value: float, dt: float) -> float:
        rate = (self._rate * SMOOTHING + value - self._value) / (SMOOTHING + abs(dt))
        self._value, self._rate = value, rate if 0 < dt < 0.1 and math.isfinite(rate) else 0.0
        return self._rate


def ramp(value: float, low: float, high: float) -> float:
    return max(0.0, min(1.0, (value - low) / (high - low)))


def _rumble(sample: Any, impact: float) -> tuple[float, float]:
    """The heavy motor takes blows and the rear tyres' slide, and the light one the front's."""
    slides = zip(*(sample[name].tolist() for name in ("sliding", "slip_speed", "fz")), strict=True)
    shakes = [max(0.0, 2 * share - 1) * min(1.0, speed / 4) * (load > 0) for share, speed, load in slides]
    return min(1.0, 0.6 * max(shakes[2:]) + impact), min(1.0, max(shakes[:2]))
