"""The game: a drive, with its menu over it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import cast

from bristle.app.coach import Coach
from bristle.app.drive import Drive, Start, prepare
from bristle.app.launch import Launch
from bristle.app.pages.car import car_page
from bristle.app.pages.controls import controls_page
from bristle.app.pages.garage import garage_page
from bristle.app.pages.graphics import graphics_page, sound_page
from bristle.app.pages.place import place_page
from bristle.app.pages.weather import weather_page
from bristle.app.stage import Stage, open_stage
from bristle.controls.inputs import Mode
from bristle.controls.setup import Setup
from bristle.definitions.base import InputError
from bristle.formats.settings import SettingsFile
from bristle.ui.menu import Menu, Move, Section
from bristle.ui.question import answer_at, draw_question
from bristle.ui.rows import Button

_CLICKS: dict[str, Move] = {"wheel_up": "up", "wheel_down": "down", "mouse3": "back"}


def play(launch: Launch) -> None:
    settings = SettingsFile()
    start = prepare(launch, settings)  # bad input is refused before any window opens
    with open_stage(launch, settings) as stage, closing(Game(stage, start)) as game:
        stage.run(game.frame)


class Game:
    def __init__(self, stage: Stage, start: Start) -> None:
        self._stage = stage
        self.drive = Drive(stage, start)
        self.menu: Menu | None = None
        self._coach = Coach(stage)
        self._autopilot = stage.launch.autopilot
        self._pointer = stage.pointer

    def frame(self, elapsed: float) -> bool:
        stage, drive = self._stage, self.drive
        if stage.screen.minimised and not self.menu:
            self._open_menu()
        self._take_input()
        paused = bool(self.menu) or (stage.cameras.free and not self._autopilot)
        drive.advance(elapsed, paused, self._autopilot)
        mode: Mode = "menu" if self.menu else "watching" if paused or self._autopilot else "driving"
        if mode != stage.inputs.mode:
            stage.inputs.mode = mode
        stage.screen.hide_pointer(not (self.menu or stage.cameras.free))
        stage.draw_scene(
            drive.sample, elapsed, heard=not paused, covered=self.menu.covered if self.menu else 0
        )
        stage.message_span = self.menu.free_span if self.menu else None
        if setup := stage.inputs.setup:
            draw_question(stage.canvas, "Set-up", setup.prompt, setup.choices, setup.selected)
        elif self.menu:
            self.menu.draw()
        else:
            self._draw_instruments(elapsed)
        return not drive.finished

    def close(self) -> None:
        self.drive.close()

    def _draw_instruments(self, elapsed: float) -> None:
        stage, display = self._stage, self._stage.settings.value.display
        if not stage.cameras.free:
            stage.hud.draw(self.drive.sample, display)
            if display.hud and (meter := stage.inputs.force_meter):
                stage.hud.draw_force_meter(*meter)
        self._coach.draw(self.drive.sample, elapsed, not self._autopilot)

    def _take_input(self) -> None:
        stage = self._stage
        for action in stage.inputs.pressed():
            with self._refusals_shown():
                if self.menu and action.startswith("menu_"):
                    self.menu.move(cast(Move, action.removeprefix("menu_")))
                else:
                    self._act(action)
        if setup := stage.inputs.setup:
            self._answer_by_mouse(setup)
        elif self.menu:
            with self._refusals_shown():
                self._work_menu_by_mouse(self.menu)
        self._pointer = stage.pointer

    @contextmanager
    def _refusals_shown(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._stage.messages.say(str(error), "refused", bad=True)

    def _work_menu_by_mouse(self, menu: Menu) -> None:
        pointer = self._stage.pointer
        if pointer and pointer != self._pointer:
            menu.point(*pointer)
        for click in self._stage.clicks:
            if click in _CLICKS:
                menu.move(_CLICKS[click])
            elif click == "mouse1" and pointer:
                menu.press(*pointer)
            else:
                menu.release()

    def _answer_by_mouse(self, setup: Setup) -> None:
        stage = self._stage
        if "mouse3" in stage.clicks:
            setup.act("menu_back")
        elif "mouse1" in stage.clicks and stage.pointer:
            answer = answer_at(stage.canvas, len(setup.choices), *stage.pointer) if setup.choices else 0
            if answer is not None:
                setup.choose(answer)

    def _act(self, action: str) -> None:
        drive = self.drive
        match action:
            case "pause":
                self._resume() if self.menu else self._open_menu()
            case "map":
                self._open_menu("Place")
            case "help":
                self._coach.all_shown = not self._coach.all_shown
            case "autopilot":
                self._autopilot = not self._autopilot
                self._stage.inputs.restart()
                self._stage.messages.say("Autopilot" if self._autopilot else "You have control", "autopilot")
            case "reset":
                drive.reset()
            case "next_place":
                drive.next_place()
            case "rain":
                drive.next_rain()
            case "pressure_up" | "pressure_down":
                drive.pump(1 if action == "pressure_up" else -1)
            case _:
                self._stage.act(action)

    def _open_menu(self, section: str = "") -> None:
        stage, drive = self._stage, self.drive
        sections: list[Section] = [
            Button("Resume", self._resume),
            car_page(drive),
            garage_page(drive),
            place_page(stage, drive, self._resume),
            weather_page(drive),
            controls_page(stage, drive),
            graphics_page(stage),
            sound_page(stage),
            Button("Quit", stage.screen.request_close),
        ]
        self._coach.all_shown = False
        self.menu = Menu(stage.canvas, sections, self._resume)
        stage.inputs.mode = "menu"
        if section:
            self.menu.open_section(section)

    def _resume(self) -> None:
        if self.menu:
            self.menu.close()
        self.menu = None
        self._stage.inputs.mode = "watching"
