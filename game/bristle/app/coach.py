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
_BOGGED = {"pressure_down": "Let air out", **_STUCK}
_STALLED = {"starter": "Start the engine"}
_FLYING = {
    "throttle brake left right": "Fly",
    "look_left look_right": "Sideways",
    "shift_up shift_down": "Up, down",
    "free_camera": "Back",
}
_ALL = {name: action.label for name, action in ACTIONS.items() if name not in H_GEARS}
_UNDER_TIMES = (MARGIN, 134.0)
_BOGGED_DEPTH = 0.03  # m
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
        if self.all_shown:
            self._keep(_ALL, lambda hints: draw_key_card(canvas, "Keys", hints, 3))
        elif wanted := self._wanted(sample, driving):
            if wanted is _FIRST:
                self._keep(
                    wanted, lambda hints: draw_key_card(canvas, "How to drive", hints, 1, _UNDER_TIMES)
                )
            else:
                self._keep(wanted, lambda hints: draw_key_strip(canvas, hints, canvas.height - MARGIN - 19))

    def _wanted(self, sample: np.void, driving: bool) -> dict[str, str]:
        display = self._stage.settings.value.display
        if self._stage.cameras.free:
            return _FLYING
        if not (driving and display.hud):
            return {}
        if sample["stalled"]:
            return _STALLED
        if self._stuck > _STUCK_AFTER:
            return _BOGGED if sample["sinkage"].max() > _BOGGED_DEPTH else _STUCK
        if not (display.keys_learnt or display.tyre_view):
            return _FIRST
        return _USUAL if self._driven < _REMINDED_FOR else {}

    def _keep(self, wanted: dict[str, str], draw: Callable[[list[Hint]], None]) -> None:
        state = (wanted, self._stage.settings.value.keys)
        self._stage.canvas.keep("keys", state, lambda: draw(self._hints(wanted)))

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
