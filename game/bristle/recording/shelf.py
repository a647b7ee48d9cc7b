"""Holds a tape's finished pages. The latest stay in memory, and older ones wait in a temporary file."""

import operator
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import IO, Any

_IN_MEMORY = 2_000_000  # bytes: about ten minutes of one car


class Shelf:
    def __init__(self, pages: Iterable[bytes] = ()) -> None:
        self.in_background: Callable[[Callable[[], None]], object] = operator.call
        self._pages: list[bytes | None] = []  # None: in the file
        self._offsets = [0]  # of each page, and of the end
        self._file: IO[bytes] | None = None
        self._filed = 0  # pages
        self._lock = threading.Lock()
        for page in pages:
            self.append(page)

    def __len__(self) -> int:
        return len(self._pages)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelf, (self._all(),)

    @property
    def size(self) -> int:
        return self._offsets[-1]

    def copy(self) -> "Shelf":
        return Shelf(self._all())

    def append(self, page: bytes) -> None:
        before = self.size
        self._offsets.append(before + len(page))
        self._pages.append(page)
        if self.size // _IN_MEMORY > max(before // _IN_MEMORY, 1):
            self.in_background(self._file_older)

    def read(self, index: int, start: int, size: int) -> bytes | memoryview:
        """Part of a page: less than `size`, if that runs past its end."""
        if (page := self._pages[index]) is not None:
            return memoryview(page)[start : start + size]
        assert self._file
        start += self._offsets[index]
        with self._lock:
            self._file.seek(start)
            return self._file.read(max(min(size, self._offsets[index + 1] - start), 0))

    def _all(self) -> list[bytes]:
        return [page or bytes(self.read(index, 0, self.size)) for index, page in enumerate(self._pages)]

    def _file_older(self) -> None:
        with suppress(OSError):  # with no room on the disk they stay in memory
            if not self._file:
                self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            while self.size - self._offsets[self._filed + 1] >= _IN_MEMORY:
                page = self._pages[self._filed] or b""
                with self._lock:
                    self._file.seek(self._offsets[self._filed])
                    if self._file.write(page) < len(page):
                        return
                self._pages[self._filed] = None
                self._filed += 1
