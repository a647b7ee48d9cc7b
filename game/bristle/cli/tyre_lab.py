"""Options that the tyre lab's commands share."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from bristle.cli.options import within

Out = Annotated[Path | None, Parameter(name=("--out", "-o"))]
Wheel = Annotated[Literal["FL", "FR", "RL", "RR"], Parameter(help="Which of the file's four tyres.")]
Load = Annotated[
    float | None, Parameter(validator=within(10, 200_000), help="In N. Default: the rated load.")
]
Speed = Annotated[float, Parameter(validator=within(0.5, 150), help="In m/s.")]
