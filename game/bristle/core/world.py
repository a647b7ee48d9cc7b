"""A track as the core holds it."""

from bristle.core.library import Fields, ffi


class World:
    def __init__(self, fields: Fields) -> None:
        self.pointer = ffi.new("BrWorld *", fields)
