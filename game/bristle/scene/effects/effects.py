"""Drives every effect from the tyres, on the simulation's clock."""

import math
from collections.abc import Sequence

import numpy as np

from bristle.core.world import World
from bristle.definitions.surface import Surface
from bristle.definitions.tyre import TyreSet
from bristle.scene.effects.contact import Contact, contacts
from bristle.scene.effects.marks import Marks
from bristle.scene.effects.particles import LONGEST_LIFE, Particles
from bristle.scene.effects.ruts import Ruts, RutSource
from bristle.scene.gpu import Shape
from bristle.scene.landscape.cover import Cover, is_sticky
from bristle.scene.mesh import DETAIL, Array, Mesh
from bristle.scene.pose import Pose
from bristle.scene.stage import SQUARE, Layer, Row, Stage


class Effects:
    def __init__(
        self, stage: Stage, world: World, surfaces: Sequence[Surface], cover: Cover, ruts: RutSource | None
    ) -> None:
        self._surfaces, self._frame = surfaces, stage.frame
        self._ruts = Ruts(stage, world, cover, ruts)
        self.marks, self.particles = Marks(stage, self._ruts.reach), Particles(stage)
        self._rain = Shape.of(_raindrops(stage.quality.raindrops))
        stage.add(self._rain, "rain", Layer.PARTICLES)[0].set_two_sided(True)
        self.dirt = np.zeros(4)  # on the car: its colour, and how much

    def update(self, pose: Pose, tyres: TyreSet, origin: Array, dt: float) -> None:
        """`dt` is negative in a rewind, which takes back what came after."""
        self._rain.show(bool(pose.sample["rain_mm_h"] > 0))
        touching, wetness = contacts(pose, tyres, self._surfaces), float(pose.sample["wetness"])
        self._frame[Row.SHEEN, 0] = wetness * sum(contact.surface.kind == "hard" for contact in touching) / 4
        self._ruts.update(pose, touching, origin)
        if dt > 0:
            self.marks.lay(pose, touching, wetness, pose.time)
            self.particles.emit(pose, touching, wetness, pose.time, dt)
            self._soil(touching, dt)
        elif dt < 0:
            self.marks.lift()
            self.marks.trail.keep(-math.inf, pose.time)
        if dt:
            self.particles.trail.keep(pose.time - LONGEST_LIFE, pose.time + 0.01)

    def clear(self) -> None:
        self.marks.lift()
        self._ruts.refresh()
        for trail in (self.marks.trail, self.particles.trail):
            trail.keep(math.inf, math.inf)

    def shift(self, offset: Array) -> None:
        self.marks.lift()
        self._ruts.refresh()
        for trail in (self.marks.trail, self.particles.trail):
            trail.shift(offset)

    def _soil(self, touching: list[Contact], dt: float) -> None:
        """Loose ground dirties the car, and water washes it."""
        for contact in touching:
            rolled = abs(contact.roll_speed) * dt
            if contact.surface.kind != "hard":
                gain = min(1.0, rolled * (0.003 if is_sticky(contact.surface) else 0.0001))
                amount = self.dirt[3]
                self.dirt[:3] += (contact.surface.colour - self.dirt[:3]) * gain / (gain + amount + 1e-9)
                self.dirt[3] = amount + gain * (1 - amount)
            elif contact.water_mm and self.dirt[3]:
                self.dirt[3] *= math.exp(-rolled * min(contact.water_mm, 50) * 0.0004)


def _raindrops(count: int) -> Mesh:
    """`detail` is a drop's place in a box that travels with the eye, and how heavy a rain it needs."""
    drops = Mesh(
        np.tile(SQUARE.vertices, (count, 1)),
        (SQUARE.triangles + 4 * np.arange(count)[:, None, None]).reshape(-1, 3),
    )
    return drops.having(DETAIL, np.random.default_rng(4).random((count, 4)).repeat(4, axis=0))
