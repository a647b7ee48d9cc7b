"""Loads tyres from a file of any format."""

from bristle.definitions.base import WHEELS
from bristle.definitions.tyre import Tyre, TyreSet
from bristle.formats.source import Source, find, unknown_name
from bristle.formats.toml import read_toml


def load_tyres(source: Source, compound: int | str = 0) -> TyreSet:
    tyre = read_toml(find("tyre", source), Tyre)
    return (tyre, tyre, tyre, tyre)


def load_tyre(source: Source, compound: int | str = 0, wheel: str = "FL") -> Tyre:
    """One wheel's tyre, from a built-in name or a file's path."""
    if wheel not in WHEELS:
        raise unknown_name("wheel", wheel, WHEELS)
    return load_tyres(source, compound)[WHEELS.index(wheel)]
