"""Steady-state laws: a tyre's dry force against slip and load."""

from typing import Annotated

from msgspec import Meta

from bristle.definitions.base import Definition, Share

Friction = Annotated[float, Meta(ge=0.05, le=5)]


class Brush(Definition, frozen=True, tag="brush"):
    """Bristles under a parabolic pressure. The figures hold at the tyre's rated load."""

    static_friction: Friction = 1.15
    sliding_friction: Friction = 0.95
    peak_slip_ratio: Annotated[float, Meta(ge=0.02, le=0.25)] = 0.095  # under braking
    peak_slip_angle_deg: Annotated[float, Meta(ge=2, le=20)] = 9.0
    friction_falloff: Share = 0.12  # f in (1 + f) / (1 + f × load / rated load)
    stiffness_falloff: Share = 0.2  # likewise, for slip stiffness over load
    camber_thrust: Share = 0.06  # the slip angle that a unit of camber is worth

    def __post_init__(self) -> None:
        if self.sliding_friction > self.static_friction:
            raise ValueError("sliding_friction must not exceed static_friction")


Law = Brush
