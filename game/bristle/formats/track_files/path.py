"""The course of a road between its waypoints: straights, rounded corners and loops."""

import math
from dataclasses import dataclass

import numpy as np

from bristle.core.functions import cos, sin
from bristle.definitions.base import InputError
from bristle.definitions.curves import (
    UP,
    Floats,
    Ints,
    blurred,
    distances,
    dots,
    interpolate,
    lengths,
    smoothstep,
    units,
)
from bristle.formats.track_files.line import TrackLine, leftward_of, turn_between
from bristle.formats.track_files.plan import RoadPlan

SAMPLE = 1.0  # m
EASEMENT = 5  # samples each way over which the steering winds on
LOOP_PINCH = 0.8  # 0 is a circle, which starts with a jolt; 1 starts straight but is twice as tight on top
LOOP_ADVANCE = 0.3688  # of its length: the Bessel function J₁ of the pinch
LOOP_SKEW_SHARE = 0.85  # of a true helix's: cars were found to drift the rest of the way by themselves


@dataclass(frozen=True)
class Path:
    points: Floats  # x, y
    marks: Ints  # the sample nearest to each waypoint, then one past the last
    arcs: Floats  # samples from there to each end of its corner


def trace(road: RoadPlan) -> Path:
    corners = np.array([waypoint.at for waypoint in road.path], float)
    after = np.roll(corners, -1, axis=0) - corners
    legs, count = lengths(after), len(corners)
    if (short := np.flatnonzero(legs[: count - 1 + road.closed] < 1)).size:
        raise InputError(f"has two waypoints within a metre, at {_named(corners[short[0]])}")
    after = units(after)
    before = np.roll(after, 1, axis=0)
    turns = turn_between(before, after)
    loops = np.array([waypoint.loop for waypoint in road.path])
    turns[loops | np.roll(loops, 1)] = 0
    if not road.closed:
        turns[[0, -1]], legs[-1] = 0, 1e9
    if abs(turns).max() > 3:
        raise InputError(
            f"doubles back at {_named(corners[abs(turns).argmax()])}: a hairpin takes two waypoints"
        )

    slant = abs(sin(turns / 2) / cos(turns / 2))
    setbacks = _setbacks(road, corners, legs, slant)
    pieces, middles = [], []
    for corner, direction, turn, setback, tangent in zip(
        corners, before, turns, setbacks, slant, strict=True
    ):
        if setback == 0:
            pieces.append(corner[None])
        else:
            radius = math.copysign(setback / tangent, turn)
            steps = 2 * min(int(radius * turn / 4) + 2, 100)
            angle = (turn * np.arange(steps + 1) / steps)[:, None]
            arc = sin(angle) * direction + 2 * np.square(sin(angle / 2)) * leftward_of(direction)
            pieces.append(corner - setback * direction + radius * arc)
        middles.append(len(pieces[-1]) // 2)
    firsts = np.cumsum([0, *map(len, pieces)])[:-1]
    outline = np.concatenate(pieces + [pieces[0][:1]] * road.closed)
    knots = distances(outline)

    samples = max(8, round(knots[-1] / SAMPLE))
    spacing, origin = knots[-1] / samples, knots[middles[0]]
    along = origin + spacing * np.arange(samples + 1 - road.closed)
    points = interpolate(along % knots[-1] if road.closed else along, knots, outline)
    marks = np.rint((knots[firsts + middles] - origin) / spacing).astype(int)
    arcs = (knots[firsts + middles] - knots[firsts]) / spacing
    return Path(blurred(points, EASEMENT, road.closed), np.append(marks, len(points)), arcs)


def _setbacks(road: RoadPlan, corners: Floats, legs: Floats, slant: Floats) -> Floats:
    """m from each waypoint to the ends of its arc. Corners with no radius share what the others leave."""
    free = np.array([waypoint.radius is None for waypoint in road.path]) & (slant > 1e-4)
    fixed = np.array([waypoint.radius or 0 for waypoint in road.path]) * slant * (slant > 1e-4)
    spare = legs - fixed - np.roll(fixed, -1)
    if spare.min() < -0.01:
        leg = spare.argmin()
        ends = f"{_named(corners[leg])} and {_named(corners[(leg + 1) % len(legs)])}"
        raise InputError(f"needs {-spare[leg]:.1f} m more between {ends} for corners of that radius")
    each = np.maximum(spare, 0) / np.maximum(1.0 * free + np.roll(free, -1), 1)
    return np.where(free, np.minimum(each, np.roll(each, 1)), fixed)


def _named(point: Floats) -> str:
    return f"({point[0]:g}, {point[1]:g})"


def with_loops(road: RoadPlan, line: TrackLine, marks: Ints) -> tuple[TrackLine, Ints]:
    """Puts a loop in place of each leg that asks for one: as large as fits, drifting to the leg's end."""
    columns = np.column_stack([line.position, line.left, line.right, line.bank, line.up])
    for index in reversed([index for index, waypoint in enumerate(road.path) if waypoint.loop]):
        place = _named(np.array(road.path[index].at))
        if not 0 < index < len(road.path) - 2 + road.closed or road.path[index - 1].loop:
            raise InputError(f"needs a straight before and after the loop at {place}")
        # The easement has bent the road on each side of the leg, so the loop replaces that too.
        first, last = (
            max(marks[index] - 2 * EASEMENT, 0),
            min(marks[index + 1] + 2 * EASEMENT, len(columns) - 1),
        )
        forward = np.append(units(np.subtract(road.path[index].at, road.path[index - 1].at)), 0)
        advance = dots(np.subtract(road.path[index + 1].at, road.path[index].at), forward[:2])
        if not 15 <= advance <= 200:
            raise InputError(f"needs the loop at {place} to end 15 to 200 m further on")
        loop = _loop(columns[first], columns[last], forward, float(advance))
        columns = np.concatenate([columns[:first], loop, columns[last + 1 :]])
        marks = np.where(np.arange(len(marks)) > index, marks + len(loop) - (last + 1 - first), marks)
    looped = TrackLine(columns[:, :3], columns[:, 3], columns[:, 4], columns[:, 5], line.closed)
    looped.up = columns[:, 6:]
    return looped, marks


def _loop(entry: Floats, leaving: Floats, forward: Floats, advance: float) -> Floats:
    """Nearly a helix, round a drum skewed to the road, so that a car follows it without steering."""
    leftward = np.append(leftward_of(forward[:2]), 0)
    skew = LOOP_SKEW_SHARE * _skew(float(dots(leaving[:3] - entry[:3], leftward)) / advance)
    square = 1 + skew * skew
    round_drum, along_drum = (forward - skew * leftward) / square, (skew * forward + leftward) * skew / square
    length = advance * square / (LOOP_ADVANCE + skew * skew)
    count, run_in = round(length / SAMPLE), 2 * EASEMENT
    share = (np.arange(-run_in, count + run_in + 1) / count)[:, None]

    def pitch(share: Floats) -> Floats:
        angle = 2 * math.pi * np.clip(share, 0, 1)
        return angle - LOOP_PINCH * sin(angle)

    slope = pitch((share[1:] + share[:-1]) / 2)
    steps = (cos(slope) * round_drum + sin(slope) * UP / math.sqrt(square) + along_drum) * (length / count)
    shape = np.concatenate([np.zeros((1, 3)), np.cumsum(steps, axis=0)])
    drift = leaving - entry
    drift[:3] -= shape[-1]
    loop = entry + drift * smoothstep(share)
    loop[:, :3] += shape
    loop[:, 5] = 0
    loop[:, 6:] = cos(pitch(share)) * UP - sin(pitch(share)) * units(round_drum)
    return loop


def _skew(sidestep: float) -> float:
    """The tangent of the helix's angle, for so many metres sideways to each forward. A bend does the rest."""
    ratio, rest = min(max(sidestep, -0.4), 0.4), 1 - LOOP_ADVANCE
    return 2 * ratio * LOOP_ADVANCE / (rest + math.sqrt(rest * rest - 4 * ratio * ratio * LOOP_ADVANCE))
