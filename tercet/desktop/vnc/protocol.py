"""vncdotool's RFB client without Twisted's reactor: it is fed bytes, and writes through a function."""

# The methods override the library's, and bear its names.
# ruff: noqa: N802

import os
import struct
import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES
from cryptography.hazmat.primitives.ciphers import Cipher, modes
from vncdotool import rfb  # type: ignore[import-untyped]
from vncdotool.const import AuthTypes, Encoding  # type: ignore[import-untyped]

from tercet.core.errors import PortError
from tercet.core.geometry import Rect
from tercet.core.images import MAX_PIXELS, Image
from tercet.desktop.vnc.address import PASSWORD, Address
from tercet.desktop.vnc.framebuffer import Framebuffer
from tercet.desktop.vnc.tight import Decoder, Reading

BGRX = rfb.PixelFormat(redshift=16, greenshift=8, blueshift=0)
# In order of preference. Raw needs no mention.
ENCODINGS = (Encoding.COPY_RECTANGLE, Encoding.TIGHT, Encoding.ZLIB, Encoding.HEXTILE)
FASTEST_COMPRESSION = Encoding.PSEUDO_COMPRESSION_LEVEL_255
LOWEST_QUALITY = Encoding.JPEG_32
POINTER_MODE = Encoding.PSEUDO_QEMU_POINTER_MODTION_CHANGE
# A server that may send the pointer's shape leaves the pointer out of its pictures.
FEATURES = (Encoding.PSEUDO_CURSOR, Encoding.PSEUDO_DESKTOP_SIZE, Encoding.PSEUDO_LAST_RECT, POINTER_MODE)
APPLE = (3, 889)  # the version that a Mac's screen sharing gives
LONGEST_TEXT = 200  # characters of a server's own words in a message


class LoginError(PortError):
    """Trying again would not help, and might make the server lock us out."""


with warnings.catch_warnings(action="ignore", category=FutureWarning):  # of hooks; the version is pinned

    class _Painter(rfb.RFBClient):  # type: ignore[misc]
        """Where the library's own decoders put their pixels."""

        framebuffer: Framebuffer

        def updateRectangle(self, x: int, y: int, width: int, height: int, data: bytes) -> None:
            pixels = np.frombuffer(data, np.uint8).reshape(height, width, 4)
            self.framebuffer.put(Rect(x, y, width, height), pixels)

        def fillRectangle(self, x: int, y: int, width: int, height: int, color: bytes) -> None:
            self.framebuffer.put(Rect(x, y, width, height), np.frombuffer(color, np.uint8))

        def copyRectangle(self, srcx: int, srcy: int, x: int, y: int, width: int, height: int) -> None:
            self.framebuffer.copy(Rect(srcx, srcy, width, height), Rect(x, y, width, height))

    class Client(_Painter):
        def __init__(
            self, address: Address, write: Callable[[bytes], None], on_update: Callable[[list[Rect]], None]
        ) -> None:
            super().__init__()
            self.ready = self.updating = False
            self.relative: bool | None = None  # whether QEMU's guest has a relative mouse; None is no QEMU
            self._address, self._on_update = address, on_update
            self._decoder = Decoder()
            self._painted: list[Rect] = []
            password = os.environ.get(PASSWORD) or None
            self.transport = SimpleNamespace(write=write, loseConnection=self._lose)
            self.factory = SimpleNamespace(shared=True, username=address.user, password=password)
            self.SUPPORTED_AUTHS = {AuthTypes.NONE, AuthTypes.VNC_AUTHENTICATION}
            if address.user is not None:
                self.SUPPORTED_AUTHS.add(AuthTypes.DIFFIE_HELLMAN)

        @property
        def is_apple(self) -> bool:
            return bool(self._version_server == APPLE)

        @property
        def desktop(self) -> str:
            return _quoted(self.name)

        def vncRequestPassword(self) -> None:
            # The library's own way takes only ASCII, and prints a warning. Three equal keys make plain DES.
            key = os.fsencode(self._password())[:8].ljust(8, b"\0")
            cipher = Cipher(TripleDES(rfb.reverse_bits(key) * 3), modes.ECB())
            self.transport.write(cipher.encryptor().update(self._challenge))

        def ardRequestCredentials(self) -> None:
            if not all(
                text.isascii() and len(text) < 64 for text in (self._password(), self.factory.username)
            ):
                raise LoginError("a Mac's user name and password must each be under 64 ASCII characters")

        def vncAuthFailed(self, reason: bytes | str) -> None:
            said = reason if isinstance(reason, str) else _quoted(reason)
            raise LoginError(f"it refused the password ({said}); correct {PASSWORD}")

        def vncProtocolError(self, reason: str) -> None:
            if not self._version[0]:
                raise PortError("what answers there is not a VNC server; check the port")
            raise PortError(reason[:LONGEST_TEXT])

        def vncConnectionMade(self) -> None:
            self.setPixelFormat(BGRX)
            lossy = [] if self._address.quality is None else [LOWEST_QUALITY + self._address.quality]
            self.setEncodings([*ENCODINGS, *FEATURES, FASTEST_COMPRESSION, *lossy])
            self.updateDesktopSize(self.width, self.height)
            self.ready = True

        def updateDesktopSize(self, width: int, height: int) -> None:
            self.framebuffer = Framebuffer(width, height)
            self.width, self.height = width, height
            self.framebufferUpdateRequest()

        def beginUpdate(self) -> None:
            self.updating, self._painted = True, []

        def commitUpdate(self, rectangles: object = None) -> None:
            self.updating = False
            self._on_update(self._painted)

        def expect(self, handler: Callable[..., None], size: int, *args: Any, **kwargs: Any) -> None:
            if size > 4 * MAX_PIXELS:
                raise PortError(f"it announced a message of {size:,} bytes, more than the largest screen has")
            super().expect(handler, size, *args, **kwargs)

        def _handleSecurityTypes(self, block: bytes) -> None:
            if AuthTypes.NONE in block and self.factory.password is None:
                block = bytes([AuthTypes.NONE])
            if self.SUPPORTED_AUTHS.isdisjoint(block):
                advice = "allow its plain VNC password, and reach it through an SSH tunnel"
                if AuthTypes.DIFFIE_HELLMAN in block:
                    advice = "for a Mac, name the account, as in vnc://USER@HOST:5900"
                raise LoginError(f"it offers only security types that Tercet lacks, {list(block)}; {advice}")
            super()._handleSecurityTypes(block)

        def _handleRectangle(self, block: bytes) -> None:
            *place, encoding = struct.unpack("!HHHHi", block)
            rect = Rect(*place)
            if encoding >= 0:  # the others carry no pixels
                self.framebuffer.check(rect)
                self._painted.append(rect)
            if encoding == POINTER_MODE:
                self.rectangles -= 1
                self.relative = not rect.x
                self._doConnection()
            elif encoding in (Encoding.TIGHT, Encoding.ZLIB):
                self.rectangles -= 1
                decode = self._decoder.tight if encoding == Encoding.TIGHT else self._decoder.zlib
                reading = decode(rect.width, rect.height)
                self.expect(self._decode, next(reading), reading, rect)
            else:
                super()._handleRectangle(block)

        def _decode(self, block: bytes, reading: Reading[Image], rect: Rect) -> None:
            try:
                size = reading.send(block)
            except StopIteration as end:
                self.framebuffer.put(rect, end.value)
                self._doConnection()
            else:
                self.expect(self._decode, size, reading, rect)

        def _password(self) -> str:
            if self.factory.password is None:
                raise LoginError(f"it needs a password; put that in {PASSWORD}")
            return str(self.factory.password)

        def _lose(self) -> None:
            raise PortError("it broke the protocol")


def _quoted(text: bytes) -> str:
    return repr(text.decode(errors="replace")[:LONGEST_TEXT])
