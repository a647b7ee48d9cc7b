"""Which car."""

import math
from functools import partial

import numpy as np

from bristle.app.drive import Drive
from bristle.app.garage import choices_of
from bristle.app.pages.common import card, draw_facts
from bristle.definitions import folders
from bristle.definitions.car import Car
from bristle.ui.canvas import RIGHT, Canvas, Rect
from bristle.ui.rows import Button, Page, Row
from bristle.ui.theme import ACCENT, COOL, DIM, FAINT, LABEL


def car_page(drive: Drive) -> Page:
    def rows() -> list[Row]:
        about = f"Cars of your own appear here when you put them in {folders.home() / 'cars'}"
        now = drive.garage.car_source
        return [
            Button(name, partial(drive.change_car, source), chosen=source == now, about=about)
            for source, name in choices_of("car", now).items()
        ]

    def aside(canvas: Canvas, rect: Rect, _: Row | None) -> None:
        car = drive.garage.fitted.car
        canvas.keep("car", (car, rect), lambda: _draw_car(canvas, card(canvas, rect, car.name, 130), car))

    return Page("Car", rows, aside)


def _draw_car(canvas: Canvas, rect: Rect, car: Car) -> None:
    rpm = np.linspace(car.engine.idle_rpm, car.engine.limit_rpm, 40)
    curve = np.array(car.engine.torque)
    torque = np.interp(rpm, curve[:, 0], curve[:, 1])
    power = torque * rpm * math.tau / 60
    share = car.transmission.front_share
    facts = [
        ("Power", f"{power.max() / 1000:.0f} kW"),
        ("Torque", f"{torque.max():.0f} N·m"),
        ("Mass", f"{car.body.mass:.0f} kg"),
        ("Drive", "Rear" if share == 0 else "Front" if share == 1 else "All four"),
        ("Gears", str(len(car.transmission.gears))),
    ]
    draw_facts(canvas, rect._replace(width=180), facts)
    left, right, foot = rect.x + 215, rect.x + rect.width, rect.y + rect.height - 22
    canvas.line(left, foot, right, foot, 1, FAINT)
    for curve, colour, name, x in ((torque, COOL, "TORQUE", left), (power, ACCENT, "POWER", left + 66)):
        canvas.curve(np.linspace(left, right, len(rpm)), foot - 100 * curve / max(curve.max(), 1), 2, colour)
        canvas.text(name, x, foot + 14, LABEL, colour)
    canvas.text(f"{car.engine.limit_rpm:.0f} RPM", right, foot + 14, LABEL, DIM, RIGHT)
