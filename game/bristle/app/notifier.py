"""Puts on the screen what the controls and the settings file have to say."""

import math

from bristle.controls.inputs import Inputs
from bristle.formats.settings import SettingsFile
from bristle.ui.notices import Messages


class Notifier:
    def __init__(self, messages: Messages, inputs: Inputs, settings: SettingsFile) -> None:
        self._messages, self._inputs, self._settings = messages, inputs, settings
        self._problems_told = 0
        self._standing: list[str] = []

    def update(self) -> None:
        while self._inputs.notices:
            notice = self._inputs.notices.popleft()
            self._messages.say(notice, notice.split()[0])
        self._show_standing([] if self._inputs.setup else self._inputs.standing_notices)
        for problem in self._settings.problems[self._problems_told :]:
            self._problems_told += 1
            self._messages.say(problem, bad=True)

    def _show_standing(self, notices: list[str]) -> None:
        for notice in set(self._standing) - set(notices):
            self._messages.withdraw(notice)
        for notice in notices:
            self._messages.say(notice, bad=True, seconds=math.inf)
        self._standing = notices
