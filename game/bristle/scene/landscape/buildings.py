"""Houses and sheds, about the middle of their base. A colour's fourth number is unused."""

from collections.abc import Sequence

import numpy as np

from bristle.definitions.track import Prop
from bristle.scene.mesh import CUBE, Array, Colour, Mesh, Numbers, Stamp, box, join, loft, sheet, solid, xyz

_WALLS = ((0.92, 0.87, 0.76, 0), (0.62, 0.22, 0.17, 0), (0.88, 0.72, 0.45, 0))
_ROOFS = ((0.62, 0.3, 0.2, 0), (0.27, 0.28, 0.32, 0))
_PLINTH, _FRAME, _PANE, _DOOR = (
    (0.5, 0.48, 0.45, 0),
    (0.95, 0.93, 0.88, 0),
    (0.14, 0.2, 0.27, 0),
    (0.3, 0.2, 0.15, 0),
)
_STOREY, _BAY = 3.0, 3.2  # m
_MOST_BAYS, _MOST_STOREYS = 24, 8
_ROOF = np.array([(x, y, z) for x in (0.5, -0.5) for y, z in ((-0.5, 0), (0.5, 0), (0, 1))])
_GABLES = solid(_ROOF, np.array([[0, 1, 2], [4, 3, 5]]), _PLINTH)
_SLOPES = solid(_ROOF, np.array([[1, 4, 5], [1, 5, 2], [3, 0, 2], [3, 2, 5]]), _PLINTH).faceted()


def building(prop: Prop) -> Mesh:
    length, width, height = prop.size
    if width > length:  # the ridge runs the long way
        return building(Prop("building", prop.x, prop.y, (width, length, height), colour=prop.colour)).turned(
            "z", np.pi / 2
        )
    (walls, tiles), rise, half = _colours(prop), float(_rise(width)), width / 2
    gable = np.array([(half, -2), (half, height), (0, height + rise), (-half, height), (-half, -2)])
    eaves = np.array([half + 0.6, height - 0.6 * rise / half])
    roof = np.array([eaves, eaves + np.array([0, 0.25]), (0, height + rise + 0.27), (0, height + rise)])
    parts = [
        loft([xyz(x, *gable.T) for x in (-length / 2, length / 2)], walls),
        loft([xyz(x, *roof.T) for x in (-length / 2 - 0.5, length / 2 + 0.5)], tiles).paired(),
        box((0, 0, -0.75), (length + 0.1, width + 0.1, 2.5), _PLINTH),
    ]
    if length < 18:
        parts.append(box((length / 4, half / 4, height + rise * 0.9), (0.6, 0.6, rise * 0.7), _PLINTH))
    for quarter, (span, depth) in enumerate([(width, length), (length, width)] * 2):
        if facade := _facade(span, depth / 2, height, quarter % 2 == 1):
            parts.append(join(facade).turned("z", quarter * np.pi / 2))
    return join(parts).faceted()


def plain_buildings(props: Sequence[Prop]) -> list[Stamp]:
    """Only walls and roofs."""
    length, width, height = np.array([prop.size for prop in props]).T
    walls, tiles = np.array([_colours(prop) for prop in props]).swapaxes(0, 1)
    eaves, roof = xyz(0, 0, height), xyz(length, width, _rise(np.minimum(length, width)))
    stamps = [(CUBE, xyz(0, 0, height / 2 - 1), xyz(length, width, height + 2), walls)]
    # Each gets a roof in both directions; the one whose ridge runs the short way is shrunk to nothing.
    for turn, fits in (0, width <= length), (np.pi / 2, width > length):
        size = np.where(fits[:, None], roof, 1e-3)
        stamps += [
            (_GABLES.turned("z", turn), eaves, size, walls),
            (_SLOPES.turned("z", turn), eaves, size, tiles),
        ]
    return stamps


def _colours(prop: Prop) -> tuple[Colour, Colour]:
    """Of the walls and the roof."""
    variety = int(abs(prop.x * 7 + prop.y * 3))
    return (*prop.colour, 0) if prop.colour else _WALLS[variety % len(_WALLS)], _ROOFS[variety % 2]


def _rise(width: Numbers) -> Array:
    return np.asarray(np.minimum(0.36 * width, 4.0))


def _pane(x: float, y: float, z: float, size: tuple[float, float], colour: tuple[float, ...]) -> Mesh:
    return sheet(xyz(x, y + size[0] * np.array([[-0.5], [0.5]]), z + size[1] * np.array([-0.5, 0.5])), colour)


def _facade(span: float, x: float, height: float, has_door: bool) -> list[Mesh]:
    bays, storeys = min(_MOST_BAYS, int(span / _BAY)), min(_MOST_STOREYS, int(height / _STOREY + 0.2))
    window = join(
        [
            _pane(x + 0.04, 0, 0, (1.4, 1.4), _FRAME),
            *(_pane(x + 0.08, y, 0, (0.54, 1.16), _PANE) for y in (-0.31, 0.31)),
        ]
    )
    door = join([_pane(x + 0.07, 0, -0.5, (1.5, 2.4), _FRAME), _pane(x + 0.11, 0, -0.56, (1.2, 2.25), _DOOR)])
    return [
        (door if has_door and storey == 0 and bay == bays // 2 else window).moved(
            (0, span * ((bay + 0.5) / bays - 0.5), 1.7 + storey * height / storeys)
        )
        for bay in range(bays)
        for storey in range(storeys)
    ]
