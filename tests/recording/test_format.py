"""The format is permanent: one file of each version stays here, and must always open."""

import json
import struct
import zlib
from hashlib import blake2b
from typing import Annotated, Literal

import msgspec
import numpy as np
import pytest

import bristle
from bristle.recording.reader import read_recording
from bristle.recording.versions import FORMAT
from repin import SCHEMA
from support.drives import FIXTURES, OPENING
from support.schema import breaches, schema_of


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_file_of_each_format_opens_and_can_be_watched(version):
    path = FIXTURES / f"format-{version}.drive"
    recording = read_recording(path)
    assert (recording.flaw, recording.seconds) == (None, 40)
    assert recording.tape.read("controls", 0, len(OPENING))["steer"].tolist() == OPENING.tolist()
    kinds = {type(event).__name__ for _, event in recording.tape.events}
    assert kinds == {"Place", "Reset", "Rain", "Inflate", "Refit", "Return"}

    trace = bristle.replay(path, as_driven=True, until=9)
    travelled = np.hypot(np.diff(trace["x"]), np.diff(trace["y"])).sum()
    assert travelled == pytest.approx(np.trapezoid(trace["speed"], trace["t"]), rel=0.02)
    assert travelled > 10


def test_a_later_format_still_reads_this_one(monkeypatch):
    monkeypatch.setattr("bristle.recording.reader.FORMAT", FORMAT + 1)
    assert read_recording(FIXTURES / "format-1.drive").seconds == 40


def test_all_that_a_recording_could_ever_hold_still_reads_the_same():
    assert breaches(json.loads(SCHEMA.read_text()), schema_of()) == []


MASS = ("mass", Annotated[float, msgspec.Meta(ge=1, le=9)])
DRIVE = ("drive", Literal["front", "rear"], "rear")


@pytest.mark.parametrize(
    ("fields", "breach"),
    [
        ([MASS, DRIVE, ("wing", float, 0.0)], None),
        ([("mass", float | None), ("drive", Literal["front", "rear", "all"], "rear")], None),
        ([MASS, ("wing", float), DRIVE], "Part.wing: needs a default"),
        ([MASS], "Part.drive: has gone"),
        ([MASS, (*DRIVE[:2], "front")], "Part.drive: its default changed"),
        ([MASS, ("drive", Literal["rear"], "rear")], "Part.drive: a type or a choice has gone"),
        ([("mass", Annotated[float, msgspec.Meta(ge=1, le=8)]), DRIVE], "Part.mass: its maximum is tighter"),
    ],
)
def test_a_change_that_would_strand_a_recording_is_named(fields, breach):
    old, new = (schema_of(msgspec.defstruct("Part", each)) for each in ([MASS, DRIVE], fields))
    assert breaches(old, new) == [breach] * bool(breach)


def test_the_manual_describes_the_file():
    """A reader written from docs/recording-format.md alone."""
    data = (FIXTURES / "format-1.drive").read_bytes()
    assert data[:10] == b"\x89Bristle\x01\x00"
    at, seal, frames = 10, data[:10], []
    while at < len(data):
        length, crc = struct.unpack_from("<II", data, at)
        assert crc == zlib.crc32(data[at : at + 4])
        frames.append(data[at + 8 : at + 8 + length])
        seal = blake2b(seal + frames[-1], digest_size=8).digest()
        assert data[at + 8 + length : at + 16 + length] == seal
        at += 16 + length
    setup, *chunks = (zlib.decompress(frame, -15) for frame in frames[1:])

    def column(table, width, columns, rows, index):
        value, values = 0, []
        for row in range(rows):
            zigzag = sum(table[(byte * columns + index) * rows + row] << 8 * byte for byte in range(width))
            value += -(zigzag + 1) // 2 if zigzag % 2 else zigzag // 2
            values.append(value)
        return values

    assert msgspec.msgpack.decode(frames[0])["physics"] >= 1
    start = msgspec.msgpack.decode(setup)["track"]["places"][0]
    assert [struct.unpack_from("<H", chunk)[0] for chunk in chunks] == [240] * 40 + [0]
    assert column(chunks[1][10:], 2, 7, 240, 0) == OPENING[240:].tolist()
    assert column(chunks[1][10:], 2, 7, 240, 5) == [127] * 240
    assert column(chunks[1][3370:], 8, 14, 10, 0) == list(range(264, 481, 24))
    assert column(chunks[0][3370:], 8, 14, 10, 1)[0] / 10_000 == pytest.approx(start["x"], abs=0.1)
    assert msgspec.msgpack.decode(chunks[10][4490:])[0] == [0, {"type": "rain", "mm_h": 60.0}]
