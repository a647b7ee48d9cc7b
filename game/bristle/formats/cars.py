"""Loads a car from a file of any format."""

from bristle.definitions.base import GRAVITY
from bristle.definitions.car import Car
from bristle.definitions.tyre import TyreSet
from bristle.formats.kinds import Kind, identify
from bristle.formats.racer.car import read_racer_car
from bristle.formats.report import Report
from bristle.formats.source import Source, built_in_files, find
from bristle.formats.stunts.car import read_stunts
from bristle.formats.toml import from_table, keys_of, parse_toml
from bristle.formats.tyres import named_by, read_tyres, require_one_compound

_SUITABLE = 0.55, 1.4  # a wheel's load at rest, over its tyre's rated load


def load_car(source: Source, compound: int | str = 0) -> tuple[Car, TyreSet]:
    """The car, and the tyres that it comes on."""
    car, tyres, _ = read_car(source, compound)
    return car, tyres


def read_car(source: Source, compound: int | str = 0) -> tuple[Car, TyreSet, Report]:
    """The car, its tyres, and what was made of its file."""
    path = find("car", source)
    kind, text = identify(path, "car")
    report = Report(kind.value, [path])
    if kind is Kind.TOML:
        table = parse_toml(path, text)
        car = from_table(path, text, table, Car)
        tyres, of_tyres = read_tyres(named_by(path, car.tyres), compound)
        report.use(keys_of(table))
        report.files += of_tyres.files
        report.compounds = of_tyres.compounds
    else:
        car, tyres = read_racer_car(path, text, report) if kind is Kind.RACER else read_stunts(path, report)
        require_one_compound(path, tyres[0].name, compound)
    return car, tyres, report


def load_warning(car: Car, tyres: TyreSet) -> str | None:
    """Says so if the tyres are made for a much lighter or heavier car, and which car would suit them."""
    low, high = _SUITABLE
    if low <= car.body.mass / suitable_mass(tyres) <= high:
        return None
    mass, word = suitable_mass(tyres), "heavy" if car.body.mass > suitable_mass(tyres) else "light"
    name = suitable_car(tyres)
    return (
        f"These tyres are made for a car of about {mass:,.0f} kg; {car.name}, at {car.body.mass:,.0f} kg, is "
        f"too {word}. {f'They would suit --car {name}.' if name else 'No built-in car suits them.'}"
    )


def suitable_mass(tyres: TyreSet) -> float:
    fl, fr, rl, rr = (tyre.rated_load for tyre in tyres)
    return round((fl + fr + rl + rr) / GRAVITY, -1)


def suitable_car(tyres: TyreSet) -> str | None:
    """Of the built-in cars of a fitting mass, the one whose own tyres are rated most like these."""
    mass, differences = suitable_mass(tyres), {}
    for name, path in built_in_files("car").items():
        car, own = load_car(path)
        if _SUITABLE[0] <= car.body.mass / mass <= _SUITABLE[1]:
            differences[name] = abs(suitable_mass(own) - mass)
    return min(differences, key=differences.__getitem__, default=None)
