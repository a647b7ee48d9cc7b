"""A TBC compound's heat, pressure and wear."""

from typing import Any

from bristle.definitions.tyre import Heat, Wear
from bristle.formats.entry import bounded, derived, require
from bristle.formats.tbc.compound import WheelKeys

Fields = dict[str, Any]
KELVIN = 273.15
WORST_GRIP = 0.5
DEFAULT_WEAR_GRIP = [1 - 0.3125 * step / 16 for step in range(17)]

# The format's equations for these keys are not published. Each value here is the one that behaves as a street
# tyre does, calibrated so that real files on cars of fitting mass run near their own best temperature.
STREET_HEATING = (0.5, 0.005)
STREET_TRANSFER = (0.006, 0.002, 0.0002)
STREET_AIR_TREAD_RATE = 0.015
STREET_WEAR_RATE = 1e-7
_USUAL_PEAK_SLIP = 0.13


def read(keys: WheelKeys, best_kpa: float, kpa_per_newton: float) -> Fields:
    """Grip is 1 - x² / 2, x being the sum of each error over its best value, times its gain."""
    gains = keys.numbers("GripTempPress", "TempAndPressGrip", borrow=True)
    if gains is None:
        keys.report.estimated["GripTempPress"] = "missing, so 1.2, 0.7, 0.4"
    cold, hot, off_pressure = (gains[0], gains[-2], gains[-1]) if gains else (1.2, 0.7, 0.4)
    best_c, start_c = keys.needed("Temperatures", 90, 60)
    best_kelvin = require(best_c, -50, 250) + KELVIN
    return {
        "pressure": {
            "best_kpa": best_kpa,
            "best_kpa_per_newton": kpa_per_newton,
            "band_kpa": 0,
            "soft": _worst(best_kpa, -best_kpa, off_pressure),
            "hard": _worst(best_kpa, best_kpa, off_pressure),
        },
        "heat": {
            "best_c": best_c,
            "start_c": start_c,
            "cold": _worst(best_c, -best_kelvin, cold),
            "hot": _worst(best_c, best_kelvin, hot),
            "least_grip": WORST_GRIP,
            "compounding": 1,
            **_flows(keys),
        },
        "wear": {
            "rate": _factor(keys.optional("WearRate", 0)[0], STREET_WEAR_RATE),
            "grip": _wear_grip(keys),
            "bursts": True,
        },
    }


def _worst(best: float, scale: float, gain: float) -> tuple[float, float]:
    return (best + scale / gain, WORST_GRIP) if require(gain, 0, 1000) > 1e-4 else (best + scale, 1.0)


def _factor(value: float, street: float) -> float:
    return bounded(require(value, 0, 1e6) / street, 0, 1000)


def _flows(keys: WheelKeys) -> Fields:
    rolling, sliding = map(_factor, keys.needed("Heating", *STREET_HEATING), STREET_HEATING)
    road, still, moving = map(_factor, keys.needed("Transfer", *STREET_TRANSFER), STREET_TRANSFER)
    (to_core,) = keys.optional("AirTreadRate", STREET_AIR_TREAD_RATE)
    camber, pressure = keys.needed("HeatDistrib", 12, 150)

    # Friction heat goes as slip over the peak's slip, which HeatBasePeak blends with a fixed one.
    base, share = (require(value, 0, 2) for value in keys.optional("HeatBasePeak", 0, 0))
    reference = _USUAL_PEAK_SLIP + (base - _USUAL_PEAK_SLIP) * min(share, 1)
    return {
        "from_rolling": rolling,
        "from_sliding": bounded(sliding * _USUAL_PEAK_SLIP / max(reference, 0.01), 0, 1000),
        "to_road": road,
        "to_still_air": still,
        "to_moving_air": moving,
        "to_core": _factor(to_core, STREET_AIR_TREAD_RATE),
        "camber_spread_deg": bounded(camber, 0.1, 1000),
        "pressure_spread_kpa": bounded(pressure, 1, 1e5),
    }


def flow_keys(heat: Heat, wear: Wear) -> dict[str, list[float]]:
    """The keys that would be read as this heating, cooling and wear."""
    cooling = heat.to_road, heat.to_still_air, heat.to_moving_air
    return {
        "Heating": [heat.from_rolling * STREET_HEATING[0], heat.from_sliding * STREET_HEATING[1]],
        "Transfer": [factor * street for factor, street in zip(cooling, STREET_TRANSFER, strict=True)],
        "HeatDistrib": [heat.camber_spread_deg, heat.pressure_spread_kpa],
        "AirTreadRate": [heat.to_core * STREET_AIR_TREAD_RATE],
        "WearRate": [wear.rate * STREET_WEAR_RATE],
    }


def _wear_grip(keys: WheelKeys) -> list[float]:
    grip = DEFAULT_WEAR_GRIP.copy()
    if eighths := keys.numbers("WearGrip"):
        grip[2::2] = eighths
        grip[1::2] = [derived((grip[2 * i] + value) / 2, value) for i, value in enumerate(eighths)]
    grip[1:9] = keys.numbers("WearGrip1") or grip[1:9]
    grip[9:] = keys.numbers("WearGrip2") or grip[9:]
    return grip
