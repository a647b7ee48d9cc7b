"""The cars between two steps."""

import math

import numpy as np

from bristle.core.world import Rows

_STRAIGHT = ("t", "x", "y", "z", "hub_z", "steer_angle", "steer")


def blend(before: Rows, after: Rows, share: float) -> Rows:
    """Each has a row for each car. What moves visibly lies between the two; the rest is as it is after."""
    between = after.copy()
    for channel in _STRAIGHT:
        start = before[channel]
        between[channel] = start + (after[channel] - start) * share
    start, end = before["orientation"], after["orientation"]
    turned = start * np.copysign(1 - share, (start * end).sum(axis=1, keepdims=True)) + end * share
    between["orientation"] = turned / np.sqrt((turned * turned).sum(axis=1, keepdims=True))
    start = before["spin_angle"]
    between["spin_angle"] = start + ((after["spin_angle"] - start + math.pi) % math.tau - math.pi) * share
    return between
