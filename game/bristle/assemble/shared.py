"""Worlds and Models never change, so simulations of the same track or car share one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from bristle.assemble.model import assemble_model
from bristle.assemble.world import assemble_world
from bristle.core.car import Model
from bristle.core.world import World
from bristle.definitions.setup import Entrant, Setup


@dataclass(frozen=True)
class _Recipe:
    """Compared as text, because 0.0 and -0.0 are equal but need not build the same bits."""

    build: Callable[..., Any]
    text: str
    arguments: tuple[Any, ...] = field(compare=False)


_in_use: WeakValueDictionary[_Recipe, Any] = WeakValueDictionary()


def _built(recipe: _Recipe) -> Any:
    return _in_use.get(recipe) or _in_use.setdefault(recipe, recipe.build(*recipe.arguments))


def _recipe(build: Callable[..., Any], *arguments: Any) -> _Recipe:
    return _Recipe(build, repr(arguments), arguments)


# The latest few are kept even when nothing uses them.
_recent_worlds, _recent_models = lru_cache(maxsize=4)(_built), lru_cache(maxsize=64)(_built)


def world_for(setup: Setup) -> World:
    world: World = _recent_worlds(_recipe(assemble_world, setup.track, setup.surfaces))
    return world


def model_for(entrant: Entrant, warm: bool) -> Model:
    model: Model = _recent_models(_recipe(assemble_model, entrant.car, entrant.tyres, entrant.assists, warm))
    return model
