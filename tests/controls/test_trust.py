"""What force a settings file gives a wheel: old files, files that were never a set-up, and spoilt ones."""

import random
import re
import tomllib
from pathlib import Path

import msgspec
import pytest

from bristle.controls.device.force import ForceShaper
from bristle.controls.inputs import Inputs
from bristle.controls.layouts import is_confirmed, profile_of
from bristle.controls.messages import Device, DeviceReport, Feel, Orders
from bristle.controls.setup import SetupWizard
from bristle.formats.cars import load_car
from bristle.formats.settings import SettingsFile

# Written by that release's own set-up, for an emulated direct drive, pedals and G29.
RELEASED = (Path(__file__).parent / "fixtures/settings-880cd49.toml").read_text("utf-8")
G29 = Device("046d:c24f/4/25", "G29", wheel=True, motor=True, range_deg=900, axes=[0, 1, 1, 1])
DIRECT = Device("1209:0001/2/8", "Direct drive", wheel=True, motor=True)
TABLE = f'[devices."{G29.identity}"]\n'
# A 20 N m base that passes for a G29. Every figure is gentler than its default.
GOOD = f"""\
[sound]
volume = 0.5
[force]
gain = 0.5
[force.car_gain]
Coupe = 0.25
{TABLE}strength_nm = 20
limit_nm = 1.5
invert = false
direction = "steering"
"""


@pytest.fixture
def load(home):
    def load(text):
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_text(text, encoding="utf-8")
        return SettingsFile()

    return load


def level(settings, device=G29, torque=8.0, angle_deg=0.0, gain=None):
    """The share of its motor that the wheel ends up with."""
    profile, shaper = profile_of(device, settings.value.devices), ForceShaper()
    orders = Orders(settings.value.force, gain=gain or settings.value.force.gain, lock_deg=200, live=True)
    return max(
        abs(shaper.step(0.05, angle_deg, Feel(torque=torque, speed=20), orders, profile)) for _ in range(20)
    )


def test_the_released_file_opens_whole_and_its_wheels_stay_set_up(load):
    def holds(value, written):
        if isinstance(written, dict):
            return all(holds(value[name], item) for name, item in written.items())
        return value == written

    settings = load(RELEASED)
    assert settings.problems == []
    assert holds(msgspec.json.decode(msgspec.json.encode(settings.value)), tomllib.loads(RELEASED))
    assert level(settings, G29, gain=1) == pytest.approx(1.5 / 2.2)
    assert level(settings, DIRECT, gain=1) == pytest.approx(6.5 / 20)
    settings.set("sound.mute", True)
    settings.flush()
    assert settings.path.read_text("utf-8").replace("mute = true\n", "") == RELEASED


def test_new_actions_leave_a_players_keys_alone(load):
    inputs = Inputs(load(RELEASED))
    for key in ("j", "f8", "f2"):
        inputs.keyboard.press(key)
        inputs.keyboard.release(key)
    assert list(inputs.pressed()) == ["camera", "reset"]
    assert inputs.force_cut


@pytest.mark.parametrize(
    "table",
    [
        "",
        TABLE + "limit_nm = 20",  # the menu's Limit
        TABLE + "invert = true\nlimit_nm = 8",  # and its Invert
        TABLE + 'name = "G29"\nbuttons = { reset = 3 }',  # a binding
        TABLE + "strength_nm = 2.2",  # a set-up that skipped the check
        TABLE + "strength_nm = 2.2\ninvert = true",  # and then Invert
        TABLE + 'direction = "cartesian"\ninvert = false',
    ],
)
def test_a_table_that_is_no_set_up_leaves_a_wheel_at_twelve_percent(load, table):
    settings = load("force = { gain = 2, minimum = 0.2, damping = 1 }\n" + table)
    assert not is_confirmed(G29, settings.value.devices)
    assert level(settings) == pytest.approx(0.12)
    assert level(settings, torque=0, angle_deg=400) == pytest.approx(0.12)  # the soft lock
    assert level(settings, DIRECT) == 0


@pytest.mark.parametrize(
    ("good", "bad", "named"),
    [
        ("gain = 0.5", "gain = 0,5", "gain"),
        ("gain = 0.5", "gain = -1", "force.gain"),
        ("gain = 0.5", "gian = 0.5", "force.gian"),
        ("[force]", "[Force]", "Force"),
        ("[force]", "[ffb]", "ffb"),
        ("[force]\n", "", "sound.gain"),
        ("0.25", '"0.25"', "Coupe"),
        ("= 20", '= "20"', "strength_nm"),
        ("1.5", "0", "limit_nm"),
        ("1.5", "nan", "limit_nm"),
        ("limit_nm", "limit_Nm", "limit_Nm"),
        ("limit_nm", "max_torque", "max_torque"),
        ("[devices", "[device", "device"),
        ('"046d', '"046D', "046D"),
        ("c24f", "c24e", "c24e"),
        ("/4/25", "/4/24", "/4/24"),
        ("/4/25", "", "046d:c24f"),
        (TABLE, "", "force.car_gain"),
        ("false", "false\nbuttons = { cut_forse = 3 }", "cut_forse"),
        ("false", "false\naxes.steer = { index = 0, ful = -1 }", "ful"),
    ],
)
def test_a_doubt_gives_no_force_names_its_key_and_outlasts_any_save(load, good, bad, named):
    text = GOOD.replace(good, bad)
    settings = load(text)
    assert level(settings) == 0
    assert named in profile_of(G29, settings.value.devices).doubt
    settings.set("sound.mute", True)
    settings.flush()
    assert settings.path.read_text("utf-8").replace("mute = true\n", "") == text
    for key in (("force", "gain"), ("force", "car_gain", "Coupe"), ("devices", G29.identity, "limit_nm")):
        settings.set(key, 1.0)
        settings.flush()
    assert bad in settings.path.read_text("utf-8")
    assert level(settings) == level(SettingsFile()) == 0


def test_a_value_in_place_of_a_table_is_not_written_over(load):
    settings = load("force = 0.3\n")
    settings.set(("force", "car_gain", "Coupe"), 1.0)
    settings.flush()
    assert settings.path.read_text("utf-8") == "force = 0.3\n"
    assert level(SettingsFile()) == 0
    assert level(load("force.gain = 0.3\n")) > 0  # put right
    assert SettingsFile().value.force.car_gain == {"Coupe": 1}


def test_damaged_waiting_changes_are_a_doubt(load, home):
    load(GOOD)
    (home / "settings-waiting.json").write_text('[[["devices", "046d:c24f/4/25", "limit_nm"], 0.')
    assert level(SettingsFile()) == 0


def test_a_fault_that_is_not_about_this_wheel_leaves_its_force(load):
    others = '[devices."1209:0002/3/0"]\nkind = 7\n[display]\nunits = 3\nbloom = true\n[later]\nkey = 1\n'
    assert level(load(GOOD + others)) == pytest.approx(0.5 * 1.5 / 20)


def test_set_up_does_not_move_a_wheel_whose_settings_are_faulty(load):
    setup = SetupWizard(load(GOOD.replace("limit_nm", "limit")))
    for tick in range(100):
        if "LEFT" not in setup.prompt:
            setup.act("menu_accept")
        setup.update(DeviceReport(devices=[msgspec.structs.replace(G29, axes=[-0.3 * (tick > 5), 1, 1, 1])]))
        assert setup.probe is None
    assert "Set-up is saved. Its force is off" in setup.prompt


def slips(text, chance):
    """What fingers do to a file. Another valid number, or a setting taken out whole, is a choice."""
    lines = text.splitlines(keepends=True)
    for number, line in enumerate(lines):
        name, equals, value = line.rstrip().partition(" = ")
        spoilt = [line * 2] + ([name, f"{name} =", f"{name}: {value}"] if equals else [""])
        for bad in ('"{}"', "[{}]", "-{}", "{} Nm", "{}e9", "{},5", "nan", "inf", "true", "{{}}") * bool(
            equals
        ):
            spoilt.append(f"{name} = {bad.format(value)}")
        for at in range(len(name)):
            before, letter, after = line[:at], line[at], line[at + 1 :].rstrip()
            other = chance.choice("abcdefimnorst0123456789_-. ")
            typos = ("", letter * 2, letter.swapcase(), other, other + letter)
            spoilt += [before + typo + after for typo in typos]
            spoilt.append(before + after[:1] + letter + after[1:])
        for each in spoilt:
            yield "".join([*lines[:number], each + "\n", *lines[number + 1 :]])


def test_no_slip_of_the_fingers_gives_more_force_than_the_good_file(load):
    coupe = load_car("coupe")[0]

    def forces(text):
        inputs = Inputs(settings := load(text))
        other_car = level(settings)
        inputs.set_car(coupe)
        return other_car, level(settings, gain=inputs.gain), level(settings, angle_deg=400)

    good, silenced = forces(GOOD), 0
    assert good == pytest.approx((0.5 * 1.5 / 20, 0.25 * 1.5 / 20, 1.5 / 20))
    for text in (texts := sorted(set(slips(GOOD, random.Random(1))))):
        found = forces(text)
        assert all(now <= then for now, then in zip(found, good, strict=True)), text
        silenced += not any(found)
    assert len(texts) > silenced > len(texts) / 2


def test_no_slip_in_the_released_file_gives_more_force(load):
    chance = random.Random(2)
    short = re.sub(r"(?m)^(menu_|gear_|look_).*\n", "", RELEASED)
    for text in chance.sample(list(slips(short, chance)), 150):
        settings = load(text)
        assert level(settings, G29) <= 0.9 * 1.5 / 2.2 + 0.04 * 1.5 / 2.2 + 1e-9, text
        assert level(settings, DIRECT) <= 0.9 * 6.5 / 20 + 0.04 * 6.5 / 20 + 1e-9, text
