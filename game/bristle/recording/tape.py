"""All that was done to a simulation, in the order that it was done. It only grows."""

import operator
import tempfile
import threading
import weakref
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Annotated, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from bristle.core.library import STEP_RATE
from bristle.core.simulation import PAGE, PAGE_STEPS, POSE_STEPS
from bristle.definitions.base import Definition
from bristle.definitions.events import Event
from bristle.definitions.setup import Setup

MOST_HOURS = 24
MOST_STEPS = MOST_HOURS * 3600 * STEP_RATE
MOST_EVENTS = 1_000_000
_PAGES_IN_MEMORY = 60  # older ones wait in a temporary file
_STEPS_A_ROW = {"controls": 1, "poses": POSE_STEPS, "checksums": STEP_RATE}

Rows = NDArray[np.void]


class Mark(NamedTuple):
    """A point on the tape, by what came before it. Unlike the time `t`, neither count ever goes back."""

    steps: int
    events: int


START = Mark(0, 0)


class Return(Definition, frozen=True, tag="return"):
    """A rewind, or a snapshot restored: all is again as it was at an earlier mark."""

    steps: Annotated[int, Meta(ge=0, le=MOST_STEPS)]
    events: Annotated[int, Meta(ge=0, le=MOST_EVENTS)]

    @property
    def mark(self) -> Mark:
        return Mark(self.steps, self.events)


Entry = tuple[int, Event | Return]  # the steps before it, and what happened
Leg = tuple[Mark, Mark]  # a stretch of the tape with no return in it


class Tape:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup  # at the start
        self.page = np.zeros((), PAGE)  # the one being written
        self.events: list[Entry] = []
        self.in_background: Callable[[Callable[[], None]], object] = operator.call
        self._returns: list[int] = []  # indices into the events
        self._pages: list[bytes | None] = []  # None: on the shelf
        self._shelf: IO[bytes] | None = None
        self._shelved = 0
        self._shelf_lock = threading.Lock()

    @property
    def steps(self) -> int:
        return len(self._pages) * PAGE_STEPS + (0 if self.full else int(self.page["steps"]))

    @property
    def full(self) -> bool:
        """It then ends with its last whole page, and takes no more."""
        return len(self._pages) * PAGE_STEPS == MOST_STEPS or len(self.events) == MOST_EVENTS

    @property
    def end(self) -> Mark:
        return Mark(self.steps, len(self.events))

    @property
    def here(self) -> Mark:
        """The end; or, just after a return, the mark that it went back to."""
        steps, last = self.steps, self.events[-1] if self.events else (0, None)
        return last[1].mark if last[0] == steps and isinstance(last[1], Return) else self.end

    def add(self, event: Event | Return) -> None:
        if self.full:
            return
        if isinstance(event, Return):
            if self.here != self.end:  # of returns in a row, only the last has any effect
                del self.events[-1], self._returns[-1]
            if event.mark == self.end:
                return
            self._returns.append(len(self.events))
        self.events.append((self.steps, event))

    def turn_page(self) -> None:
        if not self.full:
            self._pages.append(self.page.tobytes())
            if len(self._pages) % _PAGES_IN_MEMORY == 0:
                self.in_background(self._shelve)
        self.page["steps"] = 0

    def read(self, part: str, start: int, stop: int) -> Rows:
        """A copy of the "controls", "poses" or "checksums" that stand for these steps."""
        size = _STEPS_A_ROW[part]
        pieces = [
            self._page(first // PAGE_STEPS)[part][max(start - first, 0) // size : (stop - first) // size]
            for first in range(start - start % PAGE_STEPS, max(stop, start + 1), PAGE_STEPS)
        ]
        return pieces[0].copy() if len(pieces) == 1 else np.concatenate(pieces)

    def between(self, start: Mark, end: Mark) -> Iterator[Rows | Event | Return]:
        """In order, the events and the runs of controls, none of which crosses the end of a page."""
        at = start.steps
        for index in range(start.events, end.events + 1):
            until = self.events[index][0] if index < end.events else end.steps
            while at < until:
                stop = min(until, at - at % PAGE_STEPS + PAGE_STEPS)
                yield self.read("controls", at, stop)
                at = stop
            if index < end.events:
                yield self.events[index][1]

    def mark_at(self, steps: int) -> Mark:
        """Just after that many steps, before any event that follows them."""
        return Mark(steps, bisect_left(self.events, steps, key=lambda entry: entry[0]))

    def can_return_to(self, mark: Mark) -> bool:
        """Whether it was passed, and a return to it would neither replace another nor do nothing."""
        passed = self.mark_at(mark.steps).events <= mark.events <= self.mark_at(mark.steps + 1).events
        return passed and mark < self.end and self.here == self.end

    def past(self, mark: Mark) -> Iterator[Leg]:
        """The stretches that led to a mark, latest first. What was rewound over is left out."""
        while earlier := bisect_left(self._returns, mark.events):
            index = self._returns[earlier - 1]
            steps, event = self.events[index]
            assert isinstance(event, Return)
            yield Mark(steps, index + 1), mark
            mark = event.mark
        yield START, mark

    def back(self, steps: int) -> Mark:
        """Where the drive was that many steps ago, or its start."""
        for start, end in self.past(self.here):
            if steps < end.steps - start.steps:
                return self.mark_at(end.steps - steps) if steps else end
            steps -= end.steps - start.steps
        return Mark(0, min(self.mark_at(1).events, end.events))

    def _page(self, index: int) -> Rows:
        if index == len(self._pages):
            return self.page
        stored = self._pages[index]
        if stored is None:
            assert self._shelf
            with self._shelf_lock:
                self._shelf.seek(index * PAGE.itemsize)
                stored = self._shelf.read(PAGE.itemsize)
        return np.frombuffer(stored, PAGE).reshape(())

    def _shelve(self) -> None:
        with suppress(OSError):  # with no room on the disk they stay in memory
            if not self._shelf:
                self._shelf = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._shelf.close)
            for index in range(self._shelved, len(self._pages) - _PAGES_IN_MEMORY):
                with self._shelf_lock:
                    self._shelf.seek(index * PAGE.itemsize)
                    if self._shelf.write(self._pages[index] or b"") < PAGE.itemsize:
                        return
                self._pages[index], self._shelved = None, index + 1
