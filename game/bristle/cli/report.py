"""Prints what a reader made of a file."""

from rich.padding import Padding

from bristle.cli.terminal import console
from bristle.formats.report import Report


def print_report(report: Report) -> None:
    out = console()
    for heading, lines in report.sections():
        out.print(f"\n{heading}", style="bold")
        for line in lines:
            out.print(Padding(line, (0, 0, 0, 2), expand=False))
