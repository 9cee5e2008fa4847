"""Decodes the Tight and Zlib encodings, for 32-bit pixels. vncdotool has neither, and its own are slow.

A decoder is a generator: it yields how many bytes it needs next, is sent them, and returns the pixels.
"""

import io
import zlib
from collections.abc import Generator
from typing import TypeVar

import numpy as np
from PIL import Image as Pillow

from tercet.core.errors import PortError
from tercet.core.images import Image

T = TypeVar("T")
Reading = Generator[int, bytes, T]

FILL, JPEG = 8, 9  # in the high half of Tight's first byte; lower values mean zlib
HAS_FILTER, PALETTE = 4, 1
SHORTEST_COMPRESSED = 12  # bytes; fewer are sent as they are


class Decoder:
    """The zlib streams last as long as the connection."""

    def __init__(self) -> None:
        self._tight = [zlib.decompressobj() for _ in range(4)]
        self._zlib = zlib.decompressobj()

    def zlib(self, width: int, height: int) -> Reading[Image]:
        data = yield int.from_bytes((yield 4), "big")
        return _array(_inflated(self._zlib, data, 4 * width * height)).reshape(height, width, 4)

    def tight(self, width: int, height: int) -> Reading[Image]:
        (control,) = yield 1
        self._tight = [zlib.decompressobj() if control >> n & 1 else self._tight[n] for n in range(4)]
        kind = control >> 4
        if kind == FILL:
            return _array((yield 3))[::-1]
        if kind == JPEG:
            return _jpeg((yield (yield from _length())), width, height)
        method = (yield 1)[0] if kind < FILL and kind & HAS_FILTER else 0
        if kind > JPEG or method > PALETTE:
            raise PortError(f"it sent a kind of Tight rectangle that was not asked for ({kind}, {method})")
        if method != PALETTE:
            data = yield from self._data(kind & 3, 3 * width * height)
            return data.reshape(height, width, 3)[..., ::-1]
        count = (yield 1)[0] + 1
        palette = _array((yield 3 * count)).reshape(count, 3)[:, ::-1]
        row = (width + 7) // 8 if count == 2 else width
        data = (yield from self._data(kind & 3, row * height)).reshape(height, row)
        return palette.take(np.unpackbits(data, axis=1, count=width) if count == 2 else data, axis=0)

    def _data(self, stream: int, size: int) -> Reading[Image]:
        if size < SHORTEST_COMPRESSED:
            return _array((yield size))
        return _array(_inflated(self._tight[stream], (yield (yield from _length())), size))


def _length() -> Reading[int]:
    """One to three bytes, the lowest bits first."""
    length = 0
    for shift in (0, 7):
        (byte,) = yield 1
        length |= (byte & 0x7F) << shift
        if byte < 0x80:
            return length
    return length | (yield 1)[0] << 14


def _array(data: bytes) -> Image:
    return np.frombuffer(data, np.uint8)


def _inflated(stream: "zlib._Decompress", data: bytes, size: int) -> bytes:
    inflated = stream.decompress(data, size + 1)
    if len(inflated) != size:
        raise PortError("it sent a rectangle whose data have another size")
    return inflated


def _jpeg(data: bytes, width: int, height: int) -> Image:
    with Pillow.open(io.BytesIO(data), formats=["JPEG"]) as picture:
        if picture.size != (width, height):
            raise PortError("it sent a rectangle whose JPEG has another size")
        return np.asarray(picture.convert("RGB"))[..., ::-1]
