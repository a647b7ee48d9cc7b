"""What can happen to a simulation between two steps."""

from typing import Annotated

from msgspec import Meta

from bristle.definitions.base import Definition
from bristle.definitions.car import Assist, Car
from bristle.definitions.setup import RainRate
from bristle.definitions.tyre import Kilopascals, TyreSet

Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]


class Place(Definition, frozen=True, tag="place"):
    """Stands the car at ride height, with its wheels rolling, in a fitting gear."""

    x: Coordinate = 0.0
    y: Coordinate = 0.0
    heading: Annotated[float, Meta(ge=-1000, le=1000)] = 0.0
    speed: Annotated[float, Meta(ge=-150, le=150)] = 0.0
    z: Coordinate | None = None  # chooses between a bridge and what is under it; None takes the top


class Reset(Definition, frozen=True, tag="reset"):
    """Stands the car back on its route or the nearest road, at rest, on new tyres."""

    to: Place | None = None  # where that turned out to be, as a recording stores it


class Rain(Definition, frozen=True, tag="rain"):
    """The road wets or dries from now on."""

    mm_h: RainRate


class Inflate(Definition, frozen=True, tag="inflate"):
    """Lets air out or pumps up, to this cold pressure."""

    kpa: Kilopascals


class Refit(Definition, frozen=True, tag="refit"):
    """Changes the car, its tyres or its assists where it is."""

    car: Car
    tyres: TyreSet
    assists: tuple[Assist, ...]


Event = Place | Reset | Rain | Inflate | Refit
