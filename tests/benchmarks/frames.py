"""A whole frame on llvmpipe at 1280×720, beside Debian's TORCS: both in a window on Xvfb, by one clock."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.desktop import display

TORCS = shutil.which("torcs", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
QUICK_RACE = "mousemove 900 20 sleep 9 key --delay 1500 Return Return Return"  # five robots
LOADING, DRIVING = 12, 40  # s


def frame_milliseconds(command, environment, keys="sleep 0"):
    log = Path(environment["HOME"], "log")

    def frames():
        return [float(seconds) for seconds in re.findall(r"^frame (\S+)\n", log.read_text("latin-1"), re.M)]

    with log.open("w") as out:
        game = subprocess.Popen(command, env=environment, stdout=out, stderr=out, start_new_session=True)
    try:
        subprocess.run(["xdotool", *keys.split()], env=environment, check=True)
        time.sleep(LOADING)
        first = len(frames())
        time.sleep(DRIVING)
        driven = frames()[first:]
    finally:
        os.killpg(game.pid, signal.SIGTERM)
        game.wait()
    return 1000 * (driven[-1] - driven[0]) / (len(driven) - 1)


def torcs_milliseconds(environment):
    subprocess.run([TORCS, "-h"], env=environment, capture_output=True)  # copies its settings
    screen = Path(environment["HOME"], ".torcs/config/screen.xml")
    screen.write_bytes(screen.read_bytes().replace(b'"640"', b'"1280"').replace(b'"480"', b'"720"'))
    return frame_milliseconds([TORCS], environment, QUICK_RACE)


def measure():
    with tempfile.TemporaryDirectory() as home, display("1280x720") as screen:
        clock, source = f"{home}/clock.so", Path(__file__).with_name("frame_clock.c")
        subprocess.run([sys.executable, "-m", "ziglang", "cc", "-shared", source, "-o", clock], check=True)
        environment = os.environ | {"HOME": home, "DISPLAY": screen, "LD_PRELOAD": clock}
        environment |= {"ALSOFT_DRIVERS": "null", "LIBGL_ALWAYS_SOFTWARE": "1"}
        game = [sys.executable, "-m", "bristle", "--autopilot", "--quality", "low", "--size", "1280x720"]
        dry = frame_milliseconds(game, environment)
        yield "a whole frame at `low` in `valley`", dry, "ms", "55"
        yield "the same in rain", frame_milliseconds([*game, "--rain", "30"], environment), "ms", ""
        if TORCS:
            torcs = torcs_milliseconds(environment)
            yield "a frame of TORCS", torcs, "ms", ""
            yield "TORCS over Bristle", torcs / dry, "×", "2"
        else:
            print("| TORCS is not installed: `apt-get install torcs` | | |")
