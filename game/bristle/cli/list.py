"""`bristle list`."""

from itertools import islice

from bristle.cli.terminal import console
from bristle.definitions import folders
from bristle.definitions.base import printable
from bristle.formats.source import named_files
from bristle.recording import library

_MOST_UNNAMED = 20


def list_all() -> None:
    """List cars, tyres, tracks and recordings."""
    for kind in ("car", "tyre", "track"):
        _print(f"{kind}s (your own go in {folders.home() / f'{kind}s'}):")
        _print(f"  {', '.join(named_files(kind))}")
    recent = list(islice(library.recordings(kept=False), _MOST_UNNAMED + 1))
    listing = [*library.recordings(kept=True), *recent[:_MOST_UNNAMED]]
    _print(f"recordings (in {library.folder()}):")
    width = max((len(listed.path.name) for listed in listing), default=0)
    for listed in listing:
        what = f"{listed.title.car} on {listed.title.tyres}, {listed.title.track}"
        _print(f"  {listed.path.name:{width}}  {listed.length:>6}  {what}")
    if not listing or len(recent) > _MOST_UNNAMED:
        _print("  and older unnamed ones" if listing else "  none yet")


def _print(line: str) -> None:
    console().print(printable(line), soft_wrap=True)
