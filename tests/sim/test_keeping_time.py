"""`run` takes seconds, and the core takes whole steps of 1/240 s."""

import numpy as np
import pytest

import bristle
from support.drives import RATE


@pytest.mark.parametrize("hertz", [7, 50, 60, 100, 333, 500, 1000])
def test_a_loop_at_any_rate_is_the_same_drive_as_one_call(hertz):
    looped, whole = bristle.Simulation(), bristle.Simulation()
    for call in range(1, 2 * hertz + 1):
        looped.run(1 / hertz, throttle=1)
        assert abs(looped.sample["t"] - call / hertz) <= 0.5 / RATE + 1e-9
    whole.run(2, throttle=1)
    assert looped.checksum() == whole.checksum()


def test_the_autopilot_and_rewinding_keep_time_too():
    sim = bristle.Simulation()
    for _ in range(500):
        sim.autopilot(seconds=0.002)
    assert sim.sample["t"] == 1
    for _ in range(50):
        sim.rewind(0.01)
    assert sim.sample["t"] == 0.5


def test_whole_steps_are_always_that_many_whatever_is_carried():
    sim, generator = bristle.Simulation(), np.random.default_rng(1)
    for steps in generator.integers(1, 50, 200):
        sim.run(generator.choice([0.5, 0.25, 0.1, 0.49999]) / RATE)
        assert len(sim.run(steps / RATE).rows) == steps


def test_an_array_has_one_entry_a_step():
    sim = bristle.Simulation()
    for entries in (2, 2, 2, 3, 3):
        steer = np.linspace(0, 1, entries)
        assert sim.run(0.01, steer=steer)["steer"] == pytest.approx(steer, abs=1e-4)
    for entries in (1, 4):
        with pytest.raises(bristle.InputError, match="one entry for each"):
            sim.run(0.01, steer=np.zeros(entries))


def test_a_snapshot_keeps_what_is_carried_and_a_refusal_adds_nothing():
    sim = bristle.Simulation()
    sim.run(0.01)
    mark = sim.snapshot()
    first = [len(sim.run(0.01).rows) for _ in range(3)]
    sim.restore(mark)
    with pytest.raises(bristle.InputError):
        sim.run(0.01, steer=2)
    assert [len(sim.run(0.01).rows) for _ in range(3)] == first == [3, 2, 3]
