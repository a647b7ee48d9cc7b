"""The built-in surfaces."""

from functools import cache

from bristle.definitions.folders import ASSETS
from bristle.definitions.surface import Surface
from bristle.formats.toml import read_toml


@cache
def load_surfaces() -> tuple[Surface, ...]:
    """In the order in which the core numbers them."""
    return read_toml(ASSETS / "surfaces.toml", dict[str, tuple[Surface, ...]])["surface"]
