"""Cuts one action out of a recording, by playing it to a new runtime that records."""

import itertools
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tercet.api.recorded import runtime_on
from tercet.api.runtime import Runtime
from tercet.core.actions import Action, Target, targets_of
from tercet.core.errors import TercetError
from tercet.core.geometry import Rect, Transform
from tercet.core.verdict import Verdict
from tercet.playback.inputs import ExpectedInput, expected_inputs, inputs_of
from tercet.playback.player import DivergenceError, Player
from tercet.playback.recorder import RecordingRequest
from tercet.playback.variation import Variation, program_of, take_comparisons
from tercet.recording.entries import Entry
from tercet.recording.reader import Recording
from tercet.runtime.plan.subgoal import Subgoal
from tercet.runtime.recovery import Recovery

LEAD = 3.0  # seconds before the action: two beats of the slowest motion that counts as ambient
TAIL = 2.0  # seconds after the verdict, for a judge that takes longer; the next action ends it sooner


@dataclass(frozen=True, slots=True)
class ApiCall:
    """The call of the API that leads to one verdict."""

    verb: str  # act, wait, expecting, or pursue for a step whose precondition was false
    actions: tuple[Action, ...]
    expect: str
    options: dict[str, Any] = field(default_factory=dict)

    def do(self, runtime: Runtime) -> Verdict:
        options = dict(self.options)
        if self.verb == "pursue":
            params = options.pop("params", None)
            return runtime.pursue(Subgoal(do=self.actions, expect=self.expect, **options), params).verdicts[0]
        if self.verb == "expecting":
            with runtime.expecting(self.expect, next(iter(self.actions), None), **options) as check:
                pass
            return check.verdict
        if self.verb == "wait":
            return runtime.wait(self.expect, **options)
        return runtime.act(self.actions, self.expect, **options)


def span_of(recording: Recording, entry: Entry) -> tuple[float, float]:
    """The times between which the frames tell of this action."""
    began, later = (
        entry.trial.began,
        (each.time for each in expected_inputs(recording) if each.tick >= entry.tick),
    )
    if any(gap.began <= entry.time and began <= gap.ended for gap in recording.gaps()):
        raise TercetError(f"{recording.path}: the frames of verdict {entry.verdict.number} were dropped")
    resumed = [gap.ended for gap in recording.gaps() if gap.ended < began]
    return max([0.0, began - LEAD, *resumed]), min(entry.time + TAIL, next(later, recording.duration))


def call_of(recording: Recording, entry: Entry, inputs: list[ExpectedInput] | None = None) -> ApiCall:
    verdict, trial = entry.verdict, entry.trial
    own = inputs_of(entry, expected_inputs(recording) if inputs is None else inputs)
    options: dict[str, Any] = {"params": dict(trial.params), "fails_if": trial.fails_if, "name": verdict.step}
    options |= {name: getattr(trial.times, name) for name in ("hold", "quiet", "respond", "timeout")}
    if trial.precondition is not None:
        verb, options = "pursue", options | {"requires": trial.precondition, "budget": {"attempts": 1}}
    elif any(each.kind == "witness" for each in own):
        verb = "expecting"
    else:
        verb = "act" if verdict.actions else "wait"
    given = {name: value for name, value in options.items() if value not in (None, {})}
    return ApiCall(verb, verdict.actions, trial.expect or verdict.expect, given)


def cut_clip(recording: Recording, entry: Entry, path: Path) -> tuple[ApiCall, Verdict]:
    """Writes the clip. Returns the call that it answers, and the verdict that the clip alone gives."""
    call = call_of(recording, entry)
    try:
        return call, _cut(recording, entry, call, path)
    except DivergenceError:  # the ladder or the arbiter had chosen another point than a first try does
        path.unlink()
    call = replace(call, actions=_as_aimed(recording, entry))
    try:
        return call, _cut(recording, entry, call, path)
    except DivergenceError:
        path.unlink()
        raise TercetError(
            f"{recording.path}: verdict {entry.verdict.number} cannot stand alone; export it as images"
        ) from None


def _cut(recording: Recording, entry: Entry, call: ApiCall, path: Path) -> Verdict:
    start, end = span_of(recording, entry)
    stored = recording.sensor_file(entry.trial.program)
    program = program_of(stored if entry.trial.scaled else replace(stored, size=None))
    take_comparisons(recording, program)
    inputs = inputs_of(entry, expected_inputs(recording))
    shots = itertools.takewhile(lambda shot: shot.time <= end, recording.shots(start))
    settings = replace(Variation().settings(recording), recovery=Recovery(retry=False))
    request = RecordingRequest(path, venue=recording.header["venue"])
    runtime, ticker = runtime_on(
        Player(recording, inputs, shots), program, settings, request, ExitStack(), (start, end)
    )
    ticker.begin_at = min([entry.trial.began, *(each.time for each in inputs)])
    with runtime:
        if runtime.recording is None:
            raise TercetError(f"{path}: the disk is full")
        verdict = call.do(runtime)
        ticker.play_out()
    return verdict


def _as_aimed(recording: Recording, entry: Entry) -> tuple[Action, ...]:
    """The actions with the points that they were sent to, in the declared size if there is one."""
    size, frame = recording.sensor_file(entry.trial.program).size, recording.frame_at(entry.trial.began)
    back = Transform()
    if size is not None and frame is not None and entry.trial.scaled:
        back = Transform.between(Rect(0, 0, frame.shape[1], frame.shape[0]), Rect(0, 0, *size))
    sent = [receipt.action for receipt in entry.verdict.receipts]
    aimed = []
    for action in sent:
        points: Any = {
            name: Target(back.point(each.at)) for name, each in targets_of(action).items() if each.at
        }
        aimed.append(replace(action, **points))
    return (*aimed, *entry.verdict.actions[len(sent) :])
