"""The keyboard, by the keys' positions, so that WASD is ZQSD on a French one."""

from collections import deque
from collections.abc import Callable
from typing import Any

from bristle.controls.actions import ALL_ACTIONS, rivals
from bristle.definitions.base import InputError
from bristle.formats.settings import SettingsFile

_SIGNS = {"arrow_up": "↑", "arrow_down": "↓", "arrow_left": "←", "arrow_right": "→", "escape": "Esc"}
_SIGNS |= {"lshift": "Shift", "rshift": "Right Shift", "lcontrol": "Ctrl", "rcontrol": "Right Ctrl"}


class Keyboard:
    def __init__(self, settings: SettingsFile) -> None:
        self.focused = True
        self.held: frozenset[str] = frozenset()  # actions; replaced whole, as the physics thread reads it
        self.presses: deque[set[str]] = deque(maxlen=64)  # for each key struck, its actions
        self._settings = settings
        self._down: dict[str, set[str]] = {}
        self._captor: Callable[[str], None] | None = None
        self._window: Any = None

    def listen(self, base: Any) -> None:
        """Takes keys and focus from a ShowBase's window, if it has one."""
        from direct.showbase.DirectObject import DirectObject

        if not base.buttonThrowers:
            return
        self._window = base.win
        thrower = base.buttonThrowers[0].node()
        thrower.set_raw_button_down_event("key-down")
        thrower.set_raw_button_up_event("key-up")
        listener = DirectObject()
        listener.accept("key-down", self.press)
        listener.accept("key-up", self.release)
        listener.accept("window-event", self._window_changed)

    def _window_changed(self, window: Any) -> None:
        state = window.get_properties()
        self.focus((state.foreground or not state.has_foreground()) and not state.minimized)

    def focus(self, focused: bool) -> None:
        """A key let go in another window is never reported, so all are let go with the focus."""
        self.focused = focused
        if not focused:
            self._down.clear()
            self.held = frozenset()

    def press(self, key: str) -> None:
        if key in self._down:  # the system's auto-repeat
            return
        if self._captor:
            captor, self._captor = self._captor, None
            self._down[key] = set()
            if key in self.keys("cut_force"):
                self.presses.append({"cut_force"})
            captor(key)
            return
        self._down[key] = {action for action in ALL_ACTIONS if key in self.keys(action)}
        self.held |= self._down[key]
        self.presses.append(self._down[key])

    def release(self, key: str) -> None:
        self._down.pop(key, None)
        self.held = frozenset().union(*self._down.values())

    def keys(self, action: str) -> tuple[str, ...]:
        chosen, usual = self._settings.value.keys, ALL_ACTIONS[action]
        if action in chosen:
            return tuple(key.lower() for key in chosen[action])
        taken = {key.lower() for keys in chosen.values() for key in keys} if usual.yields else ()
        return tuple(key for key in usual.keys if key not in taken)

    def label(self, action: str, separator: str = " / ") -> str:
        """An action's keys, by what is printed on them on this keyboard."""
        return separator.join(map(self.printed, self.keys(action)))

    def printed(self, key: str) -> str:
        if self._window and len(key) == 1:
            layout = self._window.get_keyboard_map()
            mapped = layout.get_mapped_button(key)
            key = layout.get_mapped_button_label(key) or (mapped.name if mapped else key)
        return _SIGNS.get(key) or key.replace("_", " ").capitalize()

    def capture(self, captor: Callable[[str], None] | None) -> None:
        """Gives the next key to `captor` and not to its action. None stops waiting."""
        self._captor = captor

    def bind(self, action: str, key: str) -> None:
        """Makes this the action's first key, and takes it from any other. The action keeps one more."""
        if action != "cut_force" and self.keys("cut_force") == (key,):
            raise InputError(f"{self.printed(key)} cuts the wheel's force. Give that another key first")
        for other in rivals(action):
            if other != action and key in self.keys(other):
                self._settings.set(("keys", other), [kept for kept in self.keys(other) if kept != key])
        others = [kept for kept in self.keys(action) if kept != key]
        self._settings.set(("keys", action), [key, *others[-1:]] if len(self.keys(action)) > 1 else [key])

    def restore_defaults(self) -> None:
        for action in ALL_ACTIONS.keys() & self._settings.value.keys:
            self._settings.set(("keys", action), None)
