"""The real game, drawing 10 frames a second, against an emulated G29; and the cost of sound."""

import os
import signal
import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bristle
from bristle.core.synthesiser import RATE
from bristle.sound.mix import Mix
from support import emulated


def measure() -> Iterator[tuple[str, float, str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        library = emulated.build_emulator(folder)
        for rate_hz, target in ((120, 100), (240, 200)):
            bench = emulated.Bench(Path(folder) / str(rate_hz), library)
            settings = f"force.rate_hz = {rate_hz}"
            with bench.game(
                "--track", "pad", "--size", "640x360", home=bench.folder, settings=settings
            ) as wheel:
                yield (
                    f"wheel movement to half of the new force, at {rate_hz}: median",
                    latency(wheel),
                    "ms",
                    "≤ 15",
                )
                yield f"fresh force levels, at {rate_hz}", fresh_levels(wheel), "a second", f"≥ {target}"
                if rate_hz == 240:
                    yield from stops(bench.process, wheel)
    yield from sound()


def levels(wheel, start, end):
    return [(when, level) for when, what, level, *_ in wheel.log() if what == "level" and start < when < end]


def latency(wheel):
    """Parked, where the tyres' twist answers at once. The damper alone cannot make half of the change."""
    delays = []
    for number in range(41):
        before, start = wheel.force(), time.monotonic()
        wheel.turn(4 if number % 2 else -4)
        time.sleep(0.1513)  # in step with no clock of the game's
        change = wheel.force() - before
        answers = [
            t
            for t, level in levels(wheel, start, start + 1)
            if (level / 32767 - before) * change > change**2 / 2
        ]
        delays.append(answers[0] - start if answers else 1.0)
    return 1000 * statistics.median(delays[1:])


def fresh_levels(wheel):
    """The wheel is held still as the car speeds up, so each change of level is a new step's."""
    wheel.turn(40)
    wheel.move({emulated.Z: 0.4})
    time.sleep(1)
    start = time.monotonic()
    time.sleep(4)
    return len(levels(wheel, start, start + 4)) / 4


def stops(game, wheel):
    def gone_after(cause, cure):
        emulated.until(lambda: abs(wheel.force()) > 0.1)
        time.sleep(1)
        start = time.monotonic()
        cause()
        emulated.until(lambda: wheel.force() == 0)
        elapsed = time.monotonic() - start
        cure()
        return 1000 * elapsed

    def press_pause():
        wheel.button(9, True)
        time.sleep(0.03)
        wheel.button(9, False)

    def freeze(pid):
        return partial(os.kill, pid, signal.SIGSTOP), partial(os.kill, pid, signal.SIGCONT)

    devices = int(Path(f"/proc/{game.pid}/task/{game.pid}/children").read_text().split()[0])
    for what, cause, cure in (
        ("the pause button", press_pause, press_pause),
        ("the game freezes", *freeze(game.pid)),
        ("the device process freezes", *freeze(devices)),
        ("the game is killed", game.kill, game.wait),
    ):
        yield f"force gone after {what}", gone_after(cause, cure), "ms", "≤ 300"


def sound():
    sim, mix = bristle.Simulation("coupe", "pad", rain_mm_h=10), Mix()
    mix.set_cars(sim.entrants, sim.setup.surfaces)
    hearing = synthesis = 0.0
    for _ in range(600):
        sim.run(1 / 60, steer=0.2, throttle=0.8, log=False)
        samples, start = sim.samples, time.thread_time()
        mix.hear(samples, 1)
        heard = time.thread_time()
        mix.synthesiser.render(RATE // 60)
        hearing, synthesis = hearing + heard - start, synthesis + time.thread_time() - heard
    yield "sound: a frame's Python", hearing / 0.6, "ms", ""
    yield (
        "sound: that and its synthesis, which is on the audio thread",
        (hearing + synthesis) / 0.6,
        "ms",
        "≤ 0.2",
    )
