"""Reads a circuit's centreline from CSV: x, y, and perhaps the widths to the right and to the left, in metres."""

import csv
import re

import numpy as np

from bristle.definitions.base import InputError, printable
from bristle.definitions.curves import Floats
from bristle.definitions.track import EXTENT

HALF_WIDTH = 6.0  # m, where the table gives none
MAX_ROWS = 100_000
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
HEADINGS = {
    "x": re.compile(r"(pos ?)?x( m| metres| meters)?"),
    "y": re.compile(r"(pos ?)?y( m| metres| meters)?"),
    "right": re.compile(r"((w|width|track|tr) )*right( width)?( m)?"),
    "left": re.compile(r"((w|width|track|tr) )*left( width)?( m)?"),
    "width": re.compile(r"(w|(track )?width)( m)?"),
}

Row = tuple[int, list[str]]  # with its line's number


def is_table(text: str) -> bool:
    """Whether some early line is numbers alone, which no line of TOML is outside an array."""
    lines = [line for line in text.splitlines()[:200] if not line.lstrip().startswith("#")]
    return not any("=" in line and not line.startswith("sep=") for line in lines) and any(
        sum(map(_is_number, re.split(r"[;,|\s\"]+", line[:500]))) >= 2 for line in lines
    )


def read_table(text: str) -> Floats:
    """Rows of x, y, z, right and left."""
    rows = _split(text)
    first = next((i for i, (_, cells) in enumerate(rows) if sum(map(_is_number, cells)) >= 2), None)
    if first is None:
        raise InputError("holds no rows of numbers")
    columns, count = _columns(rows[:first], rows[first])
    body = [(number, cells) for number, cells in rows[first:] if not cells[0].startswith("#")]
    if len(body) > MAX_ROWS:
        raise InputError(f"has more than the limit of {MAX_ROWS:,} rows")
    return np.array([_point(row, columns, count) for row in body])


def _is_number(cell: str) -> bool:
    return len(cell) < 50 and NUMBER.fullmatch(cell) is not None


def _split(text: str) -> list[Row]:
    lines = text.replace("−", "-").splitlines()
    data = [line for line in lines if re.search(r"\d", line) and not line.lstrip().startswith("#")]
    sample = data[len(data) // 2].strip() if data else ""
    delimiter = next((mark for mark in ";\t|," if mark in sample), " ")
    if delimiter == " ":
        lines = [line.strip() for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    for _, cells in rows:
        while cells and not cells[-1]:
            cells.pop()
    return [row for row in rows if row[1]]


def _columns(above: list[Row], first: Row) -> tuple[dict[str, int], int]:
    """Which column holds what, and how many there are."""
    for number, cells in reversed(above):
        if cells[0] == "#":
            cells = cells[1:]
        words = [" ".join(re.findall(r"[a-z]+", cell.lower())) for cell in cells]
        columns = {name: i for name, form in HEADINGS.items() for i, word in enumerate(words) if form.fullmatch(word)}
        if "x" in columns and "y" in columns:
            if ("left" in columns) != ("right" in columns):
                raise InputError(f"line {number}: has a width for only one side")
            return columns, len(cells)
    number, cells = first
    filled = [i for i, cell in enumerate(cells) if cell]
    if above and len([cell for cell in above[-1][1] if cell]) == len(filled) and len(filled) > 1:
        number, cells = above[-1]
        raise InputError(f"line {number}: no columns are called x and y (x_m,y_m,w_tr_right_m,w_tr_left_m)")
    if len(filled) not in (2, 4):
        raise InputError(f"line {number}: has {len(filled)} columns and no headings; expected x,y or x,y,right,left")
    return dict(zip(("x", "y", "right", "left"), filled, strict=False)), len(cells)


def _point(row: Row, columns: dict[str, int], count: int) -> tuple[float, float, float, float, float]:
    number, cells = row
    if len(cells) > count or len(cells) <= max(columns.values()):
        hint = " (with decimal commas, separate the columns with semicolons)" if len(cells) > count else ""
        raise InputError(f"line {number}: has {len(cells)} columns, not {count}{hint}")
    values = {}
    for name, column in columns.items():
        if not _is_number(cells[column]):
            raise InputError(f"line {number}: {name} is {printable(cells[column][:40])!r}, not a number")
        values[name] = float(cells[column].replace(",", "."))
    if not max(abs(values["x"]), abs(values["y"])) < EXTENT - 1000:
        raise InputError(f"line {number}: lies over {EXTENT // 1000 - 1} km from the origin; subtract an offset")
    right, left = (values.get(side, values.get("width", 2 * HALF_WIDTH) / 2) for side in ("right", "left"))
    if not 0.1 <= min(right, left) <= max(right, left) <= 100:
        raise InputError(f"line {number}: the width to each side must be 0.1 to 100 m")
    return values["x"], values["y"], 0.0, right, left
