"""Puts four wheels' figures side by side."""

import math
from collections.abc import Sequence
from typing import Any

SIDES = (1.0, -1.0, 1.0, -1.0)  # left is positive


def in_lanes(wheels: Sequence[Any]) -> Any:
    """Four like-shaped nests of dicts and lists become one, with four numbers at each leaf."""
    if isinstance(wheels[0], dict):
        return {name: in_lanes([wheel[name] for wheel in wheels]) for name in wheels[0]}
    if isinstance(wheels[0], list):
        return [in_lanes(items) for items in zip(*wheels, strict=True)]
    return list(wheels)


def from_rpm(rpm: float) -> float:
    return rpm * (math.pi / 30)


def along_curve(points: Sequence[tuple[float, float]], x: float) -> float:
    """Linear between points and level beyond them. np.interp may fuse its arithmetic on some machines."""
    after = next((i for i, point in enumerate(points) if point[0] > x), len(points))
    if after in (0, len(points)):
        return points[0 if after == 0 else -1][1]
    (x0, y0), (x1, y1) = points[after - 1], points[after]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
