"""Reads a circuit's centreline from CSV: x, y, and perhaps the width to each side, in metres."""

import csv
import re

import numpy as np

from bristle.definitions.base import InputError, printable
from bristle.definitions.curves import Floats
from bristle.definitions.track import EXTENT

HALF_WIDTH = 6.0  # m, where the table gives none
MAX_ROWS = 100_000
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's #DIV/0!
HEADINGS = {
    "x": re.compile(r"(pos ?)?x( m| metres| meters)?"),
    "y": re.compile(r"(pos ?)?y( m| metres| meters)?"),
    "right": re.compile(r"((w|width|track|tr) )*right( width)?( m)?"),
    "left": re.compile(r"((w|width|track|tr) )*left( width)?( m)?"),
    "width": re.compile(r"(w|(track )?width)( m)?"),
}

Row = tuple[int, list[str]]  # with its line's number


def is_table(text: str) -> bool:
    """Anything with no line that starts as TOML's do. A spreadsheet may begin with `sep=;`."""
    return not re.search(r"^[ \t]*(\[|(?!sep=)[\w\"'.-]{1,99}[ \t]*=)", text, re.MULTILINE)


def read_table(text: str) -> Floats:
    """Rows of x, y, right and left."""
    rows = _split(text)
    if len(rows) > MAX_ROWS:
        raise InputError(f"has more than the limit of {MAX_ROWS:,} rows")
    first = next((i for i, (_, cells) in enumerate(rows) if sum(map(_is_number, cells)) >= 2), None)
    if first is None:
        raise InputError("is neither a track in TOML nor a table with rows of x and y")
    columns, count, start = _columns(rows, first)
    return np.array(
        [_point(row, columns, count) for row in rows[start:] if not COMMENT.match(row[1][0])]
    ).reshape(-1, 4)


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


def _columns(rows: list[Row], first: int) -> tuple[dict[str, int], int, int]:
    """Which column holds what, how many there are, and the row at which the points start."""
    for index in reversed(range(first)):
        number, cells = rows[index]
        cells = cells[cells[0] == "#" :]
        words = [" ".join(re.findall(r"[a-z]+", cell[:50].lower())) for cell in cells]
        columns = {
            name: i for name, form in HEADINGS.items() for i, word in enumerate(words) if form.fullmatch(word)
        }
        if "x" in columns and "y" in columns:
            if ("left" in columns) != ("right" in columns):
                raise InputError(f"line {number}: has a width for only one side")
            return columns, len(cells), index + 1
    number, cells = rows[first]
    filled = [i for i, cell in enumerate(cells) if cell]
    if first and sum(map(bool, rows[first - 1][1])) == len(filled):
        cause = "is not numbers, and has no columns called x and y"
        raise InputError(f"line {rows[first - 1][0]}: {cause} (x_m,y_m,w_tr_right_m,w_tr_left_m)")
    if len(filled) not in (2, 4):
        raise InputError(
            f"line {number}: has {len(filled)} columns and no headings; expected x,y or x,y,right,left"
        )
    return dict(zip(("x", "y", "right", "left"), filled, strict=False)), len(cells), first


def _point(row: Row, columns: dict[str, int], count: int) -> tuple[float, float, float, float]:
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
        raise InputError(
            f"line {number}: lies over {EXTENT // 1000 - 1} km from the origin; subtract an offset"
        )
    right, left = (values.get(side, values.get("width", 2 * HALF_WIDTH) / 2) for side in ("right", "left"))
    if not 0.1 <= min(right, left) <= max(right, left) <= 100:
        raise InputError(f"line {number}: the width to each side must be 0.1 to 100 m")
    return values["x"], values["y"], right, left
