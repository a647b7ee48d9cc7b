"""Keys through a real window, on a French keyboard."""

import os
import subprocess
import sys

from support import desktop
from support.outside import program

WINDOW = """
from panda3d.core import load_prc_file_data
load_prc_file_data("", "load-display p3tinydisplay\\nwin-size 64 64\\naudio-library-name null")
from direct.showbase.ShowBase import ShowBase
from bristle.controls.keys import Keyboard
from bristle.formats.settings import SettingsFile
import time
base, keyboard, said = ShowBase(), Keyboard(SettingsFile()), None
keyboard.listen(base)
print("window", base.win.get_window_handle().get_int_handle(), keyboard.label("throttle")[-1], flush=True)
for _ in range(6000):
    base.task_mgr.step()
    time.sleep(0.005)
    if said != (said := (keyboard.focused, "throttle" in keyboard.held)):
        print(*said, flush=True)
"""


def test_keys_are_bound_by_position_and_let_go_with_the_focus():
    with desktop.display() as display:
        environment = os.environ | {"DISPLAY": display}

        def run(*command):
            return subprocess.run(command, env=environment, check=True, timeout=60)

        def expect(words):
            return next(line.split() for line in window.stdout if line.startswith(words))

        run(program("setxkbmap"), "fr")
        with subprocess.Popen(
            [sys.executable, "-c", WINDOW], env=environment, stdout=-1, text=True
        ) as window:
            try:
                _, handle, printed = expect("window")
                assert printed == "Z"
                run("xdotool", "windowfocus", "--sync", handle, "keydown", "25")  # where a US keyboard has W
                expect("True True")
                run("xdotool", "search", "--maxdepth", "0", "--name", "", "windowfocus")  # the desktop
                expect("False False")
            finally:
                window.kill()
