"""The best lap of each route in each car, kept for good as a small file of its own."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from bristle.core.library import STEP_RATE
from bristle.core.simulation import POSE_STEPS, SAMPLE
from bristle.definitions.base import InputError, Name
from bristle.definitions.track import Route, Track
from bristle.formats.output import replacing
from bristle.formats.source import read_bytes
from bristle.recording import library
from bristle.recording.tape import Rows
from bristle.recording.trace import pose_between

LONGEST_LAP = 3600  # s
GHOST_POSE = np.dtype(
    [*((name, "<f4") for name in ("t", "progress", "x", "y", "z")), ("orientation", "<f4", 4)]
)
_Seconds = Annotated[float, Meta(ge=0, le=2 * LONGEST_LAP)]


class Lap(msgspec.Struct, frozen=True):
    route: Name
    car: Name
    seconds: _Seconds
    sectors: tuple[_Seconds, ...]
    rewound: bool = False  # such a lap is never the best
    autopilot: bool = False  # drove some of it

    def beats(self, other: "Lap | None") -> bool:
        """The autopilot never takes a player's record."""
        return not other or (self.autopilot, self.seconds) < (other.autopilot, other.seconds)


class Ghost:
    def __init__(self, lap: Lap, poses: Rows) -> None:
        self.lap, self.poses = lap, poses  # ten a second; `t` counts from the start line
        self._reached = np.maximum.accumulate(poses["progress"], dtype=np.float64)
        self._times = poses["t"].astype(np.float64)

    def time_at(self, progress: float) -> float:
        return float(np.interp(progress, self._reached, self._times))

    def sample_at(self, elapsed: float) -> np.void | None:
        if elapsed > self.lap.seconds:
            return None
        sample: np.void = np.frombuffer(bytearray(SAMPLE.itemsize), SAMPLE)[0]
        pose_between(sample, self.poses, (elapsed - self._times[0]) * STEP_RATE / POSE_STEPS)
        return sample


class _Stored(msgspec.Struct, frozen=True):
    lap: Lap
    recording: Name  # the drive that it was part of, which is spared from pruning
    poses: bytes  # GHOST_POSE rows


def best_laps(track: Track) -> dict[tuple[str, str], Ghost]:
    """By route and car."""
    ghosts = {}
    for route in track.routes:
        for stored in _read_all(f"{_shape_of(track, route)}-*.lap"):
            poses = np.frombuffer(stored.poses, GHOST_POSE, len(stored.poses) // GHOST_POSE.itemsize)
            if len(poses) and (abs(poses.view("<f4")) < 1e7).all():
                ghosts[route.name, stored.lap.car] = Ghost(stored.lap, poses)
    return ghosts


def save_best(track: Track, ghost: Ghost, recording: Path) -> None:
    """Unless another copy of the game has done better meanwhile."""
    route = next(route for route in track.routes if route.name == ghost.lap.route)
    name = f"{_shape_of(track, route)}-{_digest(ghost.lap.car)}.lap"
    if all(ghost.lap.beats(stored.lap) for stored in _read_all(name)):
        _folder().mkdir(parents=True, exist_ok=True)
        with replacing(_folder() / name) as file:
            file.write(msgspec.msgpack.encode(_Stored(ghost.lap, recording.name, ghost.poses.tobytes())))


def recordings_of_best_laps() -> set[str]:
    return {stored.recording for stored in _read_all("*.lap")}


def _folder() -> Path:
    return library.folder() / "best-laps"


def _shape_of(track: Track, route: Route) -> str:
    """Only what makes two times comparable, so that laps outlast edits to the rest, and new fields."""
    road = next(road for road in track.roads if road.name == route.road)
    lengths = [route.start, route.end or 0, *route.sectors]
    lengths += [metres for p in road.points for metres in (p.x, p.y, p.z, p.left, p.right)]
    return _digest(road.surface, road.closed, [round(metres * 100) for metres in lengths])


def _digest(*values: object) -> str:
    return blake2b(msgspec.msgpack.encode(values), digest_size=8).hexdigest()


def _read_all(pattern: str) -> Iterator[_Stored]:
    with suppress(OSError):
        for path in _folder().glob(pattern):
            with suppress(InputError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                yield msgspec.msgpack.decode(read_bytes(path), type=_Stored)
