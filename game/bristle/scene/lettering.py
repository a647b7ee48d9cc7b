"""The typeface of the HUD, signs, dials and number plates."""

from functools import lru_cache
from importlib.resources import files
from io import BytesIO

from PIL import ImageFont

_FONT = files("fontpkg_sofia_sans") / "files" / "SofiaSans[wght].ttf"


@lru_cache(maxsize=32)
def font(pixels: float, weight: int = 800) -> ImageFont.FreeTypeFont:
    made = ImageFont.truetype(BytesIO(_FONT.read_bytes()), pixels, layout_engine=ImageFont.Layout.BASIC)
    made.set_variation_by_axes([weight])
    return made
