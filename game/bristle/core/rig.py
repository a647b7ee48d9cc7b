"""The core's tyre rig."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bristle.core.library import Fields, dtype_of, ffi, lib


class CoreRig:
    def __init__(self, fields: Fields) -> None:
        self._rig = ffi.new("BrRig *", fields | {"patch": {"heading": [1] * 4}})

    def steady(self, **inputs: ArrayLike) -> NDArray[np.void]:
        return self._measure(lib.br_rig_steady, inputs)

    def run(self, **inputs: ArrayLike) -> NDArray[np.void]:
        return self._measure(lib.br_rig_run, inputs)

    def _measure(self, function: Callable[..., None], inputs: dict[str, ArrayLike]) -> NDArray[np.void]:
        given = np.zeros(np.broadcast_shapes(*map(np.shape, inputs.values())), dtype_of("BrRigInput"))
        for name, values in inputs.items():
            given[name] = values
        measured = np.empty(given.shape, dtype_of("BrRigOutput"))
        function(
            self._rig,
            ffi.from_buffer("BrRigInput[]", given.reshape(-1)),
            ffi.from_buffer("BrRigOutput[]", measured.reshape(-1)),
            given.size,
        )
        return measured
