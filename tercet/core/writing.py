"""Writes files atomically: after a crash or on a full disk, a file has its old content or its new."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tercet.core.errors import TercetError

PRIVATE = 0o600  # the permissions of a file that shows the user's screen
USUAL = 0o666  # the permissions of any other new file, before the umask
_STREAMS = (Path("/dev"), Path("/dev/fd"))  # their entries look like files when output is redirected to one


def write_file(path: Path, content: bytes, mode: int = USUAL) -> None:
    """Puts `content` in place of the file's. See `replacing`."""
    with replacing(path, mode) as draft:
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path, mode: int = USUAL) -> Iterator[Path]:
    """Gives a temporary file to write, which takes the place of `path` if the block ends without an error.

        with replacing(Path("results.csv")) as draft, draft.open("w", newline="") as file:
            csv.writer(file).writerows(rows)

    Missing folders are made. A symbolic link stays a link, and an existing file keeps its permissions; a new
    one gets `mode`. A pipe or a device, such as /dev/stdout, cannot be replaced and is written directly.
    """
    try:
        if path.parent in _STREAMS or (path.exists() and not path.is_file()):
            yield path
        else:
            yield from _through_draft(path, mode)
    except BrokenPipeError:  # the reader has seen enough, which is no fault of the file
        raise
    except OSError as error:
        kept = "; it is as it was" if os.path.isfile(path) else ""  # noqa: PTH113 (this one never raises)
        raise TercetError(f"{path}: cannot be written ({error.strerror or error}){kept}") from None


def _through_draft(path: Path, mode: int) -> Iterator[Path]:
    real = Path(os.path.realpath(path))
    if real.exists() and not (os.access(real, os.W_OK) and real.stat().st_mode & 0o222):
        raise TercetError(f"{path}: the file is read-only; make it writable, and try again")
    real.parent.mkdir(parents=True, exist_ok=True)
    # The draft keeps the suffix, since OpenCV chooses a format by it.
    draft = real.with_name(f".tercet-{secrets.token_hex(6)}.draft{real.suffix}")
    try:
        draft.touch(mode, exist_ok=False)
        if real.exists():
            shutil.copymode(real, draft)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(real)
    finally:
        with suppress(OSError):
            draft.unlink()
