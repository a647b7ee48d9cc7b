"""Several cars, and copies of a simulation. Medians of process CPU time."""

import copy
import math
import pickle
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import bristle
from bristle.core.library import ffi
from physics import RATE, seconds


def field_of(cars):
    """Spread round the circuit, each with a driver."""
    sim = bristle.Simulation(track="valley", warm=True)
    course = sim.world.courses[0]
    for index in range(1, cars):
        section = course.ribbon.sections(course.length * index / cars)
        (x, y, z), (east, north, _) = section["position"].tolist(), section["forward"].tolist()
        sim.add_car("coupe", x, y, math.atan2(north, east), z=z, skill=1)
    sim.autopilot(seconds=1)
    return sim


def car_step(cars):
    sim = field_of(cars)
    taken = seconds(lambda: partial(copy.copy(sim).autopilot, seconds=30, log=False))
    return taken / (30 * RATE * cars)


def minute_bytes(cars):
    sim = field_of(cars)
    with tempfile.TemporaryDirectory() as folder:
        sim.save(path := Path(folder, "a.drive"))
        before = path.stat().st_size
        sim.autopilot(seconds=60, log=False)
        sim.save(path)
        return path.stat().st_size - before


def further_bytes():
    tracemalloc.start()
    kept = bristle.Simulation(track="valley")
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return taken + sum(map(ffi.sizeof, ("BrRuts", "BrCarState", "BrSimulation"))) * len(kept.entrants)


def measure():
    for cars in (1, 2, 12, 32):
        yield f"a step of each of {cars} on the circuit, with its driver", 1e6 * car_step(cars), "µs", ""
    yield "a recorded minute of twelve", minute_bytes(12) / 1000, "kB", ""
    sim = field_of(1)
    sim.autopilot(seconds=60, log=False)
    further = seconds(lambda: lambda: bristle.Simulation(track="valley"))
    yield "a further `Simulation` in `valley`", 1000 * further, "ms", "20"
    yield "its memory", further_bytes() / 1e6, "MB", "1"
    yield "copying one, a minute in", 1000 * seconds(lambda: lambda: copy.copy(sim)), "ms", ""
    yield (
        "pickling and unpickling it",
        1000 * seconds(lambda: lambda: pickle.loads(pickle.dumps(sim))),
        "ms",
        "",
    )
