"""Which gear the player is asking for."""

from collections.abc import Container

from bristle.controls.actions import H_GEARS

BORROWED = 5.0  # s for which a shift holds an automatic gearbox


class GearLever:
    def __init__(self) -> None:
        self.top = 6
        self._engaged, self._time = 1, 0.0
        self._chosen: int | None = None
        self._shifted_at = 0.0

    def follow(self, gear: int, time: float, gearbox: str) -> None:
        """What the car is in."""
        self._engaged, self._time = gear, time
        if gearbox == "sequential" and self._chosen is None:
            self._chosen = gear

    def let_go(self) -> None:
        """The car has been moved or changed, and is in a gear that suits that."""
        self._chosen = None

    def shift(self, step: int, gearbox: str) -> None:
        gear = self._engaged if self._chosen is None else self._chosen
        if gearbox == "sequential" or (gearbox == "automatic" and gear >= 1):
            lowest = -1 if gearbox == "sequential" else 1
            self._chosen, self._shifted_at = max(lowest, min(self.top, gear + step)), self._time

    def gear(self, gearbox: str, held: Container[str]) -> int | None:
        """None leaves it to the automatic."""
        if gearbox == "h":
            return next((gear for action, gear in H_GEARS.items() if action in held and gear <= self.top), 0)
        if gearbox == "automatic" and not 0 <= self._time - self._shifted_at < BORROWED:
            self._chosen = None
        return self._chosen
