"""`bristle list`."""

from collections.abc import Sequence

from bristle.cli.terminal import console
from bristle.definitions import folders
from bristle.definitions.base import printable
from bristle.formats.source import named_files
from bristle.recording import library
from bristle.recording.best_laps import files

_MOST_UNNAMED = 20
_MOST_MEASURED = 300_000_000  # bytes read to find drives' lengths; older ones are listed without


def list_all() -> None:
    """List cars, tyres, tracks, best laps and recordings."""
    for kind in ("car", "tyre", "track"):
        _print(f"{kind}s (your own go in {folders.home() / f'{kind}s'}):")
        _print(f"  {', '.join(named_files(kind))}")
    _list_best_laps()
    _list_recordings()


def _list_best_laps() -> None:
    records, problems = files.listing()
    _print(f"best laps (in {files.folder()}):")
    _print_table(
        [
            (record.where, record.lap.car, f"{record.lap.seconds:8.3f} s", record.remarks())
            for record in records
        ]
    )
    for line in problems if problems or records else ["none yet"]:
        _print(f"  {line}")


def _list_recordings() -> None:
    drives = library.recordings()
    kept, unnamed = ([listed for listed in drives if listed.kept == kind] for kind in (True, False))
    recent, older = unnamed[:_MOST_UNNAMED], len(unnamed[_MOST_UNNAMED:])
    rows, read = [], 0
    for listed in (*recent, *kept):
        read += listed.size
        length = listed.length if read <= _MOST_MEASURED else ""
        what = f"{listed.title.car} on {listed.title.tyres}, {listed.title.track}"
        rows.append((listed.path.name, f"{length:>6}", what))
    _print(f"recordings (in {library.folder()}):")
    _print_table(rows[len(recent) :] + rows[: len(recent)])
    if older or not drives:
        _print(f"  and {older:,} older unnamed, under Replays in the menu" if older else "  none yet")


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    _print(*("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


def _print(*lines: str) -> None:
    if lines:
        console().out("\n".join(map(printable, lines)))
