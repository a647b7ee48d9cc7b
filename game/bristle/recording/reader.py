"""Reads a recording from a stranger. Every value and index is checked here, before the core sees it."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import starmap, zip_longest
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import msgspec
import numpy as np
from msgspec import Meta
from msgspec.msgpack import Decoder

from bristle.core.library import STEP_RATE
from bristle.core.simulation import PAGE_STEPS
from bristle.definitions.base import InputError
from bristle.definitions.events import Event
from bristle.definitions.setup import Setup
from bristle.formats.source import opened
from bristle.recording.chunks import BODY, CHUNK_STEPS, unpack
from bristle.recording.format_1 import resolve_resets
from bristle.recording.frames import MAGIC, SIGNATURE, Damage, inflate, read_frames
from bristle.recording.tape import MOST_EVENTS, MOST_HOURS, Return, Tape
from bristle.recording.versions import FORMAT
from bristle.recording.writer import MOST_EVENT_BYTES, Title, release

MOST_SETUP_BYTES = 32_000_000
_Offset = Annotated[int, Meta(ge=0, lt=CHUNK_STEPS)]
_Events = list[tuple[_Offset, Event | Return]]
_NOT_KNOWN = ("Object contains unknown field", "Invalid value", "Invalid enum value")  # as msgspec begins
_TITLE, _SETUP, _EVENTS = Decoder(Title), Decoder(Setup), Decoder(_Events)


class _Newer(Exception):
    """Soundly sealed, but with a field, event or value that this release does not know."""


@dataclass(frozen=True)
class Recording:
    path: Path
    title: Title
    tape: Tape
    last_checksum: int | None  # of the state at the very end; None if the file stops short of it
    damage: str | None = None  # why it stops short, if not because it was cut off

    @property
    def seconds(self) -> float:
        return self.tape.steps / STEP_RATE

    @property
    def flaw(self) -> str | None:
        if self.damage:
            return f"damaged after {self.seconds:.0f} s: {self.damage}"
        return f"cut off after {self.seconds:.0f} s" if self.last_checksum is None else None


def is_recording(path: Path) -> bool:
    with opened(path) as file:
        return file.read(len(MAGIC)) == MAGIC


def refuse_to_replace_others(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not is_recording(path):
        raise InputError(f"{path}: not a recording, so it was not written over")


def same_drive(one: Path, other: Path) -> bool:
    """Whether both hold the same car, track, controls, events and checksums, whenever they were written."""
    try:
        with _heading(one) as (_, _, ours), _heading(other) as (_, _, theirs):
            return all(starmap(operator.eq, zip_longest(ours, theirs)))
    except InputError:
        return False


def read_recording(path: Path) -> Recording:
    """As much as is sound. It is refused if that does not include its car and track."""
    with _heading(path) as (file, title, frames):
        tape = Tape(_decode(_SETUP, inflate(next(frames), MOST_SETUP_BYTES), title))
        try:
            last_checksum = _read_chunks(frames, tape, title)
            if last_checksum is not None and file.read(1):
                raise Damage("something follows its end")
        except Damage as damage:
            resolve_resets(tape)
            return Recording(path, title, tape, None, str(damage))
        resolve_resets(tape)
        return Recording(path, title, tape, last_checksum)


def read_title(path: Path) -> Title:
    with _heading(path) as (_, title, _):
        return title


@contextmanager
def _heading(path: Path) -> Iterator[tuple[BinaryIO, Title, Iterator[bytes]]]:
    with opened(path) as file:
        signature, title = file.read(len(SIGNATURE)), None
        if not MAGIC.startswith(signature[: len(MAGIC)]):
            raise InputError(f"{path}: not a Bristle recording")
        frames = read_frames(file, signature)
        try:
            title = _decode(_TITLE, next(frames))
            if int.from_bytes(signature[len(MAGIC) :], "little") > FORMAT:
                raise _Newer(f"its format is newer than {FORMAT}")
            yield file, title, frames
        except StopIteration:
            raise InputError(
                f"{path}: {'cut off before the drive begins' if signature else 'empty'}"
            ) from None
        except Damage as damage:
            raise InputError(f"{path}: damaged: {damage}") from None
        except _Newer as news:
            versions = f" Bristle {title.made_by} made it; this is {release()}." if title else ""
            raise InputError(f"{path}: needs a later Bristle: {news}.{versions}") from None


def _decode(decoder: Decoder[Any], data: bytes, title: Title | None = None) -> Any:
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        # No earlier release wrote a value that this one refuses. A later commit has this one's version.
        foreign = isinstance(error, msgspec.ValidationError) and title and title.made_by != release()
        raise (_Newer if foreign or str(error).startswith(_NOT_KNOWN) else Damage)(str(error)[:300]) from None


def _read_chunks(frames: Iterator[bytes], tape: Tape, title: Title) -> int | None:
    """Fills the tape, and gives the checksum at its end if it gets there."""
    bodies: list[bytes] = []
    events: list[tuple[int, Event | Return]] = []
    allowance, steps = MOST_EVENT_BYTES, 0
    try:
        for payload in frames:
            data = inflate(payload, BODY.itemsize + allowance)
            count = int.from_bytes(data[:2], "little")
            entries = _decode(_EVENTS, data[BODY.itemsize :], title)
            allowance -= len(data) - BODY.itemsize
            offsets = [offset for offset, _ in entries]
            if count > CHUNK_STEPS or offsets != sorted(offsets) or (offsets and offsets[-1] > count):
                raise Damage("its steps and events are out of order")
            if tape.full or len(tape.events) + len(events) + len(entries) >= MOST_EVENTS:
                raise Damage(f"it is over the limit of {MOST_HOURS} hours or {MOST_EVENTS:,} events")
            bodies.append(data[: BODY.itemsize])
            events += [(steps + offset, event) for offset, event in entries]
            steps += count
            if count < CHUNK_STEPS:
                return int.from_bytes(data[2:10], "little")
            if steps % PAGE_STEPS == 0:
                page, bodies, events = (bodies, events), [], []
                _fill_page(tape, *page)
        return None
    finally:
        if bodies:
            _fill_page(tape, bodies, events)


def _fill_page(tape: Tape, packed: list[bytes], events: list[tuple[int, Event | Return]]) -> None:
    bodies, page = np.frombuffer(b"".join(packed), BODY), tape.page
    for part, rows in zip(
        ("controls", "poses", "checksums"), (*unpack(bodies), bodies["checksum"]), strict=True
    ):
        page[part][: len(rows)] = rows
    for steps, event in events:
        page["steps"] = steps % PAGE_STEPS
        if isinstance(event, Return) and not tape.can_return_to(event.mark):
            raise Damage("it rewinds to a point that it never passed")
        tape.add(event)
    page["steps"] = bodies["steps"].sum()
    if page["steps"] == PAGE_STEPS:
        tape.turn_page()
