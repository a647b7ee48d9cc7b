"""`bristle list`."""

from bristle.cli.terminal import console
from bristle.definitions.base import printable
from bristle.formats.source import named_files


def list_all() -> None:
    """List cars, tyres, tracks and recordings."""
    for kind in ("car", "tyre", "track"):
        console().print(f"{kind}s:", printable(", ".join(named_files(kind))))
