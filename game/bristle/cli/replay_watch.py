"""The part of `bristle replay` that draws."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bristle.app.game import Game
from bristle.app.garage import Garage
from bristle.app.launch import Launch
from bristle.app.shell import open_shell
from bristle.app.start import taken_over
from bristle.app.video import find_ffmpeg, frame_steps, write_video
from bristle.app.viewer import Viewer
from bristle.cli.terminal import with_progress
from bristle.formats.settings import SettingsFile
from bristle.sim.playback import Playback

_VIDEO_FPS = 60


def watch(playback: Playback, launch: Launch, start: float, camera: str | None) -> None:
    """Until the player leaves, or takes over and goes on in the game. With no window, until it ends."""
    settings = SettingsFile()
    with open_shell(launch, settings) as shell:
        shell.cameras.instead = camera
        viewer = Viewer(shell, playback, start)
        shell.run(lambda elapsed: viewer.frame(elapsed) and (viewer.playing or not launch.offscreen))
        if viewer.taken:
            problems: list[str] = []
            garage = Garage(settings, launch, problems)
            begun = taken_over(viewer.taken, garage, settings.value.drive.track, problems)
            with closing(Game(shell, begun)) as game:
                shell.run(game.frame)


def film(path: Path, playback: Playback, launch: Launch, start: float, camera: str | None) -> None:
    ffmpeg, fps = find_ffmpeg(), round(launch.most_fps or _VIDEO_FPS)
    frames = frame_steps(playback, start, fps)[: launch.frames]
    with open_shell(replace(launch, offscreen=True, frames=len(frames)), SettingsFile()) as shell:
        shell.cameras.instead = camera
        write_video(
            ffmpeg, path, shell, playback, frames, fps, lambda each: with_progress(each, "Filming", len(each))
        )
