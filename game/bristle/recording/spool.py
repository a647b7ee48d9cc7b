"""Writes a tape to disk as it grows, a second at a time, on a thread of its own."""

import operator
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from bristle.definitions.base import InputError
from bristle.recording import library
from bristle.recording.chunks import CHUNK_STEPS
from bristle.recording.tape import Tape
from bristle.recording.writer import FULL, Cutting, Encoder, cuttings

_MOST_WAITING = 32_000_000  # bytes held back while the disk is full: hours of driving

Complain = Callable[[str], object]


class Outlet:
    """A file that is only ever appended to, so that whatever reaches it is a sound recording."""

    def __init__(self, path: Path, open_it: Callable[[], BinaryIO], head: bytes, complain: Complain) -> None:
        self.path = path
        self.file: BinaryIO | None = None
        self._open, self._complain = open_it, complain
        self._waiting: bytearray | None = bytearray(head)
        self._failing = False

    def append(self, data: bytes) -> None:
        if self._waiting is None:
            return
        self._waiting += data
        try:
            if not self.file:
                self.file = self._open()
                self.path = Path(self.file.name)
            while self._waiting:
                del self._waiting[: self.file.write(self._waiting)]
            self._failing = False
        except OSError as error:
            if not self._failing:
                self._complain(f"Cannot record to {self.path}: {error.strerror}.")
            self._failing = True
            if len(self._waiting) > _MOST_WAITING:
                self.discard()

    def move(self, path: Path) -> None:
        if not self.file:
            self._open = partial(library.create, path)
            return
        self.close()  # Windows cannot rename an open file
        try:
            self.path = self.path.rename(library.free_path(path))
        finally:
            self.file = self.path.open("ab", buffering=0)

    def discard(self) -> None:
        """Nothing more is written."""
        self._waiting = None

    def close(self) -> None:
        if self.file:
            with suppress(OSError), self.file:
                os.fsync(self.file.fileno())


class Spool:
    """`follow` is for the thread that steps, and never touches the disk."""

    def __init__(self, tape: Tape, complain: Complain) -> None:
        self._tape, self._complain = tape, complain
        self._worker = ThreadPoolExecutor(1, "recorder")
        self._outlets: list[Outlet] = []
        self._encoder: Encoder | None = Encoder()
        self._head = self._encoder.head(tape.setup)
        self._sent = 0  # steps
        self._warned = False
        tape.in_background = self.later

    def add(self, path: Path, open_it: Callable[[], BinaryIO]) -> Outlet:
        """Before the first `follow`. The file is opened when there is something to write."""
        outlet = Outlet(path, open_it, self._head, self._complain)
        self._outlets.append(outlet)
        return outlet

    def later(self, job: Callable[[], object]) -> None:
        """Runs it on the writing thread, after all that is waiting there."""

        def guarded() -> None:
            try:
                job()
            except Exception as error:  # the drive goes on, whatever happens to its files
                self._complain(f"Cannot save: {error}")

        self._worker.submit(guarded)

    def follow(self) -> None:
        if self._tape.steps >= self._sent + CHUNK_STEPS:
            self._send(None)
        elif self._tape.full and not self._warned:
            self._warned = True
            self._complain(f"{FULL.capitalize()}.")

    def flush(self) -> None:
        """Waits for the writing thread."""
        self._worker.submit(lambda: None).result()

    def close(self, last_checksum: int) -> None:
        self._send(last_checksum)
        for outlet in self._outlets:
            self.later(outlet.close)
        self._worker.shutdown()
        self._tape.in_background = operator.call

    def _send(self, last_checksum: int | None) -> None:
        fresh = list(cuttings(self._tape, self._sent, last_checksum))
        self._sent = self._tape.steps - self._tape.steps % CHUNK_STEPS
        self.later(lambda: self._write(fresh))

    def _write(self, fresh: list[Cutting]) -> None:
        if not self._encoder:
            return
        try:
            data = b"".join(map(self._encoder.chunks, fresh))
        except InputError:
            self._encoder = None
            raise
        for outlet in self._outlets:
            outlet.append(data)
