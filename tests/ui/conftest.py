import pytest

from bristle.scene.window import open_window, pixels
from bristle.ui.canvas import Canvas


@pytest.fixture
def window(request, opengl):
    window = open_window(getattr(request, "param", (640, 360)), offscreen=True)
    window.set_background_color(0, 0, 0)
    yield window
    window.destroy()


@pytest.fixture
def canvas(window):
    return Canvas(window)


@pytest.fixture
def drawn(window, canvas):
    """Gives the picture of whatever a function draws."""

    def picture(draw):
        canvas.begin()
        draw()
        canvas.finish()
        window.graphicsEngine.render_frame()
        return pixels(window) / 255

    return picture
