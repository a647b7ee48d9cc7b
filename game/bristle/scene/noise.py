"""Smooth noise that tiles, for looks alone."""

from functools import cache

import numpy as np

from bristle.scene.mesh import Array, Numbers, smoothstep, xyz

_SIZE = 256


@cache
def _lattice() -> Array:
    return np.random.default_rng(7).random((_SIZE, _SIZE), np.float32)


def noise(x: Numbers, y: Numbers, period: int = _SIZE) -> Array:
    """0 to 1, with features a unit apart."""
    i, j = np.floor(x).astype(int), np.floor(y).astype(int)
    u, v = smoothstep(0, 1, np.subtract(x, i)), smoothstep(0, 1, np.subtract(y, j))
    (a, b), (c, d) = ([_lattice()[(i + m) % period, (j + n) % period] for m in (0, 1)] for n in (0, 1))
    return np.asarray((a + (b - a) * u) * (1 - v) + (c + (d - c) * u) * v)


@cache
def noise_picture() -> Array:
    """RGBA: cloudy, blotchy, speckled and white."""
    along = np.arange(_SIZE) / _SIZE
    octave = {n: noise(along[:, None] * n, along * n, n) for n in (4, 8, 16, 32, 64, 128)}
    cloudy = 0.42 * octave[4] + 0.28 * octave[8] + 0.16 * octave[16] + 0.09 * octave[32] + 0.05 * octave[64]
    blotchy = 0.6 * octave[16].T + 0.4 * octave[32].T
    speckled = 0.5 * octave[64].T + 0.5 * octave[128]
    layers = xyz(cloudy, blotchy, speckled, _lattice().T)
    spread = (layers - layers.mean(axis=(0, 1))) / layers.std(axis=(0, 1))
    return np.asarray((128 + 44 * spread).clip(0, 255).astype(np.uint8))
