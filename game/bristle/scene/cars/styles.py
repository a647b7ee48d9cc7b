"""The proportions of each closed body.

Along the car, a station is -1 at the tail, 0 at the rear axle, 1 at the front axle and 2 at the nose.
Heights are shares of the roof's, and widths shares of the whole.
"""

from dataclasses import dataclass

Curve = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Style:
    belt: Curve  # station, height of the shoulder
    plan: Curve  # station, width
    cabin: tuple[float, float, float, float]  # stations: foot of the rear glass, the roof's ends, the cowl
    roof_width: float
    roof_drop: float  # at its rear end
    pillars: tuple[float, ...]  # stations where the side glass starts, and is divided
    nose: Curve  # share of the way up the end, m that it leans back
    tail: Curve
    bow: float  # m that the corners sit back from the middle of the nose
    shoulder: float  # m of rounding
    flare: float  # m that the arches stand out
    arch_gap: float = 0.04
    arch_squareness: float = 2.0
    black_arches: bool = False
    bed: bool = False


STYLES = {
    "coupe": Style(
        belt=((-1, 0.665), (-0.5, 0.69), (0, 0.7), (0.45, 0.66), (0.85, 0.645), (1.3, 0.6), (2, 0.47)),
        plan=((-1, 0.88), (-0.55, 0.97), (0, 1), (0.45, 0.95), (1, 0.985), (1.55, 0.96), (2, 0.85)),
        cabin=(-0.62, 0.13, 0.49, 0.77),
        roof_width=0.62,
        roof_drop=0.035,
        pillars=(0.0, 0.24),
        nose=((0, 0.05), (0.15, 0.03), (0.55, 0), (1, 0.07)),
        tail=((0, 0.12), (0.35, 0), (0.5, 0), (0.58, 0.035), (1, 0.02)),
        bow=0.2,
        shoulder=0.075,
        flare=0.04,
    ),
    "hatch": Style(
        belt=((-1, 0.635), (0, 0.635), (0.85, 0.61), (1.4, 0.575), (2, 0.52)),
        plan=((-1, 0.92), (-0.4, 0.985), (0.5, 1), (1.3, 0.985), (2, 0.9)),
        cabin=(-0.88, -0.22, 0.61, 0.88),
        roof_width=0.72,
        roof_drop=0.012,
        pillars=(-0.03, 0.32),
        nose=((0, 0.06), (0.3, 0), (0.5, 0), (0.56, 0.05), (1, 0.08)),
        tail=((0, 0.06), (0.18, 0), (0.4, 0), (0.46, 0.05), (1, 0.07)),
        bow=0.1,
        shoulder=0.05,
        flare=0.02,
        black_arches=True,
    ),
    "rally": Style(
        belt=((-1, 0.67), (0, 0.665), (0.8, 0.64), (1.4, 0.615), (2, 0.56)),
        plan=((-1, 0.92), (-0.5, 0.98), (0.5, 0.97), (1.4, 0.98), (2, 0.92)),
        cabin=(-0.55, 0.04, 0.55, 0.8),
        roof_width=0.66,
        roof_drop=0.012,
        pillars=(0.05, 0.29),
        nose=((0, 0), (0.12, 0.04), (0.45, 0.02), (0.55, 0.07), (1, 0.09)),
        tail=((0, 0.08), (0.2, 0), (0.42, 0), (0.5, 0.04), (1, 0.05)),
        bow=0.08,
        shoulder=0.04,
        flare=0.085,
        arch_gap=0.055,
        arch_squareness=2.5,
    ),
    "truck": Style(
        belt=((-1, 0.665), (0.8, 0.665), (1.4, 0.655), (2, 0.625)),
        plan=((-1, 0.98), (0, 1), (1.3, 1), (2, 0.94)),
        cabin=(0.25, 0.29, 0.67, 0.83),
        roof_width=0.76,
        roof_drop=0.004,
        pillars=(0.31, 0.44),
        nose=((0, 0.12), (0.25, 0), (0.9, 0.02), (1, 0.04)),
        tail=((0, 0.03), (1, 0.02)),
        bow=0.07,
        shoulder=0.05,
        flare=0.055,
        arch_gap=0.1,
        arch_squareness=3.2,
        black_arches=True,
        bed=True,
    ),
    "classic": Style(
        belt=((-1, 0.585), (-0.5, 0.625), (0.2, 0.645), (0.8, 0.64), (1.4, 0.61), (2, 0.555)),
        plan=((-1, 0.83), (-0.5, 0.95), (0.4, 1), (1.3, 0.98), (2, 0.89)),
        cabin=(-0.25, 0.11, 0.54, 0.75),
        roof_width=0.66,
        roof_drop=0.025,
        pillars=(0.07, 0.3),
        nose=((0, 0.18), (0.4, 0.04), (1, 0)),
        tail=((0, 0.17), (0.4, 0.02), (1, 0.02)),
        bow=0.09,
        shoulder=0.1,
        flare=0.015,
    ),
}
