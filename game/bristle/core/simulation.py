"""A Model, a World and a State, and the core's calls on them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bristle.core.library import Fields, dtype_of, ffi, lib
from bristle.core.world import World

SAMPLE = dtype_of("BrSample")
RUT_CELL = 1 / lib.BR_RUT_CELLS_A_METRE  # m
RUT_WINDOW = 256  # cells


class Ruts(NamedTuple):
    x: float  # m, of the first cell's south-west corner
    y: float
    cell: float
    depths: NDArray[np.float32]  # m; rows run north


class Saved(NamedTuple):
    model: Any
    state: bytes
    sample: bytes


class CoreSimulation:
    def __init__(self, model: Fields, world: World, rain_mm_h: float) -> None:
        self.world = world
        self.state = ffi.new("BrState *", {"weather": {"rain_mm_h": rain_mm_h}})
        self._latest = np.zeros(1, SAMPLE)
        self.pointer = ffi.new(
            "BrSimulation *",
            {
                "world": world.pointer,
                "state": self.state,
                "latest": ffi.from_buffer("BrSample[]", self._latest),
            },
        )
        self._use(ffi.new("BrModel *", model))
        lib.br_settle_weather(ffi.addressof(self.state, "weather"))
        self.fit_tyres()

    def _use(self, model: Any) -> None:
        self.model = self.pointer.model = model

    @property
    def sample(self) -> np.void:
        row: np.void = self._latest.copy()[0]
        return row

    def run(self, controls: Any, steps: int, log: bool) -> NDArray[np.void]:
        """`controls` has one entry, or one for each step. Without `log` the result has no rows."""
        rows = np.empty(steps if log else 0, SAMPLE)
        into = ffi.from_buffer("BrSample[]", rows) if log else ffi.NULL
        lib.br_run(self.pointer, controls, len(controls) > 1, steps, into)
        return rows

    def place(self, x: float, y: float, z: float, heading: float, speed: float) -> None:
        lib.br_place(self.pointer, x, y, z, heading, speed)

    def fit_tyres(self) -> None:
        lib.br_fit_tyres(self.pointer)

    def refit(self, model: Fields) -> None:
        self._use(ffi.new("BrModel *", model))
        lib.br_refit(self.pointer)

    def checksum(self) -> int:
        return int(lib.br_checksum(self.state))

    def save(self) -> Saved:
        return Saved(self.model, ffi.buffer(self.state)[:], self._latest.tobytes())

    def load(self, saved: Saved) -> None:
        self._use(saved.model)
        ffi.buffer(self.state)[:] = saved.state
        self._latest[:] = np.frombuffer(saved.sample, SAMPLE)

    def ruts(self, x: float, y: float) -> Ruts:
        column, row = (int(centre // RUT_CELL) - RUT_WINDOW // 2 for centre in (x, y))
        depths = np.empty((RUT_WINDOW, RUT_WINDOW), np.float32)
        lib.br_read_ruts(self.state, column, row, RUT_WINDOW, ffi.from_buffer("float[]", depths))
        return Ruts(column * RUT_CELL, row * RUT_CELL, RUT_CELL, depths)
