"""`bristle list`."""

from itertools import islice

from bristle.cli.terminal import console
from bristle.definitions.base import printable
from bristle.formats.source import named_files
from bristle.recording import library

_MOST_UNNAMED = 20


def list_all() -> None:
    """List cars, tyres, tracks and recordings."""
    for kind in ("car", "tyre", "track"):
        console().print(f"{kind}s:", printable(", ".join(named_files(kind))))
    recent = list(islice(library.recordings(kept=False), _MOST_UNNAMED + 1))
    listing = [*library.recordings(kept=True), *recent[:_MOST_UNNAMED]]
    console().print(
        f"recordings, in {printable(str(library.folder()))}:{'' if listing else ' none yet'}", soft_wrap=True
    )
    width = max((len(listed.path.name) for listed in listing), default=0)
    for listed in listing:
        title = listed.title
        line = (
            f"  {listed.path.name:{width}}  {listed.length:>6}  {title.car} on {title.tyres}, {title.track}"
        )
        console().print(printable(line), soft_wrap=True)
    if len(recent) > _MOST_UNNAMED:
        console().print("  and older unnamed ones")
