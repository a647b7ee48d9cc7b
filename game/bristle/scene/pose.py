"""Where a car is, read once a frame from a sample."""

import math
from typing import Any

import numpy as np

from bristle.scene.mesh import Array

Sample = Any  # a row of BrSample
Samples = Any  # one for each car
_LONGEST_FRAME = 1.0  # s of the drive; more is a jump


class Pose:
    def __init__(self, sample: Sample, origin: Array) -> None:
        self.sample = sample
        self.time = float(sample["t"])
        self.position: Array = np.array([sample["x"], sample["y"], sample["z"]]) - origin
        x, y, z, w = sample["orientation"].tolist()
        twice = 2 / (x * x + y * y + z * z + w * w)
        self.axes: Array = np.array(  # rows: forward, left, up
            [
                [1 - twice * (y * y + z * z), twice * (x * y + z * w), twice * (x * z - y * w)],
                [twice * (x * y - z * w), 1 - twice * (x * x + z * z), twice * (y * z + x * w)],
                [twice * (x * z + y * w), twice * (y * z - x * w), 1 - twice * (x * x + y * y)],
            ]
        )
        self.velocity: Array = np.dot([sample["vx"], sample["vy"], sample["vz"]], self.axes)
        self.hubs: Array = np.array([sample["hub_x"], sample["hub_y"], sample["hub_z"]]).T  # body axes
        self.loads: list[float] = sample["fz"].tolist()

    def time_since(self, last: "Pose | None") -> float:
        """Negative in a rewind, and infinite if the car did not get here by driving."""
        if last is None:
            return math.inf
        dt = self.time - last.time
        reach = 2 + 2 * max(float(self.sample["speed"]), math.hypot(*last.velocity)) * abs(dt)
        return math.inf if abs(dt) > _LONGEST_FRAME or math.dist(self.position, last.position) > reach else dt

    def to_world(self, points: Array) -> Array:
        return np.asarray(self.position + points @ self.axes)
