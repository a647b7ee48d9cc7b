"""Bristle's own files: a definition, field for field, in TOML."""

from pathlib import Path
from typing import TypeVar

import msgspec

from bristle.definitions.base import InputError
from bristle.formats.source import read_text

T = TypeVar("T")


def read_toml(path: Path, definition: type[T]) -> T:
    try:
        return msgspec.toml.decode(read_text(path), type=definition)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from None
