"""Simulated wheels in the loop with the real car."""

import numpy as np
import pytest

import bristle
from bristle.formats.source import named_files
from simulated_wheel import DIRECT, DIRECT_IN_FULL, GEARED, Rig

wheels = pytest.mark.parametrize(
    "wheel", [GEARED, DIRECT, DIRECT_IN_FULL], ids=["geared", "direct", "in full"]
)
delays = pytest.mark.parametrize("delay", [0.01, 0.02])
cars = pytest.mark.parametrize("car", list(named_files("car")))


def rig_at(speed, wheel, car="coupe", **options):
    sim = bristle.Simulation(car, "pad", assists=(), warm=True)
    sim.place(speed=speed)
    return Rig(sim, wheel, **options)


def swing(angles):
    return np.ptp(angles) / 2


@cars
@wheels
def test_parked_it_comes_to_rest(wheel, car):
    rig = rig_at(0, wheel, car)
    rig.run(1, lambda t: 40 * t, brake=1)
    angles, _, _ = rig.run(3, brake=1)
    assert swing(angles[:240]) > 2  # it sprang back
    assert swing(angles[-120:]) < 0.5
    assert rig.shaper.runaways == 0


@pytest.mark.parametrize(("car", "delay"), [("coupe", 0.01), *((car, 0.02) for car in named_files("car"))])
@wheels
def test_at_200_a_flick_dies_away(wheel, car, delay):
    rig = rig_at(200 / 3.6, wheel, car, delay=delay)
    rig.run(1, lambda t: 6 * max(0, 2 * t - 1), throttle=0.4)
    angles, _, samples = rig.run(4, throttle=0.4)
    assert swing(angles[-240:]) < max(0.5, swing(angles[:360]) / 2)
    assert np.abs(samples["yaw_rate"][-240:]).max() < 0.03
    assert rig.shaper.runaways == 0


@wheels
@delays
def test_it_returns_to_centre(wheel, delay):
    rig = rig_at(11, wheel, delay=delay)
    rig.run(1, lambda t: 120 * min(1, 2 * t), throttle=0.2)
    angles, _, _ = rig.run(2.5, throttle=0.2)
    assert np.abs(angles[-60:]).max() < 6


@wheels
@delays
def test_it_steers_into_a_slide_and_the_car_straightens(wheel, delay):
    rig = rig_at(20, wheel, delay=delay)
    rig.run(1, lambda t: 30 * min(1, 2 * t), throttle=0.3)
    rig.run(0.25, lambda t: 30, handbrake=1, clutch=1)
    angles, _, samples = rig.run(4, throttle=0.2)
    slide_deg = np.degrees(np.arctan2(samples["vy"], samples["vx"]))
    worst = np.abs(slide_deg).argmax()
    assert -30 < slide_deg[worst] < -4  # the tail is out to the right
    assert angles[worst] < -30  # and so is the wheel
    assert np.abs(slide_deg[-120:]).max() < 2
    assert rig.shaper.runaways == 0


@wheels
@pytest.mark.parametrize("speed", [0, 20])
def test_a_wrong_sign_is_cut_off_for_good(wheel, speed):
    rig = rig_at(speed, wheel, sign=-1)
    rig.run(1, lambda t: 20 * t, throttle=0.2 * bool(speed))
    _, torques, _ = rig.run(1.5, throttle=0.2 * bool(speed))
    assert rig.shaper.runaways == 1
    assert not torques[round(0.7 * 240) :].any()


@wheels
def test_hands_that_flick_saw_and_wind_are_not_taken_for_a_runaway(wheel):
    def stroke(t, seconds):  # the smoothest move between two rests, as arms make
        x = min(1, t / seconds)
        return 10 * x**3 - 15 * x**4 + 6 * x**5

    for speed, hands in (
        (15, lambda t: 300 * stroke(t, 0.45)),
        (15, lambda t: 60 * np.sin(2 * np.pi * 2.5 * t)),
        (0, lambda t: min(450, 400 * t)),
    ):
        rig = rig_at(speed, wheel)
        rig.run(0.8, lambda t: 0)
        rig.run(2.2, hands)
        assert rig.shaper.runaways == 0
