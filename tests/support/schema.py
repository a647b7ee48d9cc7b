"""What recordings may hold, in a form that can be pinned, and the changes that would strand a file."""

import msgspec

from bristle.definitions.events import Event
from bristle.definitions.setup import Setup
from bristle.recording.chunks import Chunk
from bristle.recording.tape import Return
from bristle.recording.writer import Title

FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def schema_of(kind=tuple[Title, Setup, Event | Return, Chunk]):
    return msgspec.json.decode(msgspec.json.encode(msgspec.json.schema(kind)))


def breaches(old, new):
    """Each way in which `new` refuses, or reads differently, what `old` allowed."""

    def compare(then, now, where):
        if "$ref" in then:
            name = then["$ref"].rpartition("/")[2]
            then = old["$defs"][name] | {key: value for key, value in then.items() if key != "$ref"}
            where = name
        if "$ref" in now:
            now = new["$defs"][now["$ref"].rpartition("/")[2]] | now
        if "default" in then and not _holds(now.get("default", ...), then["default"]):
            yield f"{where}: its default changed"
        if "anyOf" in then or "anyOf" in now:
            for was in then.get("anyOf", [_bare(then)]):
                tries = [list(compare(was, choice, where)) for choice in now.get("anyOf", [now])]
                yield from min(tries, key=len)
            return
        if then.get("type") != now.get("type") or not set(then.get("enum", ())) <= set(now.get("enum", ())):
            yield f"{where}: a type or a choice has gone"
        for bound in set(now) & {*FLOORS, *CEILINGS}:
            sign = 1 if bound in FLOORS else -1
            if bound not in then or sign * now[bound] > sign * then[bound]:
                yield f"{where}: its {bound} is tighter"
        for name in set(now.get("required", ())) - set(then.get("required", ())):
            yield f"{where}.{name}: needs a default"
        parts, parts_now = _parts(then), _parts(now)
        for name, part in parts.items():
            if name in parts_now:
                yield from compare(part, parts_now[name], f"{where}.{name}")
            else:
                yield f"{where}.{name}: has gone"

    return sorted(set(compare(old, new, "recording")))


def _bare(node):
    return {key: value for key, value in node.items() if key != "default"}


def _parts(node):
    parts = node.get("properties", {}) | dict(enumerate(node.get("prefixItems", ())))
    return parts | ({"items": node["items"]} if node.get("items") else {})


def _holds(now, then):
    """A default that is itself a definition may have gained fields."""
    if isinstance(now, dict) and isinstance(then, dict):
        return all(name in now and _holds(now[name], value) for name, value in then.items())
    return now == then
