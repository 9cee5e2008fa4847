"""Judges each recorded action again: with today's rules, other sensors or other times.

The verifier and blame are the live run's own. Only the ladder is left out: the recorded input is sent
whatever the verdicts are, so this goes on past a difference.
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from tercet.core.actions import Action
from tercet.core.commands import Send, Witness
from tercet.core.errors import TercetError
from tercet.core.events import Tick
from tercet.core.own_postconditions import own_postcondition
from tercet.core.stand_ins import is_replaced, revealed
from tercet.core.verdict import Undetermined, Verdict
from tercet.grounding.routes import Spot
from tercet.playback.inputs import ExpectedInput, expected_inputs, inputs_of
from tercet.playback.player import SLACK, Player
from tercet.playback.variation import Variation
from tercet.recording.codec import decode
from tercet.recording.entries import Entry
from tercet.recording.reader import Recording
from tercet.runtime.action.judging import judge, judge_again, refute_unsent
from tercet.runtime.action.verification import Verification
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task
from tercet.sensors.view import View
from tercet.verification.postcondition import Postcondition


@dataclass(frozen=True, slots=True, eq=False)
class _Recorded:
    """One action. An undetermined `first` verdict may have been replaced by a `last` one."""

    first: Entry
    last: Entry
    inputs: list[ExpectedInput]


def is_in_a_gap(recording: Recording, entries: list[Entry]) -> list[bool]:
    gaps = recording.gaps()
    return [any(g.began <= e.time and e.trial.origin_at <= g.ended for g in gaps) for e in entries]


def rejudge(
    recording: Recording, variation: Variation, secrets: Mapping[str, str]
) -> list[tuple[Entry, Verdict]]:
    """Each recorded verdict that can be reached again, in order, with what it is now."""
    return _Rejudger(recording, variation, secrets).run() if any(recording.shots()) else []


class _Rejudger:
    def __init__(self, recording: Recording, variation: Variation, secrets: Mapping[str, str]) -> None:
        self._recording, self._variation, self._secrets = recording, variation, secrets
        main = variation.program(recording, 0, None, secrets)
        self._program = cache(lambda n: variation.program(recording, n, main, secrets) if n else main)
        gaps, entries = recording.gaps(), recording.entries()
        inputs = [
            each
            for each in expected_inputs(recording)
            if not any(gap.first_tick <= each.tick <= gap.last_tick for gap in gaps)
        ]
        entries = [
            each for each, lost in zip(entries, is_in_a_gap(recording, entries), strict=True) if not lost
        ]
        replacing = {entry.replaces: entry for entry in entries}
        actions = [
            _Recorded(entry, replacing.get(entry.verdict.number, entry), inputs_of(entry, inputs))
            for entry in entries
            if entry.replaces is None
        ]
        self._coming = deque(sorted(actions, key=lambda action: action.first.trial.began))
        self._inputs = deque(inputs)
        self._owners = {each: action for action in actions for each in action.inputs}
        self._due: ExpectedInput | None = None
        self._origin_times = deque(sorted(action.first.trial.origin_at for action in actions))
        self._last_use = {action.first.trial.origin_at: action for action in self._coming}
        self._origins: dict[float, View] = {}
        with recording.decoding():  # As in the live run, these calls end the memory of an old action.
            self._calls = deque(
                tick
                for tick, _, given in recording.inputs()
                if any(call["kind"] in ("act", "start", "settle") for call in given.get("calls", {}).values())
            )
        self._tasks: dict[_Recorded, Task[Verdict | None]] = {}
        self._verdicts: list[tuple[Entry, Verdict]] = []
        self._player = Player(recording, inputs, recording.shots())
        self._player.secrets = secrets
        self._context = RunContext(main, variation.settings(recording), self._player.ask, lambda event: None)

    def run(self) -> list[tuple[Entry, Verdict]]:
        while self._tasks or (self._coming and (self._player.goes_on or self._inputs)):
            self._player.play(self._context, self._step)
        return sorted(self._verdicts, key=lambda pair: pair[0].verdict.number)

    def _step(self, tick: Tick) -> None:
        context, shot = self._context, self._player.shot
        context.see(tick)
        while self._calls and self._calls[0] <= shot.tick:
            self._calls.popleft()
            context.verifier.forget_old_action()
        while self._origin_times and self._origin_times[0] <= shot.time:
            self._origins[self._origin_times.popleft()] = context.verifier.pipeline.snapshot({})
        while self._coming and self._coming[0].first.trial.began <= shot.time:
            action = self._coming.popleft()
            self._tasks[action] = self._judge(action)
        for action in list(self._tasks):
            self._advance(action)
        while self._inputs and self._is_due(self._inputs[0]):
            self._release(self._inputs.popleft())

    def _is_due(self, expected: ExpectedInput) -> bool:
        """An input waits for the verdicts that came before it in the recorded run."""
        waits = any(action.last.tick <= expected.tick for action in self._tasks)
        probing = expected.probe and self._owners.get(expected) in self._tasks  # blame sends it, or not
        return not self._player.goes_on_to(expected) and not waits and not probing

    def _release(self, expected: ExpectedInput) -> None:
        owner, command = self._owners.get(expected), expected.command
        if expected.probe:
            self._player.drop(expected)
        elif owner in self._tasks:
            self._due = expected
            self._advance(owner)
        elif expected.kind == "select":
            self._context.windows.select_soon(command.get("window"))
        elif expected.kind == "witness":
            self._context.tell(Witness(self._action(expected), command["over"]))
        else:
            action, verifier = self._action(expected), self._context.verifier
            if command.get("prompt"):  # of `runtime.send`
                verifier.input_began(None, action)
            self._context.tell(Send(action))

    def _advance(self, action: _Recorded) -> None:
        try:
            next(self._tasks[action])
        except StopIteration as end:
            del self._tasks[action]
            if end.value is not None:
                self._verdicts.append((action.last, replace(end.value, frame_before=None, frame_after=None)))

    def _judge(self, action: _Recorded) -> Task[Verdict | None]:
        """None if nothing was judged for it, or if that took a secret that the recording does not show."""
        verification, entry = self._begin(action), action.first
        try:
            yield from self._send(verification, action)
            receipts, recorded = [each.receipt for each in verification.deliveries], entry.trial.delivered_at
            if getattr(entry.verdict, "reason", "") == "interrupted" or _needs_a_secret(verification):
                return None
            if recorded is None:
                refused = len(receipts) == len(entry.verdict.receipts) and any(
                    r.refused for r in receipts[-1:]
                )
                return (yield from refute_unsent(verification)) if refused else None
            while not receipts and self._player.shot.time < recorded and self._player.goes_on:
                yield
            verdict = yield from judge(verification, receipts[-1].ended if receipts else self._context.now)
            if isinstance(verdict, Undetermined) and action.last is not entry:
                until = self._context.now + action.last.time - self._player.shot.time + SLACK
                yield from judge_again(verification, verdict, until)
            return verification.verdict
        finally:
            verification.dismiss()

    def _begin(self, action: _Recorded) -> Verification:
        context, verdict, trial = self._context, action.first.verdict, action.first.trial
        program = self._program(trial.program)
        if trial.scaled:
            context.windows.home = context.windows.current
        context.verifier.use(program, scaled=trial.scaled)
        params = revealed(dict(trial.params), self._secrets, "params")
        try:
            texts = revealed([trial.expect or verdict.expect, trial.fails_if], self._secrets, "expect")
            expect, fails_if = program.condition(texts[0]), program.condition(texts[1]) if texts[1] else None
        except TercetError as error:
            raise TercetError(f"{self._recording.path}: verdict {verdict.number}: {error}") from None
        times = self._variation.times.over(trial.times)
        urgent = any(each.command.get("urgent") for each in action.inputs)
        postcondition = Postcondition(expect, params, times, fails_if, verdict.step, verdict.scene, urgent)
        postcondition = replace(postcondition, overlaps=bool(trial.overlaps), ignore=trial.ignore or ())
        origin = self._origins[trial.origin_at]
        if self._last_use[trial.origin_at] is action:
            del self._origins[trial.origin_at]
        earlier = origin.against(origin.base, params, origin.signs) if trial.origin_at < trial.began else None
        return Verification(context, postcondition, verdict.actions, origin=earlier, acted=trial.acted)

    def _send(self, verification: Verification, action: _Recorded) -> Task[None]:
        context, trial = self._context, action.first.trial
        inputs = [each for each in action.inputs if not each.probe]
        if inputs and inputs[-1].kind == "witness":
            verification.begin_foreign_input()
            yield from self._until_due(inputs[-1])
            yield from verification.end_foreign_input()
            return
        hover = len(inputs) > len(action.first.verdict.receipts)
        for index, expected in enumerate(inputs):
            yield from self._until_due(expected)
            aimed = self._action(expected)
            if not index:
                context.verifier.begin_action(verification.watch)
            if hover and not index:
                context.tell(Send(aimed))
                continue
            if hover and index == 1:
                verification.watch.hover_ended()
            point = getattr(getattr(aimed, "target", None), "at", None)
            found = trial.found if point == trial.point else None
            spot = point and Spot(point, action.first.verdict.route or "coordinates", found)
            yield from verification.send(verification.actions[index - hover], aimed, spot)

    def _until_due(self, expected: ExpectedInput) -> Task[None]:
        while self._due is not expected:
            yield

    def _action(self, expected: ExpectedInput) -> Action:
        with self._recording.decoding():
            action: Action = decode(Action, expected.command["action"])
        return action


def _needs_a_secret(verification: Verification) -> bool:
    postcondition = verification.postcondition
    own = own_postcondition(verification.actions)  # the recording has the results of its comparisons
    expressions = [
        each for each in (postcondition.expect, postcondition.fails_if) if each and each.text != own
    ]
    used = [postcondition.params.get(name) for each in expressions for name, _ in each.compiled.needs]
    return any(map(is_replaced, (*used, *(each.text for each in expressions))))
