"""All that `bristle replay` does to one file without drawing it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bristle.cli import replay_outputs as outputs
from bristle.core.library import STEP_RATE
from bristle.core.simulation import PAGE_STEPS, POSE_STEPS, SAMPLE
from bristle.definitions.base import InputError
from bristle.formats.output import is_closed_pipe
from bristle.recording.controls_csv import read_controls, write_controls
from bristle.recording.ghosts import Lap
from bristle.recording.laps import LapTimer
from bristle.recording.reader import Recording, is_recording, read_recording
from bristle.recording.tape import Return, Rows
from bristle.recording.trace import TRACE, trace_rows
from bristle.recording.writer import title_of
from bristle.sim.difference import Difference, first_difference
from bristle.sim.replay import AS_RECORDED, Replay, WhatIf, end_of, what_if
from bristle.sim.simulation import Simulation
from bristle.sim.telemetry import read_csv, write_csv
from bristle.sim.verify import judge, repeats

DIFFERS, BAD_INPUT = 1, 2
_ROUNDING = 1e-3


@dataclass(frozen=True)
class Job:
    verify: bool
    tolerance: float | None
    until: float | None
    diff: Path | None
    as_driven: bool
    laps: bool
    csv: Path | None
    save: Path | None
    controls: Path | None
    plot: Path | None
    car: str | None
    tyres: str | None
    compound: int | str | None
    pressure_kpa: float | None
    rain_mm_h: float | None
    track: str | None

    def __post_init__(self) -> None:
        if self.tolerance is not None and not self.verify:
            raise InputError("--tolerance goes with --verify")
        changes = (self.car, self.tyres, self.compound, self.pressure_kpa, self.rain_mm_h)
        if self.as_driven and (self.verify or self.save or self.plot or self.laps or changes != (None,) * 5):
            raise InputError(
                "--as-driven simulates nothing, so it goes only with watching, --video, --csv or --diff"
            )

    @property
    def outputs(self) -> dict[str, Path]:
        return {option: path for option in outputs.ENDINGS if (path := getattr(self, option))}

    @property
    def has_work(self) -> bool:
        return any((self.verify, self.diff, self.laps, self.outputs))


class Outcome(NamedTuple):
    status: int
    lines: list[str]
    refusal: str = ""


def _is_drive(path: Path) -> bool:
    """One that is damaged from its first byte is still not taken for a table."""
    return path.suffix.lower() == ".drive" or is_recording(path)


def load(path: Path, job: Job) -> tuple[Recording, WhatIf]:
    """A table of controls is driven once, to make a recording of it."""
    if _is_drive(path):
        if job.track:
            raise InputError(f"{path}: a recording has its own track; --track is for a table of controls")
        recording = read_recording(path)
        return recording, what_if(
            recording.tape, job.car, job.tyres, job.compound, job.pressure_kpa, job.rain_mm_h
        )
    controls = read_controls(path)
    if job.verify:
        raise InputError(f"{path}: a table of controls has no checksums to verify. Record it with --save")
    sim = Simulation(
        job.car or "coupe",
        job.track or "pad",
        job.tyres,
        job.compound or 0,
        job.rain_mm_h or 0.0,
        pressure_kpa=job.pressure_kpa,
    )
    sim.play(controls, log=False)
    return Recording(path, title_of(sim.setup), sim.tape, sim.checksum()), AS_RECORDED


def work(path: Path, job: Job) -> Outcome:
    lines: list[str] = []
    status, refusal = BAD_INPUT, ""
    try:
        status = _work(*load(path, job), job, lines)
    except InputError as error:
        refusal = str(error)
    except OSError as error:
        if is_closed_pipe(error):
            raise
        refusal = f"{error.filename or f'{path}: cannot write its output'}: {error.strerror}"
    return Outcome(status, [f"{path}: {line}" for line in lines], refusal)


def _work(recording: Recording, changes: WhatIf, job: Job, lines: list[str]) -> int:
    outputs.protect(job.outputs, recording.path, job.diff)
    in_place = job.save and job.save.is_file() and job.save.samefile(recording.path)
    if in_place and (changes or job.until is not None or recording.damage):
        raise InputError(f"{job.save}: saving a changed or shortened drive here would lose the original")
    status = DIFFERS if recording.damage else 0
    if recording.flaw and not job.verify:
        lines.append(f"{recording.flaw}; this goes up to there")
    if job.verify or job.save:
        replay = Replay(recording, changes, job.until)
        replay.run()
        if job.verify:
            verdict = judge(replay, job.tolerance)
            lines.append(verdict.message)
            status = 0 if verdict else DIFFERS
    if job.diff:
        difference = _difference(recording, changes, job, job.diff, lines)
        status = DIFFERS if difference else status
    if job.laps:
        lines += _laps(Replay(recording, changes, job.until))
    if job.csv:
        with outputs.telemetry_file(job.csv) as file:
            dtype, steps_a_row = (TRACE, POSE_STEPS) if job.as_driven else (SAMPLE, 1)
            write_csv(file, dtype, _blocks(recording, changes, job.until, job.as_driven), steps_a_row)
    if job.controls:
        tape = recording.tape
        with outputs.controls_file(job.controls, lines) as file:
            write_controls(file, tape, end_of(tape, job.until))
        if left_out := {
            type(event).__name__.lower() for _, event in tape.events if not isinstance(event, Return)
        }:
            lines.append(f"a table of controls leaves out its events: {', '.join(sorted(left_out))}")
    if job.plot:
        _plot(recording, changes, job.until, job.plot)
    if job.save:
        outputs.save(replay.sim, recording, job.save, lines)
    return status


def _blocks(recording: Recording, changes: WhatIf, until: float | None, as_driven: bool) -> Iterator[Rows]:
    if not as_driven:
        return Replay(recording, changes, until).blocks()
    steps = end_of(recording.tape, until).steps
    return (trace_rows(recording.tape, at, min(at + PAGE_STEPS, steps)) for at in range(0, steps, PAGE_STEPS))


def _difference(
    ours: Recording, changes: WhatIf, job: Job, other: Path, lines: list[str]
) -> Difference | None:
    theirs = read_recording(other) if _is_drive(other) else None
    if theirs and theirs.damage:
        raise InputError(f"{other}: {theirs.flaw}")

    def compare(as_driven: bool, share: float = 0.0) -> Difference | None:
        dtype, steps_a_row = (TRACE, POSE_STEPS) if as_driven else (SAMPLE, 1)
        blocks = (
            _blocks(theirs, AS_RECORDED, job.until, as_driven)
            if theirs
            else read_csv(other, dtype, steps_a_row)
        )
        found = first_difference(_blocks(ours, changes, job.until, as_driven), blocks, steps_a_row, share)
        past_until = (
            found and job.until is not None and found.step > job.until * STEP_RATE - steps_a_row + 0.5
        )
        return None if found and not found.channel and past_until else found

    difference, how = compare(job.as_driven), ""
    if theirs and not (difference or job.as_driven or changes):  # other physics may have made one
        difference, how = compare(True), "the same under today's physics; as driven, "
    lines.append(f"against {other}: {f'{how}{difference}' if difference else 'the same at every step'}")
    if difference and difference.channel and not (job.as_driven or how):  # rounding may hide the real change
        larger = compare(False, _ROUNDING)
        if not larger or not larger.channel:
            lines.append(f"nothing differs by more than {_ROUNDING:.1%}")
        elif larger[:3] != difference[:3]:
            lines.append(f"by more than {_ROUNDING:.1%}: {larger}")
    return difference


def _laps(replay: Replay) -> list[str]:
    laps: list[Lap] = []
    timer = LapTimer(replay.sim.tape, replay.sim.world, {}, lambda lap, _: laps.append(lap))
    for rows in replay.blocks():
        timer.follow(rows, replay.sim.setup.car.name)
    return [
        f"lap {number} of {lap.route} in {lap.seconds:.3f} s ({' + '.join(f'{s:.3f}' for s in lap.sectors)})"
        + ", rewound" * lap.rewound
        for number, lap in enumerate(laps, 1)
    ] or ["no lap was finished"]


def _plot(recording: Recording, changes: WhatIf, until: float | None, path: Path) -> None:
    from bristle.plots.drive import plot_drives, thinned

    steps, title = end_of(recording.tape, until).steps, recording.title
    if not steps:
        raise InputError(f"{recording.path}: has no steps to plot")
    original = Replay(recording, until=until)
    runs = {f"original: {title.tyres}": thinned(original.blocks(), steps)}
    if changes:
        runs[f"what if: {changes}"] = thinned(Replay(recording, changes, until).blocks(), steps)
    trace = None if repeats(original) else trace_rows(recording.tape, 0, steps)
    plot_drives(path, f"{recording.path.name}: {title.car}, {title.track}", runs, trace)
