"""Road tests: each drives a car on an endless plane, and gives its figures and the curves behind them."""

from collections.abc import Callable

from bristle.sim.manoeuvres.bench import Bench, Result
from bristle.sim.manoeuvres.cornering import skid_pad, steering_ramp, step_steer
from bristle.sim.manoeuvres.hill import hill_hold
from bristle.sim.manoeuvres.lane_change import lane_change
from bristle.sim.manoeuvres.straight import acceleration, braking

__all__ = ["MANOEUVRES", "Bench", "Result"]

MANOEUVRES: dict[str, Callable[[Bench], Result]] = {
    "acceleration": acceleration,
    "braking": braking,
    "skid-pad": skid_pad,
    "step-steer": step_steer,
    "lane-change": lane_change,
    "hill-hold": hill_hold,
    "steering-ramp": steering_ramp,
}
