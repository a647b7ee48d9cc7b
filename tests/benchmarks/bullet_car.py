"""The yardstick: Panda3D's Bullet vehicle, 1,500 kg on a plane, with sleeping off."""

from math import sin

from panda3d import bullet
from panda3d.core import NodePath, Point3, TransformState, Vec3

STEP = 1 / 240


class BulletCar:
    def __init__(self):
        self.world = bullet.BulletWorld()
        self.world.set_gravity(Vec3(0, 0, -9.81))
        ground = bullet.BulletRigidBodyNode()
        ground.add_shape(bullet.BulletPlaneShape(Vec3(0, 0, 1), 0))
        self.world.attach(ground)

        body = bullet.BulletRigidBodyNode()
        body.add_shape(bullet.BulletBoxShape(Vec3(0.9, 2.1, 0.4)), TransformState.make_pos(Point3(0, 0, 0.4)))
        body.set_mass(1500)
        body.set_deactivation_enabled(False)
        self.body = NodePath(body)
        self.body.set_z(0.5)
        self.world.attach(body)

        self.vehicle = bullet.BulletVehicle(self.world, body)
        self.vehicle.set_coordinate_system(bullet.ZUp)
        self.world.attach(self.vehicle)
        for x, y in ((-0.77, 1.3), (0.77, 1.3), (-0.77, -1.3), (0.77, -1.3)):
            wheel = self.vehicle.create_wheel()
            wheel.set_chassis_connection_point_cs(Point3(x, y, 0.3))
            wheel.set_front_wheel(y > 0)
            wheel.set_wheel_direction_cs(Vec3(0, 0, -1))
            wheel.set_wheel_axle_cs(Vec3(1, 0, 0))
            wheel.set_wheel_radius(0.32)
            wheel.set_suspension_stiffness(40)
            wheel.set_wheels_damping_relaxation(2.3)
            wheel.set_wheels_damping_compression(4.4)
            wheel.set_friction_slip(1.1)
            wheel.set_roll_influence(0.1)
        for wheel in (2, 3):
            self.vehicle.apply_engine_force(300, wheel)

    def drive(self, steps, steps_a_call):
        """Light throttle and a sine on the steering."""
        for step in range(0, steps, steps_a_call):
            degrees = 1.75 * sin(step * STEP)
            self.vehicle.set_steering_value(degrees, 0)
            self.vehicle.set_steering_value(degrees, 1)
            self.world.do_physics(steps_a_call * STEP, steps_a_call + 1, STEP)
        assert all(wheel.get_raycast_info().get_suspension_length() < 0.4 for wheel in self.vehicle.wheels)
