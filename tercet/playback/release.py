"""Which Tercet this is. Only the one that made a recording is bound to decide on it exactly as it did."""

import zlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

_DECIDING = ("core", "perception", "sensors", "verification", "grounding", "blame", "runtime")


@cache
def this_release() -> str:
    """The version, and a checksum of the rules and models, which tells checkouts of one version apart."""
    package, checksum = Path(__file__).parents[2], 0
    files = (path for folder in _DECIDING for path in (package / folder).rglob("[!.]*.*"))
    for path in sorted(files, key=Path.as_posix):
        if "__pycache__" not in path.parts and path.is_file():
            checksum = zlib.crc32(path.read_bytes().replace(b"\r\n", b"\n"), checksum)
    return f"{version('tercet')} (build {checksum:08x})"
