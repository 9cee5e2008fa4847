"""Judges one action on frames that were recorded earlier."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from tercet.core.ports import UNCHANGED
from tercet.core.times import Times
from tercet.sensors.program import Expression, Program
from tercet.sensors.samples import Sampler
from tercet.sensors.values import Params
from tercet.verification.judge import EPSILON, MAX_GAP
from tercet.verification.postcondition import Postcondition
from tercet.verification.verifier import Verifier
from tercet.verification.watch import Watch

STEP = 0.02  # seconds between the ticks on which a frame stands until the next


def judge_episode(
    frames: Iterable[tuple[float, Any]],
    program: Program,
    expect: Expression,
    at: float,
    times: Times,
    *,
    fails_if: Expression | None = None,
    params: Params | None = None,
    max_gap: float = MAX_GAP,
    sampler: Sampler | None = None,
) -> Watch:
    """Watches `frames`, each a time in seconds and a picture, for the effect of an action sent `at`.

    The watch that it returns has its verdict, and any amendment that the later frames gave.
    """
    verifier = Verifier(program, max_gap, sampler)

    def act() -> Watch:
        verifier.see(at, UNCHANGED)
        watch = verifier.watch(Postcondition(expect, params or {}, times, fails_if), times.resolved())
        verifier.begin_action(watch)
        verifier.input_ended(at, at, None)
        watch.delivered(at)
        return watch

    watch = None
    for time, picture, pace in _ticks(frames, max_gap):
        verifier.pipeline.motion.pace = pace
        if watch is None and time > at + EPSILON:
            watch = act()
        verifier.see(time, picture, fresh=True)
        if watch is not None and watch not in verifier.watches:
            break
    watch = watch or act()
    watch.end()
    return watch


def _ticks(frames: Iterable[tuple[float, Any]], max_gap: float) -> Iterator[tuple[float, Any, float]]:
    """Each with the source's pace: the shortest time between two frames so far, where that is no gap."""
    last, shortest = None, math.inf
    for time, picture in frames:
        if last is not None and time - last <= max_gap + EPSILON:
            shortest = min(shortest, time - last)
            for step in range(1, int((time - last) / STEP - 0.5) + 1):
                yield last + step * STEP, UNCHANGED, shortest
        yield time, picture, 0.0 if math.isinf(shortest) else shortest
        last = time
