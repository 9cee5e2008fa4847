"""A task is a generator that yields once a tick, and returns its result."""

from collections.abc import Callable, Generator
from typing import TypeVar

from tercet.sensors.values import is_pending

T = TypeVar("T")
Task = Generator[None, None, T]


class Interrupted(Exception):  # noqa: N818 (it is a signal between tasks, and never reaches a user)
    """Thrown into a task that must end now."""


def resolve(ask: Callable[[], T]) -> Task[T]:
    """Asks again on each tick while the answer is a reading under way."""
    while is_pending(answer := ask()):
        yield
    return answer
