"""The contact solver between two bodies. Ice keeps the tyres out of it."""

import numpy as np
import pytest

import bristle
from support.drives import RATE

ICE = bristle.plane(surface="ice")


def masses(sim):
    return np.array([entrant.car.body.mass for entrant in sim.entrants])


def velocities(rows):
    """East and north."""
    return (rows["vx"] + 1j * rows["vy"]) * np.exp(1j * rows["yaw"].astype(float))


def coast(sim, seconds):
    rows = []
    for _ in range(round(seconds * RATE)):
        sim.run(1 / RATE, gear=0, log=False)
        rows.append(sim.samples)
    return np.array(rows)


@pytest.mark.parametrize(("other", "speed"), [("coupe", 5), ("hatch", 15), ("truck", 25), ("formula", 70)])
def test_head_on_they_end_with_their_shared_speed_and_never_pass_through(other, speed):
    sim = bristle.Simulation(track=ICE)
    sim.place(speed=speed)
    sim.add_car(other, x=5.5 + speed / 10, y=0, heading=np.pi, speed=speed)
    rows, mass = coast(sim, 0.4), masses(sim)
    hit = np.argmax(rows["impact"][:, 0] > 0)
    before, after = velocities(rows[hit - 1]).real, velocities(rows[hit + 12]).real
    assert abs(mass @ (after - before)) < 0.02 * mass @ abs(before)
    assert 0 <= after[1] - after[0] < 0.15 * (before[0] - before[1])  # a restitution of 0.12
    assert rows["impact"][hit] @ (mass * [1, -1]) == pytest.approx(0, abs=1e-3 * mass[0] * speed)
    assert (rows["x"][:, 1] - rows["x"][:, 0]).min() > 3.5


def test_any_blow_keeps_momentum_and_makes_no_energy():
    generator, cars, blows = np.random.default_rng(4), ["coupe", "hatch", "rally", "truck", "classic"], 0
    for _ in range(40):
        sim = bristle.Simulation(car=generator.choice(cars).item(), track=ICE)
        bearing, speed = generator.uniform(-np.pi, np.pi), generator.uniform(5, 40)
        sim.place(heading=generator.uniform(-np.pi, np.pi), speed=generator.uniform(0, 3))
        aim = bearing + np.pi + generator.uniform(-0.2, 0.2)
        sim.add_car(generator.choice(cars).item(), 6 * np.cos(bearing), 6 * np.sin(bearing), aim, speed)
        rows, mass = coast(sim, 3.5 / speed + 0.1), masses(sim)
        inertia = np.array([entrant.car.body.inertia[2] for entrant in sim.entrants])
        energy = abs(velocities(rows)) ** 2 @ mass + rows["yaw_rate"] ** 2 @ inertia
        assert energy.max() < 1.001 * energy[0]
        if (struck := rows["impact"].min(axis=1) > 0.5).any():
            hit, blows = np.argmax(struck), blows + 1
            change = (velocities(rows[hit]) - velocities(rows[hit - 1])) * mass
            assert abs(change.sum()) < 0.02 * mass[1] * speed
    assert blows > 30


def test_cars_that_pass_a_hands_breadth_apart_do_not_touch():
    sim = bristle.Simulation(track=ICE)
    sim.place(speed=60)
    sim.add_car("coupe", x=20, y=1.9, heading=np.pi, speed=60)
    assert not coast(sim, 0.4)["impact"].any()


def test_one_car_pushes_a_row_of_others_along():
    sim = bristle.Simulation(car="truck")
    for x in (5, 9.5):
        sim.add_car("hatch", x=x, y=0)
    sim.run(6, throttle=0.5, log=False)
    assert sim.samples["vx"] == pytest.approx(sim.sample["vx"], rel=0.02) and sim.sample["vx"] > 3
    assert np.diff(sim.samples["x"]).min() > 3.8 and abs(sim.samples["pitch"]).max() < 0.1


def test_a_car_put_inside_another_is_eased_out_and_not_thrown():
    sim = bristle.Simulation()
    sim.add_car("coupe", x=0.5, y=1.2)
    rows = coast(sim, 3)
    assert rows["speed"].max() < 1 and rows["y"][-1, 1] - rows["y"][-1, 0] > 1.75
