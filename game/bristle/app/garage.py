"""The player's car: which one, on what tyres, and how it is tuned.

What the player chooses is saved in the settings, for each car. Two things last only for this run:

- overrides: an axle's tyres, compound or pressure from the command line, or the car's own tyres in place of
  saved ones that no longer load. They lie over the saved tuning until the player chooses that axle's tyres.
- a borrowed car, which came with a replay. It can be tuned, but has no file to be saved under.

Every change reads its files before it changes anything, so bad input leaves the garage as it was.
"""

from typing import Any, NamedTuple

from msgspec.structs import replace

from bristle.app.fitting import ENDS, End, Fitted, fit
from bristle.app.launch import Launch
from bristle.app.sources import absolute_source
from bristle.definitions.base import InputError
from bristle.definitions.settings import Drive, Tuning
from bristle.definitions.setup import Setup
from bristle.formats.settings import SettingsFile

Changes = dict[str, Any]  # new values for fields of a Tuning or an AxleTuning
_OWN_TYRES: Changes = {"tyres": None, "compound": 0, "pressure_kpa": None}


class _Borrowed(NamedTuple):
    setup: Setup
    tuning: Tuning


class Garage:
    car_source: str  # empty while the car is borrowed
    fitted: Fitted
    _overrides: dict[End, Changes]

    def __init__(self, settings: SettingsFile, launch: Launch, problems: list[str]) -> None:
        """`problems` is told of whatever was saved and no longer loads."""
        self.given_tyres = launch.tyres and absolute_source("tyre", launch.tyres)  # on the command line
        self.given_car = launch.car and absolute_source("car", launch.car)
        self._settings = settings
        self._borrowed: _Borrowed | None = None
        overrides = dict.fromkeys(ENDS, self._given_changes(launch))
        try:
            self._load(self.given_car or settings.value.drive.car, overrides, problems)
        except InputError as error:
            if launch.car:
                raise
            self._load(Drive().car, overrides, problems)
            problems.append(f"{error}\nYou are in the {self.car_source} instead.")

    @property
    def tuning(self) -> Tuning:
        return (
            self._borrowed.tuning if self._borrowed else self._saved_tuning(self.car_source, self._overrides)
        )

    def change_car(self, source: str, problems: list[str]) -> None:
        """Tyres from the command line go on the new car too. A pressure alone was meant for the old one."""
        kept = {end: changes if changes.get("tyres") else {} for end, changes in self._overrides.items()}
        self._load(source, kept, problems)
        self._settings.set("drive.car", source)

    def borrow(self, setup: Setup) -> None:
        """Takes in a replay's car, unless it is the one that is here already."""
        if not self.fitted.matches(setup):
            self._borrowed, self.car_source = _Borrowed(setup, Tuning()), ""
            self.reload()

    def reload(self) -> None:
        self._fit(self.tuning)

    def tune(self, **changes: Any) -> None:
        self._fit(replace(self.tuning, **changes))
        self._save(changes)

    def tune_axle(self, end: End, **changes: Any) -> None:
        if "tyres" in changes:  # new tyres start with their own compound and pressure
            changes = _OWN_TYRES | changes
        axle = replace(getattr(self.tuning, end), **changes)
        self._fit(replace(self.tuning, **{end: axle}))
        if changes.keys() & _OWN_TYRES:  # a compound or a pressure is saved with the tyres that it is for
            changes |= {name: getattr(axle, name) for name in _OWN_TYRES}
            self._overrides[end] = {}
        self._save(changes, end)

    def restore(self) -> None:
        """Puts the car back as its file has it."""
        self._fit(Tuning())
        self._overrides = {end: {} for end in ENDS}
        if not self._borrowed:
            self._settings.set(("garage", self.car_source), None)

    def _given_changes(self, launch: Launch) -> Changes:
        given = {"tyres": self.given_tyres, "compound": launch.compound, "pressure_kpa": launch.pressure_kpa}
        changes = {name: value for name, value in given.items() if value is not None}
        return _OWN_TYRES | changes if self.given_tyres else changes

    def _load(self, source: str, overrides: dict[End, Changes], problems: list[str]) -> None:
        try:
            self.fitted = fit(source, self._saved_tuning(source, overrides))
        except InputError as error:  # perhaps the file of a saved tyre has gone
            overrides = {end: _OWN_TYRES | changes for end, changes in overrides.items()}
            self.fitted = fit(source, self._saved_tuning(source, overrides))
            problems.append(f"{error}\nThe car is on its own tyres instead.")
        self.car_source, self._overrides, self._borrowed = source, dict(overrides), None

    def _fit(self, tuning: Tuning) -> None:
        self.fitted = fit(self._borrowed.setup if self._borrowed else self.car_source, tuning)
        if self._borrowed:
            self._borrowed = self._borrowed._replace(tuning=tuning)

    def _saved_tuning(self, source: str, overrides: dict[End, Changes]) -> Tuning:
        saved = self._settings.value.garage.get(source, Tuning())
        return replace(
            saved,
            front=replace(saved.front, **overrides["front"]),
            rear=replace(saved.rear, **overrides["rear"]),
        )

    def _save(self, changes: Changes, *section: str) -> None:
        if not self._borrowed:
            for name, value in changes.items():
                self._settings.set(("garage", self.car_source, *section, name), value)
