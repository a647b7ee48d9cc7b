"""What holds for any tyre, ground, load and motion."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bristle
from support.measures import RATE, SURFACES, TYRES, alternates

LOADED = {name: bristle.load_tyre(name) for name in TYRES}
tyres = st.sampled_from(TYRES).map(LOADED.get)
surfaces = st.sampled_from(SURFACES)
loads = st.floats(0, 15_000)
speeds = st.floats(-80, 80)
seeds = st.integers(0, 2**32)
conditions = st.fixed_dictionaries(
    {
        "surface": surfaces,
        "wetness": st.floats(0, 1),
        "water_mm": st.just(0.0) | st.floats(0, 12),
        "temperature_c": st.floats(-20, 200),
        "pressure_kpa": st.floats(40, 450),
        "wear": st.floats(0, 1),
    }
)


def wander(rng, scale, steps=2 * RATE):
    """A signal that drifts, jumps and rests."""
    knots = rng.uniform(-1, 1, 12) * scale * rng.choice([0, 0.01, 1], 12)
    return np.interp(np.arange(steps), np.sort(rng.uniform(0, steps, 12)), knots)


def random_motion(seed):
    rng = np.random.default_rng(seed)
    vx = wander(rng, 40)
    return {"vx": vx, "vy": wander(rng, 10), "roll_speed": vx + wander(rng, 15)}


@given(tyres, conditions, seeds)
def test_force_is_finite_and_within_the_friction(tyre, held, seed):
    load = np.maximum(4000 + wander(np.random.default_rng(seed + 1), 9000), 0)
    motion = random_motion(seed)
    out = bristle.TyreRig(tyre, **held).run(load, **motion)
    assert all(np.isfinite(values).all() for values in out.values())
    most = tyre.law.static_friction * (1 + tyre.law.friction_falloff) * load
    assert (np.abs(out["fx"] + out["drag"]) <= most + 1e-2).all()
    if not out["drag"].any():
        assert (np.hypot(out["fx"], out["fy"]) <= most).all()


@given(tyres, conditions, loads, seeds, st.floats(-0.2, 0.2))
def test_left_mirrors_right_and_reverse_mirrors_forwards(tyre, held, load, seed, camber):
    vx, vy, roll_speed = random_motion(seed).values()

    def run(way, side):
        rig = bristle.TyreRig(tyre, **held)
        rig.run(0, np.full(4, way * 10.0))
        return rig.run(load, way * vx, side * vy, way * roll_speed, side * camber)

    plain, mirrored, reversed_ = run(1, 1), run(1, -1), run(-1, 1)
    for name, across, along in (("fx", 1, -1), ("fy", -1, 1), ("mz", -1, -1)):
        np.testing.assert_array_equal(plain[name], across * mirrored[name])
        np.testing.assert_array_equal(plain[name], along * reversed_[name])


@given(tyres, conditions, loads, seeds)
def test_the_tyre_makes_no_energy(tyre, held, load, seed):
    motion = random_motion(seed)
    out = bristle.TyreRig(tyre, **held).run(load, **motion)
    shear_power = (out["fx"] + out["drag"]) * (motion["roll_speed"] - motion["vx"]) - out["fy"] * motion["vy"]
    assert np.cumsum(shear_power + out["drag"] * motion["vx"]).min() / RATE >= -1e-6


@given(tyres, surfaces, st.floats(200, 12_000), speeds, st.floats(-1.2, 1.2), st.floats(-2, 2))
def test_steady_is_what_a_run_settles_to(tyre, surface, load, speed, angle, ratio):
    speed += np.copysign(2, speed)
    rig = bristle.TyreRig(tyre, surface)
    steady = rig.steady(load, speed, angle, ratio)
    run = rig.run(np.full(8 * RATE, load), speed, abs(speed) * np.tan(angle), speed + abs(speed) * ratio)
    for name, tolerance in (
        ("fx", 0.004 * load),
        ("fy", 0.004 * load),
        ("mz", 1e-4 * load),
        ("sinkage", 1e-3),
    ):
        assert run[name][-1] == pytest.approx(float(steady[name]), abs=tolerance)


@given(tyres, surfaces, st.floats(-0.3, 0.3), st.floats(-0.3, 0.3))
def test_nothing_jumps_as_speed_passes_through_zero(tyre, surface, vy, slip):
    vx = np.linspace(2, -2, 8 * RATE)
    out = bristle.TyreRig(tyre, surface).run(4000, vx, vy, vx + slip)
    for name, most in (("fx", 100), ("fy", 100), ("mz", 2)):
        assert np.abs(np.diff(out[name][RATE:])).max() < most
        assert not alternates(out[name][RATE:], most / 100)


@given(tyres, surfaces, speeds, st.floats(-3, 3), st.sampled_from([0, 6, 100]))
def test_nothing_jumps_as_load_passes_through_zero(tyre, surface, speed, vy, water_mm):
    load = np.maximum(2000 * np.cos(np.linspace(0, 2 * np.pi, 4 * RATE)) + 1000, 0)
    out = bristle.TyreRig(tyre, surface, water_mm=water_mm).run(load, speed, vy)
    for name in ("fx", "fy"):
        assert np.abs(np.diff(out[name][RATE:])).max() < 60
        assert not out[name][load == 0].any()
