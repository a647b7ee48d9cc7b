"""Loads a track from a file of any format."""

from bristle.definitions.base import InputError
from bristle.definitions.checks import checked
from bristle.definitions.track import Track
from bristle.formats.source import Source, find, read_text
from bristle.formats.toml import read_toml
from bristle.formats.track_files.circuit import build_circuit
from bristle.formats.track_files.plan import TrackPlan
from bristle.formats.track_files.resolve import resolve
from bristle.formats.track_files.table import is_table, read_table


def load_track(source: Source) -> Track:
    path = find("track", source)
    text = read_text(path)
    plan = None if is_table(text) else read_toml(path, TrackPlan)
    try:
        return checked(resolve(plan) if plan else build_circuit(path.stem[:200], read_table(text)))
    except ValueError as error:  # an InputError, or a definition's own check
        raise InputError(f"{path}: {error}") from None
