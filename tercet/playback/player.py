"""A runtime whose screen is a recording. The frames after an action come only once that action is sent."""

import math
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from tercet.core import commands
from tercet.core.actions import Action, without_secrets
from tercet.core.errors import TercetError
from tercet.core.events import Tick
from tercet.core.ports import UNCHANGED, Layout
from tercet.core.receipt import Receipt
from tercet.playback.calldata import name_of
from tercet.playback.inputs import ExpectedInput, in_words, is_move, is_same
from tercet.playback.replies import Replies
from tercet.recording.codec import Json, decode, decode_answer, encode_command
from tercet.recording.reader import Recording, Shot
from tercet.reflex import callbacks
from tercet.reflex.loop import Decider, Pace
from tercet.runtime import calls
from tercet.runtime.engine import Engine

STILL_TICK = 1 / 30  # seconds between ticks while the recording waits for the agent
LONGEST_DEBT = 60.0  # seconds that a receipt may be awaited while the recording cannot go on


class DivergenceError(TercetError):
    """The agent sent something other than what was recorded, so no frame can show what would follow."""


class Playback:
    """Ticks on the caller's thread, in the recording's own time."""

    def __init__(self, recording: Recording, cues: list[ExpectedInput], shots: Iterator[Shot]) -> None:
        self.pace = Pace(0, 0, 0.0)
        self._recording, self._cues, self._shots = recording, deque(cues), shots
        self._next = next(shots, None)
        if self._next is None:
            raise TercetError(f"{recording.path}: it holds no frames there")
        self._last = replace(self._next, tick=-1, image=None, layout=Layout())
        self._now, self._shift, self._dark = -STILL_TICK, -self._next.time, False
        with recording.decoding():
            self._beginnings = [entry.trial.began for entry in recording.entries() if entry.trial.acted]
            self._calls = deque(_calls_in(recording, self._next.tick))
            self._replies = Replies(recording, self._next.tick)
        self._sent = 0  # the recorded tick of the last input that the agent has matched
        self._turn = threading.RLock()
        self._inbox: dict[int, tuple[Any, float]] = {}  # each call with the recorded time that it waits for
        self._futures: dict[int, Future[Any]] = {}
        self._submitted = 0
        self._asked: list[tuple[int, commands.Command]] = []
        self._answers: dict[int, Any] = {}
        self._owed: dict[str, int] = {}  # our errands' numbers, by those of the recorded ones
        self._held_since = math.inf
        self._ended: TercetError | None = None
        self.begin_at: float | None = None  # the recorded time for the next call, in place of a guess

    def drive(self, engine: Engine, decider: Decider, *, own_callbacks: bool) -> None:
        """Without callbacks of its own, the agent is given what the recorded ones replied."""
        self._engine, self._decider, self._own_callbacks = engine, decider, own_callbacks

    def ask(self, number: int, command: commands.Command) -> None:
        self._asked.append((number, command))

    def submit(self, call: Any) -> tuple[int, Future[Any]]:
        with self._turn:
            if self._ended is not None:
                raise self._ended
            self._submitted += 1
            self._inbox[self._submitted] = call, self._moment_for(call)
            return self._submitted, self._futures.setdefault(self._submitted, Future())

    def wait(self, future: Future[Any]) -> Any:
        with self._turn:
            while not future.done():
                if self._ended is not None:  # a callback has closed the runtime
                    raise self._ended
                self._tick()
        return future.result()

    def play_out(self) -> None:
        """Shows the frames that are left before the next recorded input."""
        while self._may_go_on():
            self._tick()

    def close(self) -> None:
        self._ended = TercetError("this runtime is closed")

    def _moment_for(self, call: calls.Call) -> float:
        """A call is taken when the recorded agent made it, so that the time between calls passes too."""
        kind = _kind(name_of(call), bool(getattr(call, "actions", True)))
        now, until = self._last.time, self._cues[0].time if self._cues else math.inf
        while self._calls and self._calls[0][0] <= self._last.tick:
            self._calls.popleft()
        if self.begin_at is not None:
            moment, self.begin_at = self.begin_at, None
            return moment
        for _, time, recorded in self._calls:
            if time > until or recorded == kind:
                if time <= until:
                    return time
                break
        trials = [time for time in self._beginnings if now <= time <= until] if self._cues else []
        return trials[-1] if trials and kind in ("act", "begin") else -math.inf

    def _may_go_on(self) -> bool:
        return self._next is not None and not (self._cues and self._cues[0].tick < self._next.tick)

    def _tick(self) -> None:
        try:
            goes_on = self._may_go_on()
            picture = self._go_on() if goes_on else self._hold()
            due = [n for n, (_, time) in self._inbox.items() if time <= self._last.time or not goes_on]
            called = {number: self._inbox.pop(number)[0] for number in due}
            answers, self._answers = self._answers, {}
            tick = Tick(self.pace.ticks, self._now, picture, self._last.layout, called, answers)
            self.pace = replace(self.pace, ticks=tick.number + 1)
            for number, result in self._decider.step(tick).items():
                future = self._futures.pop(number)
                (future.set_exception if isinstance(result, Exception) else future.set_result)(result)
            while self._asked:
                self._answer(*self._asked.pop(0))
        except TercetError as error:
            self._ended = error
            while self._futures:
                self._futures.popitem()[1].set_exception(error)
            raise
        if goes_on and self._ended is None:  # only now, since the next frame is painted over this one
            self._next = None if self._next is None else next(self._shots, None)

    def _go_on(self) -> Any:
        assert self._next is not None
        shot, new = self._next, self._next.new or self._dark
        self._last, self._dark, self._held_since = shot, False, math.inf
        self._now = round(shot.time + self._shift, 9)
        with self._recording.decoding():
            for number, answer in shot.inputs.get("answers", {}).items():
                if number in self._owed:
                    self._answers[self._owed.pop(number)] = _later(decode_answer(answer), self._shift)
        return shot.image if new or shot.image is None else UNCHANGED

    def _hold(self) -> Any:
        """Time passes and the last picture stands; but a picture that only stands is no evidence."""
        self._now, self._shift = round(self._now + STILL_TICK, 9), self._shift + STILL_TICK
        self._held_since = min(self._held_since, self._now)
        if self._owed and self._now - self._held_since > LONGEST_DEBT:
            raise DivergenceError(
                f"{self._recording.path}: the receipt for this input is not in the recording"
            )
        context = self._engine.context
        if context.pipeline.view.frame is not None:
            self._still = context.pipeline.view.frame.image
        was_dark = self._dark
        self._dark = any(
            trial.verdict is None and trial.watch.judge.sent is not None for trial in context.trials
        )
        return None if self._dark else self._still if was_dark and self._last.image is not None else UNCHANGED

    def _answer(self, number: int, command: commands.Command) -> None:
        match command:
            case commands.Send() | commands.Witness():
                self._follow(number, encode_command(replace(command, action=without_secrets(command.action))))
            case commands.Select():
                self._follow(number, encode_command(command))
            case commands.Consult(subject) if subject != "once" and not self._own_callbacks:
                self._reply(number, subject, commands.Reply(error="its reply is not in the recording"))
            case commands.Consult():
                self._answers[number] = callbacks.consult(self, command)
            case commands.Ping():
                self._reply(number, "ping", None)
            case _:
                self._answers[number] = None

    def _reply(self, number: int, subject: str, otherwise: Any) -> None:
        """With the answer that came between the same two inputs, and no sooner than it came."""
        until = next((cue.tick for cue in self._cues if not cue.probe), math.inf)
        answer = self._replies.take(subject, self._sent, until)
        if answer is not None and self._last.tick < answer.tick <= (
            self._cues[0].tick if self._cues else until
        ):
            self._owed[answer.number] = number
        else:
            self._answers[number] = otherwise if answer is None else answer.value

    def _follow(self, number: int, sent: Json) -> None:
        trials = self._engine.context.trials
        probing = is_move(sent) and any(each.verdict is None and each.watch.verdict for each in trials)
        while self._cues and self._cues[0].probe and not probing:
            self._cues.popleft()
        cue = self._cues[0] if self._cues else None
        if cue is not None and is_same(sent, cue.command):
            self._owed[str(self._cues.popleft().command["number"])] = number
            self._sent = self._sent if cue.probe else cue.tick
        elif probing:
            action = decode(Action, sent["action"])
            self._answers[number] = Receipt(
                action, self._now, self._now, refused="it is not in the recording"
            )
        else:
            instead = (
                f"at {cue.time:.2f} s the recording has: {in_words(cue.command)}"
                if cue
                else "the recording has no more input"
            )
            raise DivergenceError(
                f"{self._recording.path}: the agent diverged. It sent: {in_words(sent)}; but {instead}. "
                "If the change is meant, record the run again"
            )


def _calls_in(recording: Recording, first: int) -> Iterator[tuple[int, float, str]]:
    for tick, time, inputs in recording.inputs(first):
        for call in inputs.get("calls", {}).values():
            yield tick, time, _kind(call["kind"], bool(call.get("actions", True)))


def _kind(name: str, sends: bool) -> str:
    return name if sends else "wait"


def _later(answer: Any, by: float) -> Any:
    if not isinstance(answer, Receipt):
        return answer
    pressed = None if answer.pressed is None else round(answer.pressed + by, 9)
    return replace(
        answer, began=round(answer.began + by, 9), ended=round(answer.ended + by, 9), pressed=pressed
    )
