"""Loads a track from a file of any format."""

from bristle.definitions.track import Track
from bristle.formats.source import Source, find
from bristle.formats.toml import read_toml


def load_track(source: Source) -> Track:
    return read_toml(find("track", source), Track)
