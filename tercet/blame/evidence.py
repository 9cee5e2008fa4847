"""All that is known of a refuted action."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tercet.blame.messages import halt_among
from tercet.core.actions import Action, Click, Pointer, Press, Scroll, Target
from tercet.core.changes import Change
from tercet.core.elements import TOGGLES, Element
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.core.ports import Window
from tercet.core.receipt import Receipt
from tercet.core.verdict import Basis, Cause, shown
from tercet.grounding.routes import Miss, Spot
from tercet.sensors.traits import Trait
from tercet.sensors.view import Sighting

LEAST_SHARE = 0.02  # by which a share must move to have changed; less is the edge of a highlight
DIMMED = 0.8  # of its brightness; hover darkens a control by less, and a backdrop by more
AGAIN_AND_AGAIN = 3  # failures in a row of one postcondition
ARROWS = frozenset({"up", "down", "left", "right"})

# Harmless questions. Each one's answer goes into `Evidence.probes`, where None is "nobody could tell".
Probe = Literal[
    "ping",  # whether the window is alive
    "locate",  # the target as another route finds it, or where it had moved to by the press: a Spot
    "look_alike",  # the element that is much like a target that was not found
    "controls",  # the elements that could be pressed on the frame before the action
    "board",  # whether the point lies in one of many squares of one size
    "read_again",  # in words, another reading that would meet the postcondition
    "what_if",  # "half" or "below zero": another amount of change that would meet it
    "changes",  # what is now on the screen that was not before: a Survey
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


class Survey(NamedTuple):
    changes: tuple[Change, ...]
    # Those whose numbers would meet the postcondition, each with the place that was read instead.
    would_do: tuple[tuple[Change, Rect], ...] = ()


class Sought(NamedTuple):
    """A text that the postcondition asks for and has not got."""

    text: str
    rect: Rect | None  # where it looked; None for the titles of windows
    searched: bool  # as a part of all that is there, and not as the whole of it


@dataclass(frozen=True, slots=True)
class Precedent:
    """How a postcondition was met earlier in this run."""

    action: Action
    point: Point | None
    felt: bool | None
    shade: float | None = None
    state: str | None = None  # the screen before it, as `looks.digest` gives it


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
    sought: tuple[Sought, ...] = ()
    before: Mapping[str, Any] = field(default_factory=dict)
    after: Mapping[str, Any] = field(default_factory=dict)
    stored: frozenset[str] = frozenset()  # the sensors among those that read a store, and not the screen
    screen_agreed: bool = False  # what the postcondition asks of the screen came true
    store_agrees: bool | None = None  # what it asks of the stores is true
    pictures: tuple[Image, Image] | None = None  # before and after, if they are of one size
    sightings: tuple[tuple[Sighting | None, Sighting], ...] = ()  # before and after
    reactions: tuple[Rect, ...] = ()  # what changed, beyond hover and ambient motion
    led_up: bool = False  # earlier actions of the same list changed the screen
    dialog: Window | None = None  # one of the program's own, which was open before the action
    menus: tuple[Rect, ...] = ()  # those of its menus that were open then
    opened: tuple[Rect, ...] = ()  # its menus and dialogs that have opened since
    felt: bool | None = None  # the control looked pressed; None if no frame fell within the press
    shade: float | None = None  # the brightness at the point before the action, in levels of 255
    areas: tuple[Rect, ...] = ()  # the rectangles that the postcondition reads
    retitled: bool = False  # a window has come, gone or changed its title
    unexplained: bool = False  # something changed that may or may not be the action's doing
    in_the_same_state: bool = False  # the screen was as when the same action worked
    failures: int = 0  # of this postcondition, in a row until now
    was_animated: bool = False  # something moved by itself until the action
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
        """No sensor changed, and nothing on the screen reacted."""
        return not self.changed and not self.reactions

    @property
    def points(self) -> bool:
        return self.target is not None or isinstance(self.action, Click | Pointer | Scroll)

    @property
    def plain_click(self) -> bool:
        return isinstance(self.action, Click) and (self.action.button, self.action.count) == ("left", 1)

    @property
    def at_bare_point(self) -> bool:
        """The action went to plain coordinates or to an offset, so nothing shows that its target is there."""
        bare = self.spot is not None and self.spot.route in ("coordinates", "grid")
        return self.offset is not None or (bare and not isinstance(self.probes.get("locate"), Spot))

    @property
    def offset(self) -> Point | None:
        """The target's offset, if that leads off what was found."""
        spot, target = self.spot, self.target
        return target.offset if spot and target and spot.rect and not spot.rect.contains(spot.point) else None

    @property
    def usual_click(self) -> bool:
        """It is a single left click, or the kind of click that has met this postcondition before."""
        known = self.worked_otherwise
        if known and isinstance(known.action, Click) and isinstance(self.action, Click):
            return self.is_like(known)
        return self.plain_click

    def is_like(self, known: Precedent) -> bool:
        """Whether that differs from this action only in its place or its direction."""
        one, other = self.action, known.action
        if isinstance(one, Click) and isinstance(other, Click):
            return (one.button, one.count) == (other.button, other.count)
        if isinstance(one, Press) and isinstance(other, Press):
            return one.keys == other.keys or ARROWS.issuperset((*one.keys, *other.keys))
        return type(one) is type(other)

    @property
    def seen(self) -> tuple[Change, ...]:
        survey: Survey | None = self.probes.get("changes")
        return survey.changes if survey else ()

    @property
    def seen_beyond_focus(self) -> bool:
        """Something changed on the screen, apart from a move of the focus."""
        if self.probes.get("changes") is None or not (self.reactions or self.retitled):
            return bool(self.reactions or self.opened)
        return any(each.kind != "state" or each.after != "focused" for each in self.seen)

    @property
    def dimmed(self) -> bool:
        """The target is darker than when it last worked, as behind a web page's modal dialog."""
        was = self.worked_before and self.worked_before.shade
        dark = bool(was) and self.shade is not None and self.shade < DIMMED * (was or 0)
        return dark and self.silent and not self.felt

    @property
    def on_canvas(self) -> bool:
        """The same click has worked without looking pressed, as on a canvas, which has no controls."""
        return self.worked_before is not None and not self.worked_before.felt

    @property
    def halted(self) -> str | None:
        """The words by which the screen said that a game is paused or over."""
        return halt_among(each.text for each in self.probes.get("controls") or ())

    @property
    def alive(self) -> bool:
        """It answers a ping; or, where nobody can ping it, it has drawn since the press, if only a caret."""
        return bool(self.probes.get("ping")) or not self.frozen or self.hover not in (None, "frozen")

    @property
    def dialog_rect(self) -> Rect | None:
        return self.dialog.rect if self.dialog else None

    @property
    def on_tile(self) -> bool:
        """The point lies on a piece or a square of a board, and not on a check box."""
        control = self.control
        labelled = control is not None and control.role in TOGGLES and len(control.text or "") > 1
        return bool(self.probes.get("board")) and not labelled

    @property
    def on_words(self) -> bool:
        """The point lies on or between plain texts, which did not show the press."""
        return bool(self.probes.get("controls")) and not (self.on_control or self.on_tile or self.felt)

    @property
    def on_control(self) -> bool:
        return self.control is not None and self.control.is_control and not self.on_tile

    def is_field(self, rect: Rect) -> bool:
        """Whether that lies in a text box or a drop-down."""
        fields = (
            each.rect for each in self.probes.get("controls") or () if each.role in ("textbox", "combobox")
        )
        return any(each.grown(4).encloses(rect) for each in fields)

    def is_about(self, area: Rect | None) -> bool:
        """Whether the postcondition reads something there that was to be seen before the action."""
        for then, now in self.sightings if area else ():
            found = [each.rect for each in getattr(then and then.result, "matches", ())]
            if area and any(map(area.encloses, found or [now.rect])):
                return True
        return False

    @property
    def control(self) -> Element | None:
        """The smallest control or short text at the point."""
        return self.element_at(self.spot.point) if self.spot else None

    def element_at(self, point: Point) -> Element | None:
        """Inside a dialog or a menu, only its own elements count, and not a larger pane behind it."""
        popups = (*self.menus, *filter(None, [self.dialog_rect]))
        front = [each.grown(2) for each in popups if each.contains(point)]
        under = [
            each
            for each in self.probes.get("controls") or ()
            if each.rect.contains(point) and (not front or any(rect.encloses(each.rect) for rect in front))
        ]
        return min(
            under,
            key=lambda each: (each.enabled is not False, not each.is_control, each.rect.area),
            default=None,
        )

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
    evidence: str  # the id of the clue that weighed most
    because: str
