"""Turns a tape into the bytes of its file, whole or as it grows."""

import warnings
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, BinaryIO, NamedTuple

import msgspec
from msgspec import Meta

from bristle.core.simulation import PAGE_STEPS
from bristle.definitions.base import InputError, Name
from bristle.definitions.checks import from_numpy
from bristle.definitions.setup import Setup
from bristle.recording.chunks import CHUNK_STEPS, CONTROL_BYTES, NOBODY, POSE_BYTES, Chunk, pack
from bristle.recording.frames import SIGNATURE, Framer, deflate
from bristle.recording.tape import MOST_CAR_HOURS, MOST_EVENTS, MOST_HOURS, Entry, Finish, Rows, Tape
from bristle.recording.versions import PHYSICS

MOST_EVENT_BYTES = 120_000_000
CAR_BYTES = CONTROL_BYTES + POSE_BYTES + 64  # of a chunk, keys included
LIMITS = f"{MOST_HOURS} hours, {MOST_CAR_HOURS} car-hours and {MOST_EVENTS:,} events"
FULL = f"a recording holds at most {LIMITS}, so this one stops there"


class Title(msgspec.Struct, frozen=True):
    """The first frame. Every later format keeps it, so that any release can say what made a file."""

    made_by: Name  # Bristle's version
    physics: int
    began: Annotated[datetime, Meta(tz=True)]
    car: Name
    tyres: Name
    track: Name

    def __post_init__(self) -> None:
        if not 1971 <= self.began.year < 3000:  # or some systems cannot show it in local time
            raise ValueError("its date is impossible")


class Excerpt(NamedTuple):
    """Some seconds of a tape, copied so that another thread can write them."""

    steps: range
    cars: list[tuple[Rows, Rows]]  # controls and poses
    checksums: list[int]
    events: list[Entry]
    laps: list[Finish]


@cache
def release() -> str:
    from importlib.metadata import version  # slow to load

    return version("bristle")


def title_of(setup: Setup, began: datetime | None = None) -> Title:
    names = setup.car.name, setup.tyres[0].name, setup.track.name
    return Title(release(), PHYSICS, began or datetime.now(UTC), *names)


def excerpts(tape: Tape, start: int, last_checksum: int | None = None) -> Iterator[Excerpt]:
    """The whole seconds from step `start` on; and, given the state's checksum, the file's last part."""
    whole = tape.steps - tape.steps % CHUNK_STEPS
    for first in range(start, whole, PAGE_STEPS):
        stop = min(first + PAGE_STEPS, whole)
        yield _excerpt(tape, first, stop, tape.read("checksums", first, stop).tolist(), stop)
    if last_checksum is not None and not tape.full:
        yield _excerpt(tape, whole, tape.steps, [last_checksum], tape.steps + 1)


def _excerpt(tape: Tape, start: int, stop: int, checksums: list[int], events_before: int) -> Excerpt:
    events = tape.events[tape.mark_at(start).events : tape.mark_at(events_before).events]
    cars = [
        (tape.read("controls", start, stop, i), tape.read("poses", start, stop, i)) for i in range(tape.cars)
    ]
    first, last = (bisect_left(tape.laps, steps, key=lambda finish: finish[0]) for steps in (start, stop))
    return Excerpt(range(start, stop), cars, checksums, events, tape.laps[first:last])


class Encoder:
    """`head` comes first, and then every excerpt in turn."""

    def __init__(self) -> None:
        self._frame = Framer().frame
        self._encode = msgspec.msgpack.Encoder(enc_hook=from_numpy).encode
        self._event_bytes = 0

    def head(self, setup: Setup, began: datetime | None = None) -> bytes:
        return (
            SIGNATURE
            + self._frame(self._encode(title_of(setup, began)))
            + self._frame(deflate(self._encode(setup)))
        )

    def chunks(self, excerpt: Excerpt) -> bytes:
        steps, count = excerpt.steps, len(excerpt.checksums)
        cars = zip(*(pack(controls, poses, count) for controls, poses in excerpt.cars), strict=True)
        events, laps = (_by_second(entries, steps.start, count) for entries in (excerpt.events, excerpt.laps))
        frames = []
        for second, (checksum, parts) in enumerate(zip(excerpt.checksums, map(list, cars), strict=True)):
            while len(parts) > 1 and parts[-1] == NOBODY:
                parts.pop()
            length = min(len(steps) - second * CHUNK_STEPS, CHUNK_STEPS)
            encoded = self._encode(
                Chunk(length, checksum.to_bytes(8, "little"), parts, events[second], laps[second])
            )
            self._event_bytes += event_bytes(encoded, len(parts))
            if self._event_bytes > MOST_EVENT_BYTES:
                raise InputError(f"a recording holds at most {MOST_EVENT_BYTES // 1_000_000} MB of events")
            frames.append(self._frame(deflate(encoded)))
        return b"".join(frames)


def _by_second(entries: Sequence[tuple[int, Any]], start: int, count: int) -> list[list[Any]]:
    seconds: list[list[Any]] = [[] for _ in range(count)]
    for steps, what in entries:
        second, offset = divmod(steps - start, CHUNK_STEPS)
        seconds[second].append((offset, what))
    return seconds


def event_bytes(chunk: bytes, cars: int) -> int:
    """What a chunk holds besides its tables and their keys."""
    return max(len(chunk) - cars * CAR_BYTES, 0)


def write_recording(file: BinaryIO, tape: Tape, last_checksum: int, began: datetime | None = None) -> None:
    encoder = Encoder()
    file.write(encoder.head(tape.setup, began))
    for excerpt in excerpts(tape, 0, last_checksum):
        file.write(encoder.chunks(excerpt))
    if tape.full:
        warnings.warn(FULL, RuntimeWarning, stacklevel=3)
