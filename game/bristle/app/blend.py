"""The car between two steps."""

import math

import numpy as np

_STRAIGHT = ("t", "x", "y", "z", "hub_z", "steer_angle", "steer")


def blend(before: np.void, after: np.void, share: float) -> np.void:
    """What moves visibly lies between the two; the rest is as it is after."""
    between = after.copy()
    for channel in _STRAIGHT:
        start = before[channel]
        between[channel] = start + (after[channel] - start) * share
    start, end = before["orientation"], after["orientation"]
    turned = start * math.copysign(1 - share, start @ end) + end * share
    between["orientation"] = turned / math.sqrt(turned @ turned)
    start = before["spin_angle"]
    between["spin_angle"] = start + ((after["spin_angle"] - start + math.pi) % math.tau - math.pi) * share
    return between
