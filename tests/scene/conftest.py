import pytest

from bristle import Simulation
from bristle.definitions.base import StartError
from bristle.scene.window import open_window
from support import missing


@pytest.fixture(scope="module")
def window():
    try:
        window = open_window((320, 180), offscreen=True)
    except StartError:
        missing("OpenGL without a display (libegl1, libgl1-mesa-dri)")
    yield window
    window.destroy()


@pytest.fixture(scope="module")
def valley():
    return Simulation(track="valley")
