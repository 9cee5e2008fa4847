"""The one place where input is sent. It checks the guards before each press, and writes the receipts."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Protocol

from tercet.core.actions import Action, Look, Scroll
from tercet.core.errors import PortError
from tercet.core.geometry import IDENTITY, Point
from tercet.core.guards import Guards
from tercet.core.keys import MODIFIERS, key_name
from tercet.core.ports import Hands, Windows
from tercet.core.receipt import Receipt
from tercet.reflex.monitor import POINTER_SLACK, InputMonitor
from tercet.reflex.strokes import COMMAND_KEY, Stroke, strokes_of

# Seconds. Keys begin to repeat, and a click becomes a long press, after about half a second.
LATE_RELEASE = 0.4


class Connection(Protocol):
    """What remote Hands send on. Their optional `connection()` gives it, or raises if no action may begin."""

    failure: str | None  # why it has ended

    def sync(self) -> Callable[[], bool]:
        """Gives a test of whether the server has taken all that was sent, and the picture has caught up."""


@dataclass(slots=True, eq=False)
class _Delivery:
    number: int
    receipt: Receipt
    strokes: Iterator[Stroke]
    urgent: bool
    next: Stroke | None = None
    due: float | None = None  # None until it has begun
    holds: tuple[tuple[str, str], ...] = ()  # what it has pressed and not yet released
    connection: Connection | None = None  # an action never goes on over another one


class Executor:
    """Sends a stroke when it is due and never sleeps, so the tick goes on through a hold or a long text."""

    def __init__(
        self, hands: Hands | None, windows: Windows | None, guards: Guards, now: Callable[[], float]
    ) -> None:
        self.guards = guards
        self.monitor = InputMonitor(windows)
        self.to_hands = IDENTITY
        self.held: dict[tuple[str, str], float] = {}  # ("key" or "button", its name), and since when
        self._hands, self._windows, self._now = hands, windows, now
        self._deliveries: list[_Delivery] = []  # the first is being sent
        self._receipts: dict[int, Receipt] = {}
        self._in_flight: dict[int, tuple[Receipt, Connection, Callable[[], bool]]] = {}
        self._last_began = -math.inf

    def submit(self, number: int, action: Action, urgent: bool = False) -> None:
        now = self._now()
        strokes = strokes_of(action, getattr(self._hands, "command_key", COMMAND_KEY))
        self._deliveries.append(_Delivery(number, Receipt(action, now, now), strokes, urgent))

    def has_receipt(self, number: int) -> bool:
        return number in self._receipts

    def end_round_trips(self) -> None:
        """A remote action ends after its round trip. The judge's times start then, also in a replay.

        It is called before the grab, so that no receipt comes with a picture from before its end.
        """
        for number, (receipt, connection, has_arrived) in list(self._in_flight.items()):
            if (arrived := has_arrived()) or connection.failure:
                del self._in_flight[number]
                refusal = None if arrived else connection.failure
                self._receipts[number] = replace(receipt, ended=self._now(), refused=refusal)

    def take_receipts(self) -> dict[int, Receipt]:
        receipts, self._receipts = self._receipts, {}
        return receipts

    def advance(self) -> float:
        """Sends all that is due, and returns when the next stroke is."""
        self._limit_holds()
        while self._deliveries:
            delivery = self._front()
            if delivery.due is None:
                turn = self._last_began + 1 / (self.guards.actions_per_second or math.inf)
                if self._now() < turn and not delivery.urgent:
                    return turn
                self._last_began = self._now()
                delivery.receipt = replace(delivery.receipt, began=self._last_began)
                refusal = self.guards.objection(delivery.receipt.action)
            elif self._now() < delivery.due:
                return delivery.due
            else:
                refusal = self._try(delivery)
            delivery.next = None if refusal else next(delivery.strokes, None)
            if delivery.next is None:
                self._finish(delivery, refusal)
            else:
                delivery.due = self._now() + delivery.next.after
        return math.inf

    def abandon(self, why: str) -> None:
        """Ends every action under way, and releases everything."""
        try:
            for delivery in list(self._deliveries):
                self._finish(delivery, why)
        finally:
            self.release_all()

    def release_all(self) -> None:
        self._release(self.held)

    def witness(self, action: Action) -> Receipt:
        """What can be seen now of input that other code sends."""
        now = self._now()
        aimed = getattr(getattr(action, "target", None), "at", None)
        return self._surroundings(Receipt(action, now, now, aimed=aimed))

    def _front(self) -> _Delivery:
        first = self._deliveries[0]
        urgent = next((delivery for delivery in self._deliveries if delivery.urgent), first)
        if urgent is not first and (first.next is None or first.next.breaks):
            self._deliveries.remove(urgent)
            self._deliveries.insert(0, urgent)
        return self._deliveries[0]

    def _try(self, delivery: _Delivery) -> str | None:
        stroke = delivery.next
        if stroke is None or stroke.verb == "rest":
            return None
        if self._hands is None:
            return "this runtime has no hands"
        pressing = stroke.down or stroke.verb in ("type", "scroll", "look")
        try:
            # A release is never held back.
            with nullcontext() if pressing or stroke.verb == "move" else suppress(PortError):
                self._check_connection(delivery)
            if pressing and (refusal := self._check(delivery, stroke)):
                return refusal
            self._send(self._hands, delivery, stroke)
        except PortError as error:
            return str(error)
        if pressing:
            self._count(delivery)
        return None

    def _check_connection(self, delivery: _Delivery) -> None:
        if delivery.connection is None and (connect := getattr(self._hands, "connection", None)):
            delivery.connection = connect()
        if delivery.connection is not None and delivery.connection.failure:
            raise PortError(delivery.connection.failure)

    def _check(self, delivery: _Delivery, stroke: Stroke) -> str | None:
        """Looks at the moment of delivery, since the focus can move between deciding and typing."""
        seen = self._surroundings(delivery.receipt)
        refusal = self._objection(seen, stroke)
        if refusal or delivery.receipt.pressed is None:
            delivery.receipt = seen
        if delivery.receipt.pressed is None and not refusal:
            self.monitor.listen(self.guards)
            self.monitor.take_echo()  # what was pressed before is no echo of this
            delivery.receipt = replace(seen, pressed=self._now())
        return refusal

    def _objection(self, seen: Receipt, stroke: Stroke) -> str | None:
        down = [name for verb, name in self.held if verb == "key"]
        # A character that is typed while keys are held makes a chord too.
        is_chord = stroke.verb == "key" or (stroke.verb == "type" and down)
        if is_chord and (denied := self.guards.denies([key_name(stroke.what), *down])):
            return denied
        if self._windows is None:
            return None
        if stroke.verb in ("button", "scroll"):
            if seen.aimed and seen.pointer and math.dist(seen.aimed, seen.pointer) > POINTER_SLACK:
                return f"the pointer was at {seen.pointer}, not at {seen.aimed}"
            window, where = seen.under, "under the pointer"
        else:
            window, where = seen.focus, "in focus"
        if not self.guards.focus or (window is not None and window.ours):
            return None
        return f"another window, {window.title!r}, was {where}" if window else f"the window was not {where}"

    def _surroundings(self, receipt: Receipt) -> Receipt:
        if self._windows is None:
            return receipt
        pointer = self._windows.pointer()
        place = pointer or (receipt.aimed and self.to_hands.point(receipt.aimed))
        return replace(
            receipt,
            pointer=pointer and self.to_hands.inverse().point(pointer),
            focus=self._windows.focused(),
            under=place and self._windows.under(*place),
            grabbed=not self.held and self._windows.grabbed(),
        )

    def _send(self, hands: Hands, delivery: _Delivery, stroke: Stroke) -> None:
        match stroke.verb:
            case "move":
                hands.move(*self.to_hands.point(stroke.what))
                self.monitor.we_moved(relative=False)
                if delivery.receipt.pressed is None:
                    delivery.receipt = replace(delivery.receipt, aimed=Point(*stroke.what))
            case "look":
                hands.look(*stroke.what)
                self.monitor.we_moved(relative=True)
            case "scroll":
                hands.scroll(*stroke.what)
            case "type":
                hands.type(stroke.what)
            case "release":
                self.release_all()
            case verb if stroke.down:
                self.held.setdefault((verb, stroke.what), self._now())  # first, in case it half succeeds
                delivery.holds += ((verb, stroke.what),)
                self.monitor.we_press(stroke.what)
                getattr(hands, verb)(stroke.what, True)
            case verb:
                getattr(hands, verb)(stroke.what, False)
                self.held.pop((verb, stroke.what), None)
                self._note_late_release(delivery, stroke)

    def _note_late_release(self, delivery: _Delivery, stroke: Stroke) -> None:
        """If the display or this process stalls while a key is down, the key repeats. Modifiers do not."""
        if (
            delivery.due is None
            or (stroke.verb, stroke.what) not in delivery.holds
            or stroke.what in MODIFIERS
        ):
            return
        if (late := self._now() - delivery.due) > max(LATE_RELEASE, delivery.receipt.overheld or 0):
            delivery.receipt = replace(delivery.receipt, overheld=round(late, 3))

    def _count(self, delivery: _Delivery) -> None:
        receipt = delivery.receipt
        self.monitor.listen(self.guards)
        # Not every window system reports the wheel or relative motion.
        echo = None if isinstance(receipt.action, Scroll | Look) else self.monitor.take_echo()
        echoes = None if echo is None else (receipt.echoes or 0) + echo
        delivery.receipt = replace(receipt, presses=receipt.presses + 1, echoes=echoes)

    def _finish(self, delivery: _Delivery, refusal: str | None) -> None:
        self._deliveries.remove(delivery)
        for waiting in self._deliveries:
            if waiting.due is not None:  # it made way for a reflex, which is no stall
                waiting.due = max(waiting.due, self._now())
        receipt = delivery.receipt
        if refusal:
            self._release(delivery.holds)
        elif receipt.lost:
            self.monitor.listen(self.guards)  # an echo may come a moment late
            receipt = replace(receipt, echoes=(receipt.echoes or 0) + (self.monitor.take_echo() or 0))
        if delivery.connection is not None and not refusal:
            self._in_flight[delivery.number] = receipt, delivery.connection, delivery.connection.sync()
        else:
            self._receipts[delivery.number] = replace(receipt, ended=self._now(), refused=refusal)

    def _release(self, holds: Iterable[tuple[str, str]]) -> None:
        """Newest first. Whatever the Hands raise for one, the others are released before it is passed on."""
        with ExitStack() as stack:
            for verb, name in holds:
                stack.callback(self._let_go, verb, name)

    def _let_go(self, verb: str, name: str) -> None:
        if self.held.pop((verb, name), None) is not None:
            try:
                getattr(self._hands, verb)(name, False)
            except PortError:  # the display is gone; the guardian has its own way to it
                return

    def _limit_holds(self) -> None:
        limit = self.guards.hold_seconds
        for (verb, name), since in list(self.held.items()):
            if limit is not None and self._now() - since > limit + 0.1:
                self._let_go(verb, name)
