"""The core's elementary functions. Whatever builds a Model or a World uses these, never libm's."""

from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from bristle.core.library import ffi, lib


class _Function:
    def __init__(self, code: int) -> None:
        self._code = code

    @overload
    def __call__(self, x: float) -> float: ...
    @overload
    def __call__(self, x: NDArray[Any]) -> NDArray[np.float64]: ...
    def __call__(self, x: Any) -> Any:
        values = np.array(x, dtype=np.float32, order="C")
        lib.br_evaluate(self._code, ffi.from_buffer("float[]", values), values.size)
        return values.astype(np.float64) if values.ndim else float(values)


sin, cos, atan, exp, log = map(_Function, (lib.BR_SIN, lib.BR_COS, lib.BR_ATAN, lib.BR_EXP, lib.BR_LOG))


def tan(x: float) -> float:
    return sin(x) / cos(x)


def pooling_on(slope_squared: NDArray[Any]) -> NDArray[np.float64]:
    """The rain water that stays on a slope, against that on level ground."""
    values = np.array(slope_squared, dtype=np.float64, order="C")
    lib.br_pooling_on_slopes(ffi.from_buffer("double[]", values), values.size)
    return values
