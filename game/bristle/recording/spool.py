"""Writes a tape to disk as it grows, a second at a time, on a thread of its own."""

import operator
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bristle.definitions.base import InputError
from bristle.recording.chunks import CHUNK_STEPS
from bristle.recording.outlet import Complain, Outlet
from bristle.recording.tape import Tape
from bristle.recording.writer import FULL, Encoder, Excerpt, excerpts


class Spool:
    """`follow` is for the thread that steps, and never touches the disk."""

    def __init__(self, tape: Tape, complain: Complain) -> None:
        self._tape, self._complain = tape, complain
        self._worker = ThreadPoolExecutor(1, "recorder")
        self._outlets: list[Outlet] = []
        self._encoder: Encoder | None = Encoder()
        self._head = self._encoder.head(tape.setup)
        self._sent = 0  # steps
        self._warned = self._closed = False
        tape.shelf.in_background = self.later

    def add(self, path: Path, replaces: bool) -> Outlet:
        """Before the first `follow`. The file is opened when there is something to write."""
        outlet = Outlet(path, self._head, self._complain, replaces)
        self._outlets.append(outlet)
        return outlet

    def later(self, job: Callable[[], object]) -> None:
        """Runs it on the writing thread, after all that is waiting there; once closed, runs it here."""

        def guarded() -> None:
            try:
                job()
            except Exception as error:  # the drive goes on, whatever happens to its files
                self._complain(f"Cannot save: {error}")

        guarded() if self._closed else self._worker.submit(guarded)

    def follow(self) -> bool:
        """True if a second has ended."""
        if self._tape.steps >= self._sent + CHUNK_STEPS:
            self._send(None)
            return True
        if self._tape.full and not self._warned:
            self._warned = True
            self._complain(f"{FULL.capitalize()}.")
        return False

    def wait_for(self, job: Callable[[], object]) -> None:
        """As `later`, but raises what the job does."""
        self._worker.submit(job).result()

    def close(self, last_checksum: int) -> None:
        self._send(last_checksum)
        for outlet in self._outlets:
            self.later(outlet.end)
        self._worker.shutdown()
        self._closed = True
        self._tape.shelf.in_background = operator.call

    def _send(self, last_checksum: int | None) -> None:
        fresh = list(excerpts(self._tape, self._sent, last_checksum))
        self._sent = self._tape.steps - self._tape.steps % CHUNK_STEPS
        self.later(lambda: self._write(fresh))

    def _write(self, fresh: list[Excerpt]) -> None:
        if not self._encoder:
            return
        try:
            data = b"".join(map(self._encoder.chunks, fresh))
        except InputError:
            self._encoder = None
            raise
        for outlet in self._outlets:
            outlet.append(data)
