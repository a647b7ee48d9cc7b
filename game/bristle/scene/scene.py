"""The whole 3D picture, drawn from samples."""

import math
from collections.abc import Sequence

import numpy as np

from bristle.core.world import World
from bristle.definitions.car import Car
from bristle.definitions.setup import Setup
from bristle.definitions.tyre import TyreSet
from bristle.scene.cameras import Cameras, Mounts, Shot
from bristle.scene.cars.drawn import CarLook, DrawnCar
from bristle.scene.effects.effects import Effects
from bristle.scene.effects.ruts import RutSource
from bristle.scene.landscape.landscape import Landscape
from bristle.scene.landscape.sight import Sight
from bristle.scene.light import Light
from bristle.scene.mesh import Array
from bristle.scene.options import QUALITIES, Graphics, View
from bristle.scene.pose import Pose, Sample
from bristle.scene.stage import Pass, Row, Stage, projection
from bristle.scene.window import Window

_LONGEST_FRAME = 1.0  # s of the drive; more is a jump
_ORIGIN_STEP = 2000.0  # m: on an endless plane the origin follows the car, for single precision's sake
_DEFAULT_VIEW = View()


class Scene:
    _car: DrawnCar

    def __init__(
        self, window: Window, setup: Setup, world: World, graphics: Graphics, ruts: RutSource | None = None
    ) -> None:
        self._window, self._world, self._surfaces, self._ruts = window, world, setup.surfaces, ruts
        self._graphics = graphics
        self._origin = np.zeros(3)
        self._slide = (0.0, 0.0)
        self._last: Pose | None = None
        self._ghost_car: tuple[Car, TyreSet] | None = None
        self._build(setup.car, setup.tyres)
        self._cameras = Cameras(world, self._mounts())
        self.shot: Shot | None = None  # the latest

    def set_graphics(self, graphics: Graphics) -> None:
        """A new scale is immediate; a new quality builds the scene again."""
        before, self._graphics = self._graphics, graphics
        if graphics.quality != before.quality:
            self._stage.destroy()
            self._build(self._car.look.car, self._car.look.tyres)

    def set_car(self, car: Car, tyres: TyreSet) -> None:
        if self._car.look.refit(car, tyres):
            return
        self._car.destroy()
        self._car = DrawnCar(self._stage, CarLook(self._stage, car, tyres))
        self._cameras.mounts = self._mounts()
        self._effects.dirt[3] = 0
        self._drop_ghosts()

    def set_ghost_car(self, fitted: tuple[Car, TyreSet] | None) -> None:
        """With None, as at first, ghosts look like the car."""
        self._ghost_car = fitted
        self._drop_ghosts()

    def cut(self) -> None:
        """After a jump in time or place: the camera arrives at once, and marks and smoke are gone."""
        self._last = None
        self._effects.clear()

    def update(
        self, sample: Sample, dt: float, view: View = _DEFAULT_VIEW, ghosts: Sequence[Sample] = ()
    ) -> None:
        """Readies the next frame. `dt` is the time by the wall since the last."""
        stage, pose = self._stage, self._pose(sample)
        drive_dt = self._advance(pose)
        stage.fit(self._graphics.scale)
        previous, shot = self.shot, self._cameras.shoot(pose, view, abs(drive_dt), dt)
        self.shot = shot
        self._light.set_weather(
            float(sample["rain_mm_h"]), float(sample["wetness"]), float(sample["level_water_mm"]), dt
        )
        stage.frame[Row.CLOCK, 0] = pose.time
        if previous and 0 < drive_dt < math.inf:
            stage.frame[Row.CLOCK, 1:] = (shot.eye - previous.eye) / drive_dt
        left = math.exp(-dt / 0.09)
        self._slide = (
            view.shift + (self._slide[0] - view.shift) * left,
            view.lift + (self._slide[1] - view.lift) * left,
        )
        self._aim(shot, pose)
        self._effects.update(
            pose, self._car.look.tyres, self._origin, 0.0 if drive_dt == math.inf else drive_dt
        )
        self._landscape.cones.update(pose, self._car.look.model.layout)
        self._car.place(pose)
        self._car.work_controls(pose, view.camera == "cockpit", view.steering_wheel, self._effects.dirt)
        self._place_ghosts(ghosts)

    def destroy(self) -> None:
        self._stage.destroy()

    def _build(self, car: Car, tyres: TyreSet) -> None:
        self._stage = stage = Stage(self._window, QUALITIES[self._graphics.quality])
        self._light = Light(stage)
        self._landscape = Landscape(stage, self._light, self._world, self._surfaces)
        self._effects = Effects(stage, self._world, self._surfaces, self._landscape.cover, self._ruts)
        self._car = DrawnCar(stage, CarLook(stage, car, tyres))
        self._ghosts: list[DrawnCar] = []

    def _mounts(self) -> Mounts:
        model, layout = self._car.look.model, self._car.look.model.layout
        return Mounts(
            model.eye, model.bonnet, layout.length, layout.height - layout.mass_centre[2], layout.height
        )

    def _pose(self, sample: Sample) -> Pose:
        pose = Pose(sample, self._origin)
        if not self._world.bounds and max(abs(pose.position[0]), abs(pose.position[1])) > _ORIGIN_STEP:
            x, y = np.round(pose.position[:2] / _ORIGIN_STEP) * _ORIGIN_STEP
            step = np.array([x, y, self._world.land(x, y)["z"]])
            self._origin = self._origin + step
            self._cameras.shift(-step)
            self._effects.shift(-step)
            self.shot = None
            for moved in (pose, self._last) if self._last else (pose,):
                moved.position -= step
        return pose

    def _advance(self, pose: Pose) -> float:
        """The drive's time since the last frame, or infinity if the car did not get here by driving."""
        last, self._last = self._last, pose
        if last is None:
            return math.inf
        dt = pose.time - last.time
        speed = max(float(pose.sample["speed"]), math.hypot(*last.velocity))
        if abs(dt) > _LONGEST_FRAME or math.dist(pose.position, last.position) > 2 + 2 * speed * abs(dt):
            self._effects.clear()
            return math.inf
        return dt

    def _aim(self, shot: Shot, pose: Pose) -> None:
        stage, (wide, tall) = self._stage, self._stage.size
        matrix = projection(shot.eye, shot.axes, shot.fov, wide / tall, shot.near)
        matrix[:2] += np.multiply.outer(self._slide, 2 * matrix[3])
        stage.aim(Pass.MAIN, matrix, shot.eye)
        stage.frame[Row.SCREEN, :3] = 1 / wide, 1 / tall, 2 * math.tan(shot.fov / 2) / tall
        floor = stage.frame[Row.FLOOR] = self._floor(pose)
        if stage.quality.mirrors:
            mirror = np.eye(4)
            mirror[:3] -= 2 * floor[:3, None] * floor
            matrix[0] *= -1  # a second flip, so that triangles still face the same way
            stage.aim(Pass.MIRROR, matrix @ mirror, mirror[:3, :3] @ shot.eye + mirror[:3, 3])
        if stage.quality.level:
            self._light.cast_car(pose.position, 0.62 * self._car.look.model.layout.length + 0.6)
        sight = Sight.of(shot.eye, shot.axes, shot.fov, wide / tall * (1 + 2 * abs(self._slide[0])))
        self._landscape.follow(sight, *pose.position[:2].tolist())

    def _floor(self, pose: Pose) -> Array:
        """The plane of the ground under the car."""
        up = pose.axes[2]
        if up[2] < 0.5 and min(pose.loads) > 0:  # up a wall or a loop, where down is not down
            return np.array([*up, self._car.look.model.layout.mass_centre[2] - up @ pose.position])
        x, y, z = pose.position.tolist()
        spot = self._world.ground(x, y, z - 0.5)
        a, b, c = spot["normal"].tolist()
        return np.array([a, b, c, -(a * x + b * y + c * float(spot["z"]))])

    def _place_ghosts(self, samples: Sequence[Sample]) -> None:
        if len(samples) != len(self._ghosts):
            self._drop_ghosts()
            look = CarLook(self._stage, *self._ghost_car) if samples and self._ghost_car else self._car.look
            self._ghosts = [DrawnCar(self._stage, look, ghost=True) for _ in samples]
        for ghost, sample in zip(self._ghosts, samples, strict=True):
            ghost.place(Pose(sample, self._origin))

    def _drop_ghosts(self) -> None:
        while self._ghosts:
            self._ghosts.pop().destroy()
