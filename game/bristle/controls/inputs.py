"""Keys and devices as one."""

from collections import deque
from typing import Any, Literal

from bristle.controls.actions import ANYWHERE, MENU_ACTIONS
from bristle.controls.keys import Keyboard
from bristle.definitions.car import Car
from bristle.definitions.driver_input import DriverInput
from bristle.formats.settings import SettingsFile


class Inputs:
    def __init__(self, settings: SettingsFile, devices: bool = True) -> None:
        self.keyboard = Keyboard(settings)
        self.mode: Literal["driving", "watching", "menu"] = "watching"
        self.notices: deque[str] = deque(maxlen=20)
        self.force_meter: tuple[float, bool] | None = None
        self._settings = settings

    def set_car(self, car: Car) -> None:
        self._car = car

    def restart(self) -> None:
        """After a jump."""

    def pressed(self) -> list[str]:
        actions: list[str] = []
        while self.keyboard.presses:
            struck = self.keyboard.presses.popleft()
            for_menus = struck & MENU_ACTIONS.keys()
            actions += (for_menus or struck & ANYWHERE) if self.mode == "menu" else struck - for_menus
        return actions

    def held(self, action: str) -> bool:
        return action in self.keyboard.held

    def poll(self) -> DriverInput:
        held = self.keyboard.held
        return DriverInput(
            steer=float(("left" in held) - ("right" in held)),
            throttle=float("throttle" in held),
            brake=float("brake" in held),
            handbrake=float("handbrake" in held),
            aid_strength=self._settings.value.driving.steering_aid,
        )

    def feel(self, samples: Any) -> None:
        """The steps just driven."""

    def close(self) -> None:
        self._settings.flush()
