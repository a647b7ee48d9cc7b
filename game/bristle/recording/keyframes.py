"""A bounded set of saved states, from which any mark on the tape can be reached by stepping again."""

from bisect import bisect_right
from typing import Generic, TypeVar

from bristle.core.simulation import PAGE_STEPS
from bristle.recording.tape import START, Leg, Mark, Tape

State = TypeVar("State")
_RECENT = 30  # one a page, for rewinding
_MOST_OLDER = 128  # evenly spaced, for seeking


class Keyframes(Generic[State]):
    def __init__(self, start: State) -> None:
        self._marks, self._states = [START], [start]
        self._spacing = PAGE_STEPS

    def __copy__(self) -> "Keyframes[State]":
        other = Keyframes(self._states[0])
        other._marks, other._states, other._spacing = self._marks.copy(), self._states.copy(), self._spacing
        return other

    def add(self, mark: Mark, state: State) -> None:
        """At the end of each page."""
        self._marks.append(mark)
        self._states.append(state)
        aged = len(self._marks) - _RECENT - 1
        if aged > 0 and self._marks[aged].steps % self._spacing:
            del self._marks[aged], self._states[aged]
        elif aged == _MOST_OLDER:
            del self._marks[1:aged:2], self._states[1:aged:2]
            self._spacing *= 2

    def route(self, tape: Tape, to: Mark) -> tuple[State | None, list[Leg]]:
        """Where to begin, and what to step through. None is where the simulation already is."""
        here = tape.here
        legs: list[Leg] = []
        for start, end in tape.past(to):
            index = bisect_right(self._marks, end) - 1
            if max(start, self._marks[index]) <= here <= end:
                return None, [(here, end), *reversed(legs)]
            if start <= self._marks[index]:
                break
            legs.append((start, end))
        return self._states[index], [(self._marks[index], end), *reversed(legs)]
