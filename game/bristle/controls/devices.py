"""The game's end of the device process. Nothing here waits for it, and no fault of its raises here."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from typing import IO

from bristle.controls.messages import DeviceReport, Feel, Link, Orders

SILENT = 0.3  # s, after which its devices count as let go
HUNG, SLOW_START = 5.0, 30.0  # s, after which it is replaced
MAX_STARTS = 4
_NOTHING = DeviceReport()


class Devices:
    def __init__(self, enabled: bool = True) -> None:
        self.failure = ""  # why it last had to be replaced
        self.starts = 0
        self.process: subprocess.Popen[bytes] | None = None
        self._link: Link | None = None
        self._errors: IO[bytes] | None = None
        self._orders: Orders | None = None
        self._heard_at = 0.0
        self._reading = threading.Lock()
        if enabled and os.environ.get("BRISTLE_DEVICES") != "none":
            self._start()

    @property
    def report(self) -> DeviceReport:
        """The latest, however old. For any thread."""
        if not (link := self._link):
            return _NOTHING
        if self._reading.acquire(blocking=False):
            if link.report.read():
                self._heard_at = time.perf_counter()
            self._reading.release()
        return link.report.latest

    @property
    def silent(self) -> bool:
        return time.perf_counter() - self._heard_at > SILENT

    def order(self, orders: Orders) -> None:
        """For the main thread."""
        if self._link and orders != self._orders:
            self._link.orders.write(orders)
            self._orders = orders

    def feel(self, feel: Feel) -> None:
        """For the physics thread."""
        if link := self._link:
            link.feel.write(feel)

    def supervise(self) -> None:
        """Replaces a process that has died or hung."""
        if self.process is None or self._errors is None:
            return
        patience = HUNG if self.report.serial else SLOW_START
        if self.process.poll() is None and time.perf_counter() - self._heard_at < patience:
            return
        self._errors.seek(0)
        last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        ended = "it stopped answering" if self.process.poll() is None else "it ended"
        self.failure = f"the device process failed: {last_words[:200] or ended}"
        self.close(patience=0)
        if self.starts < MAX_STARTS:
            self._start()

    def _start(self) -> None:
        self.starts += 1
        try:
            with tempfile.TemporaryFile() as shared:
                shared.write(bytes(Link.SIZE))  # not sparse: a full disk must fail here, and not as a fault
                shared.flush()
                link = Link(shared.fileno())
                self._errors = tempfile.TemporaryFile()  # noqa: SIM115
                self.process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "bristle.controls.device"],
                    stdin=subprocess.PIPE,
                    stdout=shared,
                    stderr=self._errors,
                )
        except OSError as error:
            self.failure = f"wheels and pads cannot be used: {error}"
            return
        self._heard_at, self._orders, self._link = time.perf_counter(), None, link

    def close(self, patience: float = 1.0) -> None:
        process, self.process, self._link = self.process, None, None
        if process and process.stdin and self._errors:
            process.stdin.close()
            self._errors.close()
            try:
                process.wait(patience)
            except subprocess.TimeoutExpired:
                process.kill()
                # A hung driver can delay even that.
                threading.Thread(target=process.wait, daemon=True).start()
