"""Which route a lap belongs to. Routes are compared by their shapes, within tolerances, and never by name."""

from enum import IntEnum
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from bristle.core.world import Course
from bristle.definitions.base import Name

_SAME = 0.5  # m that each edge of the road may move
_NEAR = 5.0  # m beyond the edge
_SHARE_NEAR = 0.8  # of an altered route that is still near where it was
_STRETCH = 0.05  # of its length, that an altered route may gain or lose
_SPACING, _FEWEST, _MOST = 10.0, 50, 2000  # m between an outline's stations, and their number
_EDGES = np.dtype(("<f4", (2, 3)))  # left and right; x, y, z


class Likeness(IntEnum):
    OTHER = 0
    ALTERED = 1  # the ghost is still of use, but the times are no longer fair to compare
    SAME = 2


class Outline(msgspec.Struct, frozen=True):
    surface: Name
    length: Annotated[float, Meta(ge=0, le=1e9)]
    edges: Annotated[bytes, Meta(max_length=_MOST * _EDGES.itemsize)]  # at even steps from start to finish

    def __post_init__(self) -> None:
        if len(self.stations) < 2 or not (abs(self.stations) < 1e7).all():
            raise ValueError("its route has no shape")

    @property
    def stations(self) -> NDArray[np.float32]:
        return np.frombuffer(self.edges, _EDGES)

    def likeness(self, course: Course) -> Likeness:
        if self.surface != course.ribbon.road.surface or not _about_as_long(course, self.length):
            return Likeness.OTHER
        then = self.stations
        if np.linalg.norm(then - _edges(course, len(then)), axis=-1).max() <= _SAME:
            return Likeness.SAME
        return Likeness.ALTERED if follows(course, then.mean(axis=1), self.length) else Likeness.OTHER


def outline_of(course: Course) -> Outline:
    count = min(max(round(course.length / _SPACING), _FEWEST), _MOST)
    return Outline(course.ribbon.road.surface, course.length, _edges(course, count).astype("<f4").tobytes())


def follows(course: Course, line: NDArray[np.floating], length: float) -> bool:
    """Whether a line of evenly spaced points keeps to the route, from its start to its finish."""
    if not _about_as_long(course, length):
        return False
    picked = np.linspace(0, len(line) - 1, _FEWEST).round().astype(int)
    # An edit moves all that follows it along the route, so each point may be early or late.
    shares = picked[:, None] / (len(line) - 1) + np.linspace(-_STRETCH, _STRETCH, 201)
    sections = course.ribbon.sections(course.start + course.length * shares.clip(0, 1))
    distances = np.linalg.norm(sections["position"] - line[picked, None], axis=-1)
    between_sections = course.length * _STRETCH / 200
    near = distances <= np.maximum(sections["left"], sections["right"]) + _NEAR + between_sections
    return bool(near.any(axis=1).mean() >= _SHARE_NEAR)


def _about_as_long(course: Course, length: float) -> bool:
    return abs(length - course.length) <= _STRETCH * course.length


def _edges(course: Course, count: int) -> NDArray[np.float32]:
    sections = course.ribbon.sections(course.start + np.linspace(0, course.length, count))
    across = np.stack([sections["left"], -sections["right"]], axis=1)
    edges: NDArray[np.float32] = (
        sections["position"][:, None] + across[..., None] * sections["leftward"][:, None]
    )
    return edges
