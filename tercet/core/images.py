"""Pictures as Tercet holds them: contiguous 8-bit BGRA arrays, whose alpha a capture need not fill in."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.errors import TercetError
from tercet.core.files import read_bytes

Image = NDArray[np.uint8]

MAX_SIDE = 16_384  # pixels; the largest screen that X11 and Direct3D 11 can both address
MAX_PIXELS = 100_000_000  # three 8K monitors side by side
MAX_FILE_BYTES = 512 << 20  # an uncompressed image of MAX_PIXELS fits

_TO_BGRA = {1: cv2.COLOR_GRAY2BGRA, 3: cv2.COLOR_BGR2BGRA}


def as_bgra(picture: Any, name: str = "the image") -> Image:
    """A grey, BGR or BGRA array, an mss screenshot or a Pillow image as BGRA. Copies only if it has to."""
    if not isinstance(picture, np.ndarray):
        picture = _from_pillow(picture) if hasattr(picture, "getbands") else np.asarray(picture)
    channels = 1 if picture.ndim == 2 else picture.shape[-1] if picture.ndim == 3 else 0
    if channels not in (1, 3, 4) or picture.dtype not in (np.uint8, np.uint16) or picture.size == 0:
        raise TercetError(
            f"{name} must be a grey, BGR or BGRA array of uint8 or uint16, "
            f"not one of shape {picture.shape} and type {picture.dtype}"
        )
    _check_size(picture.shape[1], picture.shape[0], name)
    if picture.dtype == np.uint16:
        picture = (picture >> 8).astype(np.uint8)
    if channels != 4:
        picture = cv2.cvtColor(picture, _TO_BGRA[channels])
    return np.ascontiguousarray(picture)


def is_converted(image: Image, picture: Any) -> bool:
    """Whether `as_bgra(picture)` gave new memory, to which the picture's owner cannot write."""
    return isinstance(picture, np.ndarray) and image is not picture and image.base is None


def pixels_of(image: Image) -> NDArray[np.uint32]:
    """The same memory, with one number for each pixel."""
    return image.view(np.uint32).reshape(image.shape[:2])


def read_image(path: Path) -> Image:
    """An image file of any usual format and depth as BGRA, with its transparency in the alpha channel."""
    return decode_image(read_bytes(path, MAX_FILE_BYTES), str(path))


def decode_image(data: bytes, name: str) -> Image:
    with opened_image(data, name) as picture:
        return as_bgra(picture, name)


@contextmanager
def opened_image(data: bytes, name: str) -> Iterator[Any]:
    """A Pillow image. What goes wrong while it is decoded becomes a TercetError."""
    # Pillow, not OpenCV: it gives the size before it decodes, and it refuses a truncated file.
    from PIL import Image as Pillow
    from PIL import UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(io.BytesIO(data)) as picture:
            _check_size(picture.width, picture.height, name)
            yield picture
    except UnidentifiedImageError:
        raise TercetError(f"{name}: not an image, or its header is corrupt") from None
    except Pillow.DecompressionBombError:
        raise TercetError(f"{name}: the image is over the limit of {MAX_PIXELS:,} pixels") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise TercetError(f"{name}: the image is corrupt ({error})") from None


def _from_pillow(picture: Any) -> NDArray[Any]:
    if picture.mode.startswith("I"):  # 16-bit grey, which convert() would clip instead of scaling
        return np.asarray(picture).astype(np.uint16)
    return cv2.cvtColor(np.asarray(picture.convert("RGBA")), cv2.COLOR_RGBA2BGRA)


def _check_size(width: int, height: int, name: str) -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise TercetError(
            f"{name}: {width}x{height} is over the limit of {MAX_SIDE:,} pixels a side "
            f"and {MAX_PIXELS:,} in all"
        )
