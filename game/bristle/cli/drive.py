"""`bristle drive`."""

from bristle.cli import options


def drive(*, car: options.Car = None, compound: options.Compound = None) -> None:
    """Drive. This is what plain `bristle` does."""
    raise NotImplementedError
