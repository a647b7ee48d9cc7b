"""Resolves names, paths and options into a Setup."""

from collections.abc import Iterable

from msgspec.structs import replace

from bristle.definitions.car import Assist, Car
from bristle.definitions.checks import checked, number
from bristle.definitions.setup import RainRate, Setup
from bristle.definitions.track import Track
from bristle.definitions.tyre import Tyre, TyreSet
from bristle.formats.cars import load_car
from bristle.formats.source import Source, unknown_name
from bristle.formats.surfaces import load_surfaces
from bristle.formats.tracks import load_track
from bristle.formats.tyres import load_tyres

ASSISTS: tuple[Assist, ...] = ("abs", "tc", "esc")
TyreChoice = Source | Tyre | TyreSet | None


def resolve_setup(
    car: Source | Car,
    track: Source | Track,
    tyres: TyreChoice,
    compound: int | str,
    rain_mm_h: float,
    assists: Iterable[str] | None,
    warm: bool,
    pressure_kpa: float | None,
) -> Setup:
    car, tyre_set = resolve_car(car, tyres, compound, pressure_kpa)
    return Setup(
        car=car,
        tyres=tyre_set,
        track=checked(track) if isinstance(track, Track) else load_track(track),
        surfaces=load_surfaces(),
        rain_mm_h=checked(rain_mm_h, RainRate, "rain_mm_h"),
        assists=car.assists if assists is None else _assists(assists),
        warm=bool(warm),
    )


def resolve_car(
    car: Source | Car, tyres: TyreChoice, compound: int | str = 0, pressure_kpa: float | None = None
) -> tuple[Car, TyreSet]:
    """The car, and the chosen tyres or else its own."""
    if isinstance(car, Car):
        car, chosen = checked(car), car.tyres if tyres is None else tyres
    else:
        car, own = load_car(car, compound if tyres is None else 0)
        chosen = own if tyres is None else tyres
    if isinstance(chosen, Tyre | tuple | list):
        tyre_set = checked((chosen,) * 4 if isinstance(chosen, Tyre) else chosen, TyreSet, "tyres")
    else:
        tyre_set = load_tyres(chosen, compound)
    fl, fr, rl, rr = (at_pressure(tyre, pressure_kpa) for tyre in tyre_set)
    return car, (fl, fr, rl, rr)


def at_pressure(tyre: Tyre, cold_kpa: float | None) -> Tyre:
    if cold_kpa is None:
        return tyre
    cold_kpa = float(number("pressure_kpa", cold_kpa, 10, 1500))
    return replace(tyre, pressure=replace(tyre.pressure, cold_kpa=cold_kpa))


def _assists(names: Iterable[str]) -> tuple[Assist, ...]:
    wanted = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    for name in wanted:
        if name not in ASSISTS:
            raise unknown_name("assist", str(name), ASSISTS)
    return tuple(name for name in ASSISTS if name in wanted)
