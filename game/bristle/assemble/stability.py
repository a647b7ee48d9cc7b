"""Keeps a car within what the step can follow.

Springs act on the body and wheels explicitly. A spring k on a mass m gains energy at each step once
k·dt²/m nears 4, so masses have floors and rates have ceilings. Ordinary cars are within them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bristle.core.library import STEP_RATE, Fields
from bristle.definitions.base import GRAVITY
from bristle.definitions.car import Axle, Body

LIGHTEST_WHEEL = 0.02  # of the weight on it; a tyre stiff enough to carry more would shake it
CARCASS_STIFFENING = 3.0  # within one step, from its damped arms
PER_STEP_SQUARED = STEP_RATE * STEP_RATE  # 1/s²


@dataclass(frozen=True)
class Corner:
    axle: Axle
    x: float  # m from the centre of mass
    y: float
    load: float  # N, standing

    @property
    def mass(self) -> float:
        return max(self.axle.unsprung_mass, LIGHTEST_WHEEL * self.load / GRAVITY)


def steady_inertia(body: Body, corners: Sequence[Corner], carcass: Fields, height: float) -> list[float]:
    """At least twice the wheels' own, and enough for the tyres' pull from `height` below."""
    least = []
    for corner, along, across in zip(corners, carcass["stiffness_x"], carcass["stiffness_y"], strict=True):
        xx, yy, zz = corner.x * corner.x, corner.y * corner.y, height * height
        by_wheel = (yy, xx, xx + yy)
        by_tyre = (across * zz, along * zz, across * xx + along * yy)
        least.append(
            [
                max(2 * corner.mass * wheel, CARCASS_STIFFENING * tyre / PER_STEP_SQUARED)
                for wheel, tyre in zip(by_wheel, by_tyre, strict=True)
            ]
        )
    return [max(given, math.fsum(parts)) for given, *parts in zip(body.inertia, *least, strict=True)]


def gyroscopic_inertia(inertia: Sequence[float]) -> list[float]:
    """In a real body no moment exceeds the other two together. Where one does, a tumble would wobble faster
    than the step, so the gyroscopic torque is scaled down. At any scale it does no work."""
    smallest, middle, largest = sorted(inertia)
    return [each * smallest / max(largest - middle, smallest) for each in inertia]


def recoil(body: Body, corners: Sequence[Corner], inertia: Sequence[float]) -> float:
    """The most that the body moves, against the wheels, under forces between them.

    This is Gershgorin's bound on the wheels' mass matrix over the body's, in heave, roll and pitch.
    """
    masses = [corner.mass for corner in corners]
    modes = [
        [1 / math.sqrt(body.mass - math.fsum(masses))] * len(corners),
        [corner.y / math.sqrt(inertia[0]) for corner in corners],
        [corner.x / math.sqrt(inertia[1]) for corner in corners],
    ]

    def coupling(one: list[float], other: list[float]) -> float:
        return abs(math.fsum(mass * a * b for mass, a, b in zip(masses, one, other, strict=True)))

    return max(math.fsum(coupling(one, other) for other in modes) for one in modes)


def steady_scrub(corner: Corner, stiffness_y: float) -> float:
    """The roll centre's height over half the track: the lever by which side force bounces the wheel."""
    most = math.sqrt(0.5 * corner.mass * PER_STEP_SQUARED / (CARCASS_STIFFENING * stiffness_y))
    return min(max(2 * corner.axle.roll_centre / corner.axle.track, -most), most)


def steady_rates(corner: Corner, stop: float, body_recoil: float) -> Fields:
    """The suspension's rates, given its stops' rate and the body's recoil g.

    The dampers and stops are implicit, but take the body's acceleration from the last step. That is stable
    while they take under 2 / (1 + 3g) of the wheel's motion in a step; some is left for the springs.
    """
    axle, stiffest = corner.axle, corner.mass * PER_STEP_SQUARED
    most_share = min(1.5 / (1 + 3 * body_recoil), 0.95)
    softening = min(stiffest / (1 + 3 * body_recoil) / (axle.spring + 2 * axle.anti_roll), 1.0)
    return {
        "spring": axle.spring * softening,
        "anti_roll": axle.anti_roll * softening,
        "stop_spring": min(stop, stiffest * most_share / (1 - most_share)),
        "most_share": most_share,
    }
