"""Writes a recording as an MP4, with its sound, through the ffmpeg that the `video` extra ships."""

import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from bristle.app.shell import Shell
from bristle.app.viewer import Picture
from bristle.core.library import STEP_RATE
from bristle.core.synthesiser import RATE
from bristle.definitions.base import InputError
from bristle.formats.output import draft_of, is_closed_pipe
from bristle.scene.window import pixels
from bristle.sim.playback import Playback
from bristle.sound.mix import Mix

_VOLUME = 0.8


def find_ffmpeg() -> str:
    try:
        import imageio_ffmpeg

        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except (ImportError, RuntimeError):
        raise InputError("--video needs the video extra: uv run --extra video bristle replay ...") from None


def frame_steps(playback: Playback, start: float, fps: int) -> Sequence[float]:
    """Where on the tape each frame is."""
    count = int((playback.steps / STEP_RATE - start) * fps + 1e-6)
    if count < 1:
        raise InputError(f"there is nothing to film after {start:g} s")
    return [(start + frame / fps) * STEP_RATE for frame in range(1, count + 1)]


def write_video(
    ffmpeg_path: str,
    path: Path,
    shell: Shell,
    playback: Playback,
    frames: Sequence[float],
    fps: int,
    progress: Callable[[Sequence[float]], Iterable[float]],
) -> None:
    picture = Picture(shell, playback)

    def frame(steps: float, elapsed: float) -> bool:
        picture.draw(steps, elapsed, heard=False)
        return True

    width, height = shell.screen.window.win.size
    with tempfile.TemporaryDirectory() as scratch, draft_of(path) as draft:
        sound, log = Path(scratch, "sound"), Path(scratch, "log")
        _write_sound(sound, playback, frames, fps)
        command = [
            *(ffmpeg_path, "-y", "-loglevel", "error"),
            *("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}"),
            *("-r", str(fps), "-i", "pipe:"),
            *("-f", "f32le", "-ar", str(RATE), "-ac", "2", "-i", f"file:{sound}"),
            # Players want even sides, and assume these colours of anything the size of HD.
            *("-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2,scale=out_color_matrix=bt709", "-colorspace", "bt709"),
            *("-c:v", "libx264", "-preset", "veryfast", "-crf", "19", "-pix_fmt", "yuv420p", "-c:a", "aac"),
            *("-shortest", "-movflags", "+faststart", "-f", "mp4", f"file:{draft}"),
        ]
        try:
            with (
                log.open("wb") as errors,
                subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors) as ffmpeg,
            ):
                assert ffmpeg.stdin
                for steps in progress(frames):
                    shell.step(partial(frame, steps), 1 / fps)
                    ffmpeg.stdin.write(pixels(shell.screen.window).tobytes())
                    if shell.screen.closing:
                        break
        except OSError as error:
            if not is_closed_pipe(error):
                raise
        if ffmpeg.wait():
            cause = log.read_text("utf-8", "replace").strip()[-300:]
            raise InputError(f"{path}: ffmpeg could not write it: {cause}")


def _write_sound(path: Path, playback: Playback, frames: Sequence[float], fps: int) -> None:
    mix, setup = Mix(), None
    with path.open("wb") as file:
        for index, steps in enumerate(frames):
            sample = playback.car.at(steps)[1]
            if setup is not (setup := playback.car.sim.setup):
                mix.set_car(setup.car, setup.surfaces)
            mix.hear(sample, _VOLUME)
            file.write(
                mix.synthesiser.render(RATE * (index + 1) // fps - RATE * index // fps)
                .astype("<f4")
                .tobytes()
            )
