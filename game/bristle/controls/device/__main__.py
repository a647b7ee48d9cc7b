"""Its output is the file that it shares with the game. Its input is a pipe, and it ends when that closes."""

import os
import signal
import threading
import time

from bristle.controls.device.hub import Hub
from bristle.controls.device.loop import Loop
from bristle.controls.messages import Link


def main() -> None:
    # Both move out of the drivers' way. A stray print would land in the shared file; and on Windows, a
    # wheel's driver can wait for ever, as it loads, on a thread that is reading standard input.
    lifeline, link = os.dup(0), Link(os.dup(1))
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the game to answer
    game_over = threading.Event()

    def watch_game() -> None:
        os.read(lifeline, 1)
        game_over.set()
        time.sleep(1)
        os._exit(1)  # a driver has hung the loop

    threading.Thread(target=watch_game, daemon=True).start()
    hub = Hub()
    try:
        loop = Loop(link, hub, time.perf_counter())
        while not game_over.is_set():
            now = time.perf_counter()
            time.sleep(max(0.0005, now + loop.tick(now) - time.perf_counter()))
    finally:
        hub.close()


main()
