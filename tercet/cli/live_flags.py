"""The flags that go only with a live screen."""

from argparse import Namespace

from tercet.core.errors import TercetError


def refuse_live_flags(arguments: Namespace, source: str) -> None:
    """For a command that was given another `source` of pictures."""
    for flag in ("window", "display"):
        if getattr(arguments, flag) is not None:
            raise TercetError(f"--{flag} is for the live screen; leave out either it or {source}")
