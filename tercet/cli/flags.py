"""Reads and checks the parsed flags that several commands share."""

from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from tercet.core.errors import TercetError

MEBIBYTE = 1 << 20


def refuse_flags(arguments: Namespace, names: Iterable[str], why: str) -> None:
    """Raises if one of these flags was given. `why` completes a sentence that begins with the flag."""
    for name in names:
        value = getattr(arguments, name)
        if value is not None and value is not False:
            raise TercetError(f"--{name.replace('_', '-')} {why}")


def refuse_live_flags(arguments: Namespace, source: str) -> None:
    """For a command that was given another `source` of pictures."""
    refuse_flags(arguments, ("window", "display"), f"is for the live screen; leave out either it or {source}")


def times_of(arguments: Namespace) -> dict[str, Any]:
    """The judge's times in seconds, with None for those that were left out."""
    return {name: getattr(arguments, name) for name in ("hold", "quiet", "respond", "timeout")}


def quota_of(arguments: Namespace) -> int:
    """In bytes."""
    return round(float(arguments.quota) * MEBIBYTE)


def accessibility_of(arguments: Namespace, default: Any = "auto") -> Any:
    return default if arguments.accessibility is None else arguments.accessibility
