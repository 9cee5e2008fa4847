"""Reading the files that people write, as their editors really save them."""

import codecs
import math
from pathlib import Path, PurePath

from tercet.core.errors import TercetError, did_you_mean

MAX_TEXT_BYTES = 1 << 20  # a sensor file or a plan; anything larger is the wrong file


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = b"" if path.stat().st_size > limit else file.read(limit + 1)
            too_large = max(len(data), path.stat().st_size) > limit
    except FileNotFoundError:
        siblings = [entry.name for entry in path.parent.iterdir()] if path.parent.is_dir() else []
        raise TercetError(f"{path}: no such file{did_you_mean(path.name, siblings)}") from None
    except OSError as error:
        raise TercetError(f"{path}: cannot be read ({error.strerror})") from None
    if too_large:
        raise TercetError(f"{path}: the file is over the limit of {limit >> 20} MiB")
    return data


def read_text(path: Path, limit: int = MAX_TEXT_BYTES, legacy: str = "cp1252") -> str:
    """A text file with "\\n" line ends."""
    text, _ = decode(read_bytes(path, limit), path, legacy)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, path: Path, legacy: str = "cp1252") -> tuple[str, str]:
    """The text and its encoding: UTF-8, UTF-16 or UTF-32 by its mark, or else the `legacy` code page."""
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "utf_32", codecs.lookup(legacy).name]
    readings = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    # The library ranks by how much a text looks like prose, which would garble a short UTF-8 file with a ½.
    best = max(readings, key=lambda each: ("\0" not in str(each), each.encoding == "utf_8"), default=None)
    if best is None or "\0" in str(best):
        raise TercetError(f"{path}: not a text file that can be decoded; save it as UTF-8")
    return str(best), best.encoding


def find_ignoring_case(path: Path) -> Path:
    """`path`, or its sibling that differs only in letter case, as a folder copied from Windows may have."""
    if path.exists() or not path.parent.is_dir():
        return path
    wanted = path.name.casefold()
    return next((entry for entry in sorted(path.parent.iterdir()) if entry.name.casefold() == wanted), path)


def uri_of(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so the server of a Windows share goes into the URI's path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file:", "file://", 1)
