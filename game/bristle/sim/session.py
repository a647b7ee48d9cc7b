"""What goes with a drive in the game: its recording, its lap times and its live telemetry."""

from functools import partial
from pathlib import Path
from queue import SimpleQueue

from bristle.core.library import STEP_RATE
from bristle.definitions.settings import OutGauge
from bristle.recording import library
from bristle.recording.best_laps.book import LapBook
from bristle.recording.best_laps.cars import identify
from bristle.recording.best_laps.files import recordings_of_best_laps
from bristle.recording.ghosts import Ghost, Lap
from bristle.recording.laps import LapTimer
from bristle.recording.reader import refuse_to_replace_others
from bristle.recording.spool import Spool
from bristle.recording.tape import Rows
from bristle.recording.writer import title_of
from bristle.sim.outgauge import Sender
from bristle.sim.simulation import Simulation


class Session:
    """Made before the physics thread starts and closed after it stops. Other threads only read."""

    def __init__(self, sim: Simulation, record: Path | None = None) -> None:
        self.problems: SimpleQueue[str] = SimpleQueue()
        self.laps: SimpleQueue[tuple[Lap, bool]] = SimpleQueue()  # each as it ends, and if it is the best
        self.sim = sim
        self._kept: Path | None = None
        self._sender: Sender | None = None
        self._book = LapBook(sim.world)
        self._ghosts: dict[tuple[str, str], Ghost] = {}
        self._meet_car()
        self._timer = LapTimer(sim.tape, sim.world, self._ghosts, self._lap_finished)
        self.timing = self._timer.timing
        self._spool = Spool(sim.tape, self.problems.put)
        if record:
            if record.is_file() and record.stat().st_size:
                refuse_to_replace_others(record)
                library.set_aside(record)
            file = record.open("wb", buffering=0)
            self._spool.add(record, lambda: file).append(b"")  # or another copy would take it for empty
        path = library.automatic_path()
        self._automatic = self._spool.add(path, partial(library.create, path))
        self._spool.follow()
        self._spool.later(lambda: library.prune(recordings_of_best_laps()))

    @property
    def path(self) -> Path:
        """Of the automatic recording."""
        return self._automatic.path

    def follow(self, samples: Rows, autopilot: bool = False) -> None:
        """After each run of steps."""
        self._spool.follow()
        if self.sim.setup.car is not self._car:
            self._meet_car()
        self._timer.follow(samples, self._car_id.name, autopilot, self._car_id.build)
        self.timing = self._timer.timing
        if self._sender and len(samples):
            self._sender.send(samples[-1], self.sim.setup)

    def rewind(self, steps: int) -> None:
        if not self.sim.tape.full:
            self.sim.rewind(steps / STEP_RATE)
            self.timing = self._timer.at(float(self.sim.sample["t"]))

    def send_to(self, outgauge: OutGauge) -> None:
        if self._sender:
            self._sender.close()
        self._sender = None
        if outgauge.on:
            self._sender = Sender(outgauge)

    def keep(self) -> Path:
        """Gives the automatic recording a name, under which it is never pruned."""
        if not self._kept:
            self._kept = library.kept_path(title_of(self.sim.setup))
            self._spool.later(partial(self._automatic.move, self._kept))
        return self._kept

    def flush(self) -> None:
        """Waits until every whole second so far has been written."""
        self._spool.flush()

    def close(self) -> None:
        self.send_to(OutGauge())
        if not self.sim.tape.steps:
            self._spool.later(self._automatic.discard)
        self._spool.close(self.sim.checksum())

    def _meet_car(self) -> None:
        self._car = self.sim.setup.car
        self._car_id = identify(self._car)
        self._ghosts.clear()
        self._ghosts.update(self._book.ghosts(self._car_id))

    def _lap_finished(self, lap: Lap, ghost: Ghost | None) -> None:
        self.laps.put((lap, bool(ghost)))
        if ghost:
            self._book.add(ghost, self._car_id)
            self._spool.later(lambda: self._book.save(self.path))
