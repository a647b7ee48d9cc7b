"""Runs inside QEMU: uinput devices on a real kernel's evdev, and the real device process."""

import fcntl
import os
import select
import signal
import struct
import threading
import time
from itertools import count

from bristle.controls.devices import Devices
from bristle.controls.messages import Feel, Orders
from bristle.definitions.settings import Axis, Profile

EVENT = struct.Struct("llHHi")
EV_KEY, EV_ABS, EV_FF, EV_UINPUT = 1, 3, 0x15, 0x101
SET_BIT = {0: 0x40045564, EV_KEY: 0x40045565, EV_ABS: 0x40045567, EV_FF: 0x4004556B}
SETUP, ABS_SETUP, CREATE, DESTROY = 0x405C5503, 0x401C5504, 0x5501, 0x5502
REQUESTS = {1: (0xC06855C8, 0x406855C9, 104), 2: (0xC00C55CA, 0x400C55CB, 12)}  # upload, erase


class Uinput:
    def __init__(self, name, model, axes=None, buttons=(), effects=()):
        self.file, self.levels, self.plays, self.erased = os.open("/dev/uinput", os.O_RDWR), [], 0, 0
        for kind, codes in {EV_KEY: buttons, EV_ABS: axes or (), EV_FF: effects}.items():
            for code in codes:
                fcntl.ioctl(self.file, SET_BIT[0], kind)
                fcntl.ioctl(self.file, SET_BIT[kind], code)
        for code, top in (axes or {}).items():
            fcntl.ioctl(self.file, ABS_SETUP, struct.pack("H6i", code, 0, 0, top, 0, 0, 0))
        fcntl.ioctl(self.file, SETUP, struct.pack("4H80sI", 3, *model, 1, name.encode(), 16 * bool(effects)))
        fcntl.ioctl(self.file, CREATE)
        threading.Thread(target=self._be_the_motor, daemon=True).start()

    def _be_the_motor(self):
        while select.select([self.file], [], []):
            try:
                _, _, kind, code, value = EVENT.unpack(os.read(self.file, EVENT.size))
            except OSError:  # unplugged
                return
            self.plays += kind == EV_FF and code < 16 and value > 0
            if kind == EV_UINPUT:
                begin, end, size = REQUESTS[code]
                request = fcntl.ioctl(self.file, begin, struct.pack("I", value).ljust(size, b"\0"))
                if code == 1:
                    direction, length, level = struct.unpack_from("12xH4xH4xh", request)
                    self.levels.append((level, direction, length))
                self.erased += code == 2
                fcntl.ioctl(self.file, end, request)

    def send(self, kind, values):
        events = [(kind, *item) for item in values.items()] + [(0, 0, 0)]
        os.write(self.file, b"".join(EVENT.pack(0, 0, *event) for event in events))

    def unplug(self):
        fcntl.ioctl(self.file, DESTROY)


def g29():
    buttons = [*range(0x120, 0x130), *range(0x2C0, 0x2C9)]
    return Uinput("G29", (0x046D, 0xC24F), {0: 65535, 1: 255, 2: 255, 5: 255}, buttons, (0x52, 0x60, 0x61))


devices, serials = Devices(), count(1)
profiles = {
    "046d:c24f/4/25": Profile(strength_nm=2.2, invert=False, direction="steering"),
    "1209:0002/3/0": Profile(axes={"brake": Axis(1, rest=-1)}),
    "1209:0003/0/8": Profile(buttons={"gear_3": 2}),
}
devices.order(Orders(profiles=profiles, live=True))


def seen(name):
    return next((device for device in devices.report.devices if device.name == name), None)


def check(what, condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, f"{what}: {devices.report}"
        devices.feel(Feel(next(serials), "046d:c24f/4/25", torque=4, speed=20))
        time.sleep(0.01)
    print("seen:", what, flush=True)


def drive_with(wheel):
    check("a wheel plugged in late has its motor", lambda: seen("G29") and seen("G29").motor)
    assert (seen("G29").axes, seen("G29").steer, seen("G29").values) == ([-1] * 4, None, {})
    wheel.send(EV_ABS, {0: 32768, 1: 255, 2: 255, 5: 255})
    check("its first report is taken", lambda: seen("G29").steer is not None)
    wheel.send(EV_ABS, {0: 16384, 2: 0})
    check(
        "it steers and accelerates",
        lambda: seen("G29").values == {"throttle": 1} and seen("G29").steer > 0.49,
    )
    check("the force ramps up", lambda: wheel.levels and wheel.levels[-1][0] > 8000 and wheel.plays > 1)
    assert wheel.levels[0][0] == 0
    assert {level[1:] for level in wheel.levels} == {(0x4000, 200)}


check("it starts with no devices", lambda: devices.report.serial)
wheel = g29()
drive_with(wheel)
pedals = Uinput("Pedals", (0x1209, 2), axes=dict.fromkeys((3, 4, 5), 4095))
shifter = Uinput("Shifter", (0x1209, 3), buttons=range(0x120, 0x128))
keyboard = Uinput("Keyboard", (0x1209, 4), buttons=range(1, 90))
check("separate pedals and a shifter are found", lambda: seen("Pedals") and seen("Shifter"))
pedals.send(EV_ABS, {4: 4095})
shifter.send(EV_KEY, {0x122: 1})
check(
    "they are read", lambda: seen("Pedals").values == {"brake": 1} and seen("Shifter").values == {"gear_3": 1}
)
pedals.unplug()
wheel.unplug()
check("both leave, and the keyboard was never opened", lambda: len(devices.report.devices) == 1)
wheel = g29()
drive_with(wheel)
devices.process.send_signal(signal.SIGKILL)
check("a kill takes the effect off the wheel", lambda: wheel.erased)
print("all seen", flush=True)
