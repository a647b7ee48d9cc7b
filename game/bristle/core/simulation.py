"""A Model, a World and a State, and the core's calls on them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bristle.core.controls import HeldControls, as_controls
from bristle.core.library import Fields, dtype_of, ffi, lib
from bristle.core.world import World

SAMPLE = dtype_of("BrSample")
POSE = dtype_of("BrPose")
HOLD = dtype_of("BrHold")
PAGE = dtype_of("BrPage")
PAGE_STEPS: int = lib.BR_PAGE_STEPS
POSE_STEPS: int = lib.BR_POSE_STEPS
_RUTS_OFFSET = ffi.offsetof("BrState", "ruts")
RUT_CELL = 1 / lib.BR_RUT_CELLS_A_METRE  # m
RUT_WINDOW = 256  # cells

Take = Callable[[int, Any], int]  # takes up to so many steps, writes them in a log, and says how many
NO_LOG: Any = ffi.NULL
as_log: Callable[[NDArray[np.void]], Any] = partial(ffi.from_buffer, ffi.typeof("BrSample[]"))
_as_holds = partial(ffi.from_buffer, "BrHold[]")


class Ruts(NamedTuple):
    x: float  # m, of the first cell's south-west corner
    y: float
    cell: float
    depths: NDArray[np.float32]  # m; rows run north


class Saved(NamedTuple):
    model: Any
    state: bytes  # up to the ruts
    ruts: bytes  # one object for as long as they stay the same
    sample: bytes


def joined(logs: list[NDArray[np.void]]) -> NDArray[np.void]:
    """As bytes, because numpy would copy a field at a time."""
    return (
        logs[0]
        if len(logs) == 1
        else np.frombuffer(bytearray().join(log.view("u1").data for log in logs), SAMPLE)
    )


class CoreSimulation:
    def __init__(self, model: Fields, world: World, rain_mm_h: float) -> None:
        self.world = world
        self.state = ffi.new("BrState *", {"weather": {"rain_mm_h": rain_mm_h}})
        self._latest = bytearray(SAMPLE.itemsize)
        self.pointer = ffi.new(
            "BrSimulation *",
            {
                "world": world.pointer,
                "state": self.state,
                "latest": ffi.from_buffer("BrSample[]", self._latest),
            },
        )
        self._ruts = (self.state.rut_hash, ffi.buffer(self.state)[_RUTS_OFFSET:])  # as last saved or loaded
        self.held = HeldControls()
        self.take_held: Take = partial(lib.br_run, self.pointer, self.held.pointer, 0)
        self._use(ffi.new("BrModel *", model))
        lib.br_settle_weather(ffi.addressof(self.state, "weather"))
        self.fit_tyres()

    def _use(self, model: Any) -> None:
        self.model = self.pointer.model = model

    @property
    def sample(self) -> np.void:
        row: np.void = np.frombuffer(self._latest.copy(), SAMPLE)[0]
        return row

    def write_on(self, page: NDArray[np.void]) -> None:
        self.page = self.pointer.page = ffi.from_buffer("BrPage *", page)

    def feed(self, controls: Any) -> Take:
        """`controls` has one entry, or one for each step."""
        stride, done = int(len(controls) > 1), 0

        def take(steps: int, log: Any) -> int:
            nonlocal done
            done += lib.br_run(self.pointer, controls + done * stride, stride, steps, log)
            return steps

        return take

    def feed_held(self, controls: NDArray[np.void], holds: NDArray[np.void]) -> Take:
        """Each has a row for each step."""
        done = 0

        def take(steps: int, log: Any) -> int:
            nonlocal done
            done += lib.br_run_held(
                self.pointer, as_controls(controls[done:]), _as_holds(holds[done:]), steps, log
            )
            return steps

        return take

    def rerun(self, controls: NDArray[np.void], holds: NDArray[np.void] | None = None) -> None:
        """Takes steps without putting them on the tape."""
        held = ffi.NULL if holds is None else _as_holds(holds)
        lib.br_rerun(self.pointer, as_controls(controls), held, len(controls))

    def place(self, x: float, y: float, z: float, heading: float, speed: float) -> None:
        lib.br_place(self.pointer, x, y, z, heading, speed)

    def reset(self, x: float, y: float, z: float, heading: float) -> None:
        lib.br_reset(self.pointer, x, y, z, heading)

    @property
    def reached(self) -> float | None:
        """How far along its route the car has got with no short cut, in m. None until it meets a route."""
        ground = self.state.ground
        if not ground.route_station:
            return None
        timed = ground.timer.sector and ground.timer.route == ground.route + 1
        return float(ground.timer.before_cut.reached if timed else ground.progress)

    def fit_tyres(self) -> None:
        lib.br_fit_tyres(self.pointer)

    def refit(self, model: Fields, new_car: bool, new_tyres: bool) -> None:
        """With neither new, only the assists change, and the car does not feel it."""
        self._use(ffi.new("BrModel *", model))
        self.state.motion.assists = ffi.new("BrAssistState *")[0]
        if new_tyres:
            self.fit_tyres()
        if new_car or new_tyres:
            lib.br_refit(self.pointer)

    def checksum(self) -> int:
        return int(lib.br_checksum(self.state))

    def save(self) -> Saved:
        state = ffi.buffer(self.state)
        if self._ruts[0] != self.state.rut_hash:
            self._ruts = (self.state.rut_hash, state[_RUTS_OFFSET:])
        return Saved(self.model, state[:_RUTS_OFFSET], self._ruts[1], bytes(self._latest))

    def load(self, saved: Saved) -> None:
        self._use(saved.model)
        state, rut_hash = ffi.buffer(self.state), self.state.rut_hash
        state[:_RUTS_OFFSET] = saved.state
        if rut_hash != self.state.rut_hash:
            state[_RUTS_OFFSET:] = saved.ruts
        self._ruts = (self.state.rut_hash, saved.ruts)
        self._latest[:] = saved.sample

    def ruts(self, x: float, y: float) -> Ruts:
        column, row = (int(centre // RUT_CELL) - RUT_WINDOW // 2 for centre in (x, y))
        depths = np.empty((RUT_WINDOW, RUT_WINDOW), np.float32)
        lib.br_read_ruts(self.state, column, row, RUT_WINDOW, ffi.from_buffer("float[]", depths))
        return Ruts(column * RUT_CELL, row * RUT_CELL, RUT_CELL, depths)
