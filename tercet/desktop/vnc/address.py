"""The address of a VNC server: vnc://[USER@]HOST[:PORT][?quality=N]."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from tercet.core.errors import TercetError

PASSWORD = "TERCET_VNC_PASSWORD"
USUAL_PORT = 5900
_FORM = re.compile(
    r"vnc://(?:(?P<user>[^:@/?]+)@)?(?:\[(?P<ipv6>[\w:.%]+)\]|(?P<host>[\w.-]+))(?::(?P<port>\d{1,5}))?/?"
    r"(?:\?quality=(?P<quality>\d))?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int = USUAL_PORT
    user: str | None = None  # only a Mac asks for one
    quality: int | None = None  # of JPEG, from 0 to 9; None is lossless

    def __str__(self) -> str:
        return f"vnc://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


def parse(display: str) -> Address:
    """Its errors do not quote the address, since a wrong one may hold a password."""
    found = _FORM.fullmatch(display)
    if found is None and re.search(r":.*:.*@|[?&]pass", display, re.IGNORECASE | re.DOTALL):
        raise TercetError(f"a VNC address may not hold a password; put that in {PASSWORD}")
    if found is None or not 0 < (port := int(found["port"] or USUAL_PORT)) < 1 << 16:
        raise TercetError(
            "the VNC address is malformed; write vnc://HOST:PORT, with a port from 1 to 65535, "
            "and ?quality=0 to 9 after it for lossy pictures"
        )
    user, quality = found["user"], found["quality"]
    return Address(
        found["ipv6"] or found["host"], port, user and unquote(user), int(quality) if quality else None
    )
