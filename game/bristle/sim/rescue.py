"""Where a reset puts the car."""

import numpy as np

from bristle.core.functions import cos, sin
from bristle.core.world import Ribbon, Rows, World
from bristle.definitions.curves import dots
from bristle.definitions.events import Place
from bristle.formats.track_files.line import heading_of

STRIDE = 4.0  # m between the places tried along a road
CLEAR_RUN = np.array([-4.0, 0.0, 4.0, 8.0])  # m from the car: the road must be plain at each
END_GAP = 10.0  # m kept from an open road's ends


def nearest_haven(world: World, x: float, y: float, z: float, heading: float) -> Place:
    """On the nearest road that a car can drive off from; with no roads, at the nearest named place, or here."""
    here, best, haven = np.array([x, y, z]), np.inf, Place(x, y, heading, z=z)
    timed = {course.ribbon.index for course in world.courses}
    for ribbon in world.ribbons:
        sections = _plain_sections(world, ribbon)
        gaps = dots(sections["position"] - here, sections["position"] - here)
        if len(gaps) and gaps.min() < best:
            best, section = gaps.min(), sections[gaps.argmin()]
            haven = _facing(section, None if ribbon.index in timed else heading)
    if best == np.inf and world.bounds:
        places = world.track.places or (world.track.start,)
        place = min(places, key=lambda place: (place.x - x) * (place.x - x) + (place.y - y) * (place.y - y))
        return Place(place.x, place.y, place.heading, z=place.z)
    return haven


def _plain_sections(world: World, ribbon: Ribbon) -> Rows:
    """Those that are nearly level, dry, and not under a ramp or a bog."""
    if all(deck.start == 0 and deck.end >= ribbon.length for deck in ribbon.road.decks) and ribbon.road.decks:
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
