"""A car, standing at its static ride height on the tyres that it was made for."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from bristle.definitions.base import Definition, Name, Share

Assist = Literal["abs", "tc", "esc"]
BodyStyle = Literal["coupe", "hatch", "rally", "truck", "formula", "classic"]
Length = Annotated[float, Meta(ge=0.2, le=20)]
Offset = Annotated[float, Meta(ge=-1, le=1)]
Travel = Annotated[float, Meta(ge=0.01, le=1)]
Degrees = Annotated[float, Meta(ge=-20, le=20)]
Torque = Annotated[float, Meta(ge=0, le=1e5)]
Damping = Annotated[float, Meta(ge=0, le=1e6)]
Inertia = Annotated[float, Meta(ge=20, le=1e6)]
Rpm = Annotated[float, Meta(ge=0, le=30_000)]
Ratio = Annotated[float, Meta(ge=0.1, le=60)]


class Body(Definition, frozen=True):
    mass: Annotated[float, Meta(ge=150, le=40_000)]  # kg, of the whole car
    inertia: tuple[Inertia, Inertia, Inertia]  # kg m², in roll, pitch and yaw
    wheelbase: Annotated[float, Meta(ge=0.8, le=10)]
    front_weight: Annotated[float, Meta(ge=0.15, le=0.85)]
    centre_height: Annotated[float, Meta(ge=0.05, le=3)]  # of mass, above the ground
    length: Length  # centred between the axles
    width: Length
    height: Length  # of the roof, above the ground
    clearance: Annotated[float, Meta(ge=0.02, le=1)]
    drag_area: Annotated[float, Meta(ge=0, le=20)]  # m², times the drag coefficient
    centre_left: Annotated[float, Meta(ge=-0.2, le=0.2)] = 0.0  # m, of mass from the middle
    loose_drag: Annotated[float, Meta(ge=0, le=2)] = 0.0  # 1/s: deceleration over speed, off hard ground
    style: BodyStyle = "coupe"
    colour: tuple[Share, Share, Share] = (0.75, 0.1, 0.08)  # sRGB


class Differential(Definition, frozen=True):
    """The torque that it can hold between its two sides is the sum of these; all zero is open."""

    preload: Torque = 0.0  # N m
    power_lock: Share = 0.0  # of the driving torque
    coast_lock: Share = 0.0
    viscous: Torque = 0.0  # N m for each rad/s between the sides
    lockable: bool = False


class Axle(Definition, frozen=True):
    """Rates, masses and torques are for one wheel, and measured at the wheel."""

    track: Annotated[float, Meta(ge=0.5, le=4)]
    spring: Annotated[float, Meta(ge=1000, le=2e6)]  # N/m
    bump_damper: Damping  # N s/m
    rebound_damper: Damping
    brake_torque: Torque
    handbrake_torque: Torque = 0.0
    bump_travel: Travel = 0.09  # to the stops
    droop_travel: Travel = 0.1
    anti_roll: Annotated[float, Meta(ge=0, le=2e6)] = 0.0  # N for each metre between the two wheels
    roll_centre: Offset = 0.06  # m above the ground
    camber_deg: Degrees = 0.0  # negative leans the tops inwards
    camber_deg_per_m: Annotated[float, Meta(ge=-100, le=100)] = 0.0  # of bump
    toe_in_deg: Degrees = 0.0
    unsprung_mass: Annotated[float, Meta(ge=5, le=1000)] = 40.0
    wheel_inertia: Annotated[float, Meta(ge=0.1, le=200)] = 1.3
    downforce_area: Annotated[float, Meta(ge=-10, le=20)] = 0.0  # m² times coefficient, for the whole axle
    differential: Differential = Differential()


class Steering(Definition, frozen=True):
    lock_deg: Annotated[float, Meta(ge=3, le=60)] = 35.0  # of the road wheels, each way
    ratio: Annotated[float, Meta(ge=1, le=40)] = 14.0
    ackermann: Annotated[float, Meta(ge=-1, le=2)] = 0.6  # 0 parallel, 1 true
    compliance_deg: Annotated[float, Meta(ge=0, le=3)] = 0.0  # that the road wheels give way, at 1 g
    caster_deg: Degrees = 5.0
    caster_trail: Offset = 0.01  # m
    kingpin_deg: Degrees = 10.0
    scrub_radius: Offset = 0.01  # m
    rim_torque: Annotated[float, Meta(ge=0, le=8)] = 5.0  # N m that assistance leaves at a dry corner's peak


class Engine(Definition, frozen=True):
    torque: Annotated[tuple[tuple[Rpm, Torque], ...], Meta(min_length=2, max_length=256)]  # net, wide open
    idle_rpm: Annotated[float, Meta(ge=300, le=15_000)]
    limit_rpm: Annotated[float, Meta(ge=1000, le=30_000)]
    inertia: Annotated[float, Meta(ge=0.01, le=20)] = 0.2  # kg m²
    braking_torque: Torque = 50.0  # at the limit, with the throttle shut

    def __post_init__(self) -> None:
        if self.limit_rpm < 1.5 * self.idle_rpm:
            raise ValueError("limit_rpm must be at least 1.5 times idle_rpm")
        if any(low[0] >= high[0] for low, high in pairwise(self.torque)):
            raise ValueError("the torque curve's revs must rise")


class Transmission(Definition, frozen=True):
    gears: Annotated[tuple[Ratio, ...], Meta(min_length=1, max_length=10)]
    reverse: Ratio
    final_drive: Ratio
    front_share: Share = 0.0  # of the drive: 0 rear, 1 front
    centre: Differential = Differential()
    low_range: Annotated[float, Meta(ge=1, le=10)] = 1.0  # 1: it has none
    efficiency: Annotated[float, Meta(ge=0.3, le=1)] = 0.9
    shift_time: Annotated[float, Meta(ge=0.01, le=2)] = 0.2  # s
    clutch_torque: Torque | None = None  # None: enough for the engine
    shift_up_rpm: Rpm | None = None  # at full throttle; None: just short of the limit


class Car(Definition, frozen=True):
    name: Name
    body: Body
    front: Axle
    rear: Axle
    engine: Engine
    transmission: Transmission
    steering: Steering = Steering()
    tyres: Name = "sports-street"  # what it comes on
    wheel_radius: Annotated[float, Meta(ge=0.1, le=1.5)] = 0.32  # m; a larger tyre lifts the body
    assists: tuple[Assist, ...] = ()

    def __post_init__(self) -> None:
        if 4 * (self.front.unsprung_mass + self.rear.unsprung_mass) > self.body.mass:
            raise ValueError("the unsprung masses must come to no more than half of the car's mass")
        if self.body.clearance >= self.body.height:
            raise ValueError("the body's height must exceed its clearance")
