"""Splits a TBC file into its slip curves and compounds. Values stay text until a compound is chosen, so a
mistake in one compound does not stop the others."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from bristle.definitions.base import WHEELS, InputError
from bristle.formats.entry import Entry
from bristle.formats.source import close_match, numbered_lines, quoted, unknown_name

SCOPES = {
    "ALL": WHEELS,
    "FRONT": ("FL", "FR"),
    "REAR": ("RL", "RR"),
    "LEFT": ("FL", "RL"),
    "RIGHT": ("FR", "RR"),
    "FRONTLEFT": ("FL",),
    "FRONTRIGHT": ("FR",),
    "REARLEFT": ("RL",),
    "REARRIGHT": ("RR",),
}
_HEADER = re.compile(r"\[([^\]=]*)\]")
_LABEL = re.compile(r"([A-Za-z][A-Za-z _]{0,20}):")
_SECOND_KEY = re.compile(r'\s*+(?:\([^)]*+\)|"[^"]*+"|[-+.0-9eE]++)\s*+[A-Za-z]\w*+\s*+=')
_UP_TO_COMMENT = re.compile(r'(?:"[^"/]*+(?:/[^"/]++)*+"|[^/#]|/(?!/))*+')


@dataclass
class Section:
    kind: str  # "SLIPCURVE", "COMPOUND", or another game's
    line: int
    entries: list[tuple[Entry, tuple[str, ...]]] = field(default_factory=list)  # each with its wheels
    data: list[Entry] = field(default_factory=list)  # a curve's rows of numbers
    stray: list[Entry] = field(default_factory=list)  # lines that are neither

    def last(self, key: str) -> Entry | None:
        return next((entry for entry, _ in reversed(self.entries) if entry.key.lower() == key.lower()), None)

    def name(self) -> str:
        entry = self.last("Name")
        return entry.name() if entry else ""


def read_sections(path: Path, text: str) -> list[Section]:
    """The first holds whatever comes before any heading."""
    sections = [Section("", 1)]
    wheels: tuple[str, ...] = WHEELS
    for number, whole in numbered_lines(path, text):
        line = (_UP_TO_COMMENT.match(whole) or [""])[0].strip()
        if header := _HEADER.match(line):
            sections.append(Section(_section_kind(path, number, header[1]), number))
            wheels, line = WHEELS, line[header.end() :].strip()
        section = sections[-1]
        label = _LABEL.match(line)
        word = re.sub("[ _]", "", label[1] if label else line).upper()
        if word in SCOPES or word == "DATA":
            wheels, line = SCOPES.get(word, wheels), line[label.end() :].strip() if label else ""
        elif label and section.kind == "COMPOUND" and (label[0] == line or close_match(word, SCOPES, 0.8)):
            raise InputError(f"{path}, line {number}: {unknown_name('scope', label[1], list(SCOPES))}")

        key, equals, value = line.partition("=")
        if not line or line[0] == ";":
            continue
        if _SECOND_KEY.match(value):
            raise InputError(f"{path}, line {number}: each key needs a line of its own")
        if equals and re.fullmatch(r"\w+", key.strip()):
            section.entries.append((Entry(path, number, key.strip(), value.strip()), wheels))
        elif section.kind == "SLIPCURVE" and re.search(r"^[-+.0-9]|[0-9]\.[0-9]+\s+[0-9]", line):
            section.data.append(Entry(path, number, "Data", line))
        elif re.fullmatch(r"(?i)\[?(compound|slipcurve)\]?", line):
            raise InputError(f"{path}, line {number}: the heading {quoted(line)} needs both its brackets")
        else:
            section.stray.append(Entry(path, number, re.split(r"\W", line)[0], line))
    return sections


def _section_kind(path: Path, line: int, heading: str) -> str:
    kind, known = heading.strip().upper(), ("SLIPCURVE", "COMPOUND")
    if kind not in known and (meant := close_match(kind, known, 0.8)):
        raise InputError(
            f"{path}, line {line}: there is no section {quoted(heading)}. Did you mean [{meant}]?"
        )
    return kind
