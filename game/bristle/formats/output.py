"""Writes a file all or nothing."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A new file that takes the path's place if all goes well: through a link, and with its permissions."""
    if path.exists() and not path.is_file():  # a device or a pipe must never be replaced
        yield path
        return
    target = path.resolve()
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "it is read-only", str(path))
    draft = target.with_name(f"{target.name[:50]}.{token_hex(3)}.unfinished")  # in plain sight, after a kill
    try:
        draft.touch(exist_ok=False)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    with draft_of(path) as draft, draft.open("wb") as file:
        yield file


def is_closed_pipe(error: BaseException | None) -> bool:
    """Windows calls a write to one an invalid argument."""
    nameless = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (nameless and sys.platform == "win32")
