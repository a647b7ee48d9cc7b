"""Saves the player's screenshots, without holding up the picture."""

import threading
from collections.abc import Callable
from datetime import datetime

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bristle.definitions import folders


def keep_screenshot(picture: NDArray[np.uint8], tell: Callable[[str], None]) -> None:
    """`tell` hears how it went, from another thread."""

    def save() -> None:
        path = folders.home() / "screenshots" / f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}.png"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(picture).save(path)
            tell(f"Screenshot saved as {path}")
        except OSError as error:
            tell(f"Screenshot not saved in {path.parent}: {error.strerror}")

    threading.Thread(target=save).start()
