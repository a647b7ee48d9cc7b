"""A second of the tape as the file holds it. Nothing here follows the layout of the core's structs."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from bristle.core.controls import CONTROLS
from bristle.core.library import new_rows
from bristle.core.simulation import POSE
from bristle.definitions.base import Definition
from bristle.definitions.events import Event
from bristle.definitions.setup import MOST_CARS
from bristle.recording.frames import Damage
from bristle.recording.tape import MOST_HOURS, LapTime, Return, Rows

CHUNK_STEPS, CHUNK_POSES = 240, 10
_CONTROL_FIELDS = ("steer", "throttle", "brake", "handbrake", "clutch", "gear", "switches")
_FARTHEST = 1e8  # m
# Each is stored as a whole number of 1 / scale: (channel, scale, least, most).
_POSE_FIELDS = (
    ("t", 240, 0, MOST_HOURS * 3600),
    ("x", 10_000, -_FARTHEST, _FARTHEST),
    ("y", 10_000, -_FARTHEST, _FARTHEST),
    ("z", 10_000, -_FARTHEST, _FARTHEST),
    *[("orientation", 10_000, -1, 1)] * 4,
    ("speed", 100, 0, 2000),
    ("rpm", 0.1, -100_000, 100_000),
    ("gear", 1, -1, 10),
    ("rain_mm_h", 10, 0, 300),
    ("wetness", 250, 0, 1),
    ("level_water_mm", 100, 0, 1000),
)
_SCALE, _LEAST, _MOST = np.array([field[1:] for field in _POSE_FIELDS], np.float64).T
_POSE_COLUMNS = {
    name: slice(4, 8) if name == "orientation" else column for column, (name, *_) in enumerate(_POSE_FIELDS)
}
_CONTROL_PLANES = (2, len(_CONTROL_FIELDS), CHUNK_STEPS)  # byte, column, row
_POSE_PLANES = (8, len(_POSE_FIELDS), CHUNK_POSES)
CONTROL_BYTES, POSE_BYTES = math.prod(_CONTROL_PLANES), math.prod(_POSE_PLANES)

_Offset = Annotated[int, Meta(ge=0, lt=CHUNK_STEPS)]
Events = list[tuple[_Offset, Event | Return]]


class CarChunk(Definition, frozen=True):
    controls: Annotated[bytes, Meta(min_length=CONTROL_BYTES, max_length=CONTROL_BYTES)]
    poses: Annotated[bytes, Meta(min_length=POSE_BYTES, max_length=POSE_BYTES)]


class Chunk(Definition, frozen=True, omit_defaults=True):
    steps: Annotated[int, Meta(ge=0, le=CHUNK_STEPS)]
    checksum: Annotated[bytes, Meta(min_length=8, max_length=8)]
    cars: Annotated[list[CarChunk], Meta(min_length=1, max_length=MOST_CARS)]
    events: Events = []  # noqa: RUF012 (msgspec makes a new list each time)
    laps: Annotated[list[tuple[_Offset, LapTime]], Meta(max_length=1000)] = []  # noqa: RUF012


NOBODY = CarChunk(bytes(CONTROL_BYTES), bytes(POSE_BYTES))  # a car that is not there


def pack(controls: Rows, poses: Rows, count: int) -> list[CarChunk]:
    """One car's part of so many chunks. The last may be short of steps, and is filled out with zeros."""
    words = np.zeros((count * CHUNK_STEPS, len(_CONTROL_FIELDS)), "<i2")
    for column, name in enumerate(_CONTROL_FIELDS):
        words[: len(controls), column] = controls[name]
    numbers = np.zeros((count * CHUNK_POSES, len(_POSE_FIELDS)), "<i8")
    numbers[: len(poses)] = _whole(poses)
    tables = (
        _to_planes(words.reshape(count, CHUNK_STEPS, -1)),
        _to_planes(numbers.reshape(count, CHUNK_POSES, -1)),
    )
    return [CarChunk(first.tobytes(), second.tobytes()) for first, second in zip(*tables, strict=True)]


def unpack(parts: Sequence[CarChunk]) -> tuple[Rows, Rows]:
    """One car's controls and poses, filling included."""
    planes = np.frombuffer(b"".join(part.controls for part in parts), np.uint8)
    words = _from_planes(planes.reshape(-1, *_CONTROL_PLANES))
    controls = new_rows(len(words), CONTROLS)
    for column, name in enumerate(_CONTROL_FIELDS):
        controls[name] = words[:, column]

    planes = np.frombuffer(b"".join(part.poses for part in parts), np.uint8)
    values = _from_planes(planes.reshape(-1, *_POSE_PLANES)) / _SCALE
    turned = np.square(values[:, _POSE_COLUMNS["orientation"]]).sum(axis=1)
    if (
        (values < _LEAST).any()
        or (values > _MOST).any()
        or ((abs(turned - 1) > 0.01) & values.any(axis=1)).any()
    ):
        raise Damage("a pose is impossible")
    return controls, _poses(values)


def as_stored(poses: Rows) -> Rows:
    """As a file would give them back, so that equal paths are no distance apart."""
    return _poses(_whole(poses) / _SCALE)


def _poses(values: NDArray[np.float64]) -> Rows:
    poses = new_rows(len(values), POSE)
    for name, columns in _POSE_COLUMNS.items():
        poses[name] = values[:, columns]
    return poses


def _whole(poses: Rows) -> NDArray[np.float64]:
    values = np.empty((len(poses), len(_POSE_FIELDS)))
    for name, columns in _POSE_COLUMNS.items():
        values[:, columns] = poses[name]
    whole: NDArray[np.float64] = np.rint(np.fmin(np.fmax(values, _LEAST), _MOST) * _SCALE)
    return whole


def _to_planes(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """(chunk, row, column) to (chunk, byte, column, row) of zigzagged changes, which are mostly zeros."""
    changes = numbers.copy()
    changes[:, 1:] -= numbers[:, :-1]
    zigzag = (changes << 1) ^ (changes >> 8 * numbers.itemsize - 1)
    return zigzag.view(np.uint8).reshape(*numbers.shape, -1).transpose(0, 3, 2, 1)


def _from_planes(planes: NDArray[np.uint8]) -> NDArray[Any]:
    """To (row, column), the chunks' rows end to end."""
    width = planes.shape[1]
    zigzag = planes[:, 0].astype(f"u{width}")
    for byte in range(1, width):
        zigzag |= planes[:, byte].astype(zigzag.dtype) << 8 * byte
    changes = ((zigzag >> 1) ^ -(zigzag & 1)).view(f"i{width}")
    numbers: NDArray[Any] = changes.cumsum(axis=2, dtype=changes.dtype).transpose(0, 2, 1)
    return numbers.reshape(-1, planes.shape[2])
