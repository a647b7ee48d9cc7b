"""The drive, with its instruments."""

from collections.abc import Callable

import numpy as np

from bristle.app.coach import Coach
from bristle.app.drive import LiveDrive
from bristle.app.presenter import Presenter
from bristle.app.screens.screen import Screen
from bristle.controls.inputs import Inputs, Mode
from bristle.formats.settings import SettingsFile
from bristle.ui.canvas import Canvas
from bristle.ui.times import draw_times


class DrivingScreen(Screen):
    def __init__(
        self,
        drive: LiveDrive,
        presenter: Presenter,
        canvas: Canvas,
        inputs: Inputs,
        settings: SettingsFile,
        open_menu: Callable[[str], None],
    ) -> None:
        """`open_menu` is given the section to open, or nothing for the top."""
        self.coach = Coach(canvas, settings, inputs.keyboard)
        self._drive, self._presenter, self._canvas = drive, presenter, canvas
        self._inputs, self._settings, self._open_menu = inputs, settings, open_menu

    @property
    def mode(self) -> Mode:
        """A rewind counts from when its key goes down until the drive has seen it come up."""
        rewinding = self._drive.physics.rewinding or self._inputs.held("rewind")
        return "watching" if self._paused or rewinding or self._drive.autopilot else "driving"

    @property
    def shows_pointer(self) -> bool:
        return self._presenter.cameras.free

    @property
    def _paused(self) -> bool:
        looking_away = self._presenter.cameras.free or self.coach.all_shown
        return self._presenter.rebuilding or (looking_away and not self._drive.autopilot)

    def act(self, action: str) -> bool:
        drive = self._drive
        match action:
            case "pause" | "minimised":
                self._leave_for_menu()
            case "map":
                self._leave_for_menu("Place")
            case "confirm_wheel":
                self._inputs.confirm_wheel()
                if self._inputs.setup:
                    self._leave_for_menu()  # the drive waits until the hands are back
            case "help":
                self.coach.all_shown = not self.coach.all_shown
            case "throttle" | "brake":
                self.coach.all_shown = False
            case "autopilot":
                drive.switch_autopilot()
            case "reset":
                drive.reset()
            case "next_place":
                drive.next_place()
            case "rain":
                drive.next_rain()
            case "pressure_up" | "pressure_down":
                drive.pump(1 if action == "pressure_up" else -1)
            case _:
                return False
        return True

    def frame(self, now: float, elapsed: float) -> None:
        drive, paused, flying = self._drive, self._paused, self._presenter.cameras.free
        drive.advance(now, elapsed, paused)
        ghost = drive.ghost()
        self._presenter.draw(
            drive.moment, elapsed, ghost=ghost, heard=not (paused or drive.physics.rewinding)
        )
        if not flying:
            self._draw_instruments(ghost)
        self.coach.draw(drive.sample, elapsed, not drive.autopilot, flying)

    def _draw_instruments(self, ghost: np.void | None) -> None:
        drive, hud, display = self._drive, self._presenter.hud, self._settings.value.display
        hud.draw(drive.moment.samples, 0, display, ghost)
        if display.hud:
            draw_times(self._canvas, drive.session.timing, drive.sample)
            if meter := self._inputs.force_meter:
                hud.draw_force_meter(*meter)

    def _leave_for_menu(self, section: str = "") -> None:
        self.coach.all_shown = False
        self._open_menu(section)
