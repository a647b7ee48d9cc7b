"""Draws a car as a sample says that it stands."""

import math
from typing import Any

from panda3d.core import TransparencyAttrib

from bristle.definitions.car import Car
from bristle.definitions.tyre import TyreSet
from bristle.scene.cars.cockpit import NEEDLE_SWEEP
from bristle.scene.cars.layout import DRIVER, FIRST_NEEDLE, FIRST_WHEEL, PARTS, STEERING_WHEEL
from bristle.scene.cars.model import CarModel
from bristle.scene.cars.wheels import rim_radius
from bristle.scene.gpu import Shape, Uniforms, texture
from bristle.scene.mesh import Array
from bristle.scene.pose import Pose
from bristle.scene.stage import SQUARE, Layer, Pass, Stage

# The rows of car.glsl's `car`: the body's place and axes, its lamps, its footprint, then four to a part.
_LAMPS, _FOOTPRINT, _FIRST_PART = 4, 5, 6
_SPEEDOMETER_TOP = 280 / 3.6


class CarLook:
    """What a car and its ghosts share."""

    def __init__(self, stage: Stage, car: Car, tyres: TyreSet) -> None:
        level = stage.quality.level
        self.car, self.tyres = car, tyres
        self.model = model = CarModel(car, tyres, fine=level > 0)
        self.exterior = Shape.of(model.exterior)
        self.textures = {
            "paint": texture(model.paint, mipmaps=level > 0, anisotropy=stage.anisotropy),
            "lamps": texture(model.lamps, mipmaps=False),
        }

    def refit(self, car: Car, tyres: TyreSet) -> bool:
        """Stands for another car if that looks the same, as after a change of springs or pressure."""
        same = _outline(car, tyres) == _outline(self.car, self.tyres)
        if same:
            self.car, self.tyres = car, tyres
        return same


def _outline(car: Car, tyres: TyreSet) -> tuple[object, ...]:
    shapes = [(tyre.radius, tyre.width, tyre.rim.radius, tyre.tread) for tyre in tyres]
    return car.body, car.front.track, car.rear.track, car.wheel_radius, shapes


class DrawnCar:
    def __init__(self, stage: Stage, look: CarLook, ghost: bool = False) -> None:
        self.look, layout = look, look.model.layout
        uniforms = Uniforms(_FIRST_PART + 4 * PARTS)
        self._rows = uniforms.rows
        # A part's rows: place and size; spin, steer, camber and blur; its tyre's radii; and their state.
        self._parts = self._rows[_FIRST_PART:].reshape(PARTS, 4, 4)
        self._wheels = self._parts[FIRST_WHEEL : FIRST_WHEEL + 4]
        self._parts[:, 0, 3] = 1
        self._wheels[:, 0, :3] = layout.hubs - layout.mass_centre
        self._wheels[:, 2, :2] = [(rim_radius(tyre), tyre.radius) for tyre in look.tyres]
        for part, (turn, at) in look.model.mounts.items():
            self._parts[part, 0, :3], self._parts[part, 1, 1] = at, math.atan2(turn[0, 2], turn[0, 0])
        self._rows[_FOOTPRINT] = (
            -layout.mass_centre[0],
            layout.length / 2,
            layout.half_width,
            layout.mass_centre[2],
        )
        self._open: list[Any] = []  # nodes with clear glass and a cabin
        self._closed: list[Any] = []
        self._glass: list[Any] = []
        self._nodes = self._ghost_nodes(stage, uniforms) if ghost else self._solid_nodes(stage, uniforms)

    def _solid_nodes(self, stage: Stage, uniforms: Uniforms) -> list[Any]:
        look, inputs = self.look, {"car": uniforms.input, **self.look.textures}
        self._open = stage.add(Shape.of(look.model.mesh), "car OPEN", Layer.CAR, **inputs)
        self._open[0].set_two_sided(True)  # the inside of the skin is the cabin's lining
        if stage.quality.samples:
            self._open[0].set_transparency(TransparencyAttrib.M_multisample)
        if stage.quality.level == 0:
            self._closed = stage.add(look.exterior, "car", Layer.CAR, **inputs)
        elif look.model.glass:
            self._glass = stage.add(Shape.of(look.model.glass), "car GLASS", Layer.GLASS, **inputs)
        nodes = stage.add(look.exterior, "car", Layer.CAR, (Pass.MIRROR, Pass.CAR_SHADOW), **inputs)
        nodes += stage.add(Shape.of(SQUARE), "car_shade", Layer.MARKS, car=uniforms.input)
        return nodes + self._open + self._closed + self._glass

    def _ghost_nodes(self, stage: Stage, uniforms: Uniforms) -> list[Any]:
        """Depth goes first, so that only the nearest surface shows."""
        depth, colour = (
            stage.add(self.look.exterior, "car GHOST", layer, car=uniforms.input, **self.look.textures)[0]
            for layer in (Layer.GHOST_DEPTH, Layer.GLASS)
        )
        depth.set_depth_offset(-1)
        return [depth, colour]

    def place(self, pose: Pose) -> None:
        sample, wheels = pose.sample, self._wheels
        self._rows[0, :3], self._rows[1:4, :3] = pose.position, pose.axes
        if not pose.hubs[0, 0]:  # a ghost may know no more than its body's place
            return
        wheels[:, 0, :3] = pose.hubs
        wheels[:, 1].T[:] = sample["spin_angle"], sample["steer_angle"], sample["camber"], sample["spin"]
        wheels[:, 3, :3].T[:] = sample["carcass_x"], sample["carcass_y"], sample["deflection"]

    def work_controls(self, pose: Pose, inside: bool, steering_wheel: bool, dirt: Array) -> None:
        sample, car, parts = pose.sample, self.look.car, self._parts
        if self._closed:  # the lowest quality shows the cabin only to its driver
            shown, hidden = (self._open, self._closed) if inside else (self._closed, self._open)
            for node in shown:
                node.show()
            for node in hidden:
                node.hide()
        for node in self._glass:
            (node.hide if inside else node.show)()
        self._rows[_LAMPS, :3] = sample["brake"] > 0.03, sample["gear"] < 0, sample["rain_mm_h"] > 0
        self._rows[1:4, 3], self._rows[_LAMPS, 3] = dirt[:3], dirt[3]
        parts[DRIVER, 0, 3], parts[STEERING_WHEEL, 0, 3] = not inside, steering_wheel or not inside
        turn = float(sample["steer"]) * math.radians(car.steering.lock_deg) * car.steering.ratio
        readings = (
            0.9 * float(sample["rpm"]) / car.engine.limit_rpm,
            float(sample["speed"]) / _SPEEDOMETER_TOP,
        )
        parts[STEERING_WHEEL : FIRST_NEEDLE + 2, 1, 0] = (
            turn,
            *(NEEDLE_SWEEP * (0.5 - min(1, r)) for r in readings),
        )

    def destroy(self) -> None:
        for node in self._nodes:
            node.remove_node()
