"""Cones are no part of the physics: the picture finds when a car hits one, and throws it."""

import math
from collections.abc import Iterable

import numpy as np

from bristle.core.world import World
from bristle.definitions.base import GRAVITY
from bristle.scene.cars.layout import Layout
from bristle.scene.gpu import Shape
from bristle.scene.landscape.sight import Sight
from bristle.scene.landscape.wilds import INSTANCE_COLUMNS
from bristle.scene.mesh import Array, box, join, lathe
from bristle.scene.pose import Pose
from bristle.scene.stage import Layer, Pass, Stage

_ORANGE, _TINTED, _WHITE = (1.0, 0.42, 0.1), (1, 1, 1, 1), (0.95, 0.95, 0.92, 0)
_LYING = 1.8  # rad from upright
_LONGEST_FLIGHT = 2.0  # s


class Cones:
    def __init__(self, stage: Stage, world: World, sight: float) -> None:
        self._world = world
        self._standing = np.array(
            [
                (p.x, p.y, p.z, p.size[2], *(p.colour or _ORANGE), p.heading, 0, 0, sight)
                for p in world.props
                if p.kind == "cone"
            ],
            np.float32,
        ).reshape(-1, 11)
        self.rows = self._standing.copy()
        self._hits: dict[int, tuple[float, float, Array]] = {}  # when, for how long it flies, and to where
        self._seen = np.empty(0, int)
        self._clear: dict[int, tuple[float, float, float]] = {}  # by car: x, y and radius with no cone in
        self._time = 0.0
        sides = 10 if stage.quality.level else 5
        bands = [
            ((0.27, 0), (0.18, 0.42), _TINTED),
            ((0.18, 0.42), (0.125, 0.68), _WHITE),
            ((0.125, 0.68), (0.05, 1), _TINTED),
        ]
        mesh = join(
            [
                box((0, 0, 0.025), (0.62, 0.62, 0.05), _TINTED),
                *(lathe([low, high], sides, colour) for low, high, colour in bands),
            ]
        )
        self._shape = Shape.of(mesh, INSTANCE_COLUMNS)
        if len(self.rows):
            stage.add(self._shape, "solid INSTANCED", Layer.PROPS, (Pass.MAIN, Pass.MIRROR))

    def choose(self, sight: Sight) -> None:
        self._seen = np.flatnonzero(sight.distances(self.rows[:, 0], self.rows[:, 1], 0.0) < self.rows[:, 10])
        self._shape.set_instances(self.rows[self._seen])

    def update(self, time: float, cars: Iterable[tuple[Pose, Layout]]) -> None:
        if not len(self.rows):
            return
        before, self._time = self._time, time
        for number, (pose, layout) in enumerate(cars if 0 < time - before < 0.5 else ()):
            x, y, _ = pose.position.tolist()
            *middle, radius = self._clear.get(number, (x, y, 0.0))
            if math.dist((x, y), middle) + layout.length >= radius:
                self._clear[number] = x, y, np.hypot(self._standing[:, 0] - x, self._standing[:, 1] - y).min()
                self._strike(pose, layout, time - before)
        moving = [
            index for index, (when, _, _) in self._hits.items() if min(before, time) <= when + _LONGEST_FLIGHT
        ]
        for index in moving:
            self._fly(index, time)
        if moving:
            self._shape.set_instances(self.rows[self._seen])

    def _strike(self, pose: Pose, layout: Layout, dt: float) -> None:
        """The body is swept back over the frame, so that none is missed at speed."""
        local = (self._standing[:, :3] - pose.position) @ pose.axes.T + layout.mass_centre
        travel = pose.axes @ pose.velocity * dt
        reach = np.array([layout.length / 2 + 0.15, layout.half_width + 0.15, 0.7]) + np.abs(travel) / 2
        for index in np.flatnonzero((np.abs(local + travel / 2) < reach).all(axis=1)).tolist():
            if index not in self._hits:
                speed = float(np.linalg.norm(pose.velocity))
                flight = min(_LONGEST_FLIGHT, 0.35 + 0.045 * speed)
                aside = pose.axes[1] * (0.25 * speed + 1) * local[index, 1] / reach[1]
                x, y, z = self._standing[index, :3] + (pose.velocity * 1.1 + aside) * flight
                self._hits[index] = (
                    pose.time,
                    flight,
                    np.array([x, y, self._world.ground(x, y, z + 2)["z"]]),
                )

    def _fly(self, index: int, time: float) -> None:
        when, flight, landing = self._hits[index]
        row = self.rows[index]
        row[:] = self._standing[index]
        if time < when:
            del self._hits[index]
            return
        share, path = min(1.0, (time - when) / flight), landing - row[:3]
        row[:3] += path * share
        row[2] += GRAVITY / 2 * flight**2 * share * (1 - share) + 0.3 * row[3] * share
        row[7], row[9] = np.arctan2(path[1], path[0]), (_LYING + 2 * np.pi * int(2 * flight)) * share
