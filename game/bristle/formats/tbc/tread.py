"""A TBC compound's tread, which the format only hints at."""

import re

from bristle.formats.entry import Fields, derived, require
from bristle.formats.tbc.compound import WheelKeys

# By a word in the compound's name: mm of water cleared, and bite on loose ground and on soil.
_SLICK, _STREET, _WET = (0, 0.5, 0.5), (3, 1, 1), (6, 1, 1)
_TREADS = (
    ("slick", _SLICK),
    ("inter(?!l|n)|damp", (3.5, 0.9, 0.9)),
    ("wet|rain|monsoon", _WET),
    ("mud", (7, 1.4, 2)),
    ("gravel|dirt|off.?road|snow|winter|all.?terrain", (5, 1.25, 1.4)),
    ("(street|road)(?![ _-]?(course|circuit|rac))|tread|all.?(season|weather)|radial|touring", _STREET),
)


def read_tread(keys: WheelKeys, name: str, law: Fields) -> Fields:
    dry = [require(law[direction]["friction"], 0.05, 10) for direction in ("lateral", "longitudinal")]
    wet = keys.numbers("WetLatLong")
    if wet and not any(wet):  # a placeholder, from before the game had rain
        keys.report.estimated["WetLatLong"] = "zero, so the same as DryLatLong"
        wet = None
    lat, long = (derived(wet[i] / dry[i], wet[i]) if wet else 1.0 for i in (0, 1))
    named = next((tread for words, tread in _TREADS if re.search(rf"(?i)(?<![a-z])({words})", name)), None)
    if keys.optional("WetWeather", 0)[0]:
        tread, reason = named if named and named is not _SLICK else _WET, "WetWeather"
    elif named:
        tread, reason = named, "its name"
    elif wet and lat >= 0.95:
        tread, reason = _WET if lat > 1.02 else _STREET, "its wet grip"
    else:
        tread, reason = _SLICK, "default"
    kind = f"clears {tread[0]:g} mm of water" if tread[0] else "a slick"
    keys.report.estimated["tread"] = f"{kind}, by {reason} (tread.clears_mm overrides it)"
    return {
        **dict(zip(("clears_mm", "loose_bite", "soil_bite"), tread, strict=True)),
        "wet_grip_lat": lat,
        "wet_grip_long": long,
    }
