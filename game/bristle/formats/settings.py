"""The settings file. A save writes only what was changed, into whatever the file holds by then."""

import os
import threading
import tomllib
from collections.abc import Iterator, MutableMapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

from bristle.definitions import folders
from bristle.definitions.base import InputError
from bristle.definitions.settings import Settings
from bristle.formats.output import replacing
from bristle.formats.source import read_text

Key = tuple[str, ...]
Table = MutableMapping[str, Any]
Change = tuple[Key, Any]  # None removes the key
MAX_CHARACTERS = 100_000
MAX_BAD_KEYS = 50


class SettingsFile:
    """`value` is the settings now. `problems` says, once each, what could not be read or saved.

    A file that is damaged or read-only is left alone: changes wait beside it until it can take them.
    """

    def __init__(self) -> None:
        self.path = folders.home() / "settings.toml"
        self.problems: list[str] = []
        self._waiting_path = self.path.with_name("settings-waiting.json")
        self._unsaved: list[Change] = []
        self._lock = threading.Lock()
        self._saver = ThreadPoolExecutor(1, "settings")
        try:
            table = tomllib.loads(self._text())
        except (InputError, tomllib.TOMLDecodeError, RecursionError) as error:
            self._note(error, "using the defaults")
            table = {}
        for key, value in self._waiting():
            _put(table, key, value)
        self.value = self._usable(table)

    def set(self, key: str | Key, value: Any) -> None:
        """Takes effect now and is saved in the background. None restores the default; tables merge."""
        key = tuple(key.split(".")) if isinstance(key, str) else key
        value = _plain(value)
        with self._lock:
            table = _plain(self.value)
            _put(table, key, value)
            try:
                self.value = msgspec.convert(table, Settings)
            except msgspec.ValidationError as error:
                raise InputError(f"{'.'.join(key)}: {error}") from None
            self._unsaved.append((key, value))
        self._saver.submit(self._save)

    def flush(self) -> None:
        """Waits for the saves under way. Python's exit does too."""
        self._saver.submit(self._save).result()

    def _note(self, error: Exception, outcome: str) -> None:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
        problem = f"{self.path}: {cause.removeprefix(f'{self.path}: ')}; {outcome}"
        if problem not in self.problems:
            self.problems.append(problem)

    def _text(self) -> str:
        text = read_text(self.path) if os.path.lexists(self.path) else ""
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"longer than the limit of {MAX_CHARACTERS} characters")
        return text

    def _waiting(self) -> list[Change]:
        try:
            changes = msgspec.json.decode(self._waiting_path.read_bytes(), type=list[Change])
        except (OSError, msgspec.DecodeError):
            return []
        return [change for change in changes if change[0]]

    def _usable(self, table: Table) -> Settings:
        """One bad value costs only itself."""
        for _ in range(MAX_BAD_KEYS):
            if not (error := _fault(table)):
                return msgspec.convert(table, Settings)
            key = _culprit(table, error)
            self._note(InputError(f"{'.'.join(key)}: {error.partition(' - at ')[0]}"), "ignored")
            _put(table, key, None)
        self._note(InputError(f"more than {MAX_BAD_KEYS} bad values"), "using the defaults")
        return Settings()

    def _save(self) -> None:
        import filelock  # only a save needs these, and they are slow to load
        import tomlkit

        with self._lock:
            fresh = list(self._unsaved)
        if not fresh:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self.path.with_name("settings.lock"), timeout=5):
                changes = self._waiting() + fresh
                try:
                    document = tomlkit.parse(self._text())
                    for key, value in changes:
                        _put(document, key, value)
                    text = tomlkit.dumps(document)
                    tomllib.loads(text)  # never write what could not be read back
                    _replace(self.path, text.encode())
                    self._waiting_path.unlink(missing_ok=True)
                except (OSError, ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
                    latest = list(reversed(dict(reversed(changes))))  # each key once, by its last change
                    _replace(self._waiting_path, msgspec.json.encode([(k, dict(changes)[k]) for k in latest]))
                    self._note(error, f"changes are kept in {self._waiting_path.name} until it is put right")
        except OSError as error:
            self._note(error, "changes are not being saved")
        else:
            with self._lock:
                del self._unsaved[: len(fresh)]


def _plain(value: Any) -> Any:
    """As TOML would hold it: it has no null."""
    value = msgspec.to_builtins(value)
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items() if item is not None}
    return list(value) if isinstance(value, tuple) else value


def _put(table: Table, key: Key, value: Any) -> None:
    for name in key[:-1]:
        if not isinstance(table.get(name), MutableMapping):
            if value is None:
                return
            table[name] = {}
        table = table[name]
    if value is None:
        table.pop(key[-1], None)
    elif isinstance(value, dict) and isinstance(table.get(key[-1]), MutableMapping):
        for name, item in value.items():  # key by key, to keep the comments among them
            _put(table[key[-1]], (name,), item)
    else:
        table[key[-1]] = value


def _fault(table: Table) -> str | None:
    try:
        msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        return str(error)
    return None


def _culprit(table: Table, error: str) -> Key:
    """The deepest key that alone gives this error. msgspec's own path does not name a dict's keys."""

    def alone(key: Key, value: Any) -> Any:
        return {key[0]: alone(key[1:], value)} if key else value

    def suspects(key: Key, value: Any) -> Iterator[Key]:
        if _fault(alone(key, value)) == error:
            if isinstance(value, dict) and _fault(alone(key, {})) != error:
                for name, item in value.items():
                    yield from suspects((*key, name), item)
            yield key

    return next(suspects((), table))


def _replace(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
