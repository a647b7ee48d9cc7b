"""Standard measurements of a tyre, all taken on the rig."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bristle.assemble.peak import peak_index
from bristle.core.library import STEP_RATE
from bristle.definitions.tyre import Tyre
from bristle.sim.rig import TyreRig

Array = NDArray[np.float64]
ANGLES = np.radians(np.linspace(0, 30, 601))
RATIOS = np.linspace(0, 1, 1001)
SMALL_SLIP = 0.002
RELAXATION_SPEED = 2.0  # m/s
RELAXATION_RUN = 8.0  # m


class Peak(NamedTuple):
    friction: float  # the most force, over load
    slip: float  # rad, or a ratio; for a curve that never peaks, where it reaches 95 %


@dataclass(frozen=True)
class Figures:
    cornering: Peak
    braking: Peak
    driving: Peak
    locked_friction: float
    cornering_stiffness: float  # N/rad
    slip_stiffness: float  # N
    aligning_torque: float  # N m, the most
    aligning_angle: float  # rad, where it is
    relaxation_lat: float  # m
    relaxation_long: float
    patch_length: float


def figures(tyre: Tyre, load: float, speed: float, pressure_kpa: float | None = None) -> Figures:
    rig = TyreRig(tyre, pressure_kpa=pressure_kpa)
    # Half the difference between left and right leaves out a law's shifts.
    both_ways = rig.steady(load, speed, np.outer((1, -1), ANGLES))
    fy, mz = ((both_ways[name][0] - both_ways[name][1]) / 2 for name in ("fy", "mz"))
    braking, driving = rig.steady(load, speed, slip_ratio=np.outer((-1, 1), RATIOS))["fx"]
    small = np.array([-SMALL_SLIP, SMALL_SLIP]) / 10
    return Figures(
        cornering=_peak(ANGLES, -fy / load),
        braking=_peak(RATIOS, -braking / load),
        driving=_peak(RATIOS, driving / load),
        locked_friction=-float(braking[-1]) / load,
        cornering_stiffness=float(np.ptp(rig.steady(load, speed, small)["fy"]) / np.ptp(small)),
        slip_stiffness=float(np.ptp(rig.steady(load, speed, slip_ratio=small)["fx"]) / np.ptp(small)),
        aligning_torque=float(mz.max()),
        aligning_angle=float(ANGLES[mz.argmax()]),
        relaxation_lat=_relaxation_length(*step_response(rig, load, sideways=True)),
        relaxation_long=_relaxation_length(*step_response(rig, load, sideways=False)),
        patch_length=float(both_ways["patch_length"].flat[0]),
    )


def _peak(slips: NDArray[np.floating], friction: Array) -> Peak:
    return Peak(float(friction.max()), float(slips[peak_index(friction)]))


def step_response(rig: TyreRig, load: float, sideways: bool) -> tuple[Array, Array]:
    """Distance rolled after a small step in slip, and the share of its force that has arrived."""
    distance = np.arange(0, RELAXATION_RUN, RELAXATION_SPEED / STEP_RATE, dtype=np.float64)
    speed, slip = np.full_like(distance[1:], RELAXATION_SPEED), RELAXATION_SPEED * SMALL_SLIP
    channel = "fy" if sideways else "fx"
    before = rig.run(load, speed)[channel][-1]
    after = rig.run(load, speed, slip) if sideways else rig.run(load, speed, 0, speed + slip)
    change = np.append(0, after[channel].astype(float) - before)
    return distance, change / (change[-1] or 1)


def _relaxation_length(distance: Array, share: Array) -> float:
    return float(np.interp(1 - 1 / np.e, np.maximum.accumulate(share), distance))


def cornering_friction(rig: TyreRig, load: float, speed: ArrayLike) -> Array:
    """The most cornering force over load, at each speed."""
    fy = rig.steady(load, np.asarray(speed)[..., None], ANGLES[::5])["fy"]
    return np.asarray(-fy.min(axis=-1) / load, dtype=np.float64)


def net_pull(rig: TyreRig, load: float) -> float:
    """The most that a wheel at a walking pace drives with, less the ground's resistance, over load."""
    return float(rig.steady(load, 2.0, slip_ratio=np.geomspace(0.01, 4, 100))["fx"].max()) / load
