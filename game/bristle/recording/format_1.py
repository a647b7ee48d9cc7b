"""Reads format 1, which holds one car, no lap times, and resets that do not say where they went."""

import math
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.msgpack import Decoder

from bristle.core.simulation import POSE_STEPS
from bristle.definitions.events import Place, Reset
from bristle.definitions.setup import Setup
from bristle.recording.chunks import CONTROL_BYTES, POSE_BYTES, CarChunk, Chunk, Events
from bristle.recording.tape import Return, Tape
from bristle.recording.trace import trace_rows

_TABLES = struct.Struct(f"<HQ{CONTROL_BYTES}s{POSE_BYTES}s")
_AT_THE_LINE = 2.0  # m: resets went to places 4 m apart, the first of them on the line
_EVENTS = Decoder(Events)


def read_chunk(decode: Callable[[Decoder[Any], bytes], Any], data: bytes) -> Chunk:
    events = decode(_EVENTS, data[_TABLES.size :])  # first, as this fails if the tables are cut short
    steps, checksum, controls, poses = _TABLES.unpack_from(data)
    return Chunk(steps, checksum.to_bytes(8, "little"), [CarChunk(controls, poses)], events)


def resolve_resets(tape: Tape) -> None:
    """Each went to the pose that follows it, by when the car has hardly moved. If the drive ends or jumps
    again before that pose, the place is not known, and today's rule will choose one."""
    jumped_at = tape.steps
    for index, (steps, event) in reversed(list(enumerate(tape.events))):
        start = steps - steps % POSE_STEPS
        if isinstance(event, Place | Return):
            jumped_at = steps
        elif event == Reset() and start + POSE_STEPS <= jumped_at:
            for pose in trace_rows(tape, start, start + POSE_STEPS):
                tape.events[index] = steps, Reset(_place_of(pose, tape.setup))


def _place_of(pose: np.void, setup: Setup) -> Place:
    """At the start of a closed road it is made exact, as a hair's breadth decides when the lap begins."""
    x, y, z, yaw = (float(np.clip(pose[name], -1e6, 1e6)) for name in ("x", "y", "z", "yaw"))
    for road in (road for road in setup.track.roads if road.closed):
        first = road.points[0]
        if math.dist((x, y, z), (first.x, first.y, first.z)) < _AT_THE_LINE:
            x, y, z = np.array([first.x, first.y, first.z], np.float32).tolist()
    return Place(x, y, yaw, z=z)
