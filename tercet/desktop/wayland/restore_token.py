"""The file that keeps the portal's restore token, with which it does not ask for consent again."""

import json
import os
from pathlib import Path

from tercet.core.errors import TercetError
from tercet.core.files import read_text
from tercet.core.writing import PRIVATE, write_file

VERSION = 1


def path() -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (state if state.is_absolute() else Path.home() / ".local/state") / "tercet/portal.json"


def load() -> str | None:
    """None also for a damaged file, which the next consent replaces."""
    try:
        stored = json.loads(read_text(path()))
    except (TercetError, ValueError, RecursionError):
        return None
    match stored:
        case {"version": int(version)} if version > VERSION:
            raise TercetError(
                f"{path()}: a later Tercet wrote this file (version {version}); "
                "upgrade Tercet, or delete the file to be asked for consent again"
            )
        case {"version": 1, "restore_token": str(token)} if token.isascii() and token.isprintable():
            return token
    return None


def save(token: str) -> None:
    write_file(path(), json.dumps({"version": VERSION, "restore_token": token}).encode() + b"\n", PRIVATE)
