import msgspec
import numpy as np
import pytest

import bristle
from bristle.definitions.events import Refit
from bristle.recording.reader import read_recording
from bristle.sim.playback import open_playback
from bristle.sim.setup import resolve_car
from bristle.sim.what_if import what_if
from support.drives import RATE, forged, payloads, short_drive


def test_any_step_of_the_car_and_of_its_what_if_can_be_sought(tmp_path):
    short_drive(25).save(tmp_path / "a.drive")
    recording = read_recording(tmp_path / "a.drive")
    playback = open_playback(recording, what_if(recording.tape.setup.car, tyres="slick"))
    for car, tyres in ((playback.car, None), (playback.what_if, "slick")):
        rows = bristle.replay(tmp_path / "a.drive", tyres).rows
        for step in (*np.random.default_rng(1).integers(2, len(rows), 20), len(rows)):
            assert car.at(step - 0.25) == (rows[step - 2], rows[step - 1], 0.75)
        before, after, _ = car.at(24 * RATE + 0.5)
        assert before == after == rows[24 * RATE]  # nothing is drawn across the rewind


def test_what_other_physics_made_is_watched_as_it_was_driven(tmp_path):
    sim = short_drive()
    sim.apply(Refit(*resolve_car("truck", None), ()))
    sim.run(1)
    sim.rewind(1.2)
    sim.run(1)
    sim.save(tmp_path / "a.drive")
    then, parts = bristle.replay(tmp_path / "a.drive"), payloads((tmp_path / "a.drive").read_bytes())
    parts[1] = msgspec.msgpack.encode(msgspec.msgpack.decode(parts[1]) | {"rain_mm_h": 100.0})
    (tmp_path / "b.drive").write_bytes(forged(parts))

    playback = open_playback(read_recording(tmp_path / "b.drive"))
    assert playback.as_driven
    assert "The physics differs" in playback.notes[0]
    for seconds, car in ((2.03, "Coupe"), (5.25, "Truck"), (6.25, "Coupe")):
        step = round(seconds * RATE)
        sample = playback.car.at(step)[1][0]
        assert (sample["x"], sample["y"]) == pytest.approx(
            (then["x"][step - 1], then["y"][step - 1]), abs=0.01
        )
        assert playback.car.sim.setup.car.name == car
    taken = playback.car.take_over(2 * RATE)
    for name in ("x", "y", "yaw", "speed"):
        assert taken.sample[name] == pytest.approx(then[name][2 * RATE - 1], abs=0.02)
    taken.run(1.5, throttle=0.5)
    taken.save(tmp_path / "taken.drive")
    assert bristle.verify(tmp_path / "taken.drive")
