"""The game: a drive, with its menu over it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import cast

import numpy as np

from bristle.app.coach import Coach
from bristle.app.drive import Drive
from bristle.app.launch import Launch
from bristle.app.pages.car import car_page
from bristle.app.pages.controls import controls_page
from bristle.app.pages.garage import garage_page
from bristle.app.pages.graphics import graphics_page, sound_page
from bristle.app.pages.laps import laps_page
from bristle.app.pages.place import place_page
from bristle.app.pages.replays import replays_page
from bristle.app.pages.weather import weather_page
from bristle.app.saving import Saving
from bristle.app.shell import Shell, open_shell
from bristle.app.start import Start, prepare
from bristle.app.viewer import Viewer
from bristle.controls.inputs import Mode
from bristle.controls.setup import Setup
from bristle.core.library import STEP_RATE
from bristle.definitions.base import InputError
from bristle.formats.settings import SettingsFile
from bristle.recording.reader import read_recording
from bristle.recording.writer import FULL
from bristle.sim.playback import Playback, Simulated, open_playback
from bristle.ui.menu import Menu, Move, Section
from bristle.ui.question import answer_at, draw_question
from bristle.ui.rows import Button
from bristle.ui.times import draw_times

_RECAP = 15.0  # s back from now, where this drive's own replay begins


def play(launch: Launch) -> None:
    settings = SettingsFile()
    start = prepare(launch, settings)  # bad input is refused before any window opens
    with open_shell(launch, settings) as shell, closing(Game(shell, start)) as game:
        if not any(unsaved.asked_for for unsaved in game.drive.session.unsaved()):  # closing says why
            shell.run(game.frame)


class Game:
    def __init__(self, shell: Shell, start: Start) -> None:
        self._shell = shell
        self.drive = Drive(shell, start)
        self._saving = Saving(self.drive.session, shell.messages)
        self.menu: Menu | None = None
        self.coach = Coach(shell)
        self._autopilot = shell.launch.autopilot
        self._viewer: Viewer | None = None
        self._watched_from = ""  # the section of the menu to go back to
        self._left_at = self.drive.session.sim.tape.here  # where the drive waits while a replay is watched

    def frame(self, elapsed: float) -> bool:
        shell, drive = self._shell, self.drive
        self._saving.follow(drive.session, elapsed)
        if self._viewer:
            return self._viewer.frame(elapsed) or self._leave_viewer(self._viewer)
        if shell.screen.minimised and not self.menu:
            self._open_menu()
        self._take_input()
        if self._viewer:
            return True
        looking_away = shell.cameras.free or self.coach.all_shown
        paused = bool(self.menu) or shell.rebuilding or (looking_away and not self._autopilot)
        drive.advance(elapsed, paused, self._autopilot)
        moving = not (paused or drive.physics.rewinding)
        mode: Mode = "menu" if self.menu else "driving" if moving and not self._autopilot else "watching"
        if mode != shell.inputs.mode:
            shell.inputs.mode = mode
        shell.screen.hide_pointer(not (self.menu or shell.cameras.free))
        shell.cameras.showing_car = bool(self.menu and self.menu.section in ("Car", "Garage"))
        ghost = drive.session.timing.ghost(drive.sample) if shell.settings.value.display.ghost else None
        shell.draw_scene(
            drive.sample,
            elapsed,
            () if ghost is None else (ghost,),
            heard=moving,
            covered=self.menu.covered if self.menu else 0,
        )
        shell.message_span = self.menu.free_span if self.menu and not shell.inputs.setup else None
        if setup := shell.inputs.setup:
            draw_question(shell.canvas, "Set-up", setup.prompt, setup.choices, setup.selected)
        elif self.menu:
            self.menu.draw()
        else:
            self._draw_instruments(elapsed, ghost)
        return not drive.finished

    def close(self) -> None:
        """Raises InputError if a recording that was asked for is not whole."""
        self.drive.close()
        self._saving.finish(self.drive.session)

    def _draw_instruments(self, elapsed: float, ghost: np.void | None) -> None:
        shell, display = self._shell, self._shell.settings.value.display
        if not shell.cameras.free:
            shell.hud.draw(self.drive.sample, display, ghost)
            if display.hud:
                draw_times(shell.canvas, self.drive.session.timing, self.drive.sample)
            if display.hud and (meter := shell.inputs.force_meter):
                shell.hud.draw_force_meter(*meter)
        self.coach.draw(self.drive.sample, elapsed, not self._autopilot)

    def _take_input(self) -> None:
        shell = self._shell
        for action in shell.inputs.pressed():
            with self._refusals_shown():
                if self.menu and action.startswith("menu_"):
                    self.menu.move(cast(Move, action.removeprefix("menu_")))
                else:
                    self._act(action)
        if setup := shell.inputs.setup:
            self._answer_by_mouse(setup)
        elif self.menu:
            with self._refusals_shown():
                self.menu.take_mouse(shell.pointer, shell.clicks)

    @contextmanager
    def _refusals_shown(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._shell.messages.say(str(error), "refused", bad=True)

    def _answer_by_mouse(self, setup: Setup) -> None:
        shell = self._shell
        if "mouse3" in shell.clicks:
            setup.act("menu_back")
        elif "mouse1" in shell.clicks and shell.pointer:
            answer = answer_at(shell.canvas, len(setup.choices), *shell.pointer) if setup.choices else 0
            if answer is not None:
                setup.choose(answer)

    def _act(self, action: str) -> None:
        drive = self.drive
        match action:
            case "pause":
                self._resume() if self.menu else self._open_menu()
            case "map" if not self._shell.inputs.setup:
                self._resume() if self.menu and self.menu.section == "Place" else self._open_menu("Place")
            case "confirm_wheel":
                self._shell.inputs.confirm_wheel()
                if self._shell.inputs.setup and not self.menu:
                    self._open_menu()  # the drive waits until the hands are back
            case "help":
                self.coach.all_shown = not self.coach.all_shown
            case "throttle" | "brake":
                self.coach.all_shown = False
            case "autopilot":
                self._switch_autopilot()
            case "reset":
                drive.reset()
            case "next_place":
                drive.next_place()
            case "rain":
                drive.next_rain()
            case "pressure_up" | "pressure_down":
                drive.pump(1 if action == "pressure_up" else -1)
            case _:
                self._shell.act(action)

    def _switch_autopilot(self) -> None:
        inputs, self._autopilot = self._shell.inputs, not self._autopilot
        inputs.restart()
        on = f"Autopilot. Press {inputs.keyboard.label('autopilot')} again to take the car back"
        self._shell.messages.say(on if self._autopilot else "You have the car", "autopilot")

    def _open_menu(self, section: str = "") -> None:
        shell, drive = self._shell, self.drive
        if self.menu:
            self.menu.close()
        sections: list[Section] = [
            Button("Resume", self._resume),
            car_page(drive),
            garage_page(drive),
            place_page(shell, drive, self._resume),
            weather_page(drive),
            controls_page(shell, drive),
            graphics_page(shell),
            sound_page(shell),
            laps_page(drive, self._watch),
            replays_page(shell, drive, self._watch),
            Button("Quit", shell.screen.request_close),
        ]
        self.coach.all_shown = False
        self.menu = Menu(shell.canvas, sections, self._resume)
        shell.inputs.mode = "menu"
        if section:
            self.menu.open_section(section)

    def _watch(self, path: Path | None) -> None:
        """A recording, or else this drive's own tape."""
        sim = self.drive.session.sim
        if not path and (sim.tape.full or not sim.tape.steps):
            raise InputError("There is nothing to watch yet" if not sim.tape.steps else FULL.capitalize())
        if path:
            self._shell.draw_loading("Loading")
        playback = open_playback(read_recording(path)) if path else None
        self.drive.physics.stop()
        self._left_at = sim.tape.here
        self._watched_from = self.menu.section if self.menu else ""
        self._resume()
        start = 0 if path else max(sim.tape.steps / STEP_RATE - _RECAP, 0)
        self._viewer = Viewer(self._shell, playback or Playback(Simulated(sim)), start)

    def _leave_viewer(self, viewer: Viewer) -> bool:
        self._viewer, drive = None, self.drive
        if viewer.taken is not drive.session.sim and not drive.session.sim.tape.full:
            drive.session.sim.return_to(self._left_at)
        if viewer.taken in (None, drive.session.sim):
            drive.resume()
        elif viewer.taken:
            drive.take_over(viewer.taken)
        if viewer.taken:
            self._autopilot = False
        else:
            self._open_menu(self._watched_from)
        return True

    def _resume(self) -> None:
        if self.menu:
            self.menu.close()
        self.menu, self._shell.cameras.showing_car = None, False
        self._shell.inputs.mode = "watching"
