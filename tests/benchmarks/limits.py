"""Tracks at each stated limit: the CPU time and memory to load them, from Python and by starting the game."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support.limit_tracks import AT_LIMIT

LOAD = "import sys, bristle; bristle.Simulation(track=sys.argv[1]).run(0.1)"
GAME = ["-m", "bristle", "--offscreen", "--frames", "3", "--quality", "low", "--size", "640x360", "--track"]


def cost(arguments, home):
    process = subprocess.Popen([sys.executable, *arguments], env=os.environ | {"BRISTLE_HOME": home})
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def measure():
    for name, (text, limit) in AT_LIMIT.items():
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "track.txt")).write_text(text(limit))
            for way, arguments in ("Python", ["-c", LOAD]), ("the game", GAME):
                seconds, megabytes = cost([*arguments, str(path)], folder)
                yield f"{limit:,} {name}, in {way}", seconds, "s", ""
                yield f"{limit:,} {name}, in {way}", megabytes, "MB", ""
