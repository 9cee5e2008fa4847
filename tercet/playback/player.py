"""Plays a recording as ticks. The frames after an input come only once that input has been sent."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from tercet.core import commands
from tercet.core.errors import TercetError
from tercet.core.events import Tick
from tercet.core.ports import UNCHANGED, Layout
from tercet.core.receipt import Receipt
from tercet.core.recent import Recent
from tercet.core.samples import Poll, Sample
from tercet.playback.inputs import ExpectedInput, in_words, is_same
from tercet.playback.replies import Replies
from tercet.playback.samples import RecordedSamples
from tercet.recording.codec import decode_answer, encode_command
from tercet.recording.reader import Recording, Shot
from tercet.reflex import callbacks
from tercet.runtime.context import RunContext

T = TypeVar("T")

STILL_TICK = 1 / 30  # seconds between ticks while the recording waits for the agent
SLACK = 0.5  # seconds that a judge may need more than the recorded one; as long as any frame is evidence
LONGEST_DEBT = 60.0  # seconds that a receipt may be awaited while the recording cannot go on
MOMENTS = 256  # ticks, any of which may still wait for a sample
UNSETTLED = ("unsettled", "no_frames", "interrupted")  # after these, nothing says that the picture stood


class DivergenceError(TercetError):
    """The agent sent something other than what was recorded, so no frame can show what would follow."""


class Player:
    """Time is the recording's, plus however long it has waited for the agent."""

    def __init__(
        self,
        recording: Recording,
        inputs: Iterable[ExpectedInput],
        shots: Iterator[Shot],
        *,
        own_callbacks: bool = False,
    ) -> None:
        """Without callbacks of its own, the agent is given what the recorded ones replied."""
        self.recording, self.inputs, self._ticks = recording, deque(inputs), 0
        self.loop: object = self  # what the callbacks run for, so that a runtime knows when they call it
        self._shots, self._own_callbacks = shots, own_callbacks
        self._next = next(shots, None)
        if self._next is None:
            raise TercetError(f"{recording.path}: it holds no frames there")
        self.shot = replace(self._next, tick=-1, image=None, layout=Layout())  # the last that was shown
        self._now, self._shift, self._dark = -STILL_TICK, -self._next.time, False
        with recording.decoding():
            self._replies = Replies(recording, self._next.tick)
        self._settled = sorted(
            entry.trial.judged_at
            for entry in recording.entries()
            if entry.trial.delivered_at is not None and getattr(entry.first, "reason", "") not in UNSETTLED
        )
        self._sent = ExpectedInput(0, 0.0, {}, probe=False)  # the last input that the agent has matched
        self._asked: deque[tuple[int, commands.Command]] = deque()
        self._answers: dict[int, Any] = {}
        self._owed: dict[str, int] = {}  # our commands' numbers, by those of the recorded ones
        self._held = 0.0  # seconds for which the last shot has stood
        self.secrets: Mapping[str, str] = {}  # that are known again; set before the first tick
        self._polled: list[Sample] = []
        # For each of our times: the recorded one, and those of the inputs before and after it.
        self._moments: Recent[float, tuple[float, float, float]] = Recent(MOMENTS)

    @property
    def goes_on(self) -> bool:
        """Whether the next tick brings a recorded one."""
        return self._next is not None and not (self.inputs and self.inputs[0].tick < self._next.tick)

    @cached_property
    def _samples(self) -> RecordedSamples:
        return RecordedSamples(self.recording, self.secrets)

    def ask(self, number: int, command: commands.Command | Poll) -> None:
        if isinstance(command, Poll):
            moment = self._moments.get(command.began) or self._moments[self._now]
            self._polled.append(self._samples.answer(command, *moment))
        else:
            self._asked.append((number, command))

    def play(self, context: RunContext, step: Callable[[Tick], T]) -> T:
        """Gives `step` one tick, and then answers the commands that it gave."""
        goes_on, verdicts = self.goes_on, context.memory.verdicts
        damage = self._next.damage if self._next and goes_on and not self._dark else None
        picture = self._go_on() if goes_on else self._hold(context)
        answers, self._answers = self._answers, {}
        layout = Layout() if self._dark else self.shot.layout
        samples, self._polled = tuple(self._polled), []
        coming = next((each.time for each in self.inputs if not each.probe), math.inf)
        self._moments[self._now] = self.shot.time, self._sent.time, coming
        context.sampler.recorded = self._samples.results
        tick = Tick(self._ticks, self._now, picture, layout, answers=answers, samples=samples, damage=damage)
        result = step(tick)
        self._ticks += 1
        if context.memory.verdicts > verdicts:
            self.skip_probes()
        while self._asked:
            self._answer(*self._asked.popleft())
        if goes_on and self._next is not None:  # only now, since the next frame is painted over this one
            self._next = next(self._shots, None)
        return result

    def goes_on_to(self, expected: ExpectedInput) -> bool:
        """Whether any recorded tick is still to be shown before this input."""
        return self.shot.tick < expected.tick and self._next is not None

    def drop(self, probe: ExpectedInput) -> None:
        if self.inputs and self.inputs[0] is probe:
            self.inputs.popleft()

    def stop(self) -> None:
        """Reads no more of the file, which may be closed from within a tick."""
        self._next = None

    def skip_probes(self) -> None:
        """Stops waiting for recorded probes that today's blame did not need."""
        while self.inputs and self.inputs[0].probe:
            self.inputs.popleft()

    def _go_on(self) -> Any:
        assert self._next is not None
        shot, new = self._next, self._next.new or self._dark
        self.shot, self._dark, self._held = shot, False, 0.0
        self._now = round(shot.time + self._shift, 9)
        with self.recording.decoding():
            for number, answer in shot.inputs.get("answers", {}).items():
                if number in self._owed:
                    self._answers[self._owed.pop(number)] = _later(decode_answer(answer), self._shift)
        return shot.image if new or shot.image is None else UNCHANGED

    def _hold(self, context: RunContext) -> Any:
        """Time passes and the last picture stands: for a judge only briefly, and only if it had settled."""
        step = max(STILL_TICK, self._held / 8 * self._dark)  # a long `timeout` passes quickly in the dark
        self._now, self._shift, self._held = round(self._now + step, 9), self._shift + step, self._held + step
        if self._owed and self._held > LONGEST_DEBT:
            raise DivergenceError(f"{self.recording.path}: {self._end()}, and has no receipt for this input")
        if context.view.frame is not None:
            self._still = context.view.frame.image
        settled = self._settled[bisect_left(self._settled, self._sent.time) :][:1]
        stands = self._held <= SLACK and bool(settled) and settled[0] <= self.shot.time
        judging = [each for each in context.verifier.watches if each.is_judging and not stands]
        for watch in judging:
            watch.no_frames = f"{self._end()}, before this could be decided"
        was_dark, self._dark = self._dark, bool(judging)
        return None if self._dark else self._still if was_dark and self.shot.image is not None else UNCHANGED

    def _end(self) -> str:
        if not self.inputs:
            return f"the recording ended at {self.recording.duration:.2f} s"
        return f"the recording ended for this action at {self.shot.time:.2f} s, where its next input follows"

    def _answer(self, number: int, command: commands.Command) -> None:
        match command:
            case commands.Send() | commands.Witness() | commands.Select():
                self._follow(number, command)
            case commands.Consult(subject) if subject != "once" and not self._own_callbacks:
                self._reply(number, subject, commands.Reply(error="its reply is not in the recording"))
            case commands.Consult():
                self._answers[number] = callbacks.consult(self.loop, command)
            case commands.Ping():
                self._reply(number, "ping", None)
            case _:
                self._answers[number] = None

    def _reply(self, number: int, subject: str, otherwise: Any) -> None:
        """With the answer that came between the same two inputs, and no sooner than it came."""
        until = next((each.tick for each in self.inputs if not each.probe), math.inf)
        answer = self._replies.take(subject, self._sent.tick, until)
        if answer is not None and self.shot.tick < answer.tick <= (
            self.inputs[0].tick if self.inputs else until
        ):
            self._owed[answer.number] = number
        else:
            self._answers[number] = otherwise if answer is None else answer.value

    def _follow(self, number: int, command: commands.Command) -> None:
        sent, probe = encode_command(command), isinstance(command, commands.Send) and command.probe
        if not probe:
            self.skip_probes()
        expected = self.inputs[0] if self.inputs else None
        if expected is not None and expected.probe == probe and is_same(sent, expected.command):
            self._owed[str(self.inputs.popleft().command["number"])] = number
            self._sent = self._sent if probe else expected
        elif isinstance(command, commands.Send) and probe:
            refusal = "it is not in the recording"
            self._answers[number] = Receipt(command.action, self._now, self._now, refused=refusal)
        else:
            instead = (
                f"at {expected.time:.2f} s the recording has: {in_words(expected.command)}"
                if expected
                else f"{self._end()}, and has no more input"
            )
            raise DivergenceError(
                f"{self.recording.path}: the agent diverged. It sent: {in_words(sent)}; but {instead}. "
                "If the change is meant, record the run again"
            )


def _later(answer: Any, by: float) -> Any:
    if not isinstance(answer, Receipt):
        return answer
    pressed = None if answer.pressed is None else round(answer.pressed + by, 9)
    return replace(
        answer, began=round(answer.began + by, 9), ended=round(answer.ended + by, 9), pressed=pressed
    )
