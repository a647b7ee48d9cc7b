"""Cars of the 1990 game Stunts (CAR*.RES), in real units.

The game has a point mass whose wheels never slip. The rest of a car is chosen here so that ours reaches the
file's top speed, braking and cornering.
"""

import math
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bristle.definitions.base import AIR_DENSITY, GRAVITY, InputError, printable
from bristle.definitions.car import Car
from bristle.definitions.tyre import Tyre, TyreSet
from bristle.formats import estimates
from bristle.formats.entry import bounded, build
from bristle.formats.report import Report
from bristle.formats.source import read_bytes

Fields = dict[str, Any]

# What one of the file's units is worth.
MPH = 0.44704  # m/s
RATIO = math.tau / 60 / MPH / 256  # engine rad/s for each m/s
TORQUE = 5.4233  # N m
MASS = 46.56  # kg
DRAG = 0.01242  # kg/m: force over speed squared
BRAKING = 8.94 / 256  # m/s²
GRIP = 11.76 / 256  # m/s²
POINT = 0.06096  # m
TORQUE_STEP_RPM, TORQUE_STEPS, LAUNCH_RPM = 128, 103, 2600
GRASS_DRAG = 0.3125  # 1/s

_SIMD = struct.Struct("<Bx Hh 4H 7H 28x hB 103s 2x h 14x 5h 10x 3h 4x 12h")
_RADIUS, _FINAL_DRIVE = 0.33, 3.0
_SLIP_CURVE = {"step": 0.025, "values": (0, 0.55, 0.86, 0.98, 1, 0.995, 0.985, 0.975, 0.965, 0.955, 0.95)}
_PEAK_RATIO, _PEAK_SINE = 0.06, 0.11
_CORNERING_SHARE = 0.965  # of the tyres' friction, that the car makes use of on a skid pad


@dataclass
class Figures:
    """A car's `simd` chunk, in SI units but for the revs."""

    mass: float
    braking: float  # m/s²
    cornering: float  # m/s², on tarmac
    loose_share: float  # of the grip, between dirt and grass
    drag: float
    idle_rpm: int
    shift_up_rpm: int
    limit_rpm: int
    ratios: list[float]
    torque: list[tuple[float, float]]
    size: tuple[float, float, float]  # length, width, height
    wheelbase: float
    tracks: tuple[float, float]

    def pull(self, ratio: float, speed: float) -> float:
        """The engine's force at the road, by the game's steps of torque."""
        rpm = speed * ratio * 60 / math.tau
        return (
            self.torque[min(int(rpm / TORQUE_STEP_RPM), len(self.torque) - 1)][1]
            * ratio
            * (rpm <= self.limit_rpm)
        )

    def top_speed(self) -> tuple[float, float]:
        """And the ratio of the gear that reaches it."""
        return max(
            (step / 10, ratio)
            for ratio in self.ratios
            for step in range(0, 2000, 2)
            if self.pull(ratio, step / 10) >= self.drag * step * step / 100
        )


def read_stunts(path: Path, report: Report) -> tuple[Car, TyreSet]:
    chunks = _chunks(path, read_bytes(path))
    if len(chunks.get(b"simd", b"")) < _SIMD.size:
        raise InputError(f"{path}: the car's simd chunk is cut short")
    figures = _figures(path, chunks[b"simd"])
    name, description = (
        chunks.get(key, b"").partition(b"\0")[0].decode("cp437") for key in (b"gnam", b"edes")
    )
    name = printable(name.strip() or path.stem)[:100]

    along, across = _frictions(figures)
    tyre = build(Tyre, _tyre(figures, name), path)
    car = build(Car, {"name": name, "tyres": name, **_car(figures)}, path)
    report.use(
        [
            "name",
            "mass",
            "braking",
            "revs",
            "ratios",
            "drag",
            "torque",
            "launch torque",
            "grip",
            "size",
            "wheels",
        ]
    )
    report.estimated |= {
        "tyres": f"friction of {along:.2f} along and {across:.2f} across, to give the file's launch, "
        "braking and cornering; they neither fade nor wear",
        "drive": "all four wheels" if car.transmission.front_share else "the rear wheels",
        "wheel radius, centre of mass, inertia, suspension and reverse": "chosen to keep it on its wheels",
        "gearing": "lengthened, with the torque raised to match, for the slip that the game's wheels lack",
    }
    report.ignored |= dict.fromkeys(["downshift revs", "grip in the air and on ice"], "Bristle has its own")
    report.note(f"The file implies a top speed of {figures.top_speed()[0] * 3.6:.0f} km/h.")
    if description:
        report.note("; ".join(line for line in description[:600].split("]") if line.strip()))
    return car, (tyre, tyre, tyre, tyre)


def _chunks(path: Path, data: bytes) -> dict[bytes, bytes]:
    """Their order varies, so each is found through the table at the start."""
    count = int.from_bytes(data[4:6], "little")
    first = 6 + 8 * count
    if len(data) < first:
        raise InputError(f"{path}: the table of chunks is cut short")
    starts = struct.unpack_from(f"<{count}I", data, 6 + 4 * count)
    ends = [min((other for other in starts if other > start), default=len(data)) for start in starts]
    return {
        data[6 + 4 * i : 10 + 4 * i]: data[first + starts[i] : first + ends[i]][:4096] for i in range(count)
    }


def _figures(path: Path, simd: bytes) -> Figures:
    gears, mass, braking, idle, _, shift_up, limit, _, *rest = _SIMD.unpack_from(simd)
    ratios, (drag, launch, curve, grip, _, tarmac, dirt, _, grass), size, wheels = (
        rest[:6],
        rest[6:15],
        rest[15:18],
        rest[18:],
    )
    for what, value, low, high in (
        ("number of gears", gears, 1, 6),
        ("mass", mass, 4, 850),
        ("braking", braking, 0, 2000),
        ("maximum revs", limit, 1000, 30_000),
        ("drag", drag, 0, 960),
        ("grip on tarmac", grip * tarmac // 256, 15, 1600),
        ("highest torque", max(curve), 1, 255),
        *((f"ratio of gear {gear + 1}", ratios[gear], 1100, 65_535) for gear in range(min(gears, 6))),
    ):
        if not low <= value <= high:
            raise InputError(
                f"{path}: the {what} is {value}, but a car that can be driven has {low} to {high}"
            )
    # The game uses the launch torque only in first gear, which is the only gear to see such low revs.
    steps = [
        launch if (step + 0.5) * TORQUE_STEP_RPM < LAUNCH_RPM else byte for step, byte in enumerate(curve)
    ]
    x, z = ([value * POINT / 64 for value in wheels[axis::3]] for axis in (0, 2))  # FL, FR, RR, RL
    return Figures(
        mass=mass * MASS,
        braking=braking * BRAKING,
        cornering=grip * tarmac / 256 * GRIP,
        loose_share=(dirt + grass) / 2 / tarmac,
        drag=drag * DRAG,
        idle_rpm=idle,
        shift_up_rpm=min(shift_up, limit),
        limit_rpm=limit,
        ratios=[ratio * RATIO for ratio in ratios[:gears]],
        torque=[((step + 0.5) * TORQUE_STEP_RPM, byte * TORQUE) for step, byte in enumerate(steps)],
        size=(2 * size[2] * POINT, 2 * size[0] * POINT, size[1] * POINT),
        wheelbase=bounded((z[0] + z[1] - z[2] - z[3]) / 2, 1.5, 10),
        tracks=(bounded(x[1] - x[0], 1, 4), bounded(x[2] - x[3], 1, 4)),
    )


def _launch(figures: Figures) -> float:
    """The highest acceleration, in g."""
    return max(torque for _, torque in figures.torque) * figures.ratios[0] / (figures.mass * GRAVITY)


def _frictions(figures: Figures) -> tuple[float, float]:
    """Along and across."""
    across = figures.cornering / GRAVITY / _CORNERING_SHARE
    along = bounded(max(1.2 * across, 1.25 * figures.braking / GRAVITY, 1.2 * _launch(figures)), 1, 10)
    return along, across


def _tyre(figures: Figures, name: str) -> Fields:
    load, (along, across) = figures.mass * GRAVITY / 4, _frictions(figures)
    fields = estimates.street_tyre(
        load, None, None, {"rolling_resistance": 0}, Report()
    )  # the torque is net of it
    fields["pressure"] |= {side: (fields["pressure"][side][0], 1) for side in ("soft", "hard")}
    return fields | {
        "name": name,
        "radius": _RADIUS,
        "width": 0.27,
        "rated_load": load,
        "law": {
            "type": "curves",
            "lateral": {"friction": across, "peak_slip": (_PEAK_SINE, _PEAK_SINE, load)},
            "longitudinal": {"friction": along, "peak_slip": (_PEAK_RATIO, _PEAK_RATIO, load)},
            **dict.fromkeys(("cornering", "braking", "traction"), _SLIP_CURVE),
        },
        "heat": {"cold": (10, 1), "hot": (115, 1)},
        "wear": {"rate": 0},
        "tread": {
            "loose_bite": bounded(across * figures.loose_share / 0.515, 0.1, 5)
        },  # a street tyre has 0.515
    }


def _car(figures: Figures) -> Fields:
    mass, wheelbase, (length, width, height) = figures.mass, figures.wheelbase, figures.size
    weight, friction = mass * GRAVITY, _frictions(figures)[0]
    centre_height = bounded(
        min(0.25 * min(figures.tracks) * GRAVITY / figures.cornering, 0.2 * wheelbase / friction), 0.05, 0.35
    )
    front_share = 0.0 if _launch(figures) < 0.45 * friction else 0.4

    # At top speed the driven tyres slip, which costs both revs and power.
    speed, _ = figures.top_speed()
    used = figures.drag * speed * speed / (friction * weight * (0.85 if front_share else 0.5))
    gain = 1 + min(used * _PEAK_RATIO / 2, _PEAK_RATIO)

    braking = mass * figures.braking * _RADIUS / 2
    on_front = min(0.53 + figures.braking / GRAVITY * centre_height / wheelbase, 0.9)
    spring = mass / 4 * 160  # 2 Hz

    def axle(track: float, brake_share: float, anti_roll: float) -> Fields:
        return {
            "track": track,
            "spring": spring,
            "bump_damper": mass / 4 * 9,
            "rebound_damper": mass / 4 * 12,
            "anti_roll": anti_roll * spring,
            "roll_centre": centre_height / 4,
            "brake_torque": braking * brake_share,
            "unsprung_mass": max(mass / 40, 5),
            "wheel_inertia": max(mass / 2000, 0.1),
            "differential": {"power_lock": 0.2},
        }

    return {
        "wheel_radius": _RADIUS,
        "assists": ("abs", "tc"),
        "body": {
            "mass": mass,
            "inertia": [
                bounded(mass * arm * arm, 20, 1e6)
                for arm in (0.33 * figures.tracks[0], 0.42 * wheelbase, 0.44 * wheelbase)
            ],
            "wheelbase": wheelbase,
            "front_weight": 0.5,
            "centre_height": centre_height,
            "length": bounded(length, wheelbase + 2 * _RADIUS, 20),
            "width": bounded(width, 1, 20),
            "height": bounded(height, 0.8, 20),
            "clearance": 0.14,
            "drag_area": 2 * figures.drag / AIR_DENSITY,
            "loose_drag": GRASS_DRAG,
        },
        "front": axle(figures.tracks[0], on_front, 0.8) | {"differential": None},
        "rear": axle(figures.tracks[1], 1 - on_front, 0.4)
        | {"handbrake_torque": min(weight * friction * _RADIUS / 3, 1e5)},
        "engine": {
            "torque": [(rpm, torque * gain) for rpm, torque in figures.torque],
            "idle_rpm": bounded(figures.idle_rpm, 500, figures.limit_rpm / 1.51),
            "limit_rpm": figures.limit_rpm,
            "inertia": 0.03,
            "braking_torque": 0,
        },
        "transmission": {
            "gears": [ratio * _RADIUS / _FINAL_DRIVE / gain for ratio in figures.ratios],
            "reverse": figures.ratios[0] * _RADIUS / _FINAL_DRIVE,
            "final_drive": _FINAL_DRIVE,
            "front_share": front_share,
            "efficiency": 1,
            "shift_time": 0.08,
            "shift_up_rpm": figures.shift_up_rpm,
        },
    }
