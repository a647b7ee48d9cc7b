"""Tells the player the keys: the few that matter at first, and all of them when asked."""

from collections.abc import Callable

import numpy as np

from bristle.app.stage import Stage
from bristle.controls.actions import ACTIONS, H_GEARS
from bristle.ui.notices import draw_key_card, draw_key_strip
from bristle.ui.widgets import MARGIN, Hint

_FIRST = {
    "throttle": "Accelerate",
    "brake": "Brake, reverse",
    "left right": "Steer",
    "handbrake": "Handbrake",
    "reset": "Back on the road",
    "rewind": "Hold to rewind",
    "tyre_view": "Tyre view",
    "pause": "Cars, places, weather",
}
_USUAL = {"reset": "Reset", "camera": "Camera", "tyre_view": "Tyres", "help": "Keys", "pause": "Menu"}
_STUCK = {"reset": "Back on the road", "rewind": "Hold to rewind"}
_FLYING = {
    "throttle brake left right": "Fly",
    "look_left look_right": "Sideways",
    "shift_up shift_down": "Up, down",
    "free_camera": "Back",
}
_ALL = {name: action.label for name, action in ACTIONS.items() if name not in H_GEARS}
_LEARNT_AFTER, _REMINDED_FOR, _STUCK_AFTER = 6.0, 12.0, 3.0  # s


class Coach:
    def __init__(self, stage: Stage) -> None:
        self.all_shown = False
        self._stage = stage
        self._driven = self._stuck = 0.0

    def draw(self, sample: np.void, elapsed: float, driving: bool) -> None:
        stage, canvas = self._stage, self._stage.canvas
        moving, display = sample["speed"] > 1, stage.settings.value.display
        overturned = abs(sample["roll"]) > 1.2 or abs(sample["pitch"]) > 1.2
        self._driven += elapsed * moving
        self._stuck = (
            self._stuck + elapsed if not moving and (overturned or sample["throttle"] > 0.5) else 0.0
        )
        if driving and self._driven > _LEARNT_AFTER and not display.keys_learnt:
            stage.settings.set("display.keys_learnt", True)
        foot = canvas.height - MARGIN
        if self.all_shown:
            self._keep("all", lambda: draw_key_card(canvas, "Keys", self._hints(_ALL), 3))
        elif stage.cameras.free:
            self._keep("fly", lambda: draw_key_strip(canvas, self._hints(_FLYING), foot - 19))
        elif not (driving and display.hud):
            return
        elif self._stuck > _STUCK_AFTER:
            self._keep("stuck", lambda: draw_key_strip(canvas, self._hints(_STUCK), foot - 50))
        elif not (display.keys_learnt or display.tyre_view):
            self._keep(
                "first", lambda: draw_key_card(canvas, "How to drive", self._hints(_FIRST), 1, (MARGIN, 134))
            )
        elif self._driven < _REMINDED_FOR:
            self._keep("usual", lambda: draw_key_strip(canvas, self._hints(_USUAL), foot - 19))

    def _keep(self, which: str, draw: Callable[[], None]) -> None:
        self._stage.canvas.keep("keys", (which, self._stage.settings.value.keys), draw)

    def _hints(self, wanted: dict[str, str]) -> list[Hint]:
        """The first key of each action, and the second too for a pedal or the steering on its own."""
        keyboard, hints = self._stage.inputs.keyboard, list[Hint]()
        for names, what in wanted.items():
            actions = names.split()
            most = 2 if actions[0] in ("throttle", "brake", "left", "right") and len(actions) == 1 else 1
            keys = [keyboard.printed(key) for action in actions for key in keyboard.keys(action)[:most]]
            if keys:
                hints.append((keys, what))
        return hints
