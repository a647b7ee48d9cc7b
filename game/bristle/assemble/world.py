"""Builds the core's World from a track."""

import math
from collections.abc import Sequence

import numpy as np

from bristle.core.library import dtype_of
from bristle.core.world import World
from bristle.definitions.surface import Surface
from bristle.definitions.track import Track


def assemble_world(track: Track, surfaces: Sequence[Surface]) -> World:
    run = math.sqrt(1 + track.grade * track.grade)
    head = np.zeros(1, dtype_of("BrWorld"))
    head["normal"] = [-track.grade / run, 0, 1 / run, 0]
    head["surface"] = [surface.name for surface in surfaces].index(track.surface)
    head["soil_depth"], head["water_mm"] = 0.5, track.water_mm
    return World(track, head.view(np.uint8))
