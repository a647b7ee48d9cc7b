"""Lines for the player about devices coming, going and failing."""

from collections import deque
from collections.abc import Mapping

from bristle.controls.devices import Devices
from bristle.controls.layouts import needs_setup, profile_of
from bristle.definitions.settings import Profile


class Notices(deque[str]):
    def __init__(self) -> None:
        super().__init__(maxlen=20)
        self._names: dict[str, str] = {}
        self._problems: set[str] = set()

    def follow(self, devices: Devices, saved: Mapping[str, Profile]) -> None:
        report = devices.report
        for device in report.devices:
            if device.identity not in self._names:
                profile = profile_of(device, saved)
                if needs_setup(device, saved):
                    self.append(f"{device.name} is new: set it up under Controls in the menu")
                elif profile.axes or profile.buttons:
                    self.append(f"{device.name} is connected")
        names = {device.identity: device.name for device in report.devices}
        self.extend(f"{name} is unplugged" for identity, name in self._names.items() if identity not in names)
        problems = {f"{d.name}: force feedback failed: {d.problem}" for d in report.devices if d.problem}
        problems |= {
            problem[0].upper() + problem[1:] for problem in (report.problem, devices.failure) if problem
        }
        self.extend(sorted(problems - self._problems))
        self._names, self._problems = names, problems
