"""A tyre. The defaults are those of a street tyre, and stand in for what a file lacks."""

from typing import Annotated

from msgspec import Meta

from bristle.definitions.base import Definition, Factor, Name, Share
from bristle.definitions.laws import Law

Celsius = Annotated[float, Meta(ge=-50, le=250)]
Kilopascals = Annotated[float, Meta(ge=10, le=1500)]
Rate = Annotated[float, Meta(ge=0, le=1e7)]
Relaxation = Annotated[float, Meta(ge=0.01, le=5)]
Extrapolated = Annotated[float, Meta(ge=-1e9, le=1e9)]


class Carcass(Definition, frozen=True):
    spring: Rate = 55_000.0  # N/m upwards, with no air
    spring_per_kpa: Annotated[float, Meta(ge=0, le=1e5)] = 800.0
    damper: Annotated[float, Meta(ge=0, le=1e5)] = 300.0  # N s/m
    # At the rated load, m. They set the carcass's stiffness; None takes it from the spring instead.
    relaxation_long: Relaxation | None = None
    relaxation_lat: Relaxation | None = None
    rolling_resistance: Share = 0.011  # of the rated load, at the best pressure; it follows deflection
    growth: Annotated[float, Meta(ge=0, le=1e-3)] = 0.0  # m of radius for each rad/s


class Pressure(Definition, frozen=True):
    """Grip is whole within the band, falls as a square to `soft` and `hard` (kPa, grip), then is level."""

    best_kpa: Kilopascals = 220.0  # at the rated load
    best_kpa_per_newton: Annotated[float, Meta(ge=0, le=1)] = 0.0
    cold_kpa: Kilopascals | None = None  # None: the best for the wheel's static load, once warm
    band_kpa: Annotated[float, Meta(ge=0, le=500)] = 30.0
    soft: tuple[Extrapolated, Share] = (60.0, 0.85)
    hard: tuple[Extrapolated, Share] = (420.0, 0.90)

    def __post_init__(self) -> None:
        if not self.soft[0] + self.band_kpa < self.best_kpa < self.hard[0] - self.band_kpa:
            raise ValueError("soft and hard must lie either side of best_kpa, outside band_kpa")


class Heat(Definition, frozen=True):
    """Grip falls as a square through `cold` and `hot` (°C, grip). The factors are against a street tyre's."""

    best_c: Celsius = 70.0
    start_c: Celsius | None = None  # for a warm start; None: a working tyre's
    cold: tuple[Extrapolated, Share] = (10.0, 0.93)
    hot: tuple[Extrapolated, Share] = (115.0, 0.86)
    least_grip: Share = 0.65  # after temperature and pressure together
    compounding: Share = 0.0  # 0: the two losses add; 1: their square roots add
    from_sliding: Factor = 1.0
    from_rolling: Factor = 1.0
    to_road: Factor = 1.0
    to_still_air: Factor = 1.0
    to_moving_air: Factor = 1.0
    to_core: Factor = 1.0
    # The camber and the pressure error that put all the heat on one shoulder, or on the middle.
    camber_spread_deg: Annotated[float, Meta(ge=0.1, le=1000)] = 12.0
    pressure_spread_kpa: Annotated[float, Meta(ge=1, le=1e5)] = 400.0

    def __post_init__(self) -> None:
        if not self.cold[0] < self.best_c < self.hot[0]:
            raise ValueError("cold and hot must lie either side of best_c")


class Wear(Definition, frozen=True):
    rate: Factor = 1.0  # against a street tyre's
    # At even steps from new to worn out.
    grip: Annotated[tuple[Annotated[float, Meta(ge=0, le=2)], ...], Meta(min_length=2, max_length=17)] = (
        1.0,
        0.85,
    )
    bursts: bool = False  # when worn out; it then runs on its rim


class Tread(Definition, frozen=True):
    clears_mm: Annotated[float, Meta(ge=0, le=30)] = 3.0  # of water, when new
    # On a film of water, against dry and before the road's own wet factor.
    wet_grip_long: Annotated[float, Meta(ge=0, le=5)] = 1.0
    wet_grip_lat: Annotated[float, Meta(ge=0, le=5)] = 1.0
    loose_bite: Annotated[float, Meta(ge=0.1, le=5)] = 1.0  # against a street tyre's
    soil_bite: Annotated[float, Meta(ge=0.1, le=5)] = 1.0


class Rim(Definition, frozen=True):
    radius: Annotated[float, Meta(ge=0.02, le=1.5)] | None = None  # m; None: two thirds of the tyre's
    spring: Rate = 750_000.0  # N/m, once the tyre is flat against it
    damper: Annotated[float, Meta(ge=0, le=1e5)] = 5000.0
    spark_speed: Annotated[float, Meta(ge=0, le=1000)] = 3.0  # m/s


class Tyre(Definition, frozen=True):
    name: Name
    radius: Annotated[float, Meta(ge=0.1, le=1.5)]  # m, unloaded
    width: Annotated[float, Meta(ge=0.05, le=1.5)]  # m
    rated_load: Annotated[float, Meta(ge=100, le=100_000)]  # N, the load that it is made for
    law: Law
    carcass: Carcass = Carcass()
    pressure: Pressure = Pressure()
    heat: Heat = Heat()
    wear: Wear = Wear()
    tread: Tread = Tread()
    rim: Rim = Rim()


TyreSet = tuple[Tyre, Tyre, Tyre, Tyre]  # FL, FR, RL, RR
