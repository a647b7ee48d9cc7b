"""Where a Racer car's wheels and mass are. Racer's axes are x left, y up and z forward."""

from dataclasses import dataclass

from bristle.definitions.base import GRAVITY, InputError
from bristle.formats.entry import bounded, require
from bristle.formats.racer.tree import Node


@dataclass
class WheelNodes:
    number: int
    wheel: Node
    suspension: Node
    left: float
    up: float  # of the suspension's top
    forward: float


def read_corners(root: Node) -> list[WheelNodes]:
    """FL, FR, RL, RR. A wheel's number says nothing of its place."""
    count = root.get("car.wheels")
    if count is not None and int(count) != 4:
        raise count.entry.error("Bristle's cars have four wheels")
    corners = []
    for number in range(4):
        wheel, suspension = root.block(f"wheel{number}"), root.block(f"susp{number}")
        unplaced = (-0.7 if number % 2 else 0.7, 0, 1.3 if number < 2 else -1.3)
        left, up, forward = (
            require(suspension.number(axis, default), -20, 20) + require(wheel.number(axis, 0), -20, 20)
            for axis, default in zip("xyz", unplaced, strict=True)
        )
        corners.append(WheelNodes(number, wheel, suspension, left, up, forward))
    corners.sort(key=lambda corner: -corner.forward)
    fl, fr, rl, rr = (c for axle in (corners[:2], corners[2:]) for c in sorted(axle, key=lambda c: -c.left))
    if min(fl.forward, fr.forward) - max(rl.forward, rr.forward) < 0.1:
        raise InputError(f"{root.path}: susp0 to susp3 do not make a front and a rear axle: see their z")
    return [fl, fr, rl, rr]


def total_mass(root: Node, corners: list[WheelNodes]) -> float:
    parts = [root.number("body.mass", 750), root.number("engine.mass", 0)]
    parts += [corner.wheel.number("mass", 20) for corner in corners]
    mass = 0.0
    for part in parts:
        mass += require(part, 0, 40_000)
    return mass


def axle_places(corners: list[WheelNodes]) -> tuple[float, float]:
    fl, fr, rl, rr = corners
    return (fl.forward + fr.forward) / 2, (rl.forward + rr.forward) / 2


def front_weight(root: Node, corners: list[WheelNodes]) -> float:
    front, rear = axle_places(corners)
    return (root.vector("car.cg")[2] - rear) / (front - rear)


def static_loads(root: Node, corners: list[WheelNodes]) -> list[float]:
    weight, share = total_mass(root, corners) * GRAVITY / 2, bounded(front_weight(root, corners), 0.15, 0.85)
    return [weight * share] * 2 + [weight * (1 - share)] * 2
