"""The tick of a runtime whose screen is a recording. It runs on the caller's thread."""

import math
import threading
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from tercet.core import forks
from tercet.core.errors import TercetError
from tercet.core.events import Tick
from tercet.core.stand_ins import revealed
from tercet.playback.calldata import decode_call, encode_call, name_of
from tercet.playback.player import Player
from tercet.reflex import callbacks
from tercet.reflex.loop import Decider, Pace
from tercet.runtime import calls
from tercet.runtime.context import RunContext


class PlaybackTicker:
    ticks_by_itself = False

    def __init__(
        self, player: Player, context: RunContext, decider: Decider, secrets: Mapping[str, str]
    ) -> None:
        """A call may name one of the `secrets`, which the recorded screen shows, by its stand-in."""
        self._secrets = secrets
        self.pace = Pace(0, 0, 0.0)
        self.begin_at: float | None = None  # the recorded time for the next call, in place of a guess
        self._player, self._context, self._decider = player, context, decider
        self._beginnings = [entry.trial.began for entry in player.recording.entries() if entry.trial.acted]
        with player.recording.decoding():
            self._calls = deque(
                (tick, time, _kind(call["kind"], bool(call.get("actions", True))))
                for tick, time, inputs in player.recording.inputs()
                for call in inputs.get("calls", {}).values()
                if time >= player.shot.time
            )
        player.loop = self
        forks.own(self)
        self._turn = threading.RLock()
        self._inbox: dict[int, tuple[Any, float]] = {}  # each call with the recorded time that it waits for
        self._futures: dict[int, Future[Any]] = {}
        self._submitted = 0
        self._ended: TercetError | None = None

    def submit(self, call: Any) -> tuple[int, Future[Any]]:
        with self._my_turn():
            if self._ended is not None:
                raise self._ended
            self._submitted += 1
            self._inbox[self._submitted] = self._revealed(call), self._moment_for(call)
            return self._submitted, self._futures.setdefault(self._submitted, Future())

    def wait(self, future: Future[Any]) -> Any:
        with self._my_turn():
            while not future.done():
                if self._ended is not None:  # a callback has closed the runtime
                    raise self._ended
                self._tick()
        return future.result()

    def play_out(self) -> None:
        """Shows the frames that are left before the next recorded input."""
        while self._player.goes_on:
            self._tick()

    def close(self) -> None:
        self._ended = TercetError("this runtime is closed")
        self._player.stop()

    def _my_turn(self) -> AbstractContextManager[object]:
        """A callback has the turn already, also on a thread that works for it."""
        forks.require_own(self)
        return nullcontext() if callbacks.role(self) else self._turn

    def _revealed(self, call: calls.Call) -> Any:
        program: Any = getattr(call, "program", None)
        written = encode_call(call, None if program is None else 0) if self._secrets else {}
        known = revealed(written, self._secrets)
        return call if known == written else decode_call(known, lambda _: program)

    def _moment_for(self, call: calls.Call) -> float:
        """A call is taken when the recorded agent made it, so that the time between calls passes too."""
        if isinstance(call, calls.Turn):  # it goes with the call before it
            return max((time for _, time in self._inbox.values()), default=-math.inf)
        kind = _kind(name_of(call), bool(getattr(call, "actions", True)))
        shot, inputs = self._player.shot, self._player.inputs
        until = inputs[0].time if inputs else math.inf
        while self._calls and self._calls[0][0] <= shot.tick:
            self._calls.popleft()
        if self.begin_at is not None:
            moment, self.begin_at = self.begin_at, None
            return moment
        for _, time, recorded in self._calls:
            if time > until:
                break
            if recorded == kind:
                return time
        beginnings = [time for time in self._beginnings if shot.time <= time <= until] if inputs else []
        return beginnings[-1] if beginnings and kind in ("act", "start", "begin") else -math.inf

    def _tick(self) -> None:
        held = not self._player.goes_on

        def step(tick: Tick) -> None:
            self.pace = replace(self.pace, ticks=tick.number + 1)
            due = [n for n, (_, time) in self._inbox.items() if held or time <= self._player.shot.time]
            called = {number: self._inbox.pop(number)[0] for number in due}
            for number, result in self._decider.step(replace(tick, calls=called)).items():
                future = self._futures.pop(number)
                (future.set_exception if isinstance(result, Exception) else future.set_result)(result)

        try:
            self._player.play(self._context, step)
        except TercetError as error:
            self._ended = error
            while self._futures:
                self._futures.popitem()[1].set_exception(error)
            raise


def _kind(name: str, sends: bool) -> str:
    return name if sends else "wait"
