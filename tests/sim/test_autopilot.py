import numpy as np
import pytest
from msgspec.structs import replace

import bristle
from bristle.formats.cars import load_car
from support.grounds import built_in, go_to, uprightness, yard
from support.keyboard_player import slide_degrees
from support.measures import CARS, RATE

ROUTES = [(name, route) for name in ("valley", "proving-ground") for route in built_in(name).routes]
STAGE = """
[[road]]
name = "straight"
width = 8
path = [{ at = [-150, 0] }, { at = [150, 0] }]
[[route]]
name = "Sprint"
road = "straight"
start = 20
end = 200
"""
WALLED = STAGE + "[[wall]]\npoints = [[0, -150], [0, 150]]\nheight = 3"


def valley(car="coupe", **options):
    return bristle.Simulation(car, built_in("valley"), **options)


def assert_clean(log):
    assert log["lap"][-1] == 1
    assert not log["off_route"].any()
    assert log["impact"].max() < 3
    assert abs(slide_degrees(log)[log["speed"] > 8]).max() < 25


@pytest.mark.parametrize("rain_mm_h", [0, 25])
@pytest.mark.parametrize(("track", "route"), ROUTES, ids=[route.name for _, route in ROUTES])
def test_it_finishes_every_route_in_a_fitting_car(track, route, rain_mm_h):
    log = bristle.Simulation(route.car, built_in(track), rain_mm_h=rain_mm_h).autopilot(route=route.name)
    assert_clean(log)
    if route.name == "Stunt park":
        overhead = uprightness(log) < -0.9
        assert overhead.any() and log["fz"][overhead].min() > 0
        assert not log["impact"][uprightness(log) < 0.7].any()


@pytest.mark.parametrize("car", CARS)
def test_it_laps_in_any_car_without_assists_on_slicks_dry_and_in_a_downpour(car):
    for rain_mm_h in 0, 50:
        assert_clean(valley(car, tyres="slick", assists=(), rain_mm_h=rain_mm_h).autopilot())


@pytest.mark.parametrize(
    "changes",
    [
        {"front": {"brake_torque": 250}, "rear": {"brake_torque": 120}},
        {"front": {"brake_torque": 800}, "rear": {"brake_torque": 2500}},
        {"body": {"front_weight": 0.36}, "front": {"anti_roll": 0}, "rear": {"anti_roll": 40_000}},
        {"body": {"centre_height": 1.0}},
        {"engine": {"torque": ((800, 900), (7000, 1200))}},
    ],
    ids=["poor brakes", "rear brakes", "tail-happy", "top-heavy", "overpowered"],
)
def test_it_laps_in_an_odd_car(changes):
    car = load_car("coupe")[0]
    car = replace(car, **{part: replace(getattr(car, part), **keys) for part, keys in changes.items()})
    assert_clean(valley(car, assists=()).autopilot())


def test_it_uses_the_grip_and_the_width_of_the_road():
    sim = valley(warm=True)
    log, course = sim.autopilot(), sim.world.courses[0]
    assert np.percentile(abs(log["ay"]), 90) > 0.75 * 0.963 * 9.81
    across = sim.world.ground(log["x"][::24], log["y"][::24])["across"]
    half_width = course.ribbon.sections(0)["left"]
    assert across.min() < -0.6 * half_width and across.max() > 0.6 * half_width


def test_it_turns_round_and_takes_over_from_wherever_a_script_left_the_car():
    sim = valley()
    sim.autopilot(seconds=5)
    sim.run(4, brake=0.3)
    now = sim.sample
    sim.place(now["x"], now["y"], now["yaw"] + np.pi)
    log = sim.autopilot(seconds=30)
    assert np.hypot(np.diff(log["x"]), np.diff(log["y"])).max() < 1
    assert log["progress"][-1] > now["progress"] + 200


def test_it_takes_the_route_that_the_car_is_on_or_else_the_main_one():
    sim = valley()
    go_to(sim, "Hill climb")
    assert set(sim.autopilot(seconds=5)["route"]) == {1}
    sim.place(900, 900)
    assert set(sim.autopilot(seconds=5)["route"]) == {0}


def test_a_stage_is_run_again_from_its_start():
    log = bristle.Simulation(track=yard(STAGE)).autopilot(laps=2)
    assert log["lap"][-1] == 2
    assert (np.diff(log["x"]) < -100).sum() == 1


def test_a_script_hears_when_it_is_stuck_and_a_game_starts_again():
    sim = bristle.Simulation(track=yard(WALLED))
    with pytest.raises(bristle.InputError, match=r"cannot finish Sprint: it is stuck at x=-\d"):
        sim.autopilot()
    assert sim.sample["t"] < 60
    log = sim.drive(60 * RATE, None)
    assert len(log) == 60 * RATE and log["x"].min() < -130


def test_with_no_route_it_drives_a_figure_of_eight_but_counts_no_laps():
    sim = bristle.Simulation()
    log = sim.autopilot(seconds=70)
    assert len(log["t"]) == 70 * RATE
    assert log["ay"].min() < -6 and log["ay"].max() > 6
    assert np.hypot(log["x"], log["y"])[20 * RATE :].min() < 3
    with pytest.raises(bristle.InputError, match="no route"):
        sim.autopilot(laps=1)


def test_logging_calls_and_snapshots_change_nothing_and_its_drive_replays(tmp_path):
    whole, pieces = valley(), valley()
    log = whole.autopilot(seconds=25)
    pieces.autopilot(seconds=11, log=False)
    mark = pieces.snapshot()
    pieces.autopilot(seconds=3)
    pieces.restore(mark)
    for _ in range(14 * RATE // 7):
        pieces.drive(7, None)
    assert pieces.checksum() == whole.checksum()
    whole.save(tmp_path / "lap.drive")
    assert np.array_equal(bristle.replay(tmp_path / "lap.drive")["x"], log["x"])


@pytest.mark.parametrize("asked", [{"laps": -1}, {"laps": 1.5}, {"seconds": np.nan}, {"route": "Circus"}])
def test_bad_requests_are_refused(asked):
    with pytest.raises(bristle.InputError, match=next(iter(asked))):
        valley().autopilot(**asked)
