"""What a drive and a replay both run in: the window, the scene, the HUD, the controls and the sound."""

import gc
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
from PIL import Image

from bristle.app.cameras import Cameras
from bristle.app.governor import Governor
from bristle.app.launch import Launch
from bristle.app.screen import Screen
from bristle.controls.inputs import Inputs
from bristle.core.world import World
from bristle.definitions import folders
from bristle.definitions.base import InputError
from bristle.definitions.setup import Setup
from bristle.formats.settings import SettingsFile
from bristle.scene.options import Graphics
from bristle.scene.scene import Scene
from bristle.scene.window import pixels, save_screenshot
from bristle.sound.player import Sound
from bristle.ui.canvas import CENTRE, Canvas, Rect
from bristle.ui.hud import Hud
from bristle.ui.notices import Messages
from bristle.ui.theme import INK, NIGHT, TITLE

FIXED_FRAME = 1 / 60  # s
_LONGEST_FRAME = 0.25  # s: a longer one was a load or a sleep


class Shell:
    def __init__(
        self, launch: Launch, settings: SettingsFile, screen: Screen, inputs: Inputs, sound: Sound | None
    ) -> None:
        self.launch, self.settings, self.screen, self.inputs = launch, settings, screen, inputs
        self.canvas = Canvas(screen.window)
        self.messages = Messages(self.canvas)
        self.cameras = Cameras(settings, inputs)
        self.message_span: Rect | None = None  # where not across the top
        self.quality = launch.quality  # until the player chooses one
        self.pointer: tuple[float, float] | None = None  # in layout units
        self.clicks: list[str] = []  # this frame's
        self.now = 0.0 if launch.frames else time.perf_counter()
        self.scene: Scene
        self.hud: Hud
        self._sound = sound
        self._governor = Governor(screen.renderer, settings.value.display.found_rung)
        self._graphics = self.graphics
        self._setup: Setup | None = None
        self._world: World | None = None
        self._ruts: Callable[[float, float], Any] = lambda x, y: None
        self._drag_start: tuple[float, float] | None = None
        self._problems_told = 0
        self._standing: list[str] = []
        self._frames_drawn = 0
        self._wants_screenshot = False
        inputs.keyboard.listen(screen.window)
        screen.set_fullscreen(settings.value.display.fullscreen and not launch.size)

    @property
    def graphics(self) -> Graphics:
        display = self.settings.value.display
        if self.quality:
            return Graphics(self.quality, 1.0)
        if display.quality != "auto":
            return Graphics(display.quality, display.scale)
        return Graphics("high", 1.0) if self.launch.frames else self._governor.graphics

    @property
    def rebuilding(self) -> bool:
        """A new quality freezes the picture for a moment, which no car should drive on through."""
        return self.graphics.quality != self._graphics.quality

    def show(self, setup: Setup, world: World, ruts: Callable[[float, float], Any]) -> None:
        """Builds only what has changed, so it may be called every frame."""
        self._ruts = ruts
        if world is not self._world:
            if self._world:
                self.scene.destroy()
                gc.unfreeze()
            self.scene = Scene(
                self.screen.window, setup, world, self._graphics, lambda x, y: self._ruts(x, y)
            )
            self.hud = Hud(self.canvas, setup, world)
            self._hear_and_steer(setup)
            gc.collect()
            gc.freeze()  # or each full collection would go through all of this again, in mid-corner
        elif self._setup and setup is not self._setup:
            if (setup.car, setup.tyres) != (self._setup.car, self._setup.tyres):
                self.scene.set_car(setup.car, setup.tyres)
                self._hear_and_steer(setup)
            self.hud.set_car(setup)
        self._setup, self._world = setup, world

    def run(self, frame: Callable[[float], bool]) -> None:
        """Calls `frame` with the seconds since the last, until it returns False or the window closes."""
        while not self.screen.closing:
            if self.launch.frames:
                elapsed = FIXED_FRAME
            else:
                self.screen.wait_for_next_frame()
                elapsed = time.perf_counter() - self.now
                self._govern(elapsed)
            if not self.step(frame, elapsed):
                return

    def step(self, frame: Callable[[float], bool], elapsed: float) -> bool:
        self.now += elapsed
        elapsed = min(elapsed, _LONGEST_FRAME)
        self._take_events()
        self.canvas.begin()
        going_on = frame(elapsed)
        self.messages.draw(elapsed, self.message_span)
        self.canvas.finish()
        self.screen.draw()
        if self._wants_screenshot:
            with suppress(InputError):  # in the middle of a resize, it waits for a later frame
                threading.Thread(target=self._keep_screenshot, args=[pixels(self.screen.window)]).start()
                self._wants_screenshot = False
        self._frames_drawn += 1
        self.screen.closing |= self._frames_drawn == self.launch.frames
        return going_on

    def draw_scene(
        self,
        sample: np.void,
        elapsed: float,
        ghosts: Sequence[np.void] = (),
        heard: bool = True,
        covered: float = 0.0,
        under: float = 0.0,
    ) -> None:
        """The picture is centred in what is left when so much is `covered` from the left, and `under` it."""
        if (graphics := self.graphics) != self._graphics:
            self._graphics = graphics
            self.scene.set_graphics(graphics)
        start, end = self._drag_start, self.pointer
        drag = (
            (end[0] - start[0], end[1] - start[1]) if start and end and self.inputs.mode != "menu" else (0, 0)
        )
        shift, lift = covered / self.canvas.width / 2, under / self.canvas.height / 2
        view = replace(self.cameras.view(drag), shift=shift, lift=lift)
        self.scene.update(sample, elapsed, view, ghosts)
        if self._sound:
            self._sound.update(sample if heard else None)

    def draw_loading(self, what: str) -> None:
        """Shows at once, ahead of a wait."""
        self.canvas.begin()
        self.canvas.box((-1, -1, self.canvas.width + 2, self.canvas.height + 2), NIGHT)
        self.canvas.text(what, self.canvas.width / 2, self.canvas.height / 2, TITLE, INK, CENTRE, 1000)
        self.canvas.finish()
        self.screen.draw()
        self.screen.window.graphicsEngine.flip_frame()
        self.canvas.begin()

    def act(self, action: str) -> None:
        """The actions that mean the same in a drive and in a replay. Others are passed over."""
        if action == "camera":
            self.messages.say(f"{self.cameras.next().capitalize()} camera", "camera")
        elif action == "free_camera":
            self.cameras.free = not self.cameras.free
        elif action == "tyre_view":
            self.settings.set("display.tyre_view", not self.settings.value.display.tyre_view)
        elif action == "fullscreen":
            self.set_fullscreen(not self.screen.fullscreen)
        elif action == "screenshot":
            self._wants_screenshot = True
        elif action == "confirm_wheel":  # a drive takes this itself
            self.messages.say("Leave the replay first, to confirm the wheel")

    def end_drag(self) -> None:
        """The button went down on something else than the picture."""
        self._drag_start = None

    def set_fullscreen(self, fullscreen: bool) -> None:
        self.settings.set("display.fullscreen", fullscreen)
        self.screen.set_fullscreen(fullscreen)

    def _govern(self, elapsed: float) -> None:
        display = self.settings.value.display
        held_back = self.screen.minimised or self.launch.most_fps or self.inputs.mode == "menu"
        if display.quality == "auto" and not (self.quality or held_back) and self._governor.count(elapsed):
            self.settings.set("display.found_rung", self._governor.rung)

    def _hear_and_steer(self, setup: Setup) -> None:
        self.inputs.set_car(setup.car)
        if self._sound:
            self._sound.set_car(setup.car, setup.surfaces)

    def _take_events(self) -> None:
        self.screen.take_events()
        pointer, zoom = self.screen.pointer(), self.canvas.pixels_per_unit
        self.pointer = (pointer[0] / zoom, pointer[1] / zoom) if pointer else None
        self.clicks = list(self.screen.clicks)
        self.screen.clicks.clear()
        for click in self.clicks:
            if click.startswith("mouse1"):
                self._drag_start = self.pointer if click == "mouse1" else None
        while self.inputs.notices:
            notice = self.inputs.notices.popleft()
            self.messages.say(notice, notice.split()[0])
        self._show_standing([] if self.inputs.setup else self.inputs.standing_notices)
        for problem in self.settings.problems[self._problems_told :]:
            self._problems_told += 1
            self.messages.say(problem, bad=True)

    def _show_standing(self, notices: list[str]) -> None:
        for notice in set(self._standing) - set(notices):
            self.messages.withdraw(notice)
        for notice in notices:
            self.messages.say(notice, bad=True, seconds=math.inf)
        self._standing = notices

    def _keep_screenshot(self, picture: Any) -> None:
        path = folders.home() / "screenshots" / f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}.png"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(picture).save(path)
            self.inputs.notices.append(f"Screenshot saved as {path}")
        except OSError as error:
            self.inputs.notices.append(f"Screenshot not saved in {path.parent}: {error.strerror}")


@contextmanager
def open_shell(launch: Launch, settings: SettingsFile) -> Iterator[Shell]:
    """Takes the launch's screenshot at the end, and leaves nothing running, however it ends."""
    with ExitStack() as stack:
        screen = Screen(launch)
        stack.callback(screen.close)
        inputs = Inputs(settings, devices=not launch.frames)
        stack.callback(inputs.close)
        sound = None if launch.offscreen or launch.frames else stack.enter_context(closing(Sound(settings)))
        if threading.current_thread() is threading.main_thread():
            usual = signal.signal(signal.SIGTERM, lambda *_: screen.request_close())
            stack.callback(signal.signal, signal.SIGTERM, usual)
        yield Shell(launch, settings, screen, inputs, sound)
        if launch.screenshot:
            save_screenshot(screen.window, launch.screenshot)
