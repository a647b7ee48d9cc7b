"""Watches a recording: play, scrub, slow down, step, and take over."""

import numpy as np
from msgspec.structs import replace

from bristle.app.blend import blend
from bristle.app.shell import Shell
from bristle.core.library import STEP_RATE
from bristle.recording.trace import speeds
from bristle.sim.playback import Playback
from bristle.sim.simulation import Simulation
from bristle.ui.canvas import RIGHT, Rect
from bristle.ui.dial import SPEED_UNITS
from bristle.ui.theme import BODY, COOL, DIM, LABEL, SMALL
from bristle.ui.timeline import HEIGHT, Timeline
from bristle.ui.widgets import MARGIN, Hint, panel

RATES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8)
_SCRUB_RATE, _SCRUB_DOUBLES = 3.0, 1.0  # times the playing rate at first; s in which that doubles
_GEARS = {-1: "reverse", 0: "neutral"}
_HINTS = (
    (("tyre_view",), "tyres"),
    (("free_camera",), "fly"),
    (("camera",), "camera"),
    (("pressure_down", "pressure_up"), "step"),
    (("brake", "throttle"), "speed"),
    (("left", "right"), "scrub"),
    (("handbrake",), "play"),
    (("take_over",), "take over"),
    (("pause",), "leave"),
)


class Picture:
    """The cars and the instruments at a point on the tape, as both the viewer and a video show them."""

    def __init__(self, shell: Shell, playback: Playback) -> None:
        self._shell, self._playback = shell, playback
        self._ghost_car: object = None
        self.tyre_view = shell.settings.value.display.tyre_view

    def draw(self, steps: float, elapsed: float, heard: bool, above: float = 0.0) -> np.void:
        shell, playback = self._shell, self._playback
        sample, sim = blend(*playback.car.at(steps)), playback.car.sim
        shell.show(sim.setup, sim.world, sim.ruts)
        ghost = blend(*playback.what_if.at(steps)) if playback.what_if else None
        if playback.what_if and (setup := playback.what_if.sim.setup) is not self._ghost_car:
            self._ghost_car = setup
            shell.scene.set_ghost_car((setup.car, setup.tyres))
        shell.draw_scene(sample, elapsed, () if ghost is None else (ghost,), heard, under=above)
        if not shell.cameras.free:
            display, tyres = shell.settings.value.display, self.tyre_view
            crowded = tyres and above > 0  # the tyres take the dial's and the map's place
            shell.hud.draw(
                sample, replace(display, tyre_view=tyres, hud=display.hud and not crowded), ghost, above
            )
        if ghost is not None:
            self._draw_what_if(sample, ghost)
        return sample

    def _draw_what_if(self, sample: np.void, ghost: np.void) -> None:
        canvas, units = self._shell.canvas, self._shell.settings.value.display.units
        rect = Rect(MARGIN, MARGIN, 272, 84)
        apart = np.sqrt(sum((ghost[axis] - sample[axis]) ** 2 for axis in "xyz"))
        faster = (ghost["speed"] - sample["speed"]) * SPEED_UNITS[units]
        panel(canvas, rect)
        canvas.text("THE GHOST: WHAT IF", rect.x + 14, rect.y + 18, LABEL, COOL)
        canvas.text(str(self._playback.changes), rect.x + 14, rect.y + 42, BODY, room=rect.width - 28)
        canvas.text(f"{apart:.1f} m apart", rect.x + 14, rect.y + 66, SMALL, DIM)
        canvas.text(f"{faster:+.1f} {units}", rect.x + rect.width - 14, rect.y + 66, SMALL, DIM, RIGHT)


class Viewer:
    def __init__(self, shell: Shell, playback: Playback, start: float = 0.0) -> None:
        self.taken: Simulation | None = None  # once the player takes over
        self.steps = min(start * STEP_RATE, playback.steps)
        self.playing, self.rate = True, 1.0
        self.sample = playback.car.at(self.steps)[1]
        self._shell, self._playback = shell, playback
        self._picture = Picture(shell, playback)
        self._picture.tyre_view = not playback.what_if  # the cards would hide a ghost alongside
        shell.show(playback.car.sim.setup, playback.car.sim.world, playback.car.sim.ruts)
        self._leaving = self._dragging = False
        self._scrubbed = 0.0  # s that a key has been held
        tape, seconds = playback.car.tape, playback.steps / STEP_RATE
        events = [
            (at / STEP_RATE, type(event).__name__) for at, event in tape.events if 0 < at < playback.steps
        ]
        caption = "as driven" if playback.as_driven else ""
        self._timeline = Timeline(shell.canvas, seconds, speeds(tape, playback.steps, 300), events, caption)
        label = shell.inputs.keyboard.label
        self._hints: list[Hint] = [([label(action) for action in actions], what) for actions, what in _HINTS]
        shell.inputs.mode, shell.message_span = "watching", None
        shell.screen.hide_pointer(False)
        for note in playback.notes:
            shell.messages.say(note, bad=True)

    def frame(self, elapsed: float) -> bool:
        shell = self._shell
        for action in shell.inputs.pressed():
            self._act(action)
        scrubbing = self._follow_mouse() or self._follow_keys(elapsed)
        if self.playing and not scrubbing:
            self._go(self.steps + self.rate * elapsed * STEP_RATE)
            self.playing = self.steps < self._playback.steps
        self.sample = self._picture.draw(
            self.steps, elapsed, self.playing and not scrubbing and self.rate == 1, HEIGHT
        )
        units, gear = shell.settings.value.display.units, int(self.sample["gear"])
        readout = (
            f"{self.sample['speed'] * SPEED_UNITS[units]:.0f} {units} in {_GEARS.get(gear, f'gear {gear}')}"
        )
        self._timeline.draw(
            self.steps / STEP_RATE, self.rate, self.playing, self.sample, readout, self._hints
        )
        return not self._leaving

    def _act(self, action: str) -> None:
        match action:
            case "handbrake":
                self._play_or_pause()
            case "throttle" | "brake" if not self._shell.cameras.free:
                index = RATES.index(self.rate) + (1 if action == "throttle" else -1)
                self.rate = RATES[min(max(index, 0), len(RATES) - 1)]
            case "pressure_up" | "pressure_down":
                self.playing = False
                self._go(round(self.steps) + (1 if action == "pressure_up" else -1))
            case "tyre_view":
                self._picture.tyre_view = not self._picture.tyre_view
            case "reset":
                self._go(0)
            case "take_over":
                self.taken, self._leaving = self._playback.car.take_over(self.steps), True
                self._shell.scene.set_ghost_car(None)
            case "pause":
                self._leaving = True
            case _:
                self._shell.act(action)

    def _play_or_pause(self) -> None:
        self.playing = not self.playing
        if self.steps == self._playback.steps:
            self._go(0)

    def _follow_mouse(self) -> bool:
        pointer, timeline = self._shell.pointer, self._timeline
        pressed = False
        for click in self._shell.clicks:
            if click == "mouse1" and pointer and timeline.rect.holds(*pointer):
                self._shell.end_drag()  # the free camera stays still
                pressed = self._dragging = timeline.track.holds(*pointer)
                if timeline.button.holds(*pointer):
                    self._play_or_pause()
            elif click == "mouse1-up":
                self._dragging = False
            elif click.startswith("wheel"):
                self._go(self.steps + self.rate * STEP_RATE * (1 if click == "wheel_down" else -1))
        if pointer and (pressed or self._dragging):
            self._go(timeline.seconds_at(pointer[0]) * STEP_RATE)
        return self._dragging

    def _follow_keys(self, elapsed: float) -> bool:
        held = self._shell.inputs.held
        direction = -held("rewind") or (0 if self._shell.cameras.free else held("right") - held("left"))
        self._scrubbed = min(self._scrubbed + elapsed, 6) if direction else 0.0
        rate = self.rate * _SCRUB_RATE * 2 ** (self._scrubbed / _SCRUB_DOUBLES)
        self._go(self.steps + direction * rate * elapsed * STEP_RATE)
        return bool(direction)

    def _go(self, steps: float) -> None:
        self.steps = min(max(steps, 0), self._playback.steps)
