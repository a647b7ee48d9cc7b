"""Lines for the player about devices coming, going and failing."""

from collections import deque
from collections.abc import Mapping

from bristle.controls.devices import Devices
from bristle.controls.layouts import is_confirmed, model_to_confirm, needs_setup, profile_of
from bristle.controls.messages import Device
from bristle.controls.trust import UNCONFIRMED_SHARE
from bristle.definitions.settings import Profile


def force_of(wheel: Device, saved: Mapping[str, Profile]) -> str:
    """What force a wheel with a motor has, and why."""
    profile = profile_of(wheel, saved)
    if profile.doubt:
        return f"off. {profile.doubt.removesuffix('.')}"
    if profile.strength_nm is None or profile.invert is None:
        return "off until set-up has its strength and direction"
    if not is_confirmed(wheel, saved):
        return f"held to {UNCONFIRMED_SHARE * 100:g} % of its motor until it is confirmed and checked"
    return f"limited to {min(profile.limit_nm, profile.strength_nm):g} N·m"


def request_for(wheel: Device, saved: Mapping[str, Profile], confirm: str) -> str:
    """What the player must do before a wheel has its force, if anything. `confirm` says how to confirm."""
    if wheel.motor and (doubt := profile_of(wheel, saved).doubt):
        return f"{wheel.name} has no force. {doubt} A change to the file counts from the next start."
    if model := model_to_confirm(wheel, saved):
        if saved.get(wheel.identity, Profile()).strength_nm:
            return (
                f"{wheel.name} has a weak force until its direction is checked. Let go of it and {confirm}."
            )
        return (
            f"Is this really a {model.name} of {model.strength_nm:g} N·m, and not a stronger wheel on an "
            f"adapter? If so, let go of it and {confirm}. Until then its force is weak."
        )
    return ""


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
