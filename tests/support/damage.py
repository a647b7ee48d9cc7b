"""Spoils one line of a file at a time, as a slip of the hand does, and judges what its reader makes of it."""

import re

from bristle import InputError

MARKS = "[]{}()=\"':~;,/$!#"


def spoiled(line):
    """Each way, by name. A lost or changed digit makes another sound file, so there is none of those."""
    indent = len(line) - len(line.lstrip())
    for stray in "q\"'[]{}()=":
        yield f"{stray} before", line[:indent] + stray + line[indent:]
        yield f"{stray} after", line + stray
    for at, mark in enumerate(line):
        if mark in MARKS:
            yield f"{mark} lost", line[:at] + line[at + 1 :]
    for word in list(re.finditer(r"[\w.+-]+", line))[:4]:
        for stray in 'q"':
            for at in {word.start(), (word.start() + word.end()) // 2, word.end()} - {indent, len(line)}:
                yield f"{stray} within", line[:at] + stray + line[at:]


def fault(load, path, sound, lines):
    """What is wrong with the outcome, if anything: it must be the same, or a refusal that names the line."""
    try:
        return None if load(path) == sound else "silently different"
    except InputError as error:
        named = re.search(r"line (\d+)", str(error))
        return None if named and int(named[1]) in lines else str(error).replace(str(path), "")
