"""Builds whole tyres, for a car or for the rig."""

from collections.abc import Sequence

from bristle.assemble.lanes import SIDES, in_lanes
from bristle.assemble.laws import file_laws
from bristle.assemble.survey import RIG_WHEEL_MASS, rig_fields, survey, survey_fields
from bristle.assemble.tyre import half_patch, tyre_fields
from bristle.core.library import Fields
from bristle.core.rig import CoreRig
from bristle.definitions.surface import Surface
from bristle.definitions.tyre import Tyre, TyreSet

SURVEY_LOADS = (0.25, 1.0, 2.5)  # over the rated load, as in BrByLoad
RIG_SOIL_DEPTH = 0.5  # m
CARCASS_RANGE = (30e3, 1e6)  # N/m
# Lengthwise, over static load. A stiffer carcass hardly works its arms, and the car rings after a stop.
STIFFEST_ON_CAR = 70.0  # 1/m


def assemble_tyres(
    tyres: TyreSet, static_loads: Sequence[float], wheel_masses: Sequence[float], warm: bool
) -> Fields:
    wheels = zip(tyres, SIDES, static_loads, wheel_masses, strict=True)
    lanes = in_lanes([_lane(*wheel, warm) for wheel in wheels])
    lanes["carcass"]["stiffness_x"] = [
        min(stiffness, STIFFEST_ON_CAR * load)
        for stiffness, load in zip(lanes["carcass"]["stiffness_x"], static_loads, strict=True)
    ]
    return dict(lanes, laws=file_laws(tyres))


def assemble_rig(
    tyre: Tyre,
    surface: Surface,
    wetness: float,
    water_mm: float,
    temperature_c: float | None,
    pressure_kpa: float | None,
    wear: float,
) -> CoreRig:
    lane = _lane(tyre, 1, tyre.rated_load, RIG_WHEEL_MASS, warm=False)
    fields = rig_fields(
        tyre, lane, surface, tyre.heat.best_c if temperature_c is None else temperature_c, wear
    )
    held = {"wetness": wetness, "water_mm": water_mm, "pressure_kpa": pressure_kpa or 0.0}
    return CoreRig(fields | held | {"soil_depth": RIG_SOIL_DEPTH})


def _lane(tyre: Tyre, side: float, static_load: float, wheel_mass: float, warm: bool) -> Fields:
    surveys = [survey(tyre, tyre.rated_load * share) for share in SURVEY_LOADS]
    lane = tyre_fields(tyre, side, static_load, wheel_mass, warm) | survey_fields(surveys)
    for name, relaxation, curve in (
        ("stiffness_x", tyre.carcass.relaxation_long, surveys[1].long),
        ("stiffness_y", tyre.carcass.relaxation_lat, surveys[1].lat),
    ):
        if relaxation is not None:
            # Relaxation length is slip stiffness over carcass stiffness, plus half the patch.
            wound = max(relaxation - half_patch(tyre, tyre.rated_load), 0.01)
            lane["carcass"][name] = curve.stiffness * tyre.rated_load / wound
        lane["carcass"][name] = min(max(lane["carcass"][name], CARCASS_RANGE[0]), CARCASS_RANGE[1])
    return lane
