"""Magic Formula property files (.tir) of version 5.2 and PAC2002."""

import re
from pathlib import Path

from bristle.definitions.base import InputError, printable
from bristle.definitions.laws import MF52_COEFFICIENTS, MF52_SCALES
from bristle.definitions.tyre import Tyre, TyreSet
from bristle.formats import estimates
from bristle.formats.entry import NUMBER, Entry, Fields, bounded, build, derived, require
from bristle.formats.report import Report
from bristle.formats.slips import Slips
from bristle.formats.source import close_match, numbered_lines

_UNITS = {
    "LENGTH": {
        "m|met(er|re)s?": 1,
        "mm|millimet(er|re)s?": 0.001,
        "cm|centimet(er|re)s?": 0.01,
        "in|inch(es)?": 0.0254,
        "ft|foot|feet": 0.3048,
    },
    "FORCE": {
        "n|newtons?": 1,
        "kn|k(ilo)?_?newtons?": 1000,
        "lbf|pounds?_force": 4.4482216,
        "kgf|k(ilo)?g(ram)?_force": 9.80665,
    },
    "TIME": {"s|sec|seconds?": 1, "ms|milliseconds?": 0.001},
    "PRESSURE": {"pa|pascals?": 0.001, "kpa|k(ilo)?_?pascals?": 1, "bar": 100, "psi": 6.894757},
}
_OF_VERSION_6 = ("PKY6", "PKY7", "RBX3", "RBY4")
_UNUSED = {
    r"(KPU|ALP|CAM|FZ|PRES)M(IN|AX)": "they describe the measurement, and never limit slip or load",
    r"QSX\d+|QPX\d|LV?MX": "the overturning moment is not modelled",
    r"PP[XYZ]\d|QPZ\d|LIP|IP_NOM": "pressure acts through Bristle's own rule",
    r"QSY[2-9]|PT[XY]\d|[BDF]REFF|QTZ1|MBELT|LGYR|VXLOW|LKY?G": "Bristle's own carcass does this",
    r"FILE_\w+|USE\w+|LONGVL|MASS|ANGLE|ASPECT_RATIO|RIM_WIDTH|L[HK]YC|P[DHK][XY]P\d": "not used by Bristle",
}


class _Keys:
    def __init__(self, path: Path, text: str) -> None:
        self._entries: dict[str, list[Entry]] = {}
        self._asked: set[str] = set()
        self._slips = Slips(path)
        for number, whole in numbered_lines(path, text):
            line = re.split("[$!]", whole, maxsplit=1)[0].strip()
            if match := re.fullmatch(r"(\w+)\s*=\s*(.+)", line):
                entry = Entry(path, number, match[1].upper(), match[2])
                if re.match(r"[-+.0-9eE]++\s++\w++\s*+=", entry.text):
                    raise entry.error("each key needs a line of its own")
                self._entries.setdefault(entry.key, []).append(entry)
                if entry.key.lower() not in (*MF52_COEFFICIENTS, *MF52_SCALES) and not _why_unused(entry.key):
                    self._slips.add_key(number, match[1])
            else:
                self._slips.add_line(number, line)

    def entry(self, key: str) -> Entry | None:
        self._asked.add(key)
        if key not in self._entries:
            self._slips.check(key)
            return None
        first, *others = self._entries[key]
        for other in others:
            if not _same(first.text, other.text):
                raise other.error(f"line {first.line} gives it another value")
        return first if first.name() else None

    def word(self, key: str) -> str:
        entry = self.entry(key)
        return entry.name().upper() if entry else ""

    def number(self, key: str, unit: float = 1) -> float | None:
        entry = self.entry(key)
        if entry is None:
            return None
        fortran = re.sub(r"(?<=[0-9.])[dD](?=[-+]?[0-9])", "e", entry.text)
        value = Entry(entry.path, entry.line, key, fortran).number()
        return derived(value * unit, value)

    def unit(self, key: str) -> float:
        """What takes the file's unit to ours."""
        entry, units = self.entry(key), _UNITS[key]
        if entry is None or NUMBER.match(entry.text):
            return next(iter(units.values()))
        for names, factor in units.items():
            if re.fullmatch(names, entry.name().lower()):
                return factor
        raise entry.error("not a unit that Bristle knows")

    def account_for(self, report: Report) -> None:
        report.use(key for key in self._entries if key in self._asked)
        wanted = sorted(self._asked.difference(self._entries, _OF_VERSION_6))
        for key, (entry, *_) in self._entries.items():
            if key in self._asked:
                continue
            if reason := _why_unused(key):
                report.ignored[key] = reason
            else:
                report.ignore_unknown(key, entry.line, key, wanted)


def _why_unused(key: str) -> str | None:
    return next((why for keys, why in _UNUSED.items() if re.fullmatch(keys, key)), None)


def _same(first: str, second: str) -> bool:
    numeric = NUMBER.fullmatch(first) and NUMBER.fullmatch(second)
    return float(first) == float(second) if numeric else first.lower() == second.lower()


def read_tir(path: Path, text: str, report: Report) -> TyreSet:
    keys = _Keys(path, text)
    _require_version_5(path, keys)
    metre, newton = keys.unit("LENGTH"), keys.unit("FORCE")
    law: Fields = {name: keys.number(name.upper()) for name in (*MF52_COEFFICIENTS, *MF52_SCALES)}
    nominal = keys.number("FNOMIN", newton)
    for key, value in ("FNOMIN", nominal), *((name.upper(), law[name]) for name in ("pcx1", "pcy1", "pky1")):
        if value is None:
            raise InputError(f"{path}: there is no {key}, so it is not a whole Magic Formula tyre")
    load_scale = require(1 if law["lfzo"] is None else law["lfzo"], 0.05, 20)
    rated_load = bounded(require(nominal or 0, 100, 1e5) * load_scale, 100, 1e5)
    radius = require(keys.number("UNLOADED_RADIUS", metre) or 0.32, 0.1, 1.5)
    width = keys.number("WIDTH", metre) or 0.7 * radius
    for key, value in ("UNLOADED_RADIUS", radius), ("WIDTH", width):
        if not keys.number(key):
            report.estimated[key] = f"missing, so {value:.3g} m"

    estimates.note_mf52_gaps(law, report)
    if estimates.lacks_combined_slip(law, report):
        law["combining"] = {"method": 10}
    stiffness = keys.number("VERTICAL_STIFFNESS", newton / metre * (keys.number("LCZ") or 1)) or None
    carcass = {
        "damper": keys.number("VERTICAL_DAMPING", newton * keys.unit("TIME") / metre),
        "rolling_resistance": keys.number("QSY1", keys.number("LMY") or 1) or None,
        **_relaxation(keys, radius * load_scale),
    }
    if carcass["rolling_resistance"]:
        carcass["rolling_resistance"] = bounded(abs(carcass["rolling_resistance"]), 0, 1)
    rim = keys.number("RIM_RADIUS", metre) or 0
    fields = {
        "name": printable(path.stem)[:100],
        "radius": radius,
        "width": width,
        "rated_load": rated_load,
        "law": law | {"type": "mf52", "fnomin": nominal, "unloaded_radius": radius, "side": _side(keys)},
        "rim": {"radius": rim if 0.02 <= rim <= radius - 0.03 else None},
        **estimates.street_tyre(rated_load, stiffness, _pressure(keys), carcass, report),
    }
    tyre = build(Tyre, fields, path)
    keys.account_for(report)
    return tyre, tyre, tyre, tyre


def _require_version_5(path: Path, keys: _Keys) -> None:
    fit, stated = keys.number("FITTYP"), keys.word("PROPERTY_FILE_FORMAT")
    if fit in (61, 62):
        version = f"Magic Formula {fit / 10:g}"
    elif fit not in (None, 5, 5.2, 6, 21, 51, 52):
        version = f"a tyre of FITTYP {fit:g}"
    elif fit is None and any(keys.entry(key) for key in _OF_VERSION_6):
        version = "Magic Formula 6, by its coefficients"
    elif re.search("PAC89|PAC94|FIALA|UATIRE|FTIRE|PAC_MC|MC_TYRE", stated):
        version = f"a {stated} tyre"
    else:
        return
    raise InputError(f"{path}: this is {version}; Bristle reads Magic Formula 5.2 and PAC2002")


def _side(keys: _Keys) -> str:
    entry, word = keys.entry("TYRESIDE"), keys.word("TYRESIDE")
    if entry and word != "RIGHT" and close_match(word, ["RIGHT"], 0.75):
        raise entry.error("did you mean 'RIGHT'?")
    return "right" if word == "RIGHT" else "left"


def _relaxation(keys: _Keys, scale: float) -> dict[str, float | None]:
    """The format's own lengths at the nominal load."""
    long = (keys.number("PTX1") or 0) * (keys.number("LSGKP") or 1)
    peak_load = keys.number("PTY2") or 0
    lat = (
        (keys.number("PTY1") or 0) * (keys.number("LSGAL") or 1) * 2 * peak_load / (1 + peak_load * peak_load)
    )
    lengths = {"relaxation_long": long * scale, "relaxation_lat": lat * scale}
    return {name: bounded(length, 0.01, 5) if length > 0 else None for name, length in lengths.items()}


def _pressure(keys: _Keys) -> float | None:
    unit = keys.unit("PRESSURE")
    kpa = keys.number("IP", unit) or keys.number("INFLPRES", unit)
    return kpa if kpa and 30 <= kpa <= 1500 else None
