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
    assert (recording.flaw, recording.seconds) == (None, {1: 40, 2: 60}[version])
    assert recording.tape.read("controls", 0, len(OPENING))["steer"].tolist() == OPENING.tolist()
    kinds = {type(event).__name__ for _, event in recording.tape.events}
    assert kinds - {"Enter"} == {"Place", "Reset", "Rain", "Inflate", "Refit", "Return"}

    trace = bristle.replay(path, as_driven=True, until=9)
    travelled = np.hypot(np.diff(trace["x"]), np.diff(trace["y"])).sum()
    assert travelled == pytest.approx(np.trapezoid(trace["speed"], trace["t"]), rel=0.02)
    assert travelled > 10


def test_format_1_is_read_into_todays_types():
    """The first release put each reset on the road's centreline, at rest."""
    recording = read_recording(FIXTURES / "released" / "rewinds.drive")
    (steps, reset), *_ = ((steps, e) for steps, e in recording.tape.events if isinstance(e, bristle.Reset))
    with np.load(FIXTURES / "released" / "rewinds.npz") as truth:
        x, y, _ = truth["path"].cumsum(axis=1)[:, steps] / 1000
    assert (reset.to.x, reset.to.y, reset.entrant) == pytest.approx((x, y, 0), abs=0.05)
    assert (recording.tape.cars, recording.has_laps) == (1, False)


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


@pytest.mark.parametrize("version", [1, 2])
def test_the_manual_describes_the_file(version):
    """A reader written from docs/recording-format.md alone."""
    data = (FIXTURES / f"format-{version}.drive").read_bytes()
    assert data[:10] == b"\x89Bristle" + bytes([version, 0])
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
    if version == 1:
        steps = [struct.unpack_from("<H", chunk)[0] for chunk in chunks]
        cars = [[{"controls": chunk[10:3370], "poses": chunk[3370:4490]}] for chunk in chunks]
        events = msgspec.msgpack.decode(chunks[10][4490:])
    else:
        chunks = [msgspec.msgpack.decode(chunk) for chunk in chunks]
        steps, cars = ([chunk[key] for chunk in chunks] for key in ("steps", "cars"))
        events = chunks[10]["events"]
        assert [len(each) for each in cars] == [1] * 40 + [3] * 20 + [1]
        assert column(cars[41][2]["controls"], 2, 7, 240, 5) == [0] * 240  # it rolls in neutral
        entered = [event for _, event in chunks[40]["events"] if event["type"] == "enter"]
        assert [(event["entrant"], event["car"]["name"]) for event in entered] == [(1, "Hatch"), (2, "Truck")]
    assert steps == [240] * (len(chunks) - 1) + [0]
    assert column(cars[1][0]["controls"], 2, 7, 240, 0) == OPENING[240:].tolist()
    assert column(cars[1][0]["controls"], 2, 7, 240, 5) == [127] * 240
    assert column(cars[1][0]["poses"], 8, 14, 10, 0) == list(range(264, 481, 24))
    assert column(cars[0][0]["poses"], 8, 14, 10, 1)[0] / 10_000 == pytest.approx(start["x"], abs=0.1)
    assert events[0] == [0, {"type": "rain", "mm_h": 60.0}]
