"""Where a curve of force against slip peaks."""

from bristle.definitions.curves import Floats

FALLEN = 0.995  # of its highest value: a curve that ends above this has no peak
NEAR_PEAK = 0.95  # and where it first reaches this stands in for one


def peak_index(curve: Floats) -> int:
    """Of its highest point, or of where it first comes near that if it does not fall again."""
    falls = curve[-1] < FALLEN * curve.max()
    return int(curve.argmax() if falls else (curve >= NEAR_PEAK * curve.max()).argmax())
