"""Finds a named or user's file, and reads it within limits."""

from collections.abc import Sequence
from difflib import get_close_matches
from os import PathLike
from pathlib import Path

import charset_normalizer

from bristle.definitions import folders
from bristle.definitions.base import InputError

Source = str | PathLike[str]  # a built-in name, or a file's path
MAX_FILE_BYTES = 4_000_000


def named_files(kind: str) -> dict[str, Path]:
    """The built-in files of a kind ("car", "tyre" or "track") and those in the user's folder, by name."""
    built_in = folders.TRACKS if kind == "track" else folders.ASSETS / f"{kind}s"
    names = {path.stem: path for path in sorted(built_in.iterdir())}
    return names | {path.name: path for path in sorted(folders.home().glob(f"{kind}s/*"))}


def find(kind: str, source: Source) -> Path:
    names, path = named_files(kind), Path(source)
    if isinstance(source, str) and source in names:
        return names[source]
    if path.suffix or len(path.parts) > 1 or path.exists():
        return path
    raise unknown_name(kind, str(source), list(names))


def unknown_name(kind: str, name: str, known: Sequence[str]) -> InputError:
    hint = "".join(f" Did you mean {match}?" for match in get_close_matches(name.lower(), known, 1))
    return InputError(f"there is no {kind} called {name!r}.{hint} Choose from: {', '.join(known)}")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    return data


def read_text(path: Path) -> str:
    match = charset_normalizer.from_bytes(read_bytes(path), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise InputError(f"{path}: not a text file")
    return str(match)
