"""Loads a car from a file of any format."""

from bristle.definitions.car import Car
from bristle.definitions.tyre import TyreSet
from bristle.formats.source import Source, find
from bristle.formats.toml import read_toml
from bristle.formats.tyres import load_tyres


def load_car(source: Source, compound: int | str = 0) -> tuple[Car, TyreSet]:
    """The car, and the tyres that it comes on."""
    car = read_toml(find("car", source), Car)
    return car, load_tyres(car.tyres, compound)
