"""Where the car is, read once a frame from a sample."""

from typing import Any

import numpy as np

from bristle.scene.mesh import Array

Sample = Any  # a row of BrSample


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

    def to_world(self, points: Array) -> Array:
        return np.asarray(self.position + points @ self.axes)
