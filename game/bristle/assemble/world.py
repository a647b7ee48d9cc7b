"""Builds the core's World from a track."""

import math
from collections.abc import Sequence

from bristle.core.world import World
from bristle.definitions.surface import Surface
from bristle.definitions.track import Track


def assemble_world(track: Track, surfaces: Sequence[Surface]) -> World:
    run = math.sqrt(1 + track.grade * track.grade)
    return World(
        {
            "normal": [-track.grade / run, 0, 1 / run, 0],
            "surface": [surface.name for surface in surfaces].index(track.surface),
            "soil_depth": 0.5,
            "water_mm": track.water_mm,
        }
    )
