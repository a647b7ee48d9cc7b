"""The sound output of pygame's SDL, called directly.

pygame's own wrapper calls back into Python, so the sound would break up whenever the game held the GIL.
"""

import ctypes
import sys
from ctypes import c_char_p, c_int, c_uint8, c_uint16, c_uint32, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path

INIT_AUDIO, AUDIO_F32LSB = 0x10, 0x8120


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


@cache
def load() -> ctypes.CDLL:
    """Raises OSError where the library cannot be loaded. Importing pygame would slow the start."""
    spec = find_spec("pygame")
    if spec is None or spec.origin is None:
        raise OSError("pygame is not installed")
    folder = Path(spec.origin).parent
    # Elsewhere the library's name varies, but it can be reached through a module that links to it.
    path = folder / "SDL2.dll" if sys.platform == "win32" else next(folder.glob("base.*.so"))
    library = ctypes.CDLL(str(path))
    library.SDL_GetError.restype = c_char_p
    library.SDL_OpenAudioDevice.argtypes = c_char_p, c_int, ctypes.POINTER(AudioSpec), c_void_p, c_int
    library.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")  # or it would swallow SIGTERM
    return library


def error() -> str:
    return str(load().SDL_GetError().decode(errors="replace"))
