"""The four waiting rules in common use. Each reads the postcondition with Tercet's own sensors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy.damage import Frames
from tercet.core.images import Image
from tercet.core.times import Times
from tercet.sensors.program import Expression, Program, plain
from tercet.verification.postcondition import Postcondition
from tercet.verification.verifier import Verifier

POLL = 0.25  # seconds between two readings
BETWEEN_CAPTURES = 0.1  # seconds between two frames that are compared
PATIENCE = 6.0  # seconds after which a rule that waits for stillness reads the screen anyway


@dataclass(frozen=True, slots=True)
class Answer:
    outcome: str
    after: float  # seconds from the action
    amendment: str | None = None
    because: str = ""


@dataclass(frozen=True, slots=True)
class Look:
    """One frame after the action."""

    after: float
    image: Image
    read: Callable[[], bool | None]

    def answer(self) -> Answer:
        """An unreadable screen counts as undetermined, though in use it would be taken for a failure."""
        return Answer({True: "confirmed", False: "refuted", None: "undetermined"}[self.read()], self.after)


def looks(frames: Frames, program: Program, expect: Expression, at: float) -> Iterator[Look]:
    verifier, origin = Verifier(program), None
    for time, image in frames:
        if time > at and origin is None:
            watch = verifier.watch(Postcondition(expect), Times().resolved())
            verifier.begin_action(watch)
            verifier.dismiss(watch)  # only its `@` is wanted, since each rule decides for itself
            origin = watch.origin
        verifier.see(time, image, fresh=True)
        if origin is not None:
            view = verifier.view({}, origin)
            yield Look(time - at, image, lambda view=view: plain(expect.evaluate(view)))


def _every(period: float, seen: Iterator[Look]) -> Iterator[Look]:
    due = period
    for look in seen:
        if look.after >= due:
            due += period
            yield look


def sleep(seen: Iterator[Look]) -> Answer:
    return next(_every(2.0, seen)).answer()


def poll(seen: Iterator[Look]) -> Answer:
    return next(look for look in _every(POLL, seen) if look.after >= 5.0 or look.read()).answer()


def _still_for(seconds: float, seen: Iterator[Look]) -> Answer:
    first = next(seen)
    for look in seen:
        if not np.array_equal(look.image, first.image):
            first = look
        if look.after - first.after >= seconds or look.after >= PATIENCE:
            break
    return look.answer()


RULES: dict[str, Callable[[Iterator[Look]], Answer]] = {
    "sleep 2 s": sleep,
    "poll until true, for 5 s": poll,
    "1 s of stillness": lambda seen: _still_for(1.0, seen),
    "two equal frames": lambda seen: _still_for(BETWEEN_CAPTURES / 4, _every(BETWEEN_CAPTURES, seen)),
}
