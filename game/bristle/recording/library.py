"""The user's folder of recordings. Only those that still have their automatic names are ever pruned."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

from bristle.definitions import folders
from bristle.definitions.base import InputError
from bristle.recording.reader import read_title
from bristle.recording.writer import Title

BUDGET = 250_000_000  # bytes of unnamed drives
RECORDINGS = "[!.]*.drive"  # macOS leaves a ._name beside each file that it copies to a stick
AUTOMATIC_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d(?:-\d+)?\.drive", re.ASCII)


class Listed(NamedTuple):
    path: Path
    title: Title
    seconds: int

    @property
    def kept(self) -> bool:
        return _is_kept(self.path)

    @property
    def when(self) -> str:
        return f"{self.title.began.astimezone():%Y-%m-%d %H:%M}"

    @property
    def length(self) -> str:
        return f"{self.seconds // 60}:{self.seconds % 60:02}"


def _is_kept(path: Path) -> bool:
    return not AUTOMATIC_NAME.fullmatch(path.name)


def folder() -> Path:
    return folders.home() / "recordings"


def automatic_path() -> Path:
    return folder() / f"{datetime.now():%Y-%m-%d_%H-%M-%S}.drive"


def kept_path(title: Title) -> Path:
    """Only letters and digits are taken from the names, which come from users' files."""
    words = re.findall(r"[^\W_]+", f"{title.car[:30]} {title.track[:30]}".lower())
    return folder() / "-".join([*words, f"{title.began.astimezone():%Y-%m-%d_%H-%M-%S}-kept.drive"])


def numbered(path: Path) -> Iterator[Path]:
    """lap.drive, lap-2.drive, and so on."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def free_path(path: Path) -> Path:
    return next(candidate for candidate in numbered(path) if not candidate.exists())


def set_aside(path: Path) -> Path:
    """Makes way for a new file: lap.drive becomes lap-earlier.drive."""
    return path.rename(free_path(path.with_stem(f"{path.stem}-earlier")))


def create(path: Path) -> BinaryIO:
    """A new file, under the next free name, even if another copy of the game wants the same one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    names = numbered(path)
    while True:
        with suppress(FileExistsError):
            return next(names).open("xb", buffering=0)


def keep(listed: Listed) -> Path:
    return listed.path.rename(free_path(kept_path(listed.title)))


def _newest_first() -> list[tuple[Path, int]]:
    found = []
    with suppress(OSError):
        for path in folder().glob(RECORDINGS):
            with suppress(OSError):  # another copy of the game may be pruning
                status = path.stat()
                found.append((status.st_mtime_ns, path, status.st_size))
    return [(path, size) for _, path, size in sorted(found, reverse=True)]


def recordings(kept: bool | None = None) -> Iterator[Listed]:
    """Newest first, leaving out what cannot be read."""
    for path, _ in _newest_first():
        if kept in (None, _is_kept(path)):
            with suppress(InputError):
                yield Listed(path, *read_title(path))


def latest() -> Path:
    for path, _ in _newest_first():
        return path
    raise InputError(f"there are no recordings in {folder()} yet. Drive first, or name a file")


def prune(spared: Collection[str]) -> None:
    """Deletes the oldest unnamed drives until the rest fit the budget. The newest always stays."""
    unnamed = [(p, size) for p, size in _newest_first() if not _is_kept(p) and p.name not in spared]
    total = 0
    for index, (path, size) in enumerate(unnamed):
        total += size
        if index and total > BUDGET:
            with suppress(OSError):
                path.unlink()
