"""No car or tyre that the definitions allow, however odd, may crash the core or give a NaN."""

import warnings

import msgspec
import numpy as np
import pytest
from msgspec import inspect
from msgspec.structs import replace

import bristle
from bristle.formats.cars import load_car


def pushed(value, kind, rng):
    """The same plain data, with about one number in eight moved to one of its bounds."""
    match kind, value:
        case inspect.FloatType(ge=float() | int() as low, le=float() | int() as high), float() | int():
            return float(rng.choice([low, high])) if rng.random() < 0.125 else value
        case inspect.StructType(fields=fields), dict():
            kinds = {field.encode_name: field.type for field in fields}
            return {name: pushed(part, kinds.get(name), rng) for name, part in value.items()}
        case inspect.TupleType(item_types=kinds), list() | tuple():
            return [pushed(part, each, rng) for part, each in zip(value, kinds, strict=True)]
        case inspect.UnionType(types=kinds), _:
            for each in kinds:
                if not isinstance(value, dict) or getattr(each, "tag", None) == value.get("type"):
                    value = pushed(value, each, rng)
    return value


def odd(definition, rng):
    """Pushes each part on its own, and leaves alone those that then break a rule between their fields."""
    plain = msgspec.to_builtins(definition)
    for field in inspect.type_info(type(definition)).fields:
        changed = plain | {field.name: pushed(plain[field.name], field.type, rng)}
        try:
            definition, plain = msgspec.convert(changed, type(definition)), changed
        except msgspec.ValidationError:
            continue
    return definition


@pytest.mark.parametrize("seed", range(24))
def test_any_allowed_car_on_any_allowed_tyre_stays_finite(seed):
    rng = np.random.default_rng(seed)
    car, tyres = load_car(["coupe", "truck", "formula", "classic"][seed % 4])
    track = [bristle.plane(0.2, "bog-mud"), bristle.plane(water_mm=30), "proving-ground"][seed % 3]
    front, rear = odd(tyres[0], rng), odd(tyres[2], rng)
    sim = bristle.Simulation(odd(car, rng), track, (front, front, rear, rear), warm=True)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "the car's motion went bad")
        for _ in range(4):
            pedals = dict(zip(("throttle", "brake", "handbrake"), rng.random(3) ** [0.3, 6, 6], strict=True))
            log = sim.run(2, steer=rng.uniform(-1, 1), **pedals)
            assert [name for name, values in log.items() if not np.isfinite(values).all()] == []


@pytest.mark.filterwarnings("error")
def test_a_car_stretched_far_past_its_inertia_still_drives():
    car, tyres = load_car("formula")
    sim = bristle.Simulation(replace(car, body=replace(car.body, wheelbase=7)), tyres=tyres)
    sim.place(speed=20)
    sim.run(1, steer=0.4, throttle=1)
    assert sim.run(6, steer=-1, brake=1, handbrake=1)["speed"][-1] < 0.01
