"""Where a template or a font from a recording is written. A recording's names are not trusted."""

from pathlib import Path, PurePosixPath

from tercet.core.errors import TercetError


def path_in_atlas(folder: Path, name: str) -> Path:
    parts = PurePosixPath(name.replace("\\", "/")).parts
    if not parts or ".." in parts or parts[0].startswith("/") or ":" in name:
        raise TercetError(f"the recording is damaged: {name!r} is not the name of a file inside an atlas")
    return folder.joinpath(*parts)
