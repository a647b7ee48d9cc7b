"""A scripted player: on/off keys, ten decisions a second, each on what the screen showed 200 ms before."""

import math
from collections import deque

import numpy as np

from bristle.core.simulation import joined
from bristle.definitions.driver_input import DriverInput

TICK_STEPS, REACTION_TICKS = 24, 2
REACTION = 0.2


def play(sim, seconds, decide, until=lambda sample: False):
    seen, logs = deque([sim.sample] * (REACTION_TICKS + 1), REACTION_TICKS + 1), []
    while len(logs) < 10 * seconds and not until(seen[-1]):
        logs.append(sim.drive(TICK_STEPS, decide(seen[0])))
        seen.append(logs[-1][-1])
    return joined(logs)


def slide_degrees(log):
    return np.degrees(np.arctan2(log["vy"], log["vx"]))


def key(wish, threshold):
    return float(wish > threshold) - float(wish < -threshold)


def following(lap, pace=0.9):
    """Has learnt the line and speeds of a somewhat longer drive, and taps towards a point ahead."""
    lap = lap.rows[lap["speed"] > 1][::12]
    x, y, speeds = lap["x"], lap["y"], lap["speed"]
    along = np.append(0, np.cumsum(np.hypot(np.diff(x), np.diff(y))))
    at = 0

    def decide(seen):
        nonlocal at
        at += int(np.hypot(x[at : at + 20] - seen["x"], y[at : at + 20] - seen["y"]).argmin())
        speed = float(seen["speed"])
        look = 6 + 0.8 * speed
        aim = [np.interp(along[at] + look, along, way) for way in (x, y)]
        course = seen["yaw"] + math.atan2(seen["vy"], max(seen["vx"], 3))
        bearing = math.remainder(math.atan2(aim[1] - seen["y"], aim[0] - seen["x"]) - course, math.tau)
        turning = 2 * speed * math.sin(bearing) / look
        wanted = pace * np.interp(along[at] + 2.5 * REACTION * speed + 5, along, speeds)
        return DriverInput(
            steer=key(speed * (turning - 0.6 * seen["yaw_rate"]), 1.5),
            throttle=float(speed < wanted),
            brake=float(speed > wanted + 2),
        )

    return decide
