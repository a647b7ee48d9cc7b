"""Reads a circuit's centreline from CSV: x, y, and perhaps the width to each side, in metres."""

import re
from statistics import mode

import numpy as np

from bristle.definitions.base import InputError, printable
from bristle.definitions.curves import Floats, lengths
from bristle.definitions.track import EXTENT
from bristle.formats.rows import Row, delimiter_of, read_rows
from bristle.formats.slips import without_a_stray

HALF_WIDTH = 6.0  # m, where the table gives none
MAX_ROWS = 100_000
TITLE_ROWS = 10  # the headings may come this far after a title that has numbers in it
STRAY = 30.0  # m
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
RUN_TOGETHER = re.compile(r"(?!\d\d?\.\d\d?\.\d{4}$)-?\d++\.\d++-?\d*+\.\d++")  # two numbers, and not a date
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's #DIV/0!
HEADINGS = {
    "x": re.compile(r"(pos ?)?x( m| metres| meters)?"),
    "y": re.compile(r"(pos ?)?y( m| metres| meters)?"),
    "right": re.compile(r"((w|width|track|tr) )*right( width)?( m)?|w ?r( m)?"),
    "left": re.compile(r"((w|width|track|tr) )*left( width)?( m)?|w ?l( m)?"),
    "width": re.compile(r"(w|(track )?width)( m)?"),
}
NOT_A_WIDTH = re.compile(
    r"$|(pos ?)?z\b|([nstv]|id|vx|psi)\b|time|speed|dist|ind|alt|elev|hei|head|curv|bank"
)

Columns = tuple[dict[str, int], int, int]  # which holds what, how many there are, and the points' first row


def is_table(text: str) -> bool:
    """Few lines start as TOML's do, if any: a title may, or a spreadsheet's `sep=;`."""
    like_toml = re.findall(r"(?m)^[ \t]*+(?:\[|(?!sep=)[\w\"'.-]{1,99}[ \t]*=)", text)
    return 4 * len(like_toml) <= len(re.findall(r"(?m)^[ \t\",;]*+[-+−.]?[0-9]", text))


def read_table(text: str) -> Floats:
    """Rows of x, y, right and left."""
    rows = _split(text)
    first = next((i for i, (_, cells) in enumerate(rows) if sum(map(_is_number, cells)) >= 2), None)
    if first is None:
        raise InputError("is neither a track in TOML nor a table with rows of x and y")
    columns, count, start = _headed_columns(rows[: first + TITLE_ROWS]) or _bare_columns(rows, first)
    rows = [row for row in rows[start:] if not COMMENT.match(row[1][0]) and not _is_metres(row)]
    if len(rows) > MAX_ROWS:
        raise InputError(f"has more than the limit of {MAX_ROWS:,} rows")
    table = np.array([_point(row, columns, count) for row in rows]).reshape(-1, 4)
    _refuse_strays(rows, table[:, :2])
    return table


def _is_metres(row: Row) -> bool:
    """A row of units, under the headings."""
    return all(cell.strip("[]() ").lower() in ("m", "") for cell in row[1])


def _refuse_strays(rows: list[Row], points: Floats) -> None:
    """A mistyped number throws one point far from its neighbours, which stay close to each other."""
    steps, across = lengths(np.diff(points, axis=0)), lengths(points[2:] - points[:-2])
    apart = np.minimum(steps[:-1], steps[1:])
    for index in np.flatnonzero((apart > STRAY) & (apart > 4 * across))[:1]:
        raise InputError(f"line {rows[index + 1][0]}: lies {apart[index]:.0f} m from the points either side")


def _is_number(cell: str) -> bool:
    return len(cell) < 50 and NUMBER.fullmatch(cell) is not None


def _split(text: str) -> list[Row]:
    """The delimiter is that of most rows, so that one spoiled row cannot choose it."""
    lines = text.replace("−", "-").split("\n")
    data = [line.strip() for line in lines if re.search(r"\d", line) and not line.lstrip().startswith("#")]
    delimiter = mode(map(delimiter_of, data or [""]))
    return list(read_rows(map(str.strip, lines) if delimiter == " " else lines, delimiter))


def _headed_columns(rows: list[Row]) -> Columns | None:
    for index, (number, cells) in enumerate(rows):
        cells = cells[cells[0] == "#" :]
        words = _words(cells)
        columns = {
            name: i for name, form in HEADINGS.items() for i, word in enumerate(words) if form.fullmatch(word)
        }
        if "x" in columns and "y" in columns:
            _check_headings(number, words, columns, rows[index + 1 :])
            return columns, len(cells), index + 1
    return None


def _check_headings(number: int, words: list[str], columns: dict[str, int], below: list[Row]) -> None:
    if ("left" in columns) != ("right" in columns):
        raise InputError(f"line {number}: has a width for only one side")
    if len(columns) == 2 and len(words) == 4 and not any(map(NOT_A_WIDTH.match, words)):
        raise InputError(f"line {number}: call the widths right and left, in metres, or remove them")
    if len(columns) == 2 and (slip := next(filter(_is_nearly_a_width, words), None)):
        raise InputError(f"line {number}: call the column {slip!r} width, right or left, or remove it")
    # One heading too few has lost a delimiter, unless it is decimal commas that have split the numbers.
    points = [cells for _, cells in below if _is_number(cells[0])]
    if {len(cells) for cells in points} == {len(words) + 1} and "." in "".join(points[0]):
        raise InputError(f"line {number}: has {len(words)} headings, over rows of {len(words) + 1} columns")


def _words(cells: list[str]) -> list[str]:
    return [" ".join(re.findall(r"[a-z]+", cell[:50].lower())) for cell in cells]


def _is_heading(word: str) -> bool:
    return any(form.fullmatch(word) for form in HEADINGS.values())


def _is_nearly_a_width(word: str) -> bool:
    return not _is_heading(word) and any(
        re.search("width|left|right", meant) and _is_heading(meant) for meant in without_a_stray(word)
    )


def _bare_columns(rows: list[Row], first: int) -> Columns:
    number, cells = rows[first]
    filled = [i for i, cell in enumerate(cells) if cell]
    above = [cell for cell in rows[first - 1][1] if cell] if first else []
    if len(above) == 1 and RUN_TOGETHER.fullmatch(above[0]):
        raise InputError(f"line {rows[first - 1][0]}: has 1 column, not {len(filled)}")
    if len(above) == len(filled) or (len(above) > 1 and any(map(_is_heading, _words(above)))):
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
