"""The SDL 2 that pygame ships, called directly: pygame wraps neither force feedback nor audio callbacks.

ctypes has no declarations to parse, and pygame itself is not imported, as either would slow the start.
"""

import ctypes
import sys
from ctypes import c_char_p, c_int, c_int16, c_int32, c_uint8, c_uint16, c_uint32, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bristle.definitions.base import printable

INIT_AUDIO, INIT_JOYSTICK, INIT_HAPTIC, INIT_GAMECONTROLLER = 0x10, 0x200, 0x1000, 0x2000
JOYSTICK_TYPE_WHEEL = 2
CONTROLLER_AXIS_MAX, CONTROLLER_BUTTON_MAX = 6, 21
HAPTIC_CONSTANT, HAPTIC_AUTOCENTER = 1 << 0, 1 << 13
HAPTIC_CARTESIAN, HAPTIC_STEERING_AXIS = 1, 3
AUDIO_F32LSB = 0x8120


class HapticDirection(ctypes.Structure):
    _fields_ = (("type", c_uint8), ("dir", c_int32 * 3))


class HapticConstant(ctypes.Structure):
    _fields_ = (
        ("type", c_uint16),
        ("direction", HapticDirection),
        ("length", c_uint32),
        *((name, c_uint16) for name in ("delay", "button", "interval")),
        ("level", c_int16),
        *((name, c_uint16) for name in ("attack_length", "attack_level", "fade_length", "fade_level")),
    )


class HapticEffect(ctypes.Union):
    _fields_ = (("constant", HapticConstant), ("_others", ctypes.c_uint64 * 9))  # SDL copies the whole union


class AudioSpec(ctypes.Structure):
    _fields_ = (
        ("freq", c_int),
        ("format", c_uint16),
        ("channels", c_uint8),
        ("silence", c_uint8),
        ("samples", c_uint16),
        ("padding", c_uint16),
        ("size", c_uint32),
        ("callback", c_void_p),
        ("userdata", c_void_p),
    )


SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "SetHint": (c_int, c_char_p, c_char_p),
    "InitSubSystem": (c_int, c_uint32),
    "QuitSubSystem": (None, c_uint32),
    "GetError": (c_char_p,),
    "NumJoysticks": (c_int,),
    "JoystickUpdate": (None,),
    "JoystickEventState": (c_int, c_int),
    "JoystickGetDeviceInstanceID": (c_int32, c_int),
    "JoystickGetDeviceType": (c_int, c_int),
    "JoystickGetDeviceVendor": (c_uint16, c_int),
    "JoystickGetDeviceProduct": (c_uint16, c_int),
    "JoystickNameForIndex": (c_char_p, c_int),
    "JoystickPathForIndex": (c_char_p, c_int),
    "JoystickOpen": (c_void_p, c_int),
    "JoystickClose": (None, c_void_p),
    "JoystickGetAttached": (c_int, c_void_p),
    "JoystickNumAxes": (c_int, c_void_p),
    "JoystickNumButtons": (c_int, c_void_p),
    "JoystickNumHats": (c_int, c_void_p),
    "JoystickGetAxis": (c_int16, c_void_p, c_int),
    "JoystickGetButton": (c_uint8, c_void_p, c_int),
    "JoystickGetHat": (c_uint8, c_void_p, c_int),
    "JoystickRumble": (c_int, c_void_p, c_uint16, c_uint16, c_uint32),
    "JoystickIsHaptic": (c_int, c_void_p),
    "IsGameController": (c_int, c_int),
    "GameControllerOpen": (c_void_p, c_int),
    "GameControllerClose": (None, c_void_p),
    "GameControllerGetAxis": (c_int16, c_void_p, c_int),
    "GameControllerGetButton": (c_uint8, c_void_p, c_int),
    "NumHaptics": (c_int,),
    "HapticOpenFromJoystick": (c_void_p, c_void_p),
    "HapticClose": (None, c_void_p),
    "HapticQuery": (ctypes.c_uint, c_void_p),
    "HapticSetAutocenter": (c_int, c_void_p, c_int),
    "HapticNewEffect": (c_int, c_void_p, ctypes.POINTER(HapticEffect)),
    "HapticUpdateEffect": (c_int, c_void_p, c_int, ctypes.POINTER(HapticEffect)),
    "HapticRunEffect": (c_int, c_void_p, c_int, c_uint32),
    "HapticDestroyEffect": (None, c_void_p, c_int),
    "OpenAudioDevice": (c_uint32, c_char_p, c_int, ctypes.POINTER(AudioSpec), c_void_p, c_int),
    "PauseAudioDevice": (None, c_uint32, c_int),
    "CloseAudioDevice": (None, c_uint32),
}


@cache
def load() -> Any:
    """Raises OSError where the library cannot be loaded."""
    spec = find_spec("pygame")
    if spec is None or spec.origin is None:
        raise OSError("pygame is not installed")
    folder = Path(spec.origin).parent
    # Elsewhere the library's name varies, but it can be reached through a module that links to it.
    path = folder / "SDL2.dll" if sys.platform == "win32" else next(folder.glob("base.*.so"))
    library = ctypes.CDLL(str(path))
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, f"SDL_{name}")
        function.restype, function.argtypes = result, arguments
    library.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")  # or it would swallow SIGTERM
    return library


def text(value: bytes | None) -> str:
    """A device chooses its own name, and must not be able to steer a terminal with it."""
    return printable((value or b"").decode(errors="replace").strip())[:120]


def error() -> str:
    return text(load().SDL_GetError())
