"""Collects the evidence around one action: before it, while it is sent, and at its verdict."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tercet.blame.evidence import Blame, Evidence, Precedent, Sought
from tercet.blame.looks import PressTracker, digest, is_same_state
from tercet.core.actions import Action, Click, describe
from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.receipt import Receipt
from tercet.core.recent import Recent
from tercet.grounding.routes import Spot
from tercet.sensors.difference import changed_pixels
from tercet.sensors.measure import Search, Undefined
from tercet.sensors.program import Expression
from tercet.sensors.traits import Trait
from tercet.sensors.view import View
from tercet.verification.classifier import SLOWEST_BEAT
from tercet.verification.postcondition import Postcondition
from tercet.verification.shapes import is_thin
from tercet.verification.tracker import Moment
from tercet.verification.verifier import Verifier
from tercet.verification.watch import Seen, Watch

LONG_LIVED = 0.4  # seconds that a motion has lasted; less is a highlight's fade
TRANSITION = 1.5  # seconds that a page may take to load or to scroll
YOUNG = 3.0  # seconds; after less watching than this, old motion cannot be told from new
JUST_NOW = 0.25  # seconds before the action at which that motion was still going on
DIGITS = (48, 40)  # pixels; the most that changes when a clock's seconds turn over
AFTER_INPUT = 0.3  # seconds in which a change is the last input's effect
CAPTURE_LAG = 0.02  # seconds after a press within which a picture still shows what came before it
APPROACH_FRAMES = 8  # new frames that are kept while the pointer moves to its target
MOST_AREAS = 8  # of a postcondition, that are looked at
REMEMBERED = 2048  # actions and postconditions


class Delivery(NamedTuple):
    """One action that was sent, or refused."""

    action: Action
    spot: Spot | None
    receipt: Receipt


class History:
    """How earlier actions of the run went."""

    def __init__(self) -> None:
        self.worked: Recent[str, Precedent] = Recent(REMEMBERED)  # how postconditions have been met
        self.failed: Recent[str, Blame] = Recent(REMEMBERED)  # why actions last failed, until they work
        self.failures: Recent[str, int] = Recent(REMEMBERED)  # of each postcondition, in a row


class EvidenceCollector:
    def __init__(
        self, verifier: Verifier, history: History, postcondition: Postcondition, actions: tuple[Action, ...]
    ) -> None:
        expect, params = postcondition.expect, postcondition.params
        self.before = verifier.pipeline.snapshot(params)
        self.deliveries: list[Delivery] = []
        self._pipeline, self._history = verifier.pipeline, history
        given = sorted((name, str(value)) for name, value in params.items())  # quoted, for the scrubber
        self._goal = f"{expect.text} {given if expect.compiled.needs else ''}"
        self._identity = f"{describe(actions)} {expect.text}"
        self._was_animated = bool(actions) and _moves_by_itself(verifier)
        self._press: PressTracker | None = None
        self._changed_at = float("-inf")
        self._frame = self.before.frame
        self._approach: list[tuple[float, Frame]] = []
        self._sent = 0  # deliveries before the action that is under way

    @property
    def failures(self) -> int:
        """How often in a row the postcondition has failed. This action counts after `remember_failure`."""
        return self._history.failures.get(self._goal) or 0

    @property
    def at_the_press(self) -> Frame | None:
        """The last frame before the press, if the screen changed while the pointer went to its target."""
        pressed = self.deliveries[-1].receipt.pressed if self.deliveries else None
        frames = (
            frame for time, frame in reversed(self._approach) if pressed is not None and time <= pressed
        )
        return next(frames, None)

    @property
    def felt(self) -> bool | None:
        """Whether the control under the pointer looked pressed during the last click."""
        return self._press.felt(self.deliveries[-1].receipt) if self._press and self.deliveries else None

    def aim(self, action: Action, spot: Spot | None) -> None:
        """Called as each action is about to be sent."""
        view = self._pipeline.view
        if self.deliveries and spot is not None:  # those before it in the list may have changed the screen
            self.before = view.against(None, self.before.params)
        self._approach, self._sent = [], len(self.deliveries)
        clicks = isinstance(action, Click)
        self._press = PressTracker(spot.point, view.frame.image) if clicks and spot and view.frame else None

    def see(self, moment: Moment) -> None:
        frame, last = moment.frame, self._frame
        if frame is None or last is None or frame.stamp != last.stamp:
            self._changed_at, self._frame = moment.time, frame
            if (
                self._press
                and frame
                and self._sent == len(self.deliveries)
                and len(self._approach) < APPROACH_FRAMES
            ):
                self._approach.append((moment.time, frame))
        if self._press is not None and frame is not None:
            self._press.see(moment.time, frame.image)

    def remember_success(self) -> None:
        self._approach.clear()
        if self.deliveries:
            action, spot, _ = self.deliveries[-1]
            precedent = Precedent(action, spot.point if spot else None, self.felt, self._shade, self._state)
            self._history.worked[self._identity] = self._history.worked[self._goal] = precedent
            self._history.failed.pop(self._identity, None)
            self._history.failures.pop(self._goal, None)

    def remember_failure(self, evidence: Evidence, blame: Blame) -> None:
        earlier = evidence.failed_before
        self._approach.clear()
        arrived = evidence.receipt is not None and not evidence.receipt.never_arrived
        if arrived:
            self._history.failures[self._goal] = self.failures + 1
        if arrived and (earlier is None or earlier.evidence != blame.evidence):
            self._history.failed[self._identity] = blame

    def evidence(self, watch: Watch, known: Evidence) -> Evidence:
        """Adds what the receipts and the frames show to the evidence that is already `known`."""
        # Of several actions, the first whose receipt shows a fault is blamed, or else the last.
        flawed = [
            each
            for each in self.deliveries
            if each.receipt.refused or each.receipt.lost or each.receipt.overheld
        ]
        for action, spot, receipt in (flawed or self.deliveries[-1:])[:1]:
            known = replace(known, action=action, spot=spot, receipt=receipt)
        return known if watch.verdict is None else self._judged(known, watch, watch.verdict)

    @property
    def _shade(self) -> float | None:
        return self._press.shade if self._press else None

    @property
    def _state(self) -> str | None:
        return digest(self.before.frame.image) if self.before.frame else None

    def _judged(self, evidence: Evidence, watch: Watch, seen: Seen) -> Evidence:
        old, new, worked = self.before.frame, seen.view.frame, self._history.worked
        were, dialogs = self.before.layout.own, self.before.layout.dialogs
        expect, fails_if = watch.postcondition.expect, watch.postcondition.fails_if
        pressed = evidence.receipt.pressed if evidence.receipt else None
        pictures = (old.image, new.image) if old and new and old.size == new.size else None
        changes = [change.rect for change in seen.moment.changes() if not change.cosmetic]
        earlier = [
            rect
            for rect in changes
            if len(self.deliveries) > 1
            and pictures
            and not changed_pixels(*(each[rect.slices] for each in pictures)).any()
        ]
        areas = tuple(_areas(seen.view, expect))
        needed = {name for name, _ in expect.compiled.needs}
        wanted = (
            *expect.literals,
            *(str(value) for name, value in self.before.params.items() if name in needed),
        )
        same = worked.get(self._identity)
        return replace(
            evidence,
            traits=expect.traits,
            wanted=wanted,
            sought=tuple(_sought(seen, wanted, expect.traits)),
            fails_if=fails_if.text if seen.finding.failed and fails_if else None,
            stored=expect.compiled.stored,
            screen_agreed=watch.sources.screen_agreed,
            store_agrees=watch.sources.store_agrees(seen.view),
            pictures=pictures,
            sightings=tuple(
                (watch.origin.sightings.get(key), now) for key, now in seen.view.sightings.items()
            ),
            reactions=tuple(rect for rect in changes if rect not in earlier),
            led_up=bool(earlier),
            dialog=dialogs[-1] if dialogs else None,
            menus=tuple(each.rect for each in were if each.rect and each not in dialogs),
            opened=tuple(each.rect for each in seen.view.layout.own if each.rect and each not in were),
            felt=self.felt,
            shade=self._shade,
            was_animated=self._was_animated,
            frozen=pressed is not None and self._changed_at <= pressed + CAPTURE_LAG and not changes,
            was_true=watch.judge.was_true and not expect.only_reacted,
            areas=areas,
            retitled=self.before.layout.titles != seen.view.layout.titles,
            in_the_same_state=same is not None and is_same_state(same.state, self._state),
            failures=self.failures,
            worked_before=same,
            failed_before=self._history.failed.get(self._identity),
            worked_otherwise=None if expect.only_reacted else worked.get(self._goal),
        )


def _areas(view: View, expect: Expression) -> Iterator[Rect]:
    for area in expect.compiled.areas[:MOST_AREAS]:
        sides = area.sides(view)
        if isinstance(sides, tuple) and min(sides[2:]) > 0 and not isinstance(view.fit, Undefined):
            yield view.fit.rect(Rect(*map(round, sides)))


def _sought(seen: Seen, wanted: tuple[str, ...], traits: Trait) -> Iterator[Sought]:
    """`wanted` also holds the texts that say where to look, such as a field's label."""
    view, places = seen.view, " ".join(seen.values)
    compared = [text for text in wanted if f'"{text}"' not in places and text not in seen.values.values()]
    for key, now in view.sightings.items():
        if isinstance(now.result, str) or Trait.READS_NUMBER in now.traits:
            yield from (Sought(text, now.rect, searched=False) for text in compared)
        elif isinstance(now.result, Search) and not now.result.matches:
            text = dict(key[1:]).get("text") if isinstance(key, tuple) else key.text
            yield from [Sought(text, now.rect, searched=True)] if text else ()
    for text in wanted if Trait.READS_WINDOWS in traits else ():
        if not any(text.casefold() in title.casefold() for title in view.layout.titles or ()):
            yield Sought(text, None, searched=True)


def _moves_by_itself(verifier: Verifier) -> bool:
    """Whether there is an animation or a clock. A caret does not count, since it may stop blinking."""
    now, answered = verifier.pipeline.now, verifier.last_input + AFTER_INPUT
    young = now - verifier.pipeline.watching_since < YOUNG
    for region in verifier.pipeline.motion.recent(now - SLOWEST_BEAT):
        if is_thin(region.rect):
            continue
        # Before it has been watched for two beats, a clock shows as one small change.
        small = young and region.rect.width <= DIGITS[0] and region.rect.height <= DIGITS[1]
        lasted = region.time - region.onset
        going_on = region.time >= now - JUST_NOW and lasted >= (LONG_LIVED if young else TRANSITION)
        beating = region.idle and region.time >= now - (region.period or SLOWEST_BEAT) - JUST_NOW
        if beating or going_on or (small and region.onset > answered):
            return True
    return False
