"""Stand-ins for what a file of force coefficients does not say about its tyre."""

import math

from bristle.definitions.tyre import Carcass, Pressure
from bristle.formats.entry import Fields, bounded, derived, require
from bristle.formats.report import Report

_STREET_LOAD = 4000.0  # N


def street_tyre(
    rated_load: float, stiffness: float | None, kpa: float | None, carcass: Fields, report: Report
) -> Fields:
    """The carcass and pressure of a street tyre for that load, stiffness and pressure."""
    street, usual = Carcass(), Pressure()
    if kpa is None:
        kpa = round(usual.best_kpa * math.sqrt(bounded(rated_load / _STREET_LOAD, 1, 12)), -1)
        report.estimated["pressure"] = f"best at {kpa:.0f} kPa"
    street_stiffness = street.spring + street.spring_per_kpa * usual.best_kpa
    if stiffness is None:
        stiffness = street_stiffness * math.sqrt(rated_load / _STREET_LOAD)
        report.estimated["vertical stiffness"] = f"{stiffness / 1000:.0f} kN/m, from the load"
    if carcass.get("relaxation_lat") is None or carcass.get("relaxation_long") is None:
        report.estimated["relaxation"] = "from the vertical stiffness"
    if carcass.get("rolling_resistance") is None:
        report.estimated["rolling resistance"] = f"{street.rolling_resistance:g} of the load"
    report.estimated["heat, wear and tread"] = "a street tyre's, as the format has none"

    spring = require(stiffness, 10_000, 1e7) * street.spring / street_stiffness
    scale = require(kpa, 30, 1500) / usual.best_kpa
    return {
        "carcass": {
            "spring": spring,
            "spring_per_kpa": derived((stiffness - spring) / kpa, stiffness),
            **carcass,
        },
        "pressure": {
            "best_kpa": kpa,
            "band_kpa": usual.band_kpa * scale,
            "soft": (usual.soft[0] * scale, usual.soft[1]),
            "hard": (usual.hard[0] * scale, usual.hard[1]),
        },
    }


def lacks_combined_slip(coefficients: Fields, report: Report) -> bool:
    """Of a Magic Formula law. With weights missing, a locked wheel would still corner."""
    lacks = not all(coefficients.get(name) for name in ("rbx1", "rcx1", "rby1", "rcy1"))
    if lacks:
        report.estimated["combined slip"] = (
            "as one slip vector, like the brush, for want of RBX, RCX, RBY or RCY"
        )
    return lacks


def note_mf52_gaps(coefficients: Fields, report: Report) -> None:
    if not coefficients.get("qdz1"):
        report.estimated["trail"] = "the brush's own, as there is no QDZ1"
    if (coefficients.get("pky1") or 0) * (coefficients.get("pky2") or 0) * (
        coefficients.get("pky4") or 2
    ) > 0:
        report.note("PKY1 is positive, so the fit is in SAE axes; its forces are turned into ISO axes.")
