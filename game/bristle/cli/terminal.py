"""Writes to the terminal, where text from users' files must stay text."""

import sys
from typing import TYPE_CHECKING

from bristle.definitions.base import printable

if TYPE_CHECKING:
    from rich.console import Console


def console(stderr: bool = False) -> "Console":
    """Reads no markup or emoji codes in strings. Pass users' text through `printable` as well."""
    from rich.console import Console

    class PlainConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which means that a replay did not verify

    return PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def complain(message: str) -> None:
    print("bristle:", "\n".join(printable(line) for line in message.split("\n")), file=sys.stderr)
