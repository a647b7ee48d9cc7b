"""The built-in surfaces."""

from functools import cache

from bristle.definitions.folders import ASSETS
from bristle.definitions.surface import Surface
from bristle.formats.source import unknown_name
from bristle.formats.toml import read_toml


@cache
def load_surfaces() -> tuple[Surface, ...]:
    """In the order in which the core numbers them."""
    return read_toml(ASSETS / "surfaces.toml", dict[str, tuple[Surface, ...]])["surface"]


def find_surface(name: str) -> Surface:
    surfaces = {surface.name: surface for surface in load_surfaces()}
    if name not in list(surfaces):
        raise unknown_name("surface", str(name), list(surfaces))
    return surfaces[name]
