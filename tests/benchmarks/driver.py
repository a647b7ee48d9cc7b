"""What the autopilot and the steering aid add to a step."""

import bristle
from bristle.definitions.driver_input import DriverInput
from bristle.sim.autopilot import _line_of
from physics import RATE, lapping_step, seconds

DURATION = 120


def autopilot_step(**options):
    sim = bristle.Simulation(track="valley", warm=True, **options)
    sim.autopilot(seconds=0.1)
    start = sim.snapshot()

    def prepare():
        sim.restore(start)
        return lambda: sim.autopilot(seconds=DURATION, log=False)

    return seconds(prepare) / (DURATION * RATE)


def first_autopilot_step():
    _line_of.cache_clear()
    sim = bristle.Simulation(track="valley")
    return lambda: sim.drive(1, None)


def keyboard_calls():
    sim, keys = bristle.Simulation(track="valley"), DriverInput(steer=1, throttle=1)
    return lambda: [sim.drive(1, keys) for _ in range(10 * RATE)]


def measure():
    for name, options in ("dry", {}), ("in the rain", {"rain_mm_h": 10}):
        yield (
            f"the autopilot in `valley`, {name}",
            autopilot_step(**options) / lapping_step(**options),
            "× a step",
            "2",
        )
    yield "the autopilot's line for the circuit", 1e3 * seconds(first_autopilot_step), "ms", ""
    yield "`sim.drive` a step at a time, on keys", 1e6 * seconds(keyboard_calls) / (10 * RATE), "µs", ""
