"""Laps, progress and resets."""

import numpy as np
import pytest

import bristle
from bristle.definitions.events import Reset
from support.grounds import SURFACES, built_in, go_to, positions, yard

STAGE = """
[[road]]
name = "straight"
width = 10
crown = 0
path = [{ at = [-100, 0] }, { at = [100, 0] }]
[[route]]
name = "Sprint"
road = "straight"
start = 50
end = 150
"""
RING = """
[[road]]
name = "ring"
closed = true
width = 12
path = [{ at = [40, -40] }, { at = [40, 40] }, { at = [-40, 40] }, { at = [-40, -40] }]
[[route]]
name = "Ring"
road = "ring"
"""


def test_a_stage_is_timed_to_the_step():
    sim = bristle.Simulation(track=yard(STAGE))
    assert sim.sample["progress"] == pytest.approx(-12, abs=0.05)
    log = sim.run(8.5, throttle=0.6)
    on_road = log["x"] < 99
    assert log["progress"][on_road] == pytest.approx(log["x"][on_road] + 50, abs=0.01)
    assert np.array_equal(log["lap"], log["x"] >= 50)


def test_a_lap_is_counted_at_the_line_and_only_once_it_has_been_driven():
    sim = bristle.Simulation(track=yard(RING))
    length = sim.world.courses[0].length
    assert length == pytest.approx(2 * np.pi * 40, rel=0.01)
    log = sim.autopilot(laps=2)
    crossings = np.flatnonzero(np.diff(log["progress"]) < -length / 2)
    assert len(crossings) == 3  # the first only starts the lap
    assert np.array_equal(np.flatnonzero(np.diff(log["lap"])), crossings[1:])


def test_shuffling_over_the_line_counts_nothing():
    sim = bristle.Simulation(track=yard(RING))
    crossings = 0
    for gear in 1, -1, 1, -1:
        log = sim.run(4, throttle=0.4, steer=0.11, gear=gear)
        crossings += (abs(np.diff(log["progress"])) > 100).sum()
        sim.run(2, brake=1, steer=0.11)
    assert crossings >= 2
    assert sim.sample["lap"] == 0


def test_joining_a_stage_half_way_counts_nothing():
    sim = bristle.Simulation(track=yard(STAGE))
    sim.place(x=0, speed=20)
    log = sim.run(4)
    assert log["progress"][-1] > 100 and log["lap"][-1] == 0


@pytest.mark.parametrize(("y", "off"), [(0, False), (5.6, False), (5.9, True), (30, True)])
def test_off_route_takes_all_four_wheels(y, off):
    sim = bristle.Simulation(track=yard(STAGE))
    sim.place(y=y)
    assert sim.run(0.1, brake=1)["off_route"][-1] == off


def test_each_start_selects_its_route():
    sim = bristle.Simulation(track=built_in("valley"))
    for index, course in enumerate(sim.world.courses):
        go_to(sim, course.route.name)
        assert sim.sample["route"] == index
        assert sim.sample["progress"] % course.length == pytest.approx(course.length - 12, abs=0.3)


def test_driving_from_one_route_to_another_takes_it_up():
    other = STAGE.replace("straight", "other").replace("Sprint", "Other").replace("start = 50", "start = 30")
    sim = bristle.Simulation(
        track=yard(STAGE + other.replace("[100, 0]", "[300, 0]").replace("[-100, 0]", "[100, 0]"), 900)
    )
    log = sim.run(22, throttle=0.6)
    assert log["route"][log["x"] > 125].all()
    assert log["lap"][-1] == 2


def test_a_lap_goes_on_through_a_reset():
    sim = bristle.Simulation(track=yard(STAGE))
    sim.run(4, throttle=0.5)
    sim.run(1.5, steer=0.3, brake=0.3)
    before = sim.sample
    sim.apply(Reset())
    assert (sim.sample["y"], sim.sample["yaw"], sim.sample["speed"]) == pytest.approx((0, 0, 0), abs=1e-3)
    assert sim.sample["x"] == pytest.approx(before["x"], abs=2)
    assert sim.run(9, throttle=0.6)["lap"][-1] == 1


@pytest.mark.parametrize(("x", "y"), [(555, -52), (430, 52), (-622, -385), (-550, -205), (900, -900)])
def test_reset_avoids_the_bog_the_ford_ramps_and_the_loop(x, y):
    sim = bristle.Simulation(track=built_in("valley"))
    sim.place(x, y)
    sim.apply(Reset())
    assert "bog-mud" not in [SURFACES[index] for index in sim.sample["surface"]]
    assert sim.sample["water_mm"].max() == 0 and abs(sim.sample["pitch"]) < 0.2
    assert not sim.sample["off_route"]


def test_reset_with_no_road():
    on_plane, on_land = bristle.Simulation(), bristle.Simulation(track=yard())
    for sim in on_plane, on_land:
        sim.place(30, 40, 1, 10)
        sim.apply(Reset())
    assert positions(on_plane.sample)[:2] == pytest.approx((30, 40), abs=0.01)
    assert positions(on_land.sample)[:2] == pytest.approx((0, 0), abs=0.01)
