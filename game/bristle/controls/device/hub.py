"""Opens devices as they are plugged in, and lets go of them as they leave."""

import contextlib
import ctypes
import os
import sys
from pathlib import Path

import sdl2

from bristle.controls.device import evdev
from bristle.controls.device.joystick import Joystick
from bristle.controls.messages import text

SCAN_PERIOD = 0.5  # s
HINTS = {
    b"SDL_NO_SIGNAL_HANDLERS": b"1",  # or it would swallow SIGTERM
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": b"1",
    b"SDL_JOYSTICK_THREAD": b"1",  # on Windows, hot-plug needs a message loop
    b"SDL_JOYSTICK_RAWINPUT": b"0",  # through Windows' raw input, an Xbox pad may report only its triggers
    b"SDL_JOYSTICK_HIDAPI_PS4_RUMBLE": b"1",  # or these pads do not rumble over Bluetooth
    b"SDL_JOYSTICK_HIDAPI_PS5_RUMBLE": b"1",
}
Source = Joystick | evdev.EventDevice

if sys.platform == "darwin":
    _FOUNDATION = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
    _DEFAULT_MODE = ctypes.c_void_p.in_dll(_FOUNDATION, "kCFRunLoopDefaultMode")


class Hub:
    def __init__(self) -> None:
        self.sources: list[Source] = []
        self.problem = ""
        self._only = os.environ.get("BRISTLE_DEVICES", "")  # a part of the names of those to use
        self._instances: set[int] = set()
        self._nodes: dict[tuple[Path, int], evdev.EventNode | None] = {}
        self._scan_due = 0.0
        for hint, value in HINTS.items():
            sdl2.SDL_SetHint(hint, value)
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_JOYSTICK | sdl2.SDL_INIT_GAMECONTROLLER) < 0:
            raise OSError(text(sdl2.SDL_GetError()))
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_HAPTIC) < 0:
            self.problem = f"no force feedback: {text(sdl2.SDL_GetError())}"
        sdl2.SDL_JoystickEventState(0)  # nothing empties the queue

    def update(self, now: float) -> None:
        if sys.platform == "darwin":  # Xbox pads come by the main run loop, which SDL runs only for a window
            _FOUNDATION.CFRunLoopRunInMode(_DEFAULT_MODE, ctypes.c_double(0), False)
        sdl2.SDL_JoystickUpdate()
        self._read()
        if now >= self._scan_due:
            self._scan_due = now + SCAN_PERIOD
            self._scan_joysticks()
            self._scan_nodes()
            sdl2.SDL_JoystickUpdate()
            self._read()

    def _read(self) -> None:
        for source in [source for source in self.sources if not source.read()]:
            self._remove(source)

    def _scan_joysticks(self) -> None:
        present = {sdl2.SDL_JoystickGetDeviceInstanceID(i): i for i in range(sdl2.SDL_NumJoysticks())}
        for instance, index in present.items():
            name = text(sdl2.SDL_JoystickNameForIndex(index))
            if instance not in self._instances and self._only in name:
                try:
                    self._add(Joystick(index))
                except OSError as error:
                    self.problem = str(error)
        self._instances = set(present)
        for source in self.sources:
            if isinstance(source, Joystick) and source.state.wheel:
                source.refresh()

    def _scan_nodes(self) -> None:
        with contextlib.suppress(FileNotFoundError):  # one has just left
            keys = [(path, path.stat().st_ino) for path in evdev.nodes()]
            self._nodes = {k: self._nodes[k] if k in self._nodes else evdev.describe(k[0]) for k in keys}
        for node in filter(None, self._nodes.values()):
            states = [source.state for source in self.sources]
            # SDL reads some pads by another path.
            taken = any(s.path == node.path or (s.pad and s.identity.startswith(node.model)) for s in states)
            if not taken and self._only in node.name:
                with contextlib.suppress(OSError):  # its permissions may be yet to come
                    self._add(evdev.EventDevice(node))

    def _add(self, source: Source) -> None:
        for other in list(self.sources):
            if isinstance(other, evdev.EventDevice) and other.state.path == source.state.path:
                self._remove(other)  # SDL has found it after all
        identity, twins = source.state.identity, 1
        while any(other.state.identity == source.state.identity for other in self.sources):
            twins += 1
            source.state.identity = f"{identity}+{twins}"
        self.sources.append(source)

    def _remove(self, source: Source) -> None:
        self.sources.remove(source)
        source.close()

    def close(self) -> None:
        for source in list(self.sources):
            self._remove(source)
