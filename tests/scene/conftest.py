import pytest

from bristle import Simulation
from bristle.scene.window import open_window


@pytest.fixture(scope="module")
def window(opengl):
    window = open_window((320, 180), offscreen=True)
    yield window
    window.destroy()


@pytest.fixture(scope="module")
def valley():
    return Simulation(track="valley")
