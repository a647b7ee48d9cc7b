"""Whole cars on the built-in tracks."""

import numpy as np
import pytest

import bristle
from bristle.definitions.events import Inflate
from bristle.formats.surfaces import load_surfaces
from support.measures import CARS, RATE, TYRES, alternates, drift, reversals

SURFACE_NAMES = np.array([surface.name for surface in load_surfaces()])


BOG_BANK = {"x": 550, "y": -12, "heading": -np.pi / 2, "speed": 6}


def start_at(sim, name, ahead=0, left=0, speed=0):
    place = next(place for place in sim.setup.track.places if place.name == name)
    sim.place(place.x + ahead, place.y + left, place.heading, speed)


def in_bog(log):
    return (SURFACE_NAMES[log["surface"]] == "bog-mud").all(axis=1)


@pytest.mark.parametrize(("rain_mm_h", "quickest"), [(0, "slick"), (50, "racing-wet")])
def test_the_right_tyre_for_the_weather_is_quickest(rain_mm_h, quickest):
    def lap_time(tyres):
        sim = bristle.Simulation(track="valley", tyres=tyres, rain_mm_h=rain_mm_h, warm=True)
        sim.autopilot(laps=1, log=False)
        return sim.sample["t"]

    assert min(TYRES, key=lap_time) == quickest


def test_the_coupe_sticks_in_the_bog_digs_in_and_stays():
    sim = bristle.Simulation(track="valley", assists=())
    sim.place(**BOG_BANK)
    entering = sim.run(20, throttle=0.25)
    assert in_bog(entering)[-1]
    assert entering["speed"][-1] < 0.05

    digging = sim.run(30, throttle=1)
    assert digging["sinkage"][-1, 2:].min() > 0.13
    assert drift(sim, 30, throttle=1) < 0.1
    assert drift(sim, 30, throttle=1, gear=-1) < 0.3


def test_the_truck_aired_down_crosses_the_bog_even_from_rest():
    sim = bristle.Simulation("truck", "valley")
    sim.apply(Inflate(100))
    sim.place(**BOG_BANK)
    geared = {"low_range": True, "lockers": True}
    while not in_bog(sim.run(1, throttle=0.4, **geared)).all():
        assert sim.sample["t"] < 30
    assert sim.run(60, brake=1, **geared)["sinkage"][-1] == pytest.approx(0.25, abs=0.01)
    crossing = sim.run(40, throttle=0.5, **geared)
    assert in_bog(crossing)[0]
    assert not in_bog(crossing).all()


def test_airing_down_pulls_harder_in_the_bog():
    def distance(kpa):
        sim = bristle.Simulation("truck", bristle.plane(surface="bog-mud"), pressure_kpa=kpa)
        return sim.run(6, throttle=1, low_range=True, lockers=True)["x"][-1]

    assert distance(80) > 1.1 * distance(220)


def test_a_crown_sheds_water_and_the_tyre_meets_what_the_ground_reports():
    sim = bristle.Simulation(track="valley", rain_mm_h=50)
    log = sim.autopilot(laps=1)
    assert np.median(log["water_mm"]) == pytest.approx(0.75, abs=0.2)

    road = next(ribbon for ribbon in sim.world.ribbons if ribbon.road.name == "village road")
    sections = road.sections(np.arange(road.length))
    sim.place(*sections["position"][sections["pooling"].argmax(), :2])
    now = sim.sample
    assert 4 < now["water_mm"].max() <= 8
    under = sim.world.ground(now["x"] + now["hub_x"], now["y"] + now["hub_y"])
    assert now["water_mm"] == pytest.approx(np.minimum(4 * under["pooling"], 8), abs=0.2)


def test_water_under_one_side_tugs_the_car_and_the_steering_towards_it():
    sim = bristle.Simulation(track="proving-ground", assists=())
    start_at(sim, "Water", ahead=420, left=21, speed=14)  # astride the 8 mm lane and, on the left, the 20 mm
    log = sim.run(1.2, gear=0)
    assert list(log["water_mm"][-1]) == [20, 8, 20, 8]
    assert log["yaw"][-1] > 1e-3
    assert log["steering_torque"][int(0.5 * RATE) : int(0.6 * RATE)].mean() > 0.02


def test_force_does_not_jump_as_a_wheel_changes_surface():
    sim = bristle.Simulation(track="proving-ground", assists=())
    start_at(sim, "Ice")
    xs = np.arange(-715, 0, 0.5)
    edge = xs[np.argmax(SURFACE_NAMES[sim.world.ground(xs, sim.sample["y"])["surface"]] == "ice")]
    sim.place(edge - 3, sim.sample["y"], speed=2)
    log = sim.run(2, throttle=0.3, brake=0.15, gear=1)
    assert list(SURFACE_NAMES[log["surface"][[0, -1], 0]]) == ["asphalt", "ice"]
    assert np.abs(np.diff(log["grip"][:, 0])).max() < 0.15 * log["grip"][0, 0]
    assert np.abs(np.diff(log["fx"][RATE // 4 :, 0])).max() < 150
    assert not alternates(log["fx"], 5)


@pytest.mark.parametrize("throttle", [0.3, 0.7])
@pytest.mark.parametrize("car", CARS)
def test_the_automatic_clutch_pulls_away_without_judder(car, throttle):
    ax = bristle.Simulation(car, tyres="slick", warm=True).run(2, throttle=throttle, gear=1)["ax"]
    assert reversals(np.diff(ax) * RATE, 15) <= 3  # jerks of 15 m/s³: away, locking up, and one rebound
