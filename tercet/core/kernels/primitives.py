"""What a kernel may call besides arithmetic. The compiler replaces each with a few instructions."""

from typing import Any

_COMPILED_ONLY = "this works only inside a kernel"


def at(array: Any, *index: Any) -> Any:
    """A pointer to an element, to be indexed from there on. Missing indices are 0, and none is checked.

    A slice would do the same, but takes far longer to compile and tests each index for a negative number.
    """
    raise TypeError(_COMPILED_ONLY)


def bytes_at(array: Any, *index: Any) -> Any:
    """The same as `at`, but the pointer is to single bytes."""
    raise TypeError(_COMPILED_ONLY)


def prefetch(array: Any, *index: Any) -> None:
    """Asks for an element's cache line ahead of its use. It is never read, so it may lie beyond the array."""
    raise TypeError(_COMPILED_ONLY)
