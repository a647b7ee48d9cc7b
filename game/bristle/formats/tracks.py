"""Loads a track from a file of any format."""

from functools import lru_cache
from pathlib import Path

from bristle.definitions.base import InputError
from bristle.definitions.checks import checked
from bristle.definitions.track import Track
from bristle.formats.kinds import Kind, identify
from bristle.formats.source import Source, find
from bristle.formats.toml import from_table, parse_toml
from bristle.formats.track_files.circuit import build_circuit
from bristle.formats.track_files.plan import TrackPlan
from bristle.formats.track_files.resolve import resolve
from bristle.formats.track_files.table import read_table


def load_track(source: Source) -> Track:
    path = find("track", source)
    return _track_in(path, *identify(path, "track"))


@lru_cache(maxsize=4)
def _track_in(path: Path, kind: Kind, text: str) -> Track:
    plan = from_table(path, text, parse_toml(path, text), TrackPlan) if kind is Kind.TOML else None
    try:
        return checked(resolve(plan) if plan else build_circuit(path.stem[:200], read_table(text)))
    except ValueError as error:  # an InputError, or a definition's own check
        raise InputError(f"{path}{',' if str(error).startswith('line ') else ':'} {error}") from None
