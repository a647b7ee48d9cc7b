"""Letters, rasterised for the window's own pixels when first needed, and packed into one texture."""

from functools import cache
from typing import NamedTuple

import numpy as np
from panda3d.core import SamplerState, Texture
from PIL import Image, ImageDraw

from bristle.scene import lettering
from bristle.ui.theme import Type

_MEASURING_SIZE = 1000
_OVERSAMPLED_BELOW = 40  # pixels: small letters are drawn double size, to sit between pixels without blurring


class Glyph(NamedTuple):
    frame: tuple[float, float, float, float]  # centre from the pen, and half size, in layout units
    patch: tuple[float, float, float, float]  # the same, in the texture


class AtlasFull(Exception):
    pass


@cache
def advance(letter: str, style: Type) -> float:
    return (
        lettering.font(_MEASURING_SIZE, style.weight).getlength(letter) * style.size / _MEASURING_SIZE
        + style.spacing
    )


def text_width(text: str, style: Type) -> float:
    return sum(advance(letter, style) for letter in text)


class Atlas:
    def __init__(self, pixels_per_unit: float) -> None:
        self._pixels_per_unit = pixels_per_unit
        self._side = 1024 if pixels_per_unit < 1.2 else 2048 if pixels_per_unit < 3.5 else 4096
        self._glyphs: dict[tuple[str, Type], Glyph] = {}
        self._x = self._y = self._row_height = 0
        self.texture = Texture("glyphs")
        self.texture.setup_2d_texture(self._side, self._side, Texture.T_unsigned_byte, Texture.F_red)
        self.texture.minfilter = self.texture.magfilter = SamplerState.FT_linear
        self.texture.make_ram_image()

    def glyph(self, letter: str, style: Type) -> Glyph:
        if (letter, style) not in self._glyphs:
            # All ten digits are added at once, so that a changing number costs one upload and not ten.
            for each in "0123456789" if letter in "0123456789" else letter:
                self._glyphs[each, style] = self._add(each, style)
        return self._glyphs[letter, style]

    def _add(self, letter: str, style: Type) -> Glyph:
        zoom = self._pixels_per_unit * (2 if style.size * self._pixels_per_unit < _OVERSAMPLED_BELOW else 1)
        font = lettering.font(style.size * zoom, style.weight)
        left, top, right, bottom = (int(edge) for edge in font.getbbox(letter, anchor="ls"))
        left, top, width, height = left - 2, top - 2, right - left + 4, bottom - top + 4
        image = Image.new("L", (width, height))
        ImageDraw.Draw(image).text((-left, -top), letter, 255, font, anchor="ls")
        x, y = self._make_room(width, height)
        texels = np.frombuffer(self.texture.modify_ram_image(), np.uint8).reshape(self._side, self._side)
        texels[y : y + height, x : x + width] = np.asarray(image)
        across, down, side = width / 2, height / 2, self._side
        return Glyph(
            ((left + across) / zoom, (top + down) / zoom, across / zoom, down / zoom),
            ((x + across) / side, (y + down) / side, across / side, down / side),
        )

    def _make_room(self, width: int, height: int) -> tuple[int, int]:
        if self._x + width > self._side:
            self._x, self._y, self._row_height = 0, self._y + self._row_height, 0
        if self._y + height > self._side:
            raise AtlasFull
        self._x += width
        self._row_height = max(self._row_height, height)
        return self._x - width, self._y
