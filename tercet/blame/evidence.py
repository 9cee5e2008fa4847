"""All that is known of a refuted action."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tercet.core.actions import Action, Click, Pointer, Scroll, Target
from tercet.core.elements import Element
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.core.ports import Window
from tercet.core.receipt import Receipt
from tercet.core.verdict import Basis, Cause, shown
from tercet.grounding.routes import Miss, Spot
from tercet.sensors.traits import Trait
from tercet.sensors.view import Sighting

LEAST_SHARE = 0.02  # by which a share must move to have changed; less is the edge of a highlight

# Harmless questions. Each one's answer goes into `Evidence.probes`, where None is "nobody could tell".
Probe = Literal[
    "ping",  # whether the window is alive
    "locate",  # the target as another route finds it: a Spot
    "controls",  # the elements that could be pressed on the frame before the action
    "read_again",  # in words, another reading that would meet the postcondition
    "what_if",  # "half" or "below zero": another amount of change that would meet it
    "message",  # the lines of text that have appeared
    "hover",  # how the program answers the pointer: a Hover
]


@dataclass(frozen=True, slots=True)
class Hover:
    """What moving the pointer about showed."""

    finding: Literal[
        "answers",  # the point lights up under the pointer
        "missed",  # it does now, and did not when it was clicked
        "elsewhere",  # something other than what the pointer was sent to lights up
        "deaf",  # other controls light up, and the point does not
        "nothing",  # no control lights up
        "frozen",  # not one pixel has changed since before the action
    ]
    rect: Rect | None = None  # what lit up, for "elsewhere"


@dataclass(frozen=True, slots=True)
class Precedent:
    """How a postcondition was met earlier in this run."""

    action: Action
    point: Point | None
    felt: bool | None
    shade: float | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    action: Action | None = None  # the last one that was sent, or tried
    receipt: Receipt | None = None
    spot: Spot | None = None
    precondition: str | None = None  # it was false, so nothing was sent
    miss: Miss | None = None  # the target was not found, so nothing was sent
    fails_if: str | None = None  # it came true
    traits: Trait = Trait.NONE  # those of the postcondition
    wanted: tuple[str, ...] = ()  # the texts in the postcondition and its parameters
    before: Mapping[str, Any] = field(default_factory=dict)
    after: Mapping[str, Any] = field(default_factory=dict)
    stored: frozenset[str] = frozenset()  # the sensors among those that read a store, and not the screen
    screen_agreed: bool = False  # what the postcondition asks of the screen came true
    store_agrees: bool | None = None  # what it asks of the stores is true
    pictures: tuple[Image, Image] | None = None  # before and after, if they are of one size
    sightings: tuple[tuple[Sighting | None, Sighting], ...] = ()  # before and after
    reactions: tuple[Rect, ...] = ()  # what changed, beyond hover and ambient motion
    led_up: bool = False  # more changed before it, by the actions that came first in its list
    dialog: Window | None = None  # one of the program's own, which was open before the action
    menus: tuple[Rect, ...] = ()  # those of its menus that were open then
    opened: tuple[Rect, ...] = ()  # its menus and dialogs that have opened since
    felt: bool | None = None  # the point showed the press; None if no frame fell within it
    shade: float | None = None  # the brightness at the point before the action, in levels of 255
    lively: bool = False  # something moved by itself until the action
    frozen: bool = False  # not one pixel has changed since the press
    was_true: bool = False  # for a while, after the action
    worked_before: Precedent | None = None  # the same action with the same postcondition
    worked_otherwise: Precedent | None = None  # the last action of any kind that met it
    failed_before: "Blame | None" = None  # the same action, when it last arrived
    probes: dict[Probe, Any] = field(default_factory=dict)

    @property
    def target(self) -> Target | None:
        return getattr(self.action, "target", None)

    @property
    def changed(self) -> list[str]:
        """The sensors of the postcondition that now have another value."""
        return [name for name, now in self.after.items() if self._differs(name, now)]

    def _differs(self, name: str, now: Any) -> bool:
        then = self.before.get(name)
        return then != now if name in self.stored else _differs(then, now)

    @property
    def changes(self) -> str:
        return ", ".join(f"{n} {shown(self.before[n])} -> {shown(self.after[n])}" for n in self.changed)

    @property
    def silent(self) -> bool:
        """Nothing came of it."""
        return not self.changed and not self.reactions

    @property
    def points(self) -> bool:
        return self.target is not None or isinstance(self.action, Click | Pointer | Scroll)

    @property
    def plain_click(self) -> bool:
        return isinstance(self.action, Click) and (self.action.button, self.action.count) == ("left", 1)

    @property
    def blind(self) -> bool:
        """It went to a bare point, where no route has seen the target."""
        bare = self.spot is not None and self.spot.route in ("coordinates", "grid")
        return bare and not isinstance(self.probes.get("locate"), Spot)

    @property
    def control(self) -> Element | None:
        """The smallest control or short text at the point."""
        return self.element_at(self.spot.point) if self.spot else None

    def element_at(self, point: Point) -> Element | None:
        under = [each for each in self.probes.get("controls") or () if each.rect.contains(point)]
        return min(under, key=lambda each: (not each.is_control, each.rect.area), default=None)

    @property
    def hover(self) -> str | None:
        answer: Hover | None = self.probes.get("hover")
        return None if answer is None else answer.finding


def _differs(then: Any, now: Any) -> bool:
    if then is None or now is None:
        return False
    return bool(abs(now - then) > LEAST_SHARE if isinstance(now, float) and 0 <= now <= 1 else now != then)


@dataclass(frozen=True, slots=True)
class Blame:
    cause: Cause
    basis: Basis
    evidence: str  # the rule's id
    because: str
