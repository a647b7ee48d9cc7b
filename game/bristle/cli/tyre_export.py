"""`bristle tyre export`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bristle.cli import options, tyre_lab
from bristle.cli.terminal import console
from bristle.definitions.base import WHEELS, InputError, printable
from bristle.formats.output import replacing
from bristle.formats.report import Report
from bristle.formats.tbc.tyre import read_tbc
from bristle.formats.tbc.writer import write_tbc
from bristle.formats.tyres import read_tyres
from bristle.sim.curve_fit import LOADS, as_slip_curves, misfits


def export(
    tyre: Annotated[str, Parameter(help="A built-in tyre, or a tyre file.")],
    out: Annotated[tyre_lab.Out, Parameter(help="Default: TYRE.tbc in this folder.")] = None,
    *,
    compound: options.Compound = None,
    force: Annotated[bool, Parameter(help="Replace the file if there is one.")] = False,
) -> None:
    """Write any tyre as a TBC file, and report how closely that follows it."""
    tyres, report = read_tyres(tyre, compound or 0)
    source = report.files[0].absolute()
    out = out or Path(f"{source.parent.name if source.name.lower() == 'car.ini' else source.stem}.tbc")
    if out.exists() and any(map(out.samefile, report.files)):
        raise InputError(f"{out}: that would write over the tyre's own file")
    if (out.exists() or out.is_symlink()) and not force:
        raise InputError(f"{out} exists already. Give another name, or --force to replace it")

    laws = {each: as_slip_curves(each) for each in dict.fromkeys(tyres)}
    text = write_tbc([(each, laws[each]) for each in tyres])
    copies = read_tbc(out, text, 0, Report())
    with replacing(out) as file:
        file.write(text.replace("\n", "\r\n").encode("ascii"))

    console().print(
        f"Wrote {printable(str(out))}. The greatest difference under pure slip, as a share of the peak:"
    )
    for each in laws:
        wheels = ", ".join(wheel for wheel, other in zip(WHEELS, tyres, strict=True) if other == each)
        low, high = LOADS[[0, -1]] * each.rated_load
        console().print(f"{wheels:<24}{f'at {each.rated_load:.0f} N':>12}{f'{low:.0f} to {high:.0f} N':>20}")
        for what, at_rated, at_any in misfits(each, copies[tyres.index(each)]):
            console().print(f"  {what:<22}{at_rated:>12.1%}{at_any:>20.1%}")
    console().print(
        "The format has no force at zero slip, no relaxation length, and its own combined slip and trail."
    )
