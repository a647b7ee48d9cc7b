"""The player's car: which one, on what tyres, and how it is set up."""

from collections.abc import Container
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec.structs import replace

from bristle.app.launch import Launch
from bristle.assemble.model import static_loads
from bristle.assemble.tyre import cold_pressure_kpa
from bristle.definitions import folders
from bristle.definitions.base import Definition, InputError
from bristle.definitions.car import Assist, Axle, Car
from bristle.definitions.settings import AxleTuning, Drive, Tuning
from bristle.definitions.setup import Setup
from bristle.definitions.tyre import Tyre, TyreSet
from bristle.formats.cars import read_car
from bristle.formats.report import Report
from bristle.formats.settings import SettingsFile
from bristle.formats.source import built_in_files, find, listed_file, named_files
from bristle.formats.tyres import read_tyres
from bristle.recording.best_laps.cars import own_name
from bristle.sim.setup import at_pressure

T = TypeVar("T", bound=Definition)
End = Literal["front", "rear"]
ENDS: tuple[End, End] = ("front", "rear")
_OWN_TYRES: dict[str, Any] = {"tyres": None, "compound": 0, "pressure_kpa": None}


class Fitted(NamedTuple):
    car: Car
    tyres: TyreSet
    assists: tuple[Assist, ...]
    files: set[Path]  # that it was read from
    compounds: dict[End, list[str]]  # that there are to choose from
    typos: list[str]

    def matches(self, setup: Setup) -> bool:
        return (self.car, self.tyres, set(self.assists)) == (setup.car, setup.tyres, set(setup.assists))

    def cold_kpa(self, end: End) -> float:
        wheel = 2 * ENDS.index(end)
        return cold_pressure_kpa(self.tyres[wheel], static_loads(self.car)[wheel])


def lasting(kind: str, source: str) -> str:
    """A name as it is, or a path that holds from any folder."""
    path = find(kind, source)
    return source if listed_file(kind, source) == path else str(path.absolute())


def choices_of(kind: str, *also: str | None) -> dict[str, str]:
    """What a menu offers, by source: the built-in files, the user's own, and those in use."""
    built_in = built_in_files(kind)
    sources = [*named_files(kind), *filter(None, also)]
    return {source: label_of(source, built_in) for source in sources}


def label_of(source: str, built_in: Container[str]) -> str:
    return source.replace("-", " ").capitalize() if source in built_in else "/".join(Path(source).parts[-2:])


def fit(source: str | Setup, tuning: Tuning) -> Fitted:
    def read(compound: int | str) -> tuple[Car, TyreSet, Report]:
        if isinstance(source, Setup):
            return replace(source.car, assists=source.assists), source.tyres, Report()
        car, tyres, report = read_car(source, compound)
        built_in = report.files[0].resolve().is_relative_to(folders.ASSETS.resolve())
        return car if built_in else replace(car, name=own_name(car.name)), tyres, report

    car, own, report = read(0)
    tyres, files, compounds = list[Tyre](), list(report.files), dict[End, list[str]]()
    typos = report.typos()
    for end, first, axle in zip(ENDS, (0, 2), (tuning.front, tuning.rear), strict=True):
        if axle.tyres:
            chosen, of_tyres = read_tyres(axle.tyres, axle.compound)
        else:
            chosen, of_tyres = read(axle.compound)[1:] if axle.compound else (own, report)
        tyres += (at_pressure(tyre, axle.pressure_kpa) for tyre in (chosen[first], chosen[first + 1]))
        files += of_tyres.files
        typos += of_tyres.typos()
        compounds[end] = of_tyres.compounds
    brakes, bias = car.front.brake_torque + car.rear.brake_torque, tuning.brake_bias
    car = _changed(
        car,
        front=_tuned(car.front, tuning.front, None if bias is None else brakes * bias),
        rear=_tuned(car.rear, tuning.rear, None if bias is None else brakes * (1 - bias)),
        steering=_changed(car.steering, caster_deg=tuning.caster_deg),
    )
    assists = car.assists if tuning.assists is None else tuning.assists
    return Fitted(
        car, (tyres[0], tyres[1], tyres[2], tyres[3]), assists, set(files), compounds, sorted(set(typos))
    )


def _tuned(axle: Axle, tuning: AxleTuning, brake_torque: float | None) -> Axle:
    return _changed(
        axle,
        camber_deg=tuning.camber_deg,
        toe_in_deg=tuning.toe_in_deg,
        spring=min(max(axle.spring * tuning.spring, 1000.0), 2e6),
        anti_roll=min(axle.anti_roll * tuning.anti_roll, 2e6),
        brake_torque=brake_torque and min(brake_torque, 1e5),
        differential=_changed(axle.differential, power_lock=tuning.power_lock, coast_lock=tuning.coast_lock),
    )


def _changed(definition: T, **fields: Any) -> T:
    return replace(definition, **{name: value for name, value in fields.items() if value is not None})


class Garage:
    """What is chosen here is remembered; what the command line gave is not. Bad input changes nothing."""

    def __init__(self, settings: SettingsFile, launch: Launch, problems: list[str]) -> None:
        self.car_source: str  # empty while the car is borrowed
        self._borrowed: Setup | None = None
        self._borrowed_tuning = Tuning()
        self.fitted: Fitted
        self._settings = settings
        given: dict[str, Any] = {"tyres": launch.tyres and lasting("tyre", launch.tyres)}
        given |= {"compound": launch.compound, "pressure_kpa": launch.pressure_kpa}
        given = (_OWN_TYRES if launch.tyres else {}) | {k: v for k, v in given.items() if v is not None}
        self.given_tyres: str | None = given.get("tyres")
        self.given_car = launch.car and lasting("car", launch.car)
        self._for_now = dict.fromkeys(ENDS, given)
        source = self.given_car or settings.value.drive.car
        try:
            self._take_out(source, problems)
        except InputError as error:
            if launch.car:
                raise
            self._take_out(Drive().car, problems)
            problems.append(f"{error}\nYou are in the {self.car_source} instead.")

    @property
    def tuning(self) -> Tuning:
        return self._borrowed_tuning if self._borrowed else self._tuning_of(self.car_source, self._for_now)

    def borrow(self, setup: Setup) -> None:
        """Takes in a replay's car, which may be tuned but has no file to be remembered by."""
        if not self.fitted.matches(setup):
            self._borrowed, self.car_source = setup, ""
            self._fit(Tuning())

    def change_car(self, source: str, problems: list[str]) -> None:
        before = self._for_now
        self._for_now = {end: given if given.get("tyres") else {} for end, given in before.items()}
        try:
            self._take_out(source, problems)
        except InputError:
            self._for_now = before
            raise
        self._settings.set("drive.car", source)

    def reload(self) -> None:
        self._fit(self.tuning)

    def tune(self, **changes: Any) -> None:
        self._fit(replace(self.tuning, **changes))
        self._remember((), changes)

    def tune_axle(self, end: End, **changes: Any) -> None:
        axle = replace(getattr(self.tuning, end), **(_OWN_TYRES if "tyres" in changes else {}) | changes)
        self._fit(replace(self.tuning, **{end: axle}))
        if changes.keys() & _OWN_TYRES:  # a compound or a pressure means nothing without its tyre
            changes |= {name: getattr(axle, name) for name in _OWN_TYRES}
            self._for_now = self._for_now | {end: {}}
        self._remember((end,), changes)

    def restore(self) -> None:
        self._fit(Tuning())
        self._for_now = {end: {} for end in ENDS}
        if not self._borrowed:
            self._settings.set(("garage", self.car_source), None)

    def _fit(self, tuning: Tuning) -> None:
        self.fitted = fit(self._borrowed or self.car_source, tuning)
        self._borrowed_tuning = tuning

    def _take_out(self, source: str, problems: list[str]) -> None:
        try:
            self.fitted = fit(source, self._tuning_of(source, self._for_now))
        except InputError as error:  # perhaps the file of a remembered tyre has gone
            for_now = {end: _OWN_TYRES | given for end, given in self._for_now.items()}
            self.fitted = fit(source, self._tuning_of(source, for_now))
            self._for_now = for_now
            problems.append(f"{error}\nThe car is on its own tyres instead.")
        self.car_source, self._borrowed = source, None

    def _tuning_of(self, source: str, for_now: dict[End, dict[str, Any]]) -> Tuning:
        tuning = self._settings.value.garage.get(source, Tuning())
        return replace(tuning, **{end: replace(getattr(tuning, end), **for_now[end]) for end in ENDS})

    def _remember(self, path: tuple[str, ...], changes: dict[str, Any]) -> None:
        for name, value in () if self._borrowed else changes.items():
            self._settings.set(("garage", self.car_source, *path, name), value)
