"""Rewinding and seeking land on the very state that was there."""

import random
import tracemalloc

import numpy as np
import pytest

import bristle
from bristle.definitions.events import Inflate, Rain
from bristle.recording import tape
from bristle.recording.reader import read_recording
from bristle.recording.tape import Return
from bristle.sim import replay
from support.drives import RATE


def test_a_rewind_takes_back_ruts_heat_and_weather():
    sim = bristle.Simulation(car="truck", track=bristle.plane(surface="loam"))
    sim.run(12.3, throttle=0.5, steer=0.3, log=False)
    checksum, sample, ruts = sim.checksum(), sim.sample, sim.ruts(0, 0).depths
    sim.apply(Rain(80.0))
    sim.run(21, throttle=1, steer=-0.5, log=False)
    assert sim.sample["wetness"] > 0
    assert (sim.ruts(0, 0).depths != ruts).any()

    for _ in range(84):
        sim.rewind(0.25)
    assert (sim.checksum(), sim.sample, sim.setup.rain_mm_h) == (checksum, sample, 0)
    assert (sim.ruts(0, 0).depths == ruts).all()
    assert [type(event) for _, event in sim.tape.events] == [Rain, Return]


def test_a_rewind_stops_where_the_car_was_first_placed():
    sim = bristle.Simulation()
    sim.place(x=50, speed=10)
    placed = sim.checksum()
    sim.run(2)
    sim.rewind(1)
    sim.run(3)
    sim.rewind(1000)
    assert sim.checksum() == placed


@pytest.mark.parametrize("snapshots", [1000, 2])
def test_any_tangle_of_returns_can_be_sought_and_replayed(tmp_path, monkeypatch, snapshots):
    monkeypatch.setattr(replay, "_MOST_SNAPSHOTS", snapshots)
    generator, sim = random.Random(snapshots), bristle.Simulation(track=bristle.plane(surface="packed-sand"))
    seen, kept = {}, [sim.snapshot()]
    for _ in range(400):
        match generator.randrange(7):
            case 0:
                sim.rewind(generator.choice([0, 0.1, 3, 30]))
            case 1:
                kept.append(sim.snapshot())
            case 2:
                sim.restore(generator.choice(kept))
            case 3:
                sim.apply(generator.choice([Rain(generator.uniform(0, 50)), Inflate(150.0)]))
            case 4 if seen:
                sim.return_to(generator.choice(list(seen)))
            case _:
                seconds = generator.choice([1 / RATE, 0.7, 10, 10 - sim.tape.steps / RATE % 10])
                sim.run(seconds, steer=generator.uniform(-1, 1), throttle=generator.random(), log=False)
        assert seen.setdefault(sim.tape.here, sim.checksum()) == sim.checksum()

    sim.save(tmp_path / "tangle.drive")
    assert read_recording(tmp_path / "tangle.drive").tape.events == sim.tape.events
    assert bristle.verify(tmp_path / "tangle.drive")


def test_memory_stays_level_and_the_start_can_still_be_reached():
    sim = bristle.Simulation()
    sim.run(100.5, steer=0.1, throttle=0.2, log=False)
    early, checksum = sim.tape.here, sim.checksum()
    tracemalloc.start()
    try:
        sizes = []
        for _ in range(2):
            sim.run(3600, throttle=0.2, steer=0.1, log=False)
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert sizes[1] - sizes[0] < 0.05 * 3600 * RATE * 12  # a twentieth of an hour's bare controls
    sim.return_to(early)
    assert sim.checksum() == checksum


def test_a_full_tape_stops_while_the_drive_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(tape, "MOST_STEPS", 20 * RATE)
    sim = bristle.Simulation()
    assert np.allclose(np.diff(sim.run(35, throttle=0.2)["t"]), 1 / RATE)
    sim.place(x=5)
    with pytest.raises(bristle.InputError, match="outgrown"):
        sim.rewind(1)
    with pytest.warns(RuntimeWarning, match="at most"):
        sim.save(tmp_path / "full.drive")
    assert "verified: 20.0 s" in bristle.verify(tmp_path / "full.drive").message
