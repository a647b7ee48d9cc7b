"""A Stunts car's figures, and the units that its file has them in."""

import math
import struct
from dataclasses import dataclass
from pathlib import Path

from bristle.definitions.base import InputError, printable
from bristle.formats.entry import bounded
from bristle.formats.source import read_bytes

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

_SIMD_BYTES = 776
_SIMD = struct.Struct("<Bx Hh H2xHH 2x6H 28x hB 103s 2x h 16x h4xh 10x 3h 4x 12h")


@dataclass
class StuntsFigures:
    """In SI units but for the revs."""

    name: str
    description: str
    mass: float
    braking: float  # m/s²
    cornering: float  # m/s², on tarmac
    grass_share: float  # of that grip
    drag: float
    idle_rpm: float
    shift_up_rpm: float
    limit_rpm: float
    ratios: list[float]
    launch_torque: float  # in first gear, below LAUNCH_RPM
    torque: list[float]  # for each TORQUE_STEP_RPM
    size: tuple[float, float, float]  # length, width, height
    wheelbase: float
    tracks: tuple[float, float]

    def pull(self, ratio: float, speed: float) -> float:
        """The engine's force at the road."""
        rpm = speed * ratio * 60 / math.tau
        return (
            self.torque[min(int(rpm / TORQUE_STEP_RPM), TORQUE_STEPS - 1)] * ratio * (rpm <= self.limit_rpm)
        )

    def top_speed(self, ground_drag: float = 0.0) -> float:
        """`ground_drag` is a deceleration over speed."""
        resistance = {v: (self.drag * v + ground_drag * self.mass) * v for v in (n / 5 for n in range(1000))}
        return max(v for ratio in self.ratios for v in resistance if self.pull(ratio, v) >= resistance[v])


def in_stunts_units(figures: StuntsFigures) -> dict[str, list[int]]:
    """The values to type into a car editor."""
    length, width, height = figures.size
    values: dict[str, list[float]] = {
        "gears": [len(figures.ratios)],
        "mass": [figures.mass / MASS],
        "braking": [figures.braking / BRAKING],
        "idle, upshift, maximum rpm": [figures.idle_rpm, figures.shift_up_rpm, figures.limit_rpm],
        "ratios": [ratio / RATIO for ratio in figures.ratios],
        "drag": [figures.drag / DRAG],
        "grip": [figures.cornering / GRIP],
        "half width, height, half length": [width / 2 / POINT, height / POINT, length / 2 / POINT],
        "wheels' x front, x rear, z": [
            size / 2 / POINT * 64 for size in (*figures.tracks, figures.wheelbase)
        ],
        "launch torque": [figures.launch_torque / TORQUE],
        "torque, each 128 rpm": [torque / TORQUE for torque in figures.torque],
    }
    return {name: [round(value) for value in row] for name, row in values.items()}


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


def read_figures(path: Path) -> StuntsFigures:
    chunks = _chunks(path, read_bytes(path))
    if len(chunks.get(b"simd", b"")) < _SIMD_BYTES:
        raise InputError(f"{path}: the car's simd chunk is cut short")
    gears, mass, braking, idle, shift_up, limit, *rest = _SIMD.unpack_from(chunks[b"simd"])
    drag, launch, curve, grip, tarmac, grass, half_width, height, half_length, *wheels = rest[6:]
    ratios = rest[: min(gears, 6)]
    for what, value, low, high in (
        ("number of gears", gears, 1, 6),
        ("mass", mass, 4, 850),
        ("braking", braking, 0, 2000),
        ("maximum revs", limit, 1000, 30_000),
        ("drag", drag, 0, 960),
        ("grip on tarmac", grip * tarmac // 256, 15, 1600),
        ("highest torque", max(curve), 1, 255),
        *((f"ratio of gear {gear}", ratio, 1100, 65_535) for gear, ratio in enumerate(ratios, 1)),
    ):
        if not low <= value <= high:
            raise InputError(
                f"{path}: the {what} is {value}, but a car that can be driven has {low} to {high}"
            )
    name, description = (
        chunks.get(key, b"").partition(b"\0")[0].decode("cp437") for key in (b"gnam", b"edes")
    )
    x, z = ([value * POINT / 64 for value in wheels[axis::3]] for axis in (0, 2))  # FL, FR, RR, RL
    return StuntsFigures(
        name=printable(name.strip() or path.stem)[:100],
        description="; ".join(line for line in description[:600].split("]") if line.strip()),
        mass=mass * MASS,
        braking=braking * BRAKING,
        cornering=grip * tarmac / 256 * GRIP,
        grass_share=grass / tarmac,
        drag=drag * DRAG,
        idle_rpm=idle,
        shift_up_rpm=min(shift_up, limit),
        limit_rpm=limit,
        ratios=[ratio * RATIO for ratio in ratios],
        launch_torque=launch * TORQUE,
        torque=[byte * TORQUE for byte in curve],
        size=(2 * half_length * POINT, 2 * half_width * POINT, height * POINT),
        wheelbase=bounded((z[0] + z[1] - z[2] - z[3]) / 2, 1.5, 10),
        tracks=(bounded(x[1] - x[0], 1, 4), bounded(x[2] - x[3], 1, 4)),
    )
