"""Finds what in a settings file leaves a wheel's force in doubt.

A key that is passed over falls back to its default, and a default may be stronger than what was meant.
"""

import re
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any

from bristle.definitions.settings import EVERY_DEVICE, Axis, Force, Profile
from bristle.formats.source import close_match

Key = tuple[str, ...]
_IDENTITY = re.compile(r"[0-9a-f]{4}:[0-9a-f]{4}/\d+/\d+(\+\d+)?")
_SHARED = ("force", "devices", *Force.__struct_fields__)
_OF_A_MOTOR = ("strength_nm", "limit_nm", "range_deg", "invert", "direction")
_WORDS = (*_SHARED, *_OF_A_MOTOR, "force.car_gain", "cut_force")
_NEAR = 0.8


def doubts(
    written: Mapping[str, Any], taken: Mapping[str, Any], faults: Mapping[Key, str]
) -> Iterator[tuple[str, Key, str]]:
    """Whose force, by which key, and why.

    `taken` is the settings that were made of the `written` table, less its `faults`.
    """
    for key in (*faults, *_passed_over(written, taken, ())):
        fault = key in faults and f"has a bad value: {faults[key]}."
        if key[0] == "devices" and len(key) > 2:
            # A key whose heading was lost falls into the table above.
            lost = close_match(key[-1], _SHARED, _NEAR) or (len(key) > 3 and key[-1] in _OF_A_MOTOR)
            known = (Profile if len(key) == 3 else Axis).__struct_fields__
            yield EVERY_DEVICE if lost else key[1], key, fault or _why(key[-1], known)
        elif key[0] in ("force", "devices"):
            yield EVERY_DEVICE, key, fault or _why(key[-1], _SHARED)
        elif any(_about_force(name) for name in _names(key[-1], value_at(written, key))):
            yield (
                EVERY_DEVICE,
                key,
                fault or "looks like a force setting that is misspelt or in the wrong table.",
            )
    for identity in taken["devices"]:
        if not _IDENTITY.fullmatch(identity):
            yield EVERY_DEVICE, ("devices", identity), "is not a device's identity, such as 046d:c24f/4/25."
    for car in taken["force"]["car_gain"]:
        if car in (*_SHARED, *_OF_A_MOTOR):
            yield EVERY_DEVICE, ("force", "car_gain", car), "is in the wrong table."


def value_at(table: Mapping[str, Any], key: Key) -> Any:
    return reduce(getitem, key, table)


def _passed_over(written: Mapping[str, Any], taken: Mapping[str, Any], key: Key) -> Iterator[Key]:
    for name, value in written.items():
        if name not in taken:
            yield (*key, name)
        elif isinstance(value, Mapping) and isinstance(taken[name], Mapping):
            yield from _passed_over(value, taken[name], (*key, name))


def _names(name: str, value: Any) -> Iterator[str]:
    yield name
    for table in value if isinstance(value, list) else [value]:
        for inner in table.items() if isinstance(table, Mapping) else ():
            yield from _names(*inner)


def _about_force(name: str) -> bool:
    return bool(close_match(name, _WORDS, _NEAR) or _IDENTITY.search(name))


def _why(name: str, known: tuple[str, ...]) -> str:
    meant = close_match(name, known)
    return f"is not understood, and may mean {meant}." if meant and meant != name else "is not understood."
