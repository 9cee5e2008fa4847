"""A verdict's changes. All that they need is noted at the verdict, and read only when someone asks."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from operator import attrgetter

import cv2
import numpy as np

from tercet.core.actions import Action, Move, Press, Scroll, Type
from tercet.core.changes import NOT_KEPT, Change
from tercet.core.errors import TercetError
from tercet.core.frame import TILE, Frame
from tercet.core.geometry import Point, Rect
from tercet.core.ports import Layout
from tercet.core.receipt import Receipt
from tercet.core.secrets import Secrets
from tercet.core.stand_ins import is_replaced
from tercet.core.verdict import Judged
from tercet.perception.changes import Difference, Scene, compare
from tercet.perception.elements import ElementReader
from tercet.perception.messages import first_message, is_sentence
from tercet.perception.page import PageReader
from tercet.perception.recogniser import Recogniser
from tercet.sensors.view import View
from tercet.verification.background import Background
from tercet.verification.watch import Watch

PAGING_KEYS = frozenset({"page_up", "page_down", "home", "end"})
IN_A_FIELD = ("changed", "appeared", "vanished", "moved", "redrawn")
FIELD_REACH = 16  # pixels above and below the point at which a field was pressed

_LABELS, _FIELDS, _TABLES = map(attrgetter, ("page.labels", "fields", "tables"))
_reading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Observed:
    """The screen before an action and at its verdict."""

    before: Frame | None
    after: Frame | None
    layouts: tuple[Layout, Layout]
    background: Background
    hovered: Frame | None = None  # with the pointer at rest on its target
    pointer: Point | None = None  # where it was before

    @classmethod
    def by(cls, watch: Watch, view: View) -> "Observed":
        """As of this view. It copies no picture, so it is cheap enough for the tick."""
        tracker, before = watch.tracker, watch.before
        hovered = None if watch.hovered_at is None else tracker.before
        unknown = view.frame is None and view.layout.titles is None  # as past the end of a recording
        layouts = before.layout, before.layout if unknown else view.layout
        return cls(before.frame, view.frame, layouts, tracker.background(), hovered, tracker.pointer_before)

    def changes(self, actions: Sequence[Action], reader: ElementReader | None = None) -> tuple[Change, ...]:
        """With their texts as they are on the screen, secrets included. A runtime may bring its `reader`."""
        frames = [None if each is None or each.blank else each for each in (self.before, self.after)]
        with nullcontext() if reader else _reading:
            before, after = ((reader or _reader()).of(each.image) if each else None for each in frames)
            scenes = Scene(before, self.layouts[0]), Scene(after, self.layouts[1])
            changes = compare(*scenes, self._difference(actions))
        blanked = self.before and self.after and self.before.blank != self.after.blank
        return (
            (*changes, Change("redrawn", None, None, self.after.rect)) if self.after and blanked else changes
        )

    def _difference(self, actions: Sequence[Action]) -> Difference:
        background = self.background
        pointers = tuple(filter(None, (self.pointer, background.pointer and background.pointer.centre)))
        scrolling = any(
            isinstance(each, Scroll) or (isinstance(each, Press) and each.keys[-1] in PAGING_KEYS)
            for each in actions
        )
        hovering = bool(actions) and all(isinstance(each, Move) for each in actions)
        if self.before is None or self.after is None:
            return Difference((), (), pointers)
        patches = background.patches(self.before, self.after)
        drawn = [each.rect for each in patches if not each.cosmetic]
        if self.hovered is not None:  # what differs from that frame too is no hover, and the rest is
            since = background.patches(self.hovered, self.after, hovered=True)
            patches = [each for each in patches if any(each.rect.overlap(other.rect) for other in since)]
            real = [each.rect for each in since if not each.cosmetic]
            drawn = [each.rect for each in patches if any(map(each.rect.overlap, real))]
        tinted = tuple(each.rect for each in patches if each.rect not in drawn)
        return Difference(tuple(drawn), tinted, pointers, background.prompt, scrolling, hovering)

    def outline(self) -> tuple[Change, ...]:
        """What can be said without a look at the pixels: the box of the tiles that were drawn on."""
        before, after = self.before, self.after
        if before is None or after is None or before.size != after.size:
            return unknown_changes()
        box = Rect(
            *(side * TILE for side in cv2.boundingRect((before.stamps != after.stamps).view(np.uint8)))
        )
        same = not box.area and self.layouts[0] == self.layouts[1]
        return () if same else unknown_changes(box.overlap(after.rect))


def unknown_changes(rect: Rect | None = None) -> tuple[Change, ...]:
    """An empty tuple would say that nothing happened."""
    return (Change("redrawn", None, None, rect or Rect(0, 0, 0, 0), NOT_KEPT),)


@cache
def _reader() -> ElementReader:
    """One for the process, apart from any runtime's, so that asking never delays a tick or a locator."""
    return ElementReader(PageReader(Recogniser(None)))


def read_in_stages(before: Frame | None, after: Frame, layout: Layout) -> Iterator[object]:
    """Works out what `changes` will ask of these frames, the most needed first. It may be left undone."""
    stages = [(each, _LABELS) for each in (before, after) if each is not None]
    # Tables are slow to find, and what lies behind a menu or a dialog seldom changes.
    if before is not None and before is not after and not layout.own:
        stages += [(after, _FIELDS), (before, _FIELDS), (after, _TABLES)]
    for frame, part in stages:
        with _reading:
            found = None if frame.blank else part(_reader().of(frame.image))
        yield found


class LiveChanges:
    """The source of one verdict's changes. `recorded` finds them again once the frames are given up."""

    def __init__(
        self,
        observed: Observed | None,
        secrets: Secrets,
        recorded: Callable[[Judged], tuple[Change, ...]] | None = None,
    ) -> None:
        self._observed, self._secrets, self._recorded = observed, secrets, recorded
        self._found: tuple[Change, ...] | None = None
        self._outline: tuple[Change, ...] = ()  # for when there are no frames anywhere

    def changes(self, verdict: Judged) -> tuple[Change, ...]:
        observed = self._observed  # first, since another thread gives it up once it has found them
        if self._found is None:
            self._found = observed.changes(verdict.actions) if observed else self._found_again(verdict)
            self._observed = None
        return without_secrets(self._found, secret_inputs(verdict), self._secrets)

    def without_frames(self) -> "LiveChanges":
        observed = self._observed
        if observed is None:
            return self
        light = LiveChanges(None, self._secrets, self._recorded)
        light._outline = observed.outline()
        return light

    def _found_again(self, verdict: Judged) -> tuple[Change, ...]:
        with suppress(TercetError):  # the recording has stopped, or has been removed
            return self._recorded(verdict) if self._recorded else self._outline
        return self._outline


def without_secrets(
    changes: Sequence[Change], typed: Sequence[Receipt], secrets: Secrets
) -> tuple[Change, ...]:
    """Leaves out the fields that took a secret, now (`typed`) or earlier, and scrubs all other texts."""
    pairs = ((each, each.with_texts(secrets.reading)) for each in changes if not may_show(each, typed))
    return tuple(
        clean
        for each, clean in pairs
        if each.kind != "changed" or (clean.before, clean.after) == (each.before, each.after)
    )


def secret_inputs(verdict: Judged) -> list[Receipt]:
    return [
        each
        for each in verdict.receipts
        if isinstance(each.action, Type) and (each.action.secret or is_replaced(each.action.text))
    ]


def may_show(change: Change, typed: Sequence[Receipt]) -> bool:
    """Whether it may be a secret that was just typed, however it was read. That may have gone anywhere."""
    if not typed or change.kind not in IN_A_FIELD:
        return False
    points, rect, text = [each.aimed for each in typed], change.rect.grown(FIELD_REACH), change.text or ""
    if any(point is not None and rect.y <= point.y < rect.bottom for point in points):
        return True
    return None in points and not (change.kind == "appeared" and (is_sentence(text) or _is_message(text)))


def _is_message(text: str) -> bool:
    return " " in text and first_message([text]) is not None
