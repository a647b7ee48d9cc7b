"""The order in which drives were driven. Files' times say nothing of it, and a clock may be wrong.

The folder's `.order` file gives each drive a rank. That is the date in its title, unless the date would put
a new drive behind an older one.
"""

import re
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from bristle.definitions.base import InputError
from bristle.formats.source import read_bytes

_FILE = ".order"
_LINE = re.compile(rb"\b(\d{1,20}) (\d{1,20});")  # date and rank; one that was cut short has no semicolon
_MOST_BYTES = 100_000_000

Ranks = dict[int, int]  # by date; both are in microseconds since 1970


def ranks(folder: Path, dates: Collection[int]) -> Ranks:
    """A drive from the future, if it is not known, goes just behind the latest of the rest."""
    noted, now = _noted(folder), time.time_ns() // 1000
    believed = {date: noted.get(date, date) for date in dates if date in noted or date <= now}
    behind_latest = max(believed.values(), default=now) - 1
    return {date: believed.get(date, behind_latest) for date in dates}


def note_latest(folder: Path, latest: int, others: Collection[int]) -> None:
    """Also fixes the rank of every drive that has none yet, so that no later clock can change it."""
    ranked, noted = ranks(folder, others), _noted(folder)
    ranked[latest] = max(latest, max(ranked.values(), default=0) + 1)
    with (folder / _FILE).open("ab") as file:
        file.write(b"".join(b"\n%d %d;" % (date, rank) for date, rank in ranked.items() if date not in noted))


def _noted(folder: Path) -> Ranks:
    with suppress(InputError):
        return {int(date): int(rank) for date, rank in _LINE.findall(read_bytes(folder / _FILE, _MOST_BYTES))}
    return {}
