"""Where a reset puts the car."""

from functools import lru_cache

import numpy as np

from bristle.core.functions import cos, sin
from bristle.core.library import dtype_of
from bristle.core.world import Ribbon, Rows, World
from bristle.definitions.curves import Flags, dots
from bristle.definitions.events import Place
from bristle.formats.track_files.line import heading_of

STRIDE = 4.0  # m between the places tried along a road
CLEAR_RUN = np.array([-4.0, 0.0, 4.0, 8.0])  # m from the car: the road must be plain at each
END_GAP = 10.0  # m kept from an open road's ends


def nearest_haven(world: World, x: float, y: float, z: float, heading: float) -> Place:
    """On the nearest road that a car can drive off from; failing that at the start, or on a plane, here."""
    sections, timed = _havens(world)
    if not len(sections):
        start = world.track.start
        return Place(start.x, start.y, start.heading, z=start.z) if world.bounds else Place(x, y, heading)
    offsets = sections["position"] - np.array([x, y, z])
    nearest = dots(offsets, offsets).argmin()
    return _facing(sections[nearest], None if timed[nearest] else heading)


@lru_cache(maxsize=2)
def _havens(world: World) -> tuple[Rows, Flags]:
    """Every section that will do, and whether a route gives its road a direction."""
    found = [_plain_sections(world, ribbon) for ribbon in world.ribbons]
    timed = [any(course.ribbon is ribbon for course in world.courses) for ribbon in world.ribbons]
    sections = np.concatenate([np.zeros(0, dtype_of("BrSection")), *found])
    return sections, np.repeat(np.array(timed, bool), [len(each) for each in found])


def _plain_sections(world: World, ribbon: Ribbon) -> Rows:
    """Those that are nearly level, dry, and not under a ramp or a bog."""
    if any(deck.start == 0 and deck.end >= ribbon.length for deck in ribbon.road.decks):  # a ramp
        return ribbon.sections([])
    gap = 0 if ribbon.road.closed else END_GAP
    along = gap + STRIDE * np.arange(max(0, int((ribbon.length - 2 * gap) / STRIDE)))
    around = ribbon.sections(along[:, None] + CLEAR_RUN)
    x, y, z = np.moveaxis(around["position"], -1, 0)
    top = world.ground(x, y, z + 2)
    plain = (top["road"] == ribbon.index) & (top["surface"] == around["surface"]) & (top["water_mm"] < 20)
    plain &= (around["up"][..., 2] > 0.98) & (abs(around["vertical_curvature"]) < 0.015)
    return ribbon.sections(along[plain.all(axis=1)])


def _facing(section: np.void, heading: float | None) -> Place:
    """Along the road, or back along it if that is nearer to the heading."""
    x, y, z = section["position"].tolist()
    east, north, _ = section["forward"].tolist()
    if heading is not None and east * cos(heading) + north * sin(heading) < 0:
        east, north = -east, -north
    return Place(x, y, heading_of(np.array([east, north])), z=z)
