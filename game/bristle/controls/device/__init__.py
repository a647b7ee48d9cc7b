"""The device process: it owns every joystick and all force safety, apart from any stall in the game."""

import os

import sdl2dll

# PySDL2 reads this as it loads. Left to itself it warns, or takes an SDL that was meant for another program.
os.environ["PYSDL2_DLL_PATH"] = sdl2dll.get_dllpath()
