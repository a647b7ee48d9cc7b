"""Where `bristle replay` writes. An output replaces only what could be made again."""

import filecmp
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from bristle.definitions.base import InputError
from bristle.formats.output import draft_of, replacing
from bristle.recording import library
from bristle.recording.reader import Recording, is_recording, read_recording, refuse_to_replace_others
from bristle.sim.simulation import Simulation
from bristle.sim.telemetry import is_telemetry

STANDARD_OUTPUT = Path("-")
ENDINGS = {"csv": ".csv", "save": ".drive", "controls": "-controls.csv", "plot": ".png"}  # in a folder


def protect(outputs: dict[str, Path], source: Path, reference: Path | None) -> None:
    """Refuses before anything is written. `outputs` is by option, and `reference` is that of --diff."""
    if len({out.resolve() for out in outputs.values()}) < len(outputs):
        raise InputError("two outputs have the same name")
    for option, out in outputs.items():
        if out == STANDARD_OUTPUT:
            if option not in ("csv", "controls"):
                raise InputError(f"--{option} needs a file's name")
        elif out.is_file() and out.stat().st_size:
            if reference and reference.exists() and out.samefile(reference):
                raise InputError(f"{out}: that would write over what --diff compares with")
            if option == "save":
                refuse_to_replace_others(out)
            elif is_recording(out) or out.samefile(source):
                raise InputError(f"{out}: that would write over a drive")
            elif option == "csv" and not is_telemetry(out):
                raise InputError(f"{out}: not telemetry, so --csv did not write over it")


def telemetry_file(path: Path) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdout.buffer) if path == STANDARD_OUTPUT else replacing(path)


@contextmanager
def controls_file(path: Path, lines: list[str]) -> Iterator[BinaryIO]:
    """Another table that is there may have been typed by hand."""
    if path == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        return
    with draft_of(path) as draft:
        with draft.open("wb") as file:
            yield file
        if path.is_file() and not filecmp.cmp(path, draft, shallow=False):
            _set_aside(path, lines)


def save(sim: Simulation, source: Recording, path: Path, lines: list[str]) -> None:
    """Only the same drive, whole, is written over."""
    if path.is_file():
        refreshed = path.samefile(source.path) and not source.flaw
        if not (refreshed or _ends_as(path, sim)):
            _set_aside(path, lines)
    sim.save(path)


def _ends_as(path: Path, sim: Simulation) -> bool:
    with suppress(InputError):
        there = read_recording(path)
        return (there.tape.end, there.last_checksum) == (sim.tape.end, sim.checksum())
    return False


def _set_aside(path: Path, lines: list[str]) -> None:
    if path.stat().st_size:
        lines.append(f"what was in {path} is now in {library.set_aside(path)}")
