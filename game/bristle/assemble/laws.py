"""Builds the core's file laws."""

from bristle.core.library import Fields
from bristle.definitions.tyre import TyreSet


def file_laws(tyres: TyreSet) -> Fields:
    """The fields of a BrFileLaws."""
    return {}
