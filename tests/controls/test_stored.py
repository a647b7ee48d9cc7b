"""Devices that were set up under SDL 2.28 keep their tables, axes and buttons."""

from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from bristle.controls.device.recognise import recognise
from bristle.controls.inputs import Inputs
from bristle.controls.layouts import known_layout, profile_of
from bristle.controls.messages import Device
from bristle.definitions.settings import Axis, Profile
from bristle.formats.settings import SettingsFile
from support.emulated import DIRECT_DRIVE, PAD, PEDALS, RY, RZ, SHIFTER, until

PADS = replace(known_layout(Device("", "", pad=True)), kind="wheel")  # as a rebound pad's is saved
RAW = Profile(axes={"steer": Axis(0), "throttle": Axis(3)})


def test_a_rig_that_the_release_set_up_means_what_it_did(bench, home):
    """SDL 2.28 gave this base no id, and took this wheel for a pad."""
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_bytes(
        (Path(__file__).parent / "fixtures/devices-880cd49.toml").read_bytes()
    )
    base, pedals = bench.plug(DIRECT_DRIVE, model=(0x346E, 0)), bench.plug(PEDALS)
    shifter = bench.plug(SHIFTER, buttons=[0x100, 0x101, 0x120, 0x121])
    wheel = bench.plug(PAD, model=(0x044F, 0xB691), effects=[])
    settings = SettingsFile()
    with closing(Inputs(settings)) as inputs:

        def values():
            return {action for device in inputs.devices.report.devices for action in device.values}

        until(lambda: len(inputs.devices.report.devices) == 4)
        found = {device.identity: device for device in inputs.devices.report.devices}
        assert found.keys() == settings.value.devices.keys()
        profile = profile_of(found["0000:0000/2/8"], settings.value.devices)
        assert (profile.strength_nm, profile.limit_nm, profile.invert) == (16, 8, True)
        base.button(4, True)
        pedals.move({RY: 1})
        shifter.button(2, True)
        wheel.button(4, True)
        wheel.move({RZ: 1})
        until(lambda: values() == {"shift_up", "brake", "gear_3", "starter", "throttle"})


@pytest.mark.parametrize(
    ("now", "path", "stored", "profile", "same", "pad"),
    [
        ("054c:0268/6/15", "", "054c:0268/16/15", PADS, True, True),
        ("045e:0b12/6/11", "XInput#0", "045e:02ff/6/16", PADS, True, True),
        ("054c:0ce6/6/17", "", "045e:02ff/6/16", PADS, False, True),
        ("2341:8036/6/12", "", "2341:8036/4/0", RAW, False, True),  # two home-made devices, on one board
        ("2dc8:301b/6/16", "", "2dc8:301b/6/16", RAW, True, False),
        ("045e:028e/6/11", "", "045e:028e/6/11", RAW, True, True),  # a pad's table, written by hand
    ],
)
def test_a_pad_finds_its_own_table_and_no_other(now, path, stored, profile, same, pad):
    device = Device(now, "Pad", path, pad=True)
    recognise(device, True, {stored: profile}, [now])
    assert (device.identity, device.pad) == (stored if same else now, pad)


def test_a_wheel_never_takes_the_table_of_another_mode_or_of_a_device_that_is_plugged_in():
    wheel = Device("346e:0000/8/128", "Base", wheel=True, motor=True)
    assert not recognise(wheel, False, {"346e:0000/4/32": RAW, "0000:0000/4/32": RAW}, [wheel.identity])
    assert not recognise(wheel, False, {"0000:0000/8/128": RAW}, [wheel.identity, "0000:0000/8/128"])
