"""The one exception family. Every message says what is wrong, where, and what to do."""

import difflib
from collections.abc import Iterable, Sequence


class TercetError(Exception):
    """Bad input or set-up. The command line prints its message and exits with status 2."""


class PortError(TercetError):
    """A port failed in use: the display went away, or the system refused the input."""


class StoppedError(TercetError):
    """The panic key, a person's hand or a lost display stopped the runtime, so it sends nothing more."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause to append to a message that names the closest known word, or "" if none is close."""
    by_folded = {name.casefold(): name for name in sorted(known)}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[close[0]]!r}?" if close else ""


def listed(names: Sequence[str], most: int) -> str:
    """For a message: the first few, and dots if there are more."""
    return ", ".join(names[:most]) + ", ..." * (len(names) > most)


def missing_extra(package: str, extra: str) -> TercetError:
    """The error for an optional dependency that is not installed."""
    return TercetError(f'{package} is not installed; in Tercet\'s folder, run: pip install ".[{extra}]"')
