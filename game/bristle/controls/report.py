"""What a user can paste when a device does not work."""

import os
import platform
import sys
from collections.abc import Iterator
from importlib.metadata import version

import msgspec

from bristle.controls import binding
from bristle.controls.device import evdev
from bristle.controls.devices import Devices
from bristle.controls.layouts import is_confirmed, known_layout, profile_of
from bristle.controls.messages import Device
from bristle.controls.notices import force_of
from bristle.controls.setup import PEDALS
from bristle.formats.settings import SettingsFile

_LINUX_DRIVERS = {
    "046d": "the kernel's hid-logitech or hid-logitech-hidpp, or new-lg4ff; a G29 must be switched to PS3",
    "044f": "hid-tmff2, which is not part of the kernel",
    "0eb7": "hid-fanatecff, which is not part of the kernel",
}
_ELSEWHERE = {
    "win32": "Install the maker's driver, and close any other program that uses the wheel.",
    "darwin": "macOS gives force only through a maker's ForceFeedback plug-in, which few wheels have.",
}


def report(devices: Devices, settings: SettingsFile) -> str:
    return "\n".join(_lines(devices, settings))


def _lines(devices: Devices, settings: SettingsFile) -> Iterator[str]:
    yield f"Bristle {version('bristle')}, SDL {version('pysdl2-dll')}, Python {platform.python_version()}"
    yield platform.platform()
    yield f"Force: {msgspec.json.encode(settings.value.force).decode()}"
    if only := os.environ.get("BRISTLE_DEVICES"):
        yield f"BRISTLE_DEVICES is {only!r}, which limits the devices that are used."
    yield from (f"Problem: {p}" for p in (devices.failure, devices.report.problem, *settings.problems) if p)
    found = devices.report.devices
    if not found:
        yield "\nNo wheel, pedals or pad could be opened. Check its cable and its power."
    for device in found:
        yield f"\n{device.name} [{device.identity}]"
        yield from (f"  {line}" for line in _about(device, settings))
    for node in filter(None, map(evdev.describe, evdev.nodes())):
        if not os.access(node.path, os.R_OK | os.W_OK):
            vendor, product = node.model.split(":")
            rule = f'ATTRS{{idVendor}}=="{vendor}", ATTRS{{idProduct}}=="{product}", TAG+="uaccess"'
            yield f"\n{node.name} [{node.model}]: no permission to use {node.path}. Put this line in"
            yield "  /etc/udev/rules.d/70-bristle.rules and plug it in again:"
            yield f'  SUBSYSTEM=="input", {rule}'


def _about(device: Device, settings: SettingsFile) -> Iterator[str]:
    profile = profile_of(device, settings.value.devices)
    own = device.identity in settings.value.devices
    layout = "set up by you" if own else "known layout" if known_layout(device) else "not set up"
    yield f"{'pad' if device.pad else 'wheel' if device.wheel else 'other device'}, {layout}"
    if sys.platform == "linux":
        yield f"{device.path}, driver {evdev.driver(device.path)}"
    axes = " ".join(f"{value:+.2f}" for value in device.axes)
    yield f"axes: {axes or 'none'}; buttons held: {device.buttons}"
    labels = {action: binding.label(settings, device, action) for action in ("steer", *PEDALS)}
    yield "controls: " + ", ".join(f"{action} {label.lower() or 'none'}" for action, label in labels.items())
    if device.wheel:
        yield f"range: {profile.range_deg:g}°; its driver says {device.range_deg or 'nothing'}"
    if device.problem:
        yield f"force failed: {device.problem}"
    if device.motor:
        yield f"force: {force_of(device, settings.value.devices)}"
        if profile.strength_nm and is_confirmed(device, settings.value.devices):
            form = (profile.direction or "steering") + ", inverted" * bool(profile.invert)
            yield f"motor: {profile.strength_nm:g} N·m, {form}"
    elif device.wheel or device.problem:
        driver = _LINUX_DRIVERS.get(
            device.identity[:4], "hid-universal-pidff (Linux 6.15) or its maker's driver"
        )
        yield f"force: no constant-force effect. {_ELSEWHERE.get(sys.platform, f'It needs {driver}.')}"
        number = device.path.removeprefix("/dev/input/event")
        if number.isdigit() and int(number) >= 32:
            yield "SDL looks for motors only up to event31. Plug the wheel in before other devices."
