"""The mouse in this frame, in the canvas's layout units."""

Point = tuple[float, float]


class Mouse:
    def __init__(self) -> None:
        self.pointer: Point | None = None  # while it is over the window
        self.clicks: list[str] = []  # by Panda3D's names
        self._drag_start: Point | None = None

    @property
    def drag(self) -> Point:
        """How far the pointer is from where the button went down."""
        start, end = self._drag_start, self.pointer
        return (end[0] - start[0], end[1] - start[1]) if start and end else (0, 0)

    def follow(self, pixel: Point | None, clicks: list[str], pixels_per_unit: float) -> None:
        self.pointer = (pixel[0] / pixels_per_unit, pixel[1] / pixels_per_unit) if pixel else None
        self.clicks = clicks
        for click in clicks:
            if click.startswith("mouse1"):
                self._drag_start = self.pointer if click == "mouse1" else None

    def end_drag(self) -> None:
        """The button went down on a widget, so the free camera must not follow it."""
        self._drag_start = None
