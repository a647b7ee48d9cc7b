"""The rain."""

from functools import partial

from bristle.app.drive import RAINS, LiveDrive
from bristle.app.pages.common import card, draw_facts
from bristle.ui.canvas import Canvas, Rect
from bristle.ui.rows import Button, Heading, Page, Row, Slider

_ABOUT = "The road wets and dries as you drive. Water gathers in dips first, and leaves them last."


def weather_page(drive: LiveDrive) -> Page:
    def rows() -> list[Row]:
        return [
            *(
                Button(
                    name,
                    partial(drive.set_rain, rain),
                    f"{rain:g} mm/h",
                    rain == drive.rain_mm_h,
                    about=_ABOUT,
                )
                for rain, name in RAINS.items()
            ),
            Heading("Or exactly"),
            Slider("Rain", drive.rain_mm_h, (0, 100, 1), drive.set_rain, "{:g} mm/h", about=_ABOUT),
        ]

    def aside(canvas: Canvas, rect: Rect, _: Row | None) -> None:
        facts = [
            ("Wet", f"{drive.sample['wetness']:.0%}"),
            ("Water on the level", f"{drive.sample['level_water_mm']:.1f} mm"),
        ]
        draw_facts(canvas, card(canvas, rect, "The road now", 56), facts)

    return Page("Weather", rows, aside)
