"""Recordings to watch or keep, and live telemetry."""

from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from pathlib import Path

from bristle.app.drive import Drive
from bristle.app.pages.common import SettingRows
from bristle.app.shell import Shell
from bristle.definitions.base import InputError
from bristle.recording import library
from bristle.ui.rows import Button, Heading, Page, Row

_MOST_UNNAMED, _MOST_KEPT = 20, 200
_PRUNING = (
    f"Unnamed drives are pruned, oldest first, beyond {library.BUDGET // 1_000_000} MB. Kept ones never are."
)


def replays_page(shell: Shell, drive: Drive, watch: Callable[[Path | None], None]) -> Page:
    """`watch` is given None for the drive under way."""
    setting = SettingRows(shell.settings)

    @cache
    def earlier(kept: bool) -> list[library.Listed]:
        found = (listed for listed in library.recordings(kept) if listed.path != drive.session.path)
        return list(islice(found, _MOST_KEPT if kept else _MOST_UNNAMED))

    def keep_this() -> None:
        drive.physics.submit(lambda _: shell.inputs.notices.append(f"Kept as {drive.session.keep()}"))

    def recording_page(listed: library.Listed) -> Page:
        def keep() -> None:
            nonlocal listed
            try:
                listed = listed._replace(path=library.keep(listed))
            except OSError as error:
                raise InputError(f"{listed.path}: {error.strerror}") from None
            earlier.cache_clear()
            shell.messages.say(f"Kept as {listed.path}")

        return Page(
            listed.when,
            lambda: [
                Button("Watch", lambda: watch(listed.path), about=str(listed.path)),
                *([] if listed.kept else [Button("Keep", keep, about=_PRUNING)]),
            ],
        )

    def listing(heading: str, kept: bool) -> list[Row]:
        return [Heading(heading)] * bool(earlier(kept)) + [
            Button(
                f"{listed.title.car}, {listed.title.track}",
                partial(recording_page, listed),
                f"{listed.when}  ·  {listed.length}",
                about=listed.path.name,
            )
            for listed in earlier(kept)
        ]

    def rows() -> list[Row]:
        to = shell.settings.value.outgauge
        return [
            Button(
                "Watch this drive", partial(watch, None), about="Scrub through it, and take over anywhere."
            ),
            Button("Keep this drive", keep_this, about=_PRUNING),
            setting.toggle(
                "OutGauge", "outgauge.on", f"Sends to dashboards at {to.address}, UDP port {to.port}."
            ),
            *listing("Kept", True),
            *listing("Recent", False),
        ]

    return Page("Replays", rows)
