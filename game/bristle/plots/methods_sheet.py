"""Tyres that differ only under combined slip, from a locked wheel to a spinning one."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from bristle.definitions.tyre import Tyre
from bristle.plots.style import COLOURS, label, name_lines, sheet
from bristle.sim.rig import TyreRig

ANGLES_DEG = (3, 10, 25)
RATIOS = np.linspace(-1, 1, 401) ** 3


def plot_methods(
    path: Path, tyres: Mapping[str, Tyre], load: float, speed: float, pressure_kpa: float | None
) -> None:
    with sheet(path, f"Combined slip at {load / 1000:.3g} kN and {speed:g} m/s", 3, 3) as panels:
        widths = np.linspace(4.5, 1, len(tyres))  # so that a line shows under one that it agrees with
        for tyre, colour, width in zip(tyres.values(), COLOURS, widths, strict=False):
            rig = TyreRig(tyre, pressure_kpa=pressure_kpa)
            for column, angle in enumerate(ANGLES_DEG):
                out = rig.steady(load, speed, np.radians(angle), RATIOS)
                ratio = 100 * RATIOS, "slip ratio, %"
                along = out["fx"] / 1000, "braking and driving force, kN"
                across = -out["fy"] / 1000, "side force, kN"
                rows = (
                    ("Cornering", ratio, across),
                    ("Braking and driving", ratio, along),
                    ("Both", along, across),
                )
                for panel, (title, x, y) in zip(panels[column::3], rows, strict=True):
                    panel.plot(x[0], y[0], color=colour, linewidth=width)
                    label(panel, f"{title}, at a slip angle of {angle}°", x[1], y[1])
        name_lines(panels[0], tyres)
