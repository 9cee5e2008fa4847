"""Gives each change to at most one of the actions whose verdicts overlap.

An action is outstanding until a change has been put down to it or its time is over. A change matches an
action if it makes the postcondition true, or would if `@` meant the frame just before the change. A change
that matches one outstanding action is that action's. One that matches several leaves them all undetermined.
"""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from tercet.core.actions import Action
from tercet.core.geometry import Rect
from tercet.sensors.measure import Undefined
from tercet.sensors.traits import Trait
from tercet.sensors.values import is_pending
from tercet.sensors.view import View
from tercet.verification.backlog import Backlog
from tercet.verification.judge import Finding
from tercet.verification.tracker import Moment
from tercet.verification.watch import Watch

GLIDE = 0.15  # seconds between two steps of one effect that is animated
DELAYS = 32  # from an input to its effect, that are remembered
FEWEST_DELAYS = 3  # that must all have been quick, for the program to count as quick
QUICK = 0.075  # seconds from the tick before an input to the frame with its effect: two ticks
LAG = 2.5  # times the delay that an older action would have had, for which a newer one's effect is awaited

CONTESTED = "the change that made it true could also be the effect of another action"
MIXED = "another action changed what it reads, so its own effect cannot be told"

Frames = tuple[View, dict["_Claim", Moment]]


@dataclass(slots=True, eq=False)
class _Claim:
    watch: Watch
    began: float  # the last tick before its input
    last: View  # the latest on which what it reads was defined
    values: dict[str, Any] | None = None  # of its sensors there
    holds: bool = False
    shown: tuple[View, Moment] | None = None  # the latest frame on which it held
    outstanding: bool = True
    has_change: bool = False  # a change that can only be its own has made it true
    contested: bool = False
    mixed: bool = False  # what it reads has changed, perhaps by another action
    lost_sight: bool = False  # it has been undefined since later input was sent
    overtaken: bool = False  # its change stood until a later action made the next
    steps: int = 0  # changes that were put down to it
    doubted_until: float = math.inf  # if no change of its own comes by then, it has had the contested one
    stepped: float = -math.inf  # when the last of them came

    def may_act(self, time: float) -> bool:
        if not self.outstanding:
            return self.steps > 1 and time - self.stepped <= GLIDE
        if time > self.doubted_until:
            return False
        sent = self.watch.judge.sent
        return self.watch.verdict is None or (sent is not None and time <= sent + self.watch.timing.respond)


@dataclass(slots=True, eq=False)
class _Change:
    """What one frame changed of what one action reads."""

    claim: _Claim
    names: set[str]
    places: list[Rect]
    turned: bool  # its postcondition has become true
    matches: bool
    related: list["_Change"] = field(default_factory=list)


class Overlap:
    def __init__(self) -> None:
        self._claims: list[_Claim] = []
        self._unjudged: deque[tuple[float, Action | None]] = deque(maxlen=256)  # other input meanwhile
        self._backlog: Backlog[Frames] = Backlog()
        self._delays: deque[tuple[tuple[Action, ...], float]] = deque(maxlen=DELAYS)
        self._read_until = -math.inf

    def __len__(self) -> int:
        """How many actions may still be judged, or still have an effect."""
        return len(self._claims)

    @property
    def watches(self) -> list[Watch]:
        return [claim.watch for claim in self._claims]

    def has_just_changed(self, now: float) -> bool:
        """An effect that goes on over several frames shows that only on the next one."""
        return any(claim.stepped >= now for claim in self._claims)

    def is_in_doubt(self, actions: tuple[Action, ...], now: float) -> bool:
        """Whether these actions should wait a moment, to see if the last of their kind has still to act."""
        alike = (claim for claim in self._claims if claim.watch.tracker.actions == actions)
        return any(
            math.isfinite(each.doubted_until) and each.outstanding and each.may_act(now) for each in alike
        )

    def input_began(self, now: float, watch: Watch | None, action: Action | None) -> None:
        if watch is None or not watch.postcondition.overlaps:
            self._unjudged.extend([(now, action)] * bool(self._claims))
        elif watch not in self.watches:
            self._claims.append(_Claim(watch, now, watch.before))

    def withdraw(self, watch: Watch) -> None:
        """Its input is known not to have arrived."""
        self._claims = [claim for claim in self._claims if claim.watch is not watch]

    def see(self, view: View, moments: dict[Watch, Moment]) -> None:
        """Takes a frame after the watches have, and gives them the verdicts that it allows."""
        if not self._claims:
            return
        self._backlog.push(
            (view, {each: moments[each.watch] for each in self._claims if each.watch in moments})
        )
        self._read_until = max(self._backlog.drain(self._read), default=self._read_until)
        for claim in self._claims:
            if claim.watch.verdict is None and claim.watch.judge.sent is not None:
                self._decide(claim)
        self._claims = [
            each
            for each in self._claims
            if each.watch.verdict is None
            or each.may_act(self._read_until)
            or self._read_until - each.stepped <= GLIDE
        ]

    def _decide(self, claim: _Claim) -> None:
        watch, found = claim.watch, claim.watch.proposed
        if found is not None and found.finding.time > self._read_until:
            return
        if found is not None and found.finding.failed:
            watch.verdict = found
        elif claim.contested:
            watch.end("overlapped", CONTESTED)
        elif claim.overtaken and claim.shown is not None:
            watch.conclude(Finding("confirmed", claim.shown[1].time), *claim.shown)
        elif found is not None:
            outcome = found.finding.outcome
            unearned = (
                outcome == "confirmed" and not claim.has_change and (claim.mixed or not watch.may_hold_before)
            )
            undone = claim.has_change and watch.is_followed
            if unearned or (outcome == "refuted" and (claim.mixed or claim.lost_sight or undone)):
                watch.end("overlapped", MIXED)
            else:
                watch.verdict = found

    def _read(self, frames: Frames) -> float | None:
        """The frame's time, or None while its readings are under way."""
        view, moments = frames
        claims = [claim for claim in self._claims if claim in moments and claim.began < view.time]
        readings = [_reading(claim, view, moments[claim]) for claim in claims]
        if None in readings:
            return None
        changes = []
        for claim, (seen, values, holds, stepped) in zip(claims, filter(None, readings), strict=True):
            if isinstance(holds, Undefined):
                claim.lost_sight |= claim.watch.is_followed
                continue
            before = claim.values or {}
            if names := {name for name, now in values.items() if _differs(before.get(name), now)}:
                turned = holds and not claim.holds
                changes.append(_Change(claim, names, _places(claim, seen), turned, turned or stepped))
                # What comes into view after other input, such as the next piece, may be another thing.
                claim.contested |= claim.lost_sight and turned and not claim.has_change
            claim.last, claim.values = view, values
        for change in changes:
            change.related = [other for other in changes if other is not change and _related(change, other)]
        acted = self._attribute(changes, view.time)
        for claim, (seen, _, holds, _) in zip(claims, filter(None, readings), strict=True):
            if claim.has_change and claim.holds and holds is not True:
                # Any later action may take it out of view, but only a related one can make it false.
                later = [each for each in acted if each.claim.began > claim.began]
                related = (other.claim is claim for each in later for other in each.related)
                claim.overtaken |= any(related) if holds is False else bool(later)
            if not isinstance(holds, Undefined):
                claim.holds = holds
                claim.shown = (seen, moments[claim]) if holds and not claim.overtaken else claim.shown
        return view.time

    def _attribute(self, changes: list[_Change], time: float) -> list[_Change]:
        """Returns those of the changes that their actions may have made."""
        able = [each for each in changes if each.matches and each.claim.may_act(time)]
        settled: list[_Claim] = []
        for change in changes:
            claim, others = change.claim, [each.claim for each in able if each in change.related]
            unjudged = [action for at, action in self._unjudged if claim.began <= at < time]
            if change not in able:
                unexplained = any(each.claim.may_act(time) for each in change.related) and len(others) != 1
                claim.mixed |= bool(unjudged or unexplained or (claim.has_change and others))
                if change.matches and not others and claim.steps:
                    claim.steps, claim.stepped = claim.steps + 1, time
            elif others or (
                claim.outstanding and any(each in (None, *claim.watch.tracker.actions) for each in unjudged)
            ):
                claim.contested |= not claim.has_change
                settled += self._accounted([claim, *others], time)
            else:
                if claim.outstanding and not claim.contested:
                    self._delays.append((claim.watch.tracker.actions, time - claim.began))
                claim.has_change |= change.turned and not claim.contested
                claim.mixed |= not claim.has_change and bool(change.related or unjudged)
                claim.steps, claim.stepped = claim.steps + 1, time
                settled += [claim]
        for claim in settled:
            claim.outstanding = False
        return able

    def _accounted(self, rivals: list[_Claim], time: float) -> list[_Claim]:
        """Those of the rivals for one change that are outstanding no longer. All stay undetermined.

        One has had its effect, so the oldest is let off, since the others could act for longer. In a steady
        stream of input, that doubt would pass from each action to the next for ever. But if the program has
        always answered quickly, and did so for the newest, then either the others came to nothing or it has
        begun to lag, and a short pause tells which.
        """
        *older, newest = sorted(rivals, key=lambda claim: claim.began)
        if not older:
            return []
        known = [seconds for actions, seconds in self._delays if actions == newest.watch.tracker.actions]
        if len(known) < FEWEST_DELAYS or max(*known, time - newest.began) > QUICK:
            return older[:1]
        newest.doubted_until = time + LAG * (time - older[-1].began)
        return older


def _reading(claim: _Claim, view: View, moment: Moment) -> tuple[View, dict[str, Any], Any, bool] | None:
    """The view, the sensors, the postcondition, and whether that holds against the frame before."""
    watch = claim.watch
    expect, params = watch.expect, watch.origin.params
    if claim.values is None:
        first = watch.before.against(watch.origin, params, watch.before.signs)
        values, holds = expect.terms(first), expect.evaluate(first)
        if is_pending(holds, *values.values()):
            return None
        claim.values, claim.holds = values, holds is True
    seen = view.against(watch.origin, params, moment)
    values, holds, stepped = expect.terms(seen), expect.evaluate(seen), False
    if is_pending(holds, *values.values()):
        return None
    if Trait.EARLIER_VALUE in expect.traits and any(
        _differs(claim.values.get(n), v) for n, v in values.items()
    ):
        stepped = expect.evaluate(view.against(claim.last.against(None, params), params, moment))
    return None if is_pending(stepped) else (seen, values, holds, stepped is True)


def _differs(then: Any, now: Any) -> bool:
    return not isinstance(now, Undefined) and (isinstance(then, Undefined) or then != now)


def _places(claim: _Claim, seen: View) -> list[Rect]:
    expect = claim.watch.expect
    if Trait.REACTION in expect.traits and seen.frame is not None:
        return [seen.frame.rect]
    return [*(rect for _, rect in expect.regions(seen)), *(each.rect for each in seen.sightings.values())]


def _related(one: _Change, other: _Change) -> bool:
    """Whether the two may be one change, seen by different sensors."""
    watches = one.claim.watch, other.claim.watch
    return (
        bool(one.names & other.names)
        or watches[0].tracker.actions == watches[1].tracker.actions
        or all(Trait.SAMPLED in watch.expect.traits for watch in watches)
        or any(here.overlap(there) for here in one.places for there in other.places)
    )
