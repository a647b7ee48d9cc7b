"""Writes to the terminal, where text from users' files must stay text."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from bristle.definitions.base import printable

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")


def console(stderr: bool = False) -> "Console":
    """Reads no markup or emoji codes in strings. Pass users' text through `printable` as well."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def with_progress(items: Iterable[T], what: str, count: int) -> Iterable[T]:
    """With a bar, where there is a terminal to show it."""
    from rich.progress import Progress

    errors = console(stderr=True)
    with Progress(
        console=errors, transient=True, disable=not errors.is_terminal, redirect_stdout=sys.stdout.isatty()
    ) as progress:
        yield from progress.track(items, count, description=what)


def complain(message: str) -> None:
    print("bristle:", "\n".join(printable(line) for line in message.split("\n")), file=sys.stderr)
