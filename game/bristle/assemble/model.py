"""Builds the core's Model: a car standing on its tyres."""

import math

from bristle.assemble.drivetrain import engine_fields, gearbox_fields, wheel_fields
from bristle.assemble.lanes import SIDES, in_lanes
from bristle.assemble.laws import with_safe_torque
from bristle.assemble.surface import surface_fields
from bristle.assemble.survey import survey
from bristle.assemble.tyre import spring_rate
from bristle.assemble.tyres import assemble_tyres
from bristle.core.library import Fields, lib
from bristle.definitions.base import AIR_DENSITY, GRAVITY
from bristle.definitions.car import Axle, Car
from bristle.definitions.setup import Setup
from bristle.definitions.tyre import Tyre

STOP_OVER_SPRING = 12.0
STOP_DAMPING = 1.0  # s/m: a stop's damping grows as it is pressed, like rubber's
TORQUE_GROWTH = 0.25  # how much of downforce's extra steering torque the assistance lets through
ASSISTS = {"abs": lib.BR_ABS, "tc": lib.BR_TC, "esc": lib.BR_ESC}


def assemble_model(setup: Setup) -> Fields:
    car, tyres = setup.car, with_safe_torque(setup.tyres)
    body, axles, loads = car.body, (car.front, car.front, car.rear, car.rear), static_loads(car)
    masses = [axle.unsprung_mass for axle in axles]
    ahead = (1 - body.front_weight) * body.wheelbase
    places = (ahead, ahead, ahead - body.wheelbase, ahead - body.wheelbase)
    # Larger tyres lift the whole body, so that it stays level; smaller ones leave its clearance alone.
    ride_height = body.centre_height + max(max(tyre.radius for tyre in tyres) - car.wheel_radius, 0.0)
    inertia = _inertia(car, ahead)
    corners = zip(axles, tyres, SIDES, places, loads, strict=True)
    return {
        "tyres": assemble_tyres(tyres, loads, masses, setup.warm),
        "suspension": in_lanes([_suspension(*corner, body.centre_left, ride_height) for corner in corners]),
        "hull": {
            "centre": [
                ahead - body.wheelbase / 2,
                -body.centre_left,
                (body.height + body.clearance) / 2 - body.centre_height,
            ],
            "half_size": [body.length / 2, body.width / 2, (body.height - body.clearance) / 2],
            "inverse_inertia": [1 / each for each in inertia],
            "inverse_mass": [1 / body.mass] * 3,
        },
        "chassis": {
            "inertia": inertia,
            "inverse_mass": [1 / body.mass, 1 / body.mass, 1 / (body.mass - math.fsum(masses))],
            "downforce": [_downforce(axle) for axle in axles],
            "static_load": loads,
            "drag": AIR_DENSITY * body.drag_area / (2 * body.mass),
            "loose_drag": body.loose_drag,
            "ride_height": ride_height,
        },
        "steering": _steering(car, tyres[0], loads[0]),
        "wheels": wheel_fields(car),
        "engine": engine_fields(car),
        "gearbox": gearbox_fields(car),
        "assists": sum(ASSISTS[name] for name in set(setup.assists)),
        "surfaces": [surface_fields(surface) for surface in setup.surfaces],
    }


def static_loads(car: Car) -> list[float]:
    body = car.body
    return [
        body.mass * GRAVITY * share * (0.5 + side * body.centre_left / axle.track)
        for axle, share in ((car.front, body.front_weight), (car.rear, 1 - body.front_weight))
        for side in (1, -1)
    ]


def _inertia(car: Car, ahead: float) -> list[float]:
    """At least twice the wheels' own, or they would shake the body harder at each step."""
    axles = ((car.front, ahead), (car.rear, ahead - car.body.wheelbase))
    roll = math.fsum(axle.unsprung_mass * axle.track * axle.track / 2 for axle, _ in axles)
    pitch = math.fsum(2 * axle.unsprung_mass * x * x for axle, x in axles)
    wheels = (roll, pitch, roll + pitch)
    return [max(given, 2 * least) for given, least in zip(car.body.inertia, wheels, strict=True)]


def _downforce(axle: Axle) -> float:
    """On one wheel, over speed squared."""
    return AIR_DENSITY * axle.downforce_area / 4


def _suspension(
    axle: Axle, tyre: Tyre, side: float, x: float, load: float, centre_left: float, ride_height: float
) -> Fields:
    stop = max(STOP_OVER_SPRING * axle.spring, 100 * load)
    return {
        "hub_x": x,
        "hub_y": side * axle.track / 2 - centre_left,
        "hub_z": tyre.radius - min(load / spring_rate(tyre), tyre.radius / 4) - ride_height,
        "preload": load - axle.unsprung_mass * GRAVITY,
        "spring": axle.spring,
        "anti_roll": axle.anti_roll,
        "bump": axle.bump_damper,
        "rebound": axle.rebound_damper,
        "bump_stop": axle.bump_travel,
        "droop_stop": -axle.droop_travel,
        "stop_spring": stop,
        "stop_damper": STOP_DAMPING * stop,
        "scrub": side * axle.roll_centre / (axle.track / 2),
        "camber": -side * math.radians(axle.camber_deg),
        "camber_gain": -side * math.radians(axle.camber_deg_per_m),
        "mass": axle.unsprung_mass,
        "inverse_mass": 1 / axle.unsprung_mass,
    }


def _steering(car: Car, tyre: Tyre, load: float) -> Fields:
    steering, lock = car.steering, math.radians(car.steering.lock_deg)
    ackermann = steering.ackermann * car.front.track / (2 * car.body.wheelbase)
    toe = [-side * math.radians(axle.toe_in_deg) for axle in (car.front, car.rear) for side in (1, -1)]
    # About what the two kingpins carry where the aligning torque peaks, at some 60 % of the grip.
    measured = survey(tyre, load)
    peak = 2 * load * (measured.trail + 0.6 * measured.lat.friction * abs(steering.caster_trail))
    return {
        "lock": [lock, lock, 0, 0],
        "ackermann": [ackermann, -ackermann, 0, 0],
        "toe": toe,
        "compliance": [math.radians(steering.compliance_deg) / load] * 2,
        "caster": math.radians(steering.caster_deg),
        "kingpin": math.radians(steering.kingpin_deg),
        "caster_trail": steering.caster_trail,
        "scrub_radius": steering.scrub_radius,
        "gain": min(steering.rim_torque / max(peak, 1.0), 1 / steering.ratio),
        "gain_falloff": (1.5 - TORQUE_GROWTH) * max(_downforce(car.front), 0.0) / load,
    }
