import numpy as np
import pytest

from bristle.core import functions

NEAR_ZERO = np.geomspace(1e-9, 0.5, 200)


@pytest.mark.parametrize(
    ("ours", "exact", "x"),
    [
        (functions.sin, np.sin, np.linspace(-20, 20, 4001)),
        (functions.cos, np.cos, np.linspace(-7, 7, 4001)),
        (functions.atan, np.arctan, np.linspace(-50, 50, 40001)),
        (functions.exp, np.exp, np.linspace(-20, 20, 4001)),
        (functions.log, np.log, np.geomspace(1e-9, 1e9, 4001)),
    ],
)
def test_matches_libm(ours, exact, x):
    x = x.astype(np.float32).astype(float)
    np.testing.assert_allclose(ours(x), exact(x), rtol=1e-6, atol=1e-6)


def test_small_angles_keep_their_relative_accuracy():
    np.testing.assert_allclose(functions.sin(NEAR_ZERO), np.sin(NEAR_ZERO), rtol=1e-6)
    np.testing.assert_allclose(functions.atan(NEAR_ZERO), np.arctan(NEAR_ZERO), rtol=1e-6)
