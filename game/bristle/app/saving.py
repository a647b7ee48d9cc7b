"""Goes on trying to save what the disk refused, while paused and after a change of track."""

import sys

from bristle.definitions.base import InputError, printable
from bristle.sim.session import Session
from bristle.ui.notices import Messages

_RETRY = 2.0  # s


class Saving:
    def __init__(self, session: Session, messages: Messages) -> None:
        self._session, self._messages = session, messages
        self._behind: list[Session] = []  # closed, with something still to write
        self._waited = 0.0

    def follow(self, session: Session, elapsed: float) -> None:
        """Each frame, with the session under way."""
        if session is not self._session:
            self._behind.append(self._session)
            while not self._session.problems.empty():
                self._messages.say(self._session.problems.get(), "recording", bad=True)
            self._session = session
        self._waited += elapsed
        if self._waited >= _RETRY:
            self._waited = 0.0
            self._catch_up()

    def finish(self, session: Session) -> None:
        """With the last session, closed. The window is going, so what is lost is said in the terminal."""
        self.follow(session, _RETRY)
        lost = [unsaved for each in (*self._behind, session) for unsaved in each.unsaved()]
        if any(unsaved.asked_for for unsaved in lost):
            raise InputError("\n".join(unsaved.message for unsaved in lost))
        for unsaved in lost:
            print("bristle:", printable(unsaved.message), file=sys.stderr)

    def _catch_up(self) -> None:
        for session in (*self._behind, self._session):
            session.catch_up()
        self._behind = [session for session in self._behind if session.unsaved()]
