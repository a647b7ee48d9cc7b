"""Channels as CSV: a row a step, a column a number, and each heading with its unit."""

import warnings
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import orjson

from bristle.definitions.base import WHEELS, InputError
from bristle.formats.source import opened
from bristle.recording.tape import Rows
from bristle.sim.units import UNITS

_FIRST = "step"  # along the tape: unlike `t`, it never goes back
_LINES_A_BLOCK = 2400


class Column(NamedTuple):
    channel: str
    lane: str  # a wheel, a part of the quaternion, or nothing

    @property
    def heading(self) -> str:
        name = f"{self.channel}_{self.lane}" if self.lane else self.channel
        return f"{name} [{UNITS[self.channel]}]" if self.channel in UNITS else name


def columns(dtype: np.dtype[np.void], channel: str) -> list[Column]:
    lanes = ("",) if not dtype[channel].shape else "xyzw" if channel == "orientation" else WHEELS
    return [Column(channel, lane) for lane in lanes]


def write_csv(file: BinaryIO, dtype: np.dtype[np.void], blocks: Iterable[Rows], steps_a_row: int = 1) -> None:
    """Every number is written in the fewest digits that read back to the same bits."""

    def written_as(channel: str) -> np.dtype[np.generic]:
        kind = dtype[channel].base
        return kind if kind.kind == "f" else np.dtype(np.int32)

    channels = sorted(
        dtype.names or (), key=lambda name: (written_as(name).kind == "i", written_as(name) == "f4")
    )
    groups = [(kind, list(names)) for kind, names in groupby(channels, written_as)]
    headings = (column.heading for channel in channels for column in columns(dtype, channel))
    file.write(",".join((_FIRST, *headings)).encode() + b"\n")
    done = 0
    for rows in filter(len, blocks):
        steps = np.arange(done + 1, done + len(rows) + 1)[:, None] * steps_a_row
        tables = (np.column_stack([rows[name] for name in names]).astype(kind, "C") for kind, names in groups)
        parts = (
            orjson.dumps(t, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2].split(b"],[") for t in (steps, *tables)
        )
        file.write(b"\n".join(map(b",".join, zip(*parts, strict=True))) + b"\n")
        done += len(rows)


def is_telemetry(path: Path) -> bool:
    with opened(path) as file:
        return file.read(100).removeprefix(BOM_UTF8).startswith(f"{_FIRST},".encode())


def read_csv(path: Path, dtype: np.dtype[np.void], steps_a_row: int = 1) -> Iterator[Rows]:
    """What `write_csv` wrote, in this release or another: the channels that both know."""
    with opened(path) as file:
        places = {
            name: i
            for i, name in enumerate(file.readline(100_000).decode("utf-8-sig", "replace").strip().split(","))
        }
        shared = [n for n in dtype.names or () if all(c.heading in places for c in columns(dtype, n))]
        if places.get(_FIRST) != 0 or not shared:
            raise InputError(f"{path}: not a recording, nor telemetry as bristle replay --csv writes it")
        done = 0
        while lines := list(islice(file, _LINES_A_BLOCK)):
            try:
                with warnings.catch_warnings(action="ignore"):  # of blank lines
                    table = np.loadtxt(lines, delimiter=",", ndmin=2)
            except ValueError:
                raise InputError(
                    f"{path}: a row after line {done + 1} is not all numbers, or is cut short"
                ) from None
            if not table.size:
                continue
            if table.shape[1] != len(places) or table[0, 0] != (done + 1) * steps_a_row:
                raise InputError(
                    f"{path}: line {done + 2} is not the row for step {(done + 1) * steps_a_row}"
                )
            rows = np.empty(len(table), [(name, dtype[name]) for name in shared])
            for name in shared:
                values = table[:, [places[column.heading] for column in columns(dtype, name)]]
                rows[name] = values.reshape(rows[name].shape)
            done += len(rows)
            yield rows
