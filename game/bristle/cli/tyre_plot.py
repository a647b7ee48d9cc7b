"""`bristle tyre plot`."""

from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from bristle.cli import options, tyre_lab
from bristle.definitions.base import InputError, printable
from bristle.definitions.laws import Combining, MagicFormula, Pacejka
from bristle.definitions.tyre import Tyre
from bristle.formats.tyres import load_tyre
from bristle.plots.style import COLOURS
from bristle.plots.tyre_sheet import plot_tyres

METHODS: tuple[Literal[3, 7, 10, 11], ...] = (3, 7, 10, 11)


def plot(
    tyre: str,
    /,
    *others: str,
    out: Path = Path("tyres.png"),
    compound: options.Compound = None,
    wheel: tyre_lab.Wheel = "FL",
    load: tyre_lab.Load = None,
    speed: tyre_lab.Speed = 20.0,
    pressure: options.Pressure = None,
    methods: bool = False,
) -> None:
    """Plot one tyre, or several on one sheet.

    Parameters
    ----------
    tyre
        A built-in tyre, or a tyre file.
    others
        Tyres to compare it with, at its load.
    out
        A .png, .svg or .pdf file.
    methods
        Compare Racer's four combined-slip methods, on a car.ini or .tir tyre.
    """
    loaded = {source: load_tyre(source, compound or 0, wheel) for source in (tyre, *others)}
    names = [each.name for each in loaded.values()]
    tyres = {source if names.count(each.name) > 1 else each.name: each for source, each in loaded.items()}
    if methods:
        tyres = {f"{name}, method {n}": _combined_by(each, n) for name, each in tyres.items() for n in METHODS}
    if len(tyres) > len(COLOURS):
        raise InputError(f"a sheet holds at most {len(COLOURS)} tyres")
    plot_tyres(out, tyres, load or loaded[tyre].rated_load, speed, pressure)
    print("Wrote", printable(str(out)))


def _combined_by(tyre: Tyre, method: Literal[3, 7, 10, 11]) -> Tyre:
    if not isinstance(tyre.law, Pacejka | MagicFormula):
        raise InputError(f"--methods is for car.ini and .tir tyres, and {tyre.name} is neither")
    combining = replace(tyre.law.combining or Combining(), method=method)
    return replace(tyre, law=replace(tyre.law, combining=combining))
