"""Samples: values from beyond the pixels. They are taken off the tick, and come in with a later one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tercet.core.errors import TercetError
from tercet.core.images import Image
from tercet.core.workers import job_key

FUNCTION_TIMEOUT = 3.0  # seconds: long enough for a query over a network, and half of a verdict's time
LONGEST_REASON = 500  # characters of an exception's message
UNRECORDED = "the recording has no sample of it from that time"


class NoValueError(TercetError):
    """Raised while a sample is taken. Its message finishes "it is undefined because ..."."""


@dataclass(frozen=True, slots=True)
class Poll:
    """A command to take one sample. It has no number, and is answered by a `Sample` of a later tick."""

    expression: str  # the call with the values of its arguments, as in `file_text("a.txt")`
    began: float  # the tick that it is for; it is taken no earlier
    function: str  # the polls of one function run in turn, on one thread
    run: Callable[[], Any] | None = field(compare=False, repr=False)  # None asks the port of that name
    image: Image | None = field(default=None, compare=False, repr=False)  # that it works on, if any
    timeout: float | None = None  # seconds, in place of the time that a user's function has


@dataclass(frozen=True, slots=True)
class Sample:
    expression: str
    began: float
    value: Any = None  # what JSON can hold
    why: str | None = None  # why there is no value
    pixels: str | None = None  # a checksum of the picture that it worked on, unless it timed out


def taken(poll: Poll) -> Sample:
    """Takes the sample on this thread. Whatever the function raises makes it undefined."""
    value, why = None, None
    try:
        if poll.run is None:
            raise NoValueError(f"{poll.function}() cannot be read on this screen")
        value = poll.run()
    except TercetError as error:
        why = str(error)
    except BaseException as error:  # even an exit, which on its own thread would end only that
        why = f"{poll.function}() raised {type(error).__name__}: {str(error)[:LONGEST_REASON]}".rstrip(": ")
    pixels = None if poll.image is None else job_key("frame", poll.image)
    return Sample(poll.expression, poll.began, value, why, pixels)


@dataclass(frozen=True, slots=True)
class SecretResult:
    """What a comparison of a `secret(...)` gave on these values."""

    expression: str
    operands: tuple[Any, ...]
    holds: bool
