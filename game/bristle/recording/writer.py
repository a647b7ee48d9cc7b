"""Turns a tape into the bytes of its file, whole or as it grows."""

import warnings
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, BinaryIO, NamedTuple

import msgspec
from msgspec import Meta

from bristle.core.simulation import PAGE_STEPS
from bristle.definitions.base import InputError, Name
from bristle.definitions.checks import from_numpy
from bristle.definitions.setup import Setup
from bristle.recording.chunks import CHUNK_STEPS, pack
from bristle.recording.frames import SIGNATURE, Framer, deflate
from bristle.recording.tape import MOST_EVENTS, MOST_HOURS, Entry, Rows, Tape
from bristle.recording.versions import PHYSICS

MOST_EVENT_BYTES = 120_000_000
FULL = f"a recording holds at most {MOST_HOURS} hours and {MOST_EVENTS:,} events, so this one stops there"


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


class Cutting(NamedTuple):
    """Some seconds of a tape, copied so that another thread can write them."""

    start: int
    controls: Rows
    poses: Rows
    checksums: list[int]
    events: list[Entry]


@cache
def release() -> str:
    from importlib.metadata import version  # slow to load

    return version("bristle")


def title_of(setup: Setup, began: datetime | None = None) -> Title:
    names = setup.car.name, setup.tyres[0].name, setup.track.name
    return Title(release(), PHYSICS, began or datetime.now(UTC), *names)


def cuttings(tape: Tape, start: int, last_checksum: int | None = None) -> Iterator[Cutting]:
    """The whole seconds from step `start` on; and, given the state's checksum, the file's last part."""
    whole = tape.steps - tape.steps % CHUNK_STEPS
    for first in range(start, whole, PAGE_STEPS):
        stop = min(first + PAGE_STEPS, whole)
        yield _cut(tape, first, stop, tape.read("checksums", first, stop).tolist(), stop)
    if last_checksum is not None and not tape.full:
        yield _cut(tape, whole, tape.steps, [last_checksum], tape.steps + 1)


def _cut(tape: Tape, start: int, stop: int, checksums: list[int], events_before: int) -> Cutting:
    events = tape.events[tape.mark_at(start).events : tape.mark_at(events_before).events]
    return Cutting(
        start, tape.read("controls", start, stop), tape.read("poses", start, stop), checksums, events
    )


class Encoder:
    """`head` comes first, and then every cutting in turn."""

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

    def chunks(self, cutting: Cutting) -> bytes:
        bodies = pack(cutting.controls, cutting.poses, cutting.checksums)
        events: list[list[Any]] = [[] for _ in bodies]
        for steps, event in cutting.events:
            second, offset = divmod(steps - cutting.start, CHUNK_STEPS)
            events[second].append((offset, event))
        frames = []
        for body, entries in zip(bodies, events, strict=True):
            encoded = self._encode(entries)
            self._event_bytes += len(encoded)
            if self._event_bytes > MOST_EVENT_BYTES:
                raise InputError(f"a recording holds at most {MOST_EVENT_BYTES // 1_000_000} MB of events")
            frames.append(self._frame(deflate(body.tobytes() + encoded)))
        return b"".join(frames)


def write_recording(file: BinaryIO, tape: Tape, last_checksum: int, began: datetime | None = None) -> None:
    encoder = Encoder()
    file.write(encoder.head(tape.setup, began))
    for cutting in cuttings(tape, 0, last_checksum):
        file.write(encoder.chunks(cutting))
    if tape.full:
        warnings.warn(FULL, RuntimeWarning, stacklevel=3)
