"""The instruments that lie over the picture, in a drive or a replay."""

import numpy as np

from bristle.core.world import World
from bristle.definitions.settings import Display
from bristle.definitions.setup import Setup
from bristle.ui.canvas import Canvas, Rect
from bristle.ui.dial import Dial
from bristle.ui.map import MINIMAP_RADIUS, Map
from bristle.ui.theme import ACCENT, BAD, DIM, FAINT, GLASS, LABEL
from bristle.ui.tyre_view import TyreView
from bristle.ui.widgets import MARGIN, bar


class Hud:
    def __init__(self, canvas: Canvas, setup: Setup, world: World) -> None:
        self._canvas = canvas
        self.map = Map(canvas, world, setup.surfaces) if world.bounds else None
        self.set_car(setup)

    def set_car(self, setup: Setup) -> None:
        self._dial = Dial(self._canvas, setup.car, setup.assists)
        self._tyre_view = TyreView(self._canvas, setup.car, setup.tyres, setup.surfaces)

    def draw(
        self, sample: np.void, display: Display, ghost: np.void | None = None, above: float = 0.0
    ) -> None:
        """`above` leaves room along the foot of the screen."""
        if display.hud:
            self._dial.draw(sample, display.units, above)
            if self.map:
                self.map.draw_minimap(sample, ghost, above)
        if display.tyre_view:
            self._tyre_view.draw(sample)

    def draw_force_meter(self, level: float, clipping: bool) -> None:
        canvas = self._canvas
        rect = Rect(MARGIN + 2 * MINIMAP_RADIUS, canvas.height - MARGIN - 20, 172, 20)
        canvas.box(rect, GLASS, 6)
        canvas.text("FORCE", rect.x + 8, rect.y + 10, LABEL, DIM)
        bar(canvas, Rect(rect.x + 56, rect.y + 7, 92, 6), 0.5, 0.5 - level / 2, BAD if clipping else ACCENT)
        canvas.disc(rect.x + 160, rect.y + 10, 5, BAD if clipping else FAINT)
