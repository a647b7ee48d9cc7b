"""Controls as a plain table that can be typed by hand. Each row holds from its time until the next row's."""

import csv
import re
from collections.abc import Iterator
from os import PathLike
from typing import BinaryIO

import numpy as np

from bristle.core.controls import AUTOMATIC, CONTROLS, FULL_SCALE, MANUAL_CLUTCH, SWITCHES
from bristle.core.library import STEP_RATE
from bristle.definitions.base import InputError
from bristle.definitions.checks import file_path
from bristle.formats.source import did_you_mean, quoted, read_text
from bristle.recording.tape import MOST_STEPS, Mark, Rows, Tape

MOST_BYTES = 100_000_000
_RANGES = {
    "t": (0, MOST_STEPS // STEP_RATE),
    **{name: (-1 if name == "steer" else 0, 1) for name in FULL_SCALE},
    "gear": (-1, 10),
    **dict.fromkeys((*SWITCHES, "ramp"), (0, 1)),
}
_WHOLE = {"gear", "ramp", *SWITCHES}
_WORDS = {"auto": AUTOMATIC, "r": -1, "n": 0}
_NOTES = re.compile(r"(note|comment|remark)s?")
_COMMENT = re.compile(r"#(?!\S+[!?]$|n/[av]$|#+$)")  # but not a spreadsheet's error, such as #REF!
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?", re.ASCII)


def write_controls(file: BinaryIO, tape: Tape, end: Mark) -> None:
    """Those that led to a mark, without what was rewound over. A row is written only where they change."""
    file.write(",".join(name for name in _RANGES if name != "ramp").encode() + b"\n")
    steps, held = 0, (0, 0, 0, 0, 0, AUTOMATIC, 0)
    for leg in reversed(list(tape.past(end))):
        for controls in (part for part in tape.between(*leg) if isinstance(part, np.ndarray)):
            for row in controls.tolist():
                if row != held or not steps:
                    file.write(_line(steps, row))
                steps, held = steps + 1, row
    file.write(_line(steps, held))


def _line(steps: int, row: tuple[int, ...]) -> bytes:
    *levels, gear, switches = row
    cells = [f"{round(level / full, 6):g}" for level, full in zip(levels, FULL_SCALE.values(), strict=True)]
    if not switches & MANUAL_CLUTCH:
        cells[-1] = "auto"
    cells += [
        "auto" if gear == AUTOMATIC else str(gear),
        *(str(int(switches & bit > 0)) for bit in SWITCHES.values()),
    ]
    return f"{round(steps / STEP_RATE, 4):.10g},{','.join(cells)}\n".encode()


def read_controls(path: str | PathLike[str]) -> Rows:
    """One row a step, up to the last row's time, for `Simulation.play`."""
    text = read_text(file_path(path), MOST_BYTES)
    try:
        table = np.fromiter(_rows(text), [(name, "f8") for name in _RANGES])
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None
    starts = np.rint(table["t"] * STEP_RATE).astype(np.int64)
    if not len(starts) or not starts[-1]:
        raise InputError(f"{path}: it lasts no time. Add a last row whose t is when it ends")
    lengths = np.diff(starts, prepend=0)

    def held(values: np.ndarray, first: int = 0) -> np.ndarray:
        return np.repeat(np.concatenate([[first], values[:-1]]).astype(np.int32), lengths)

    controls, manual = np.zeros(starts[-1], CONTROLS), table["clutch"] != AUTOMATIC
    table["clutch"] *= manual
    for name, full in FULL_SCALE.items():
        levels = np.rint(table[name] * full)
        controls[name] = held(levels)
        for row in np.flatnonzero(table["ramp"]):
            line = np.linspace(levels[row - 1] if row else 0, levels[row], lengths[row], endpoint=False)
            controls[name][starts[row] - lengths[row] : starts[row]] = np.rint(line)
    controls["gear"] = held(table["gear"], AUTOMATIC)
    controls["switches"] = held(
        manual * MANUAL_CLUTCH + sum(table[name] * bit for name, bit in SWITCHES.items())
    )
    return controls


def _rows(text: str) -> Iterator[tuple[float, ...]]:
    """Every column's value at each row. An empty cell keeps the one above."""
    lines = text.replace("−", "-").lower().split("\n")
    heading, delimiter, names = _heading(lines)
    now = dict.fromkeys(_RANGES, 0.0) | {"t": -1.0, "clutch": AUTOMATIC, "gear": AUTOMATIC}
    reader = csv.reader(
        (line.strip(" ") for line in lines[heading:]), delimiter=delimiter, skipinitialspace=True
    )
    for row in reader:
        cells, where = [cell.strip() for cell in row], f"line {heading + reader.line_num}"
        if not any(cells) or _COMMENT.match(cells[0]):
            continue
        given = dict(zip(names, cells, strict=False))
        if any(cells[len(names) :]) or any(
            cell for name, cell in zip(names, cells, strict=False) if not name
        ):
            hint = " Write decimals with a point." * (delimiter == ",")
            raise InputError(f"{where}: has a value under no heading.{hint}")
        if not given.get("t"):
            raise InputError(f"{where}: has no t")
        before = now["t"]
        now |= {"ramp": 0} | {n: _value(where, n, cell) for n, cell in given.items() if cell and n in _RANGES}
        if now["t"] <= before:
            raise InputError(f"{where}: t must be later than the {before:g} above it")
        yield tuple(now.values())


def _heading(lines: list[str]) -> tuple[int, str, list[str]]:
    """Its line's number, what parts the cells, and the columns' names."""
    for number, line in enumerate(lines[:100], 1):
        bare = re.sub(r" *(\[[^\[\]]*\]|\([^()]*\))", "", line[:2000].strip(" #"))  # without units
        delimiter = next((mark for mark in ";\t|," if mark in bare), " ")
        cells = next(csv.reader([bare], delimiter=delimiter, skipinitialspace=True), [])
        names = ["t" if name == "time" else name for name in (re.sub(r"[ -]", "_", c.strip()) for c in cells)]
        if "t" not in names or len(names) < 2:
            continue
        if unit := re.search(
            r"[\[(] *(?!(s|sec|seconds|-|-?[01] *(\.\.|to|-) *1)? *[\])])[^\])]*[\])]", line[:2000]
        ):
            raise InputError(f"line {number}: t is in seconds and controls are shares of 1, not {unit[0]}")
        for name in filter(None, names):
            if name not in _RANGES and not _NOTES.fullmatch(name):
                known = f"{did_you_mean(name, _RANGES)} Choose from: {', '.join(_RANGES)}, note"
                raise InputError(f"line {number}: there is no control called {quoted(name)}.{known}")
            if names.count(name) > 1:
                raise InputError(f"line {number}: has {name} twice")
        return number, delimiter, names
    raise InputError("not a recording, nor a table of controls under headings such as t,steer,throttle,brake")


def _value(where: str, name: str, cell: str) -> float:
    if cell in _WORDS and (name == "gear" or (name, cell) == ("clutch", "auto")):
        return _WORDS[cell]
    low, high = _RANGES[name]
    value = float(cell.replace(",", ".")) if len(cell) < 40 and _NUMBER.fullmatch(cell) else np.nan
    if not low <= value <= high or (name in _WHOLE and value % 1):
        kind = f"a {'whole ' * (name in _WHOLE)}number from {low} to {high}"
        auto = " or auto" * (name in ("gear", "clutch"))
        raise InputError(f"{where}: {name} must be {kind}{auto}, not {quoted(cell)}")
    return value
