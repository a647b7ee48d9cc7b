"""An exhaust note for each style of car, built from when its cylinders fire."""

from functools import cache
from typing import NamedTuple

import numpy as np

from bristle.core.synthesiser import CYCLE
from bristle.definitions.car import BodyStyle

HARMONICS = 110  # of the cycle; at 20,000 rpm the last is still below half the sample rate


class Exhaust(NamedTuple):
    pulses: tuple[float, ...]  # the strength of each firing, in order: unequal ones add the low harmonics
    sharpness: float  # the harmonic of the cycle at which a loaded pulse's spectrum rolls off
    rasp: float
    pipe_hz: tuple[float, float, float, float]
    pipe_gain: tuple[float, float, float, float]
    loudness: float = 1.0


EXHAUSTS: dict[BodyStyle, Exhaust] = {
    "coupe": Exhaust((1, 0.8, 0.96, 0.74, 1.04, 0.84), 16, 0.35, (125, 310, 720, 1700), (0.8, 0.9, 0.8, 0.6)),
    "hatch": Exhaust((1, 0.86, 0.95), 10, 0.3, (160, 420, 950, 2300), (0.5, 0.8, 0.7, 0.5), 0.8),
    "rally": Exhaust(
        (1.15, 1, 0.6, 0.52), 15, 0.7, (105, 270, 850, 2100), (0.9, 0.8, 1.0, 1.1), 1.1
    ),  # a flat four
    "truck": Exhaust(
        (1.1, 0.55, 1, 1.15, 0.6, 1, 0.5, 0.62), 11, 0.4, (70, 150, 380, 1100), (1.2, 1, 0.6, 0.5)
    ),
    "formula": Exhaust((1, 0.8) * 5, 34, 0.3, (480, 1150, 2300, 3900), (0.6, 0.9, 0.9, 0.6), 1.15),
    "classic": Exhaust(
        (1, 0.72, 0.92, 0.8), 17, 0.85, (140, 360, 620, 1400), (0.7, 1.1, 1.0, 0.8)
    ),  # carburettors
}


@cache
def cycle(exhaust: Exhaust, loaded: bool) -> tuple[float, ...]:
    """The exhaust's pressure over two turns of the crank, with an RMS of 1."""
    orders = np.arange(HARMONICS)
    firings = np.fft.fft(exhaust.pulses)[orders % len(exhaust.pulses)]
    corner = exhaust.sharpness * (1 if loaded else 0.6)
    spectrum = firings / (1 + 1j * orders / corner) ** 2 * (orders > 0)  # each pulse rises and dies away
    wave = np.fft.irfft(spectrum * np.cos(orders * np.pi / (2 * HARMONICS)), CYCLE)
    return tuple(map(float, wave / wave.std()))
