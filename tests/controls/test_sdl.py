import ctypes

from bristle.controls import sdl


def offsets(structure):
    return [getattr(structure, name).offset for name, _ in structure._fields_]


def test_structs_are_laid_out_as_in_sdls_headers():
    """These are a C compiler's figures, and the same for 64-bit Linux, Windows and macOS."""
    assert offsets(sdl.HapticDirection) == [0, 4]
    assert offsets(sdl.HapticConstant) == [0, 4, 20, 24, 26, 28, 30, 32, 34, 36, 38]
    assert offsets(sdl.AudioSpec) == [0, 4, 6, 7, 8, 10, 12, 16, 24]
    assert (ctypes.sizeof(sdl.HapticEffect), ctypes.sizeof(sdl.AudioSpec)) == (72, 32)
