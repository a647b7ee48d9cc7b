"""A track."""

from typing import Annotated

from msgspec import Meta

from bristle.definitions.base import Definition, Name


class Track(Definition, frozen=True):
    name: Name
    grade: Annotated[float, Meta(ge=-5, le=5)] = 0.0
    surface: Name = "asphalt"
    water_mm: Annotated[float, Meta(ge=0, le=1000)] = 0.0


def plane(grade: float = 0.0, surface: str = "asphalt", water_mm: float = 0.0) -> Track:
    """An endless plane that rises towards +x."""
    return Track("plane", grade, surface, water_mm)
