"""A drive that today's physics does not repeat, held to its trace.

The recorded controls and events are stepped as ever, but the body is kept on the stored path. Path, speed,
gear, revs and times are then the recording's own; wheels, forces and ruts are today's estimate.
"""

from functools import lru_cache, partial

from bristle.core.simulation import PAGE_STEPS
from bristle.recording.path import holds
from bristle.recording.tape import Rows, Tape
from bristle.sim.simulation import Simulation


class HeldSimulation(Simulation):
    """For playing one tape from its start, and seeking in it."""

    def __init__(self, recorded: Tape) -> None:
        self._recorded = recorded
        self._page_of_holds = lru_cache(maxsize=2)(partial(_page_of_holds, recorded))
        self._start(recorded.setup)

    def play(self, controls: Rows, log: bool = True) -> Rows:
        held = self._holds(self.tape.steps, len(controls))
        return self._advance(len(controls), log, self._core.feed_held(controls, held))

    def _rerun(self, start: int, controls: Rows) -> None:
        self._core.rerun(controls, self._holds(start, len(controls)))

    def _holds(self, start: int, steps: int) -> Rows:
        """No run of a tape's controls crosses the end of a page."""
        page, offset = divmod(start, PAGE_STEPS)
        return self._page_of_holds(page)[offset : offset + steps]


def _page_of_holds(tape: Tape, page: int) -> Rows:
    return holds(tape, page * PAGE_STEPS, min((page + 1) * PAGE_STEPS, tape.steps))
