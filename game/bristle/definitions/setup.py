"""All that a simulation starts from."""

from typing import Annotated

from msgspec import Meta

from bristle.definitions.base import Definition, Share
from bristle.definitions.car import Assist, Car
from bristle.definitions.surface import Surface
from bristle.definitions.track import Track
from bristle.definitions.tyre import TyreSet

MOST_CARS = 32
RainRate = Annotated[float, Meta(ge=0, le=300)]  # mm/h
Surfaces = Annotated[tuple[Surface, ...], Meta(min_length=1, max_length=64)]


class Entrant(Definition, frozen=True):
    """One of a simulation's cars, as it is fitted now."""

    car: Car
    tyres: TyreSet
    assists: tuple[Assist, ...]
    skill: Share | None = None  # of its computer driver, if it has one


class Setup(Definition, frozen=True):
    """The track, the weather and car 0. Other cars enter by events."""

    car: Car
    tyres: TyreSet
    track: Track
    surfaces: Surfaces
    rain_mm_h: RainRate
    assists: tuple[Assist, ...]
    warm: bool
