"""What the driver sits in: seats, a dashboard with two dials, and a wheel."""

from collections.abc import Iterator

import numpy as np

from bristle.scene.cars.layout import (
    BLACK,
    CREAM,
    DRIVER,
    FIRST_NEEDLE,
    GLOSS,
    LIVERY,
    MATT,
    PART,
    PIANO,
    STEEL,
    STEERING_WHEEL,
    Layout,
)
from bristle.scene.cars.paint_sheet import PaintSheet
from bristle.scene.cars.shell import Shell
from bristle.scene.mesh import Array, Mesh, ball, box, join, lathe, pillow, rotation, sheet, xyz

NEEDLE_SWEEP = np.radians(260)
_TRIM = (0.26, 0.26, 0.28, MATT)
_CLOTH = (0.6, 0.4, 0.25, MATT)
_ORANGE = (1.0, 0.42, 0.1, MATT)


class Cockpit:
    """Things that turn are built facing +z, with +x as their top, and placed by `mounts`."""

    def __init__(self, layout: Layout, eye: Array, open_wheeled: bool) -> None:
        self._layout, self.eye, self._open = layout, eye, open_wheeled
        facing_driver = rotation("y", np.radians(-72))
        wheel, dials, apart = (
            ((0.42, 0, -0.15), (0.52, 0, -0.125), 0.042)
            if open_wheeled
            else ((0.55, 0, -0.3), (0.69, 0, -0.275), 0.068)
        )
        self._dial_radius = apart * 0.88
        self.mounts = {STEERING_WHEEL: (facing_driver, eye + wheel)}
        for needle, side in enumerate((1, -1)):
            self.mounts[FIRST_NEEDLE + needle] = (facing_driver, eye + dials + (0, side * apart, 0))

    def controls(self, paint_sheet: PaintSheet) -> Iterator[Mesh]:
        yield self._steering_wheel().having(PART, STEERING_WHEEL)
        _paint_dial(paint_sheet)
        radius = self._dial_radius
        face = lathe([(radius, 0), (0, 0)], 20, (1, 1, 1, GLOSS))
        face = face.having(LIVERY, paint_sheet.dial.place(face.points[:, 1::-1] * (-1, 1) / radius))
        bezel = lathe([(1.1 * radius, -0.05), (1.1 * radius, 0.008), (radius, 0.008), (radius, 0)], 20, STEEL)
        for part in (FIRST_NEEDLE, FIRST_NEEDLE + 1):
            turn, at = self.mounts[part]
            yield join([face, bezel]).transformed(turn).moved(at)
            yield box((0.33 * radius, 0, 0.004), (radius, 0.004, 0.002), _ORANGE).having(PART, part)

    def _steering_wheel(self) -> Mesh:
        radius = 0.125 if self._open else 0.175
        angle = np.linspace(0, 2 * np.pi, 8)
        rim = lathe(xyz(radius + 0.016 * np.cos(angle), 0.016 * np.sin(angle)), 24, _TRIM)
        spoke = box((radius / 2, 0, -0.008), (radius, 0.03, 0.008), STEEL)
        spokes = [spoke.turned("z", turn) for turn in (1.7, np.pi, -1.7)]
        boss = lathe([(0.03, -0.16), (0.042, 0.01), (0.03, 0.02), (0, 0.022)], 12, BLACK)
        mark = box((radius, 0, 0), (0.034, 0.018, 0.034), _ORANGE)
        return join([rim, *spokes, boss, mark]).scaled(0.72 if self._open else 1, 1, 1)

    def driver(self) -> Mesh:
        head = self.eye - (0.06, 0, 0)
        visor = pillow(head + np.array([0.065, 0, 0.005]), (0.15, 0.21, 0.085), PIANO, 0.8)
        torso = pillow(head - (0.02, 0, 0.38), (0.26, 0.42, 0.52), self._layout.accent, 0.6)
        return join([ball(0.125, CREAM).moved(head), visor, torso]).having(PART, DRIVER)

    def furniture(self, shell: Shell) -> Iterator[Mesh]:
        """For a closed body."""
        x, y, z = self.eye
        cowl, floor = shell.cabin[3], self._layout.floor + 0.04
        wide, top = float(shell.deck_edge(cowl)) - 0.02, float(shell.belt(cowl))
        edge, brow = x + 0.72, min(z - 0.24, top + 0.03)
        section = [
            (edge + 0.2, floor),
            (edge + 0.03, brow - 0.24),
            (edge + 0.02, brow - 0.06),
            (edge - 0.01, brow - 0.045),
        ]
        section += [(edge - 0.005, brow - 0.01), (edge + 0.05, brow), (max(cowl, edge + 0.1), top + 0.01)]
        along, up = np.transpose(section)[..., None]
        colours = np.array([_TRIM, _CLOTH, _CLOTH, *[_TRIM] * 4])[:, None]
        yield sheet(xyz(along, [-wide, wide], up), colours)
        yield pillow((x + 0.79, y, z - 0.275), (0.17, 0.35, 0.18), _TRIM, 0.4)
        for vent in (-0.07, 0.07, 0.12 - wide, wide - 0.12):
            yield box((edge + 0.02, vent, brow - 0.1), (0.02, 0.11, 0.05), BLACK)
        back = shell.opening[0]
        yield box(
            (back, 0, (floor + shell.belt(back)) / 2),
            (0.04, 2 * shell.deck_edge(back), shell.belt(back) - floor),
            _TRIM,
        )
        yield box((x + 0.3, 0, floor + 0.12), (1.1, 0.22, 0.26), _TRIM)
        yield pillow((x - 0.27, y, z - 0.45), (0.16, 0.48, 0.66), _CLOTH).paired()
        yield pillow((x - 0.3, y, z - 0.05), (0.1, 0.24, 0.2), _CLOTH).paired()


def seated_eye(shell: Shell) -> Array:
    rail = shell.roof_edge(1.7)
    x = max(shell.cabin[3] - 0.9, shell.cabin[0] + 0.42)
    return np.array([x, rail[1] * 0.52, min(rail[2] - 0.1, float(shell.belt(shell.cabin[3])) + 0.36)])


def _paint_dial(paint_sheet: PaintSheet) -> None:
    paint_sheet.dial.panel((-2, 2), (-2, 2), BLACK)
    for step, angle in enumerate(np.linspace(-NEEDLE_SWEEP / 2, NEEDLE_SWEEP / 2, 21)):
        ray = np.array([np.sin(angle), np.cos(angle)])
        colour = _ORANGE if step > 17 else (*CREAM[:3], MATT)
        paint_sheet.dial.line(
            [ray * (0.8 if step % 2 else 0.68), ray * 0.92], colour, 0.03 if step % 2 else 0.055
        )
