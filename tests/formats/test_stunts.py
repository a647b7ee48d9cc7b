import struct

import numpy as np
import pytest

import bristle
from bristle.formats.cars import load_car
from support.measures import RATE
from support.samples import real, refusal, stunts_car

MPH = 0.44704
OURS = {
    "road": {},
    "light-and-draggy": {"mass": 15, "drag": 70, "torque": 110, "grip": 300},
    "brakes-beyond-its-grip": {"mass": 55, "grip": 120, "braking": 400},
    "three-g": {"mass": 20, "torque": 140, "grip": 640, "braking": 200},
}


@pytest.fixture(params=[*OURS, *real("stunts/*")])
def path(request, tmp_path):
    if request.param not in OURS:
        return request.param
    (tmp_path / "CARTEST.RES").write_bytes(stunts_car(**OURS[request.param]))
    return tmp_path / "CARTEST.RES"


def raw(path, layout, offset):
    data = path.read_bytes()
    count = data[4]
    (start,) = struct.unpack_from("<I", data, 6 + 4 * count + data[6:].index(b"simd"))
    return np.array(struct.unpack_from(f"<{layout}", data, 6 + 8 * count + start + offset), float)


def drag_over_mass(path):
    return raw(path, "h", 0x38)[0] * 0.01242 / (raw(path, "H", 2)[0] * 46.56)


def test_top_speed(path):
    mph, ratios = np.arange(1, 400, 0.1)[:, None], raw(path, f"{raw(path, 'B', 0)[0]:.0f}H", 0x10)
    rpm = mph * ratios / 256
    torque = raw(path, "103B", 0x3B)[np.minimum(rpm // 128, 102).astype(int)] * (rpm <= raw(path, "H", 0x0C))
    implied = mph[(mph**2 <= 2 * torque * ratios / raw(path, "h", 0x38)).any(axis=1)].max() * MPH
    sim = bristle.Simulation(path)
    sim.run(150, throttle=1, log=False)
    assert sim.sample["speed"] == pytest.approx(implied, rel=0.03)


def test_braking(path):
    sim = bristle.Simulation(path)
    sim.place(speed=35)
    speed = sim.run(6, brake=1)["speed"]
    speed = speed[(speed < 30) & (speed > 5)]
    braking = -np.diff(speed).mean() * RATE - drag_over_mass(path) * np.mean(speed**2)
    assert braking == pytest.approx(raw(path, "h", 4)[0] / 256 * 8.94, rel=0.08)


def test_cornering(path):
    implied = raw(path, "h", 0xA4)[0] / 256 * 1.2 * 9.81
    sim, speed = bristle.Simulation(path), np.sqrt(implied * 93)
    sim.place(speed=speed)
    ramp = [
        sim.run(0.1, steer=steer, throttle=np.clip((speed - sim.sample["speed"]) / 2, 0, 1))
        for steer in np.linspace(0, 0.3, 150)
    ]
    assert np.convolve([log["ay"].mean() for log in ramp], np.ones(10) / 10).max() == pytest.approx(
        implied, rel=0.08
    )
    assert min(log["fz"].min() for log in ramp) > 0


def test_grass_slows_it_in_proportion_to_its_speed(path):
    sim = bristle.Simulation(path, bristle.plane(surface="grass"))
    sim.place(speed=35)
    speed = sim.run(2, gear=0)["speed"][RATE // 2 :]
    rate = -np.diff(np.log(speed)).mean() * RATE - drag_over_mass(path) * speed.mean()
    assert rate == pytest.approx(0.3125, rel=0.08)


def test_top_speed_on_grass_in_the_best_gear(path):
    mph, ratios = np.arange(1, 200, 0.1)[:, None], raw(path, f"{raw(path, 'B', 0)[0]:.0f}H", 0x10)
    rpm, speed = mph * ratios / 256, mph * MPH
    torque = raw(path, "103B", 0x3B)[np.minimum(rpm // 128, 102).astype(int)] * (rpm <= raw(path, "H", 0x0C))
    pull = torque * 5.4233 * rpm * np.pi / 30 / speed / (raw(path, "H", 2) * 46.56)
    held = speed * (pull >= (0.3125 + drag_over_mass(path) * speed) * speed)
    sim = bristle.Simulation(path, bristle.plane(surface="grass"))
    sim.place(speed=0.7 * held.max())
    log = sim.run(20, throttle=1, gear=held.max(axis=0).argmax() + 1)
    assert log["speed"][-RATE:].mean() == pytest.approx(held.max(), rel=0.1)


def test_the_order_of_the_chunks_does_not_matter(tmp_path):
    (tmp_path / "a").write_bytes(stunts_car())
    (tmp_path / "b").write_bytes(stunts_car(order=(b"simd", b"gnam", b"edes")))
    car, _ = load_car(tmp_path / "a")
    assert load_car(tmp_path / "b")[0] == car
    assert (car.name, car.body.mass) == ("Coupé d'essai", 30 * 46.56)
    assert car.body.wheelbase == pytest.approx(2800 / 64 * 0.2 * 0.3048)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (stunts_car()[:400], "cut short"),
        (stunts_car(mass=0), "mass is 0"),
        (stunts_car(ratios=(30_000, 0)), "gear 2"),
    ],
    ids=["short", "mass", "ratio"],
)
def test_a_damaged_file_says_why(tmp_path, data, cause):
    (tmp_path / "CARBAD.RES").write_bytes(data)
    assert cause in refusal(load_car, tmp_path / "CARBAD.RES")
