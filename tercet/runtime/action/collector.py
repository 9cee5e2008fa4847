"""Gathers blame's evidence around one action: before it, while it is sent, and at its verdict."""

from dataclasses import replace
from typing import Any

from tercet.blame.evidence import Blame, Evidence, Precedent
from tercet.blame.looks import Touch
from tercet.core.actions import Action, Click, describe, without_secrets
from tercet.core.receipt import Receipt
from tercet.grounding.routes import Spot
from tercet.runtime.context import RunContext
from tercet.sensors.difference import changed_pixels
from tercet.sensors.program import Expression
from tercet.sensors.view import View
from tercet.verification.classifier import SLOWEST_BEAT
from tercet.verification.shapes import is_thin
from tercet.verification.tracker import Moment
from tercet.verification.watch import Seen, Watch

LONG_LIVED = 0.4  # seconds that a motion has lasted; less is a highlight's fade
JUST_NOW = 0.25  # seconds before the action at which that motion was still going on
DIGITS = (48, 40)  # pixels; the most that changes when a clock's seconds turn over
AFTER_INPUT = 0.3  # seconds in which a change is the last input's effect
CAPTURE_LAG = 0.02  # seconds after a press within which a picture still shows what came before it

Sent = tuple[Action, Spot | None, Receipt]


class EvidenceCollector:
    def __init__(
        self, context: RunContext, expect: Expression, before: View, actions: tuple[Action, ...]
    ) -> None:
        self._context, self.before = context, before
        self._goal = f"{expect.text} {sorted(before.params.items()) if expect.compiled.needs else ''}"
        self._only_reacted = expect.only_reacted
        self._identity = f"{describe(actions)} {expect.text}"
        self._wanted = (*expect.literals, *map(str, before.params.values()))
        self._lively = bool(actions) and _moves_by_itself(context)
        self._touch: Touch | None = None
        self._begun = False
        self._changed_at = float("-inf")
        self._frame = before.frame

    def aim(self, action: Action, spot: Spot | None) -> None:
        """Called as each action is about to be sent."""
        frame = self._context.pipeline.view.frame
        if self._begun and spot is not None:  # what came before it in the list may have changed the screen
            self.before = self._context.pipeline.view.against(None, self.before.params)
        self._begun = True
        clicks = isinstance(action, Click) and spot is not None and frame is not None
        self._touch = Touch(spot.point, frame.image) if clicks and spot and frame else None

    def see(self, moment: Moment) -> None:
        frame, last = moment.frame, self._frame
        if frame is None or last is None or frame.stamp != last.stamp:
            self._changed_at, self._frame = moment.time, frame
        if self._touch is not None and frame is not None:
            self._touch.see(moment.time, frame.image)

    def felt(self, sent: list[Sent]) -> bool | None:
        return self._touch.felt(sent[-1][2]) if self._touch and sent else None

    @property
    def _shade(self) -> float | None:
        return self._touch.shade if self._touch else None

    def remember(self, sent: list[Sent]) -> None:
        """Notes that these actions met the postcondition."""
        if sent:
            action, spot, _ = sent[-1]
            precedent = Precedent(
                without_secrets(action), spot.point if spot else None, self.felt(sent), self._shade
            )
            self._context.worked[self._identity] = self._context.worked[self._goal] = precedent
            self._context.failed.pop(self._identity, None)

    def remember_failure(self, evidence: Evidence, blame: Blame) -> None:
        earlier = evidence.failed_before
        arrived = evidence.receipt is not None and not evidence.receipt.never_arrived
        if arrived and (earlier is None or earlier.evidence != blame.evidence):
            self._context.failed[self._identity] = blame

    def evidence(self, sent: list[Sent], watch: Watch, **known: Any) -> Evidence:
        # Of several actions, the one whose receipt shows a fault speaks for them; else the last.
        flawed = [each for each in sent if each[2].refused or each[2].lost]
        evidence = Evidence(**known)
        for action, spot, receipt in (flawed or sent[-1:])[:1]:
            evidence = replace(evidence, action=action, spot=spot, receipt=receipt)
        return evidence if watch.verdict is None else self._judged(evidence, sent, watch, watch.verdict)

    def _judged(self, evidence: Evidence, sent: list[Sent], watch: Watch, seen: Seen) -> Evidence:
        old, new, worked = self.before.frame, seen.view.frame, self._context.worked
        were, dialogs = self.before.layout.own, self.before.layout.dialogs
        pressed = evidence.receipt.pressed if evidence.receipt else None
        pictures = (old.image, new.image) if old and new and old.size == new.size else None
        changes = [change.rect for change in seen.moment.changes() if not change.cosmetic]
        earlier = [
            rect
            for rect in changes
            if len(sent) > 1
            and pictures
            and not changed_pixels(*(each[rect.slices] for each in pictures)).any()
        ]
        return replace(
            evidence,
            traits=watch.expect.traits,
            wanted=self._wanted,
            pictures=pictures,
            sightings=tuple(
                (watch.origin.sightings.get(key), now) for key, now in seen.view.sightings.items()
            ),
            reactions=tuple(rect for rect in changes if rect not in earlier),
            led_up=bool(earlier),
            dialog=dialogs[-1] if dialogs else None,
            menus=tuple(each.rect for each in were if each.rect and each not in dialogs),
            opened=tuple(each.rect for each in seen.view.layout.own if each.rect and each not in were),
            felt=self.felt(sent),
            shade=self._shade,
            lively=self._lively,
            frozen=pressed is not None and self._changed_at <= pressed + CAPTURE_LAG and not changes,
            was_true=watch.judge.was_true and not self._only_reacted,
            worked_before=worked.get(self._identity),
            failed_before=self._context.failed.get(self._identity),
            worked_otherwise=None if self._only_reacted else worked.get(self._goal),
        )


def _moves_by_itself(context: RunContext) -> bool:
    """A moving scene or a clock. A caret is neither, since it stops blinking after a while."""
    now, answered = context.now, context.last_input + AFTER_INPUT
    for region in context.pipeline.motion.recent(now - SLOWEST_BEAT):
        if is_thin(region.rect):
            continue
        small = region.rect.width <= DIGITS[0] and region.rect.height <= DIGITS[1]
        going_on = region.time >= now - JUST_NOW and region.time - region.onset >= LONG_LIVED
        if region.idle or going_on or (small and region.onset > answered):
            return True
    return False
