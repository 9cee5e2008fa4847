"""A runtime as a model works it: in the pixels of its screenshots, and with answers in words."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tercet.agents.permissions import check_expression
from tercet.agents.pictures import LARGEST, Labels, Viewport
from tercet.agents.read_ahead import reading_ahead
from tercet.api import Runtime
from tercet.core import verbs
from tercet.core.actions import Action, Key, Move, Pause, Pointer, Type, describe
from tercet.core.changes import Change, in_words
from tercet.core.errors import TercetError
from tercet.core.geometry import Point, Size
from tercet.core.images import Image
from tercet.core.locator import quoted
from tercet.core.own_postconditions import own_postcondition
from tercet.core.times import Times
from tercet.core.verdict import Confirmed, Refuted, Undetermined, Verdict, is_explained_by_changes
from tercet.perception.transcript import folded
from tercet.runtime import calls
from tercet.runtime.plan.forms import ActionForm
from tercet.runtime.plan.subgoal import as_tuple, validated

MAX_ACTIONS = 100  # in one call
MAX_WAIT = 300.0  # seconds that a model may have the runtime wait or watch
SETTLE = 3.0  # seconds to wait for a still picture; a video never gives one
TAIL = 40  # characters at the end of a typed text that are looked for; its start may have scrolled away
TOLD = 12  # changes in a model's answer
UNNOTICED = 0.6  # seconds to `respond` to a move or half a click, which seldom shows at all

_NEXT = {
    "execution": "The input did not arrive as it was sent.",
    "grounding": "Aim again.",
    "action": "Try another key or gesture.",
    "plan": "Something else has to be done first.",
    "perception": "It may have worked: look at the picture, and mend the expression.",
    "game": "The program did not do it.",
}


@dataclass(frozen=True, slots=True)
class Report:
    verdict: Verdict
    words: str
    checked: str  # "postcondition", "typed_text" or "reacted"

    @property
    def halts(self) -> bool:
        """Whether what was to follow should be left out. A click into a field shows nothing, yet works."""
        verdict = self.verdict
        if self.checked == "postcondition":
            return not isinstance(verdict, Confirmed)
        return _undelivered(verdict) or getattr(verdict, "reason", None) == "interrupted"


class Session:
    """It holds no runtime, so that each call can bring one that is cancellable on its own."""

    def __init__(self, largest: Size = LARGEST) -> None:
        self.pointer: Point | None = None  # in the runtime's coordinates, as of the last action
        self.labels = Labels()
        self._largest = largest
        self._viewport: Viewport | None = None

    def viewport(self, runtime: Runtime) -> Viewport:
        """That of the last screenshot, which is what a model's coordinates refer to."""
        return self._viewport or self.shown(runtime, runtime.frame())

    def shown(self, runtime: Runtime, frame: Image) -> Viewport:
        self._viewport = Viewport.of(frame, runtime.size, self._largest)
        return self._viewport

    def screenshot(self, runtime: Runtime) -> tuple[Image, str]:
        """The picture once nothing new moves, and a sentence if that did not happen."""
        note, frame = self.settle(runtime), runtime.frame()
        return self.shown(runtime, frame).picture(frame), note

    def settle(self, runtime: Runtime) -> str:
        """The runtime has sent all the input itself, so it need not watch again what it has seen settle."""
        settled = runtime._call(calls.Settle(Times(timeout=SETTLE), watched=True))
        return (
            "" if isinstance(settled, Confirmed) else "The screen had not settled when the picture was taken."
        )

    def pause(self, runtime: Runtime, seconds: float) -> None:
        """Lets the runtime's time pass, which on a world is not the wall clock's."""
        runtime.settle(quiet=within_the_limit(seconds), timeout=seconds)

    def condition(self, runtime: Runtime, text: str) -> str:
        """A model's condition, checked as it was written so that an error shows that, and then mapped."""
        check_expression(runtime._program, text)
        runtime._program.condition(text).check({})
        return self.viewport(runtime).expression(text)

    def act(
        self,
        runtime: Runtime,
        actions: Sequence[Action],
        expect: str | None = None,
        fails_if: str | None = None,
        respond: float | None = None,
    ) -> Report:
        """Sends actions that are in the runtime's coordinates. `expect` and `fails_if` are a model's."""
        tail = _typed_tail(actions) if expect is None else None
        if expect is not None:
            checked, expect = "postcondition", self.condition(runtime, expect)
        elif own := own_postcondition(actions):
            checked, expect = "postcondition", own
        elif tail and runtime.read(_present(tail)) is False:
            checked, expect = "typed_text", _present(tail)
        else:
            checked, expect = "reacted", "reacted"
            respond = UNNOTICED if respond is None and all(map(_unnoticed, actions)) else respond
        fails_if = None if fails_if is None else self.condition(runtime, fails_if)
        respond = None if respond is None else within_the_limit(respond)
        with reading_ahead(runtime):
            verdict = runtime.act(actions, expect, fails_if=fails_if, respond=respond)
        self._follow_pointer(verdict)
        if (
            tail
            and checked == "typed_text"
            and fails_if is None
            and (whole := self._joined(runtime, verdict, tail))
        ):
            kept = ("actions", "receipts", "frame_before", "change_source")
            sent = {name: getattr(verdict, name) for name in kept}
            verdict = replace(runtime.wait(_present(whole), timeout=SETTLE), **sent)
        notes = [self.in_words(runtime, verdict, checked), *_caveats(verdict, checked)]
        if _undelivered(verdict) and getattr(verdict, "cause", None) == "execution":
            runtime.focus()
            notes.append("The window has been raised and focused since.")
        return Report(verdict, " ".join(notes), checked)

    def wait(
        self, runtime: Runtime, until: str, timeout: float | None, fails_if: str | None = None
    ) -> Report:
        verdict = runtime.wait(
            self.condition(runtime, until),
            fails_if=None if fails_if is None else self.condition(runtime, fails_if),
            timeout=None if timeout is None else within_the_limit(timeout),
        )
        return Report(verdict, self.in_words(runtime, verdict), "postcondition")

    def in_words(self, runtime: Runtime, verdict: Verdict, checked: str = "postcondition") -> str:
        """The verdict and what changed. That the screen reacted says nothing beside how it did."""
        words, changes = self.viewport(runtime).words, self.changes(runtime, verdict)
        if checked == "reacted" and isinstance(verdict, Confirmed) and changes:
            finding = "; ".join([words(describe(verdict.actions)), *map(words, verdict.warnings)]) + "."
        else:
            finding = words(str(verdict))
        told = changes or is_explained_by_changes(verdict)
        return f"{verdict.outcome.upper()}. {finding}" + f" Changed: {in_words(changes, TOLD)}." * bool(told)

    def changes(self, runtime: Runtime, verdict: Verdict) -> list[Change]:
        """With their rectangles in the model's picture. A call that is cancelled does not wait for them."""
        if getattr(verdict, "reason", None) == "interrupted":
            return []
        viewport = self.viewport(runtime)
        return [
            replace(each, rect=viewport.from_frame(each.rect)) if each.rect.area else each
            for each in verdict.changes
        ]

    def _joined(self, runtime: Runtime, verdict: Verdict, tail: str) -> str | None:
        """The new label that holds typed text which was not found, since it has joined a word before it."""
        frames = verdict.frame_before, verdict.frame_after
        if not isinstance(verdict, Refuted) or _undelivered(verdict):
            return None
        viewport, part = self.viewport(runtime), folded(tail)
        was, now = (
            [] if each is None else [line.text for line in self.labels.read(each, viewport)]
            for each in frames
        )
        if sum(folded(text).count(part) for text in now) <= sum(folded(text).count(part) for text in was):
            return None
        return next((text for text in now if part in folded(text) and text not in was), None)

    def _follow_pointer(self, verdict: Verdict) -> None:
        for action, receipt in zip(verdict.actions, verdict.receipts, strict=False):
            target = getattr(action, "to", None) or getattr(action, "target", None)
            if target is not None and not receipt.refused:
                self.pointer = target.at


def actions_from(written: Any, viewport: Viewport, place: str = "do") -> list[Action]:
    """A model's actions, written as in a plan. A `$name` in them is plain text, never a parameter."""
    deeds = as_tuple(written)
    if not 0 < len(deeds) <= MAX_ACTIONS or not all(isinstance(deed, Mapping) for deed in deeds):
        raise TercetError(f'{place} is a list of 1 to {MAX_ACTIONS} actions, such as [{{"press": "enter"}}]')
    actions = []
    for index, deed in enumerate(deeds):
        here = f"{place}[{index}]"
        form = validated(ActionForm, deed, lambda path, here=here: ".".join([here, *map(str, path[:2])]))  # type: ignore[misc]
        try:
            actions.append(viewport.action(form.action()))
            within_the_limit(actions[-1].seconds if isinstance(actions[-1], Pause) else 0)
        except TercetError as error:
            raise TercetError(f"{here}: {error}") from None
    return actions


def within_the_limit(seconds: float) -> float:
    if not 0 <= seconds <= MAX_WAIT:
        raise TercetError(f"a time is from 0 to {MAX_WAIT:g} seconds, not {seconds:g}")
    return seconds


def split_typing(actions: Sequence[Action]) -> list[Sequence[Action]]:
    """A closing Enter or Tab apart from its text, which can be seen only before the form is sent."""
    text = actions[0].text if len(actions) == 1 and isinstance(actions[0], Type) else ""
    body = text.rstrip("\n\t")
    if not body.strip() or body == text:
        return [actions]
    return [[verbs.type(body)], [verbs.type(text[len(body) :])]]


def _typed_tail(actions: Sequence[Action]) -> str | None:
    """The last words that the last action types, if the reader could find them on the screen."""
    last = actions[-1]
    if not isinstance(last, Type) or last.secret or last.text.endswith(("\n", "\t")):
        return None
    words = last.text.replace("\t", "\n").rpartition("\n")[2].split()
    while len(words) > 1 and len(" ".join(words)) > TAIL:
        del words[0]
    tail = " ".join(words)
    legible = all(each.isascii() or unicodedata.name(each, "").startswith("LATIN") for each in tail)
    return tail if legible and len(tail) <= 2 * TAIL and any(map(str.isalnum, tail)) else None


def _present(text: str) -> str:
    return f"text_present({quoted(text)})"


def _unnoticed(action: Action) -> bool:
    return isinstance(action, Move | Key) or (isinstance(action, Pointer) and action.down)


def _undelivered(verdict: Verdict) -> bool:
    flawed = any(receipt.refused or receipt.lost for receipt in verdict.receipts)
    return flawed or len(verdict.receipts) < len(verdict.actions)


def _caveats(verdict: Verdict, checked: str) -> list[str]:
    """What the verdict does not say, and what to do about it."""
    if _undelivered(verdict) and isinstance(verdict, Refuted):
        arrived = any(not receipt.never_arrived for receipt in verdict.receipts)
        return ["Only a part of the input arrived." if arrived else "Nothing reached the program."]
    notes = []
    if checked == "reacted":
        notes.append("No postcondition was given, so all that was checked is whether the screen reacted.")
        if isinstance(verdict, Confirmed):
            notes.append("A wrong control reacts too.")
        elif isinstance(verdict, Refuted):
            notes.append(
                "A caret or a hover highlight does not count, so a click into a field may have worked."
            )
    elif checked == "typed_text":
        notes.append("No postcondition was given, so all that was checked is whether that text appeared.")
        if isinstance(verdict, Refuted):
            notes.append("A field may hide or reformat its text, so look before you type it again.")
    elif isinstance(verdict, Refuted):
        notes.append(
            _NEXT[verdict.cause] if verdict.basis not in ("default", "model") else "The cause is a guess."
        )
    if isinstance(verdict, Undetermined) and (verdict.receipts or verdict.reason == "interrupted"):
        notes.append("Whatever was sent may have worked: look before you repeat it.")
    return notes
