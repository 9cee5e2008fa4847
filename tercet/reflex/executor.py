"""The one place where input is sent. It checks the guards before each press, and writes the receipts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tercet.core.actions import Action, Look, Scroll, without_secrets
from tercet.core.errors import PortError
from tercet.core.geometry import IDENTITY, Point
from tercet.core.guards import Guards
from tercet.core.ports import Hands, Windows
from tercet.core.receipt import Receipt
from tercet.reflex.monitor import POINTER_SLACK, InputMonitor
from tercet.reflex.strokes import Stroke, spell


@dataclass(slots=True, eq=False)
class _Order:
    number: int
    receipt: Receipt
    strokes: Iterator[Stroke]
    urgent: bool
    next: Stroke | None = None
    due: float | None = None  # None until it has begun
    holds: tuple[tuple[str, str], ...] = ()  # what it has pressed and not yet released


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
        self._orders: list[_Order] = []  # the first is being sent
        self._receipts: dict[int, Receipt] = {}
        self._last_began = -math.inf

    def submit(self, number: int, action: Action, urgent: bool = False) -> None:
        now = self._now()
        self._orders.append(_Order(number, Receipt(without_secrets(action), now, now), spell(action), urgent))

    def take_receipts(self) -> dict[int, Receipt]:
        receipts, self._receipts = self._receipts, {}
        return receipts

    def advance(self) -> float:
        """Sends all that is due, and returns when the next stroke is."""
        self._limit_holds()
        while self._orders:
            order = self._front()
            if order.due is None:
                turn = self._last_began + 1 / (self.guards.actions_per_second or math.inf)
                if self._now() < turn and not order.urgent:
                    return turn
                self._last_began = self._now()
                order.receipt = replace(order.receipt, began=self._last_began)
                refusal = self.guards.objection(order.receipt.action)
            elif self._now() < order.due:
                return order.due
            else:
                refusal = self._try(order)
            order.next = None if refusal else next(order.strokes, None)
            if order.next is None:
                self._finish(order, refusal)
            else:
                order.due = self._now() + order.next.after
        return math.inf

    def abandon(self, why: str) -> None:
        """Ends every action under way, and releases everything."""
        for order in list(self._orders):
            self._finish(order, why)
        self.release_all()

    def release_all(self) -> None:
        for verb, name in reversed(list(self.held)):
            self._let_go(verb, name)

    def witness(self, action: Action) -> Receipt:
        """What can be seen now of input that other code sends."""
        now = self._now()
        aimed = getattr(getattr(action, "target", None), "at", None)
        return self._surroundings(Receipt(without_secrets(action), now, now, aimed=aimed))

    def _front(self) -> _Order:
        first = self._orders[0]
        urgent = next((order for order in self._orders if order.urgent), first)
        if urgent is not first and (first.next is None or first.next.breaks):
            self._orders.remove(urgent)
            self._orders.insert(0, urgent)
        return self._orders[0]

    def _try(self, order: _Order) -> str | None:
        stroke = order.next
        if stroke is None or stroke.verb == "rest":
            return None
        if self._hands is None:
            return "this runtime has no hands"
        pressing = stroke.down or stroke.verb in ("type", "scroll", "look")
        try:
            if pressing and (refusal := self._check(order, stroke)):
                return refusal
            self._send(self._hands, order, stroke)
        except PortError as error:
            return str(error)
        if pressing:
            self._count(order)
        return None

    def _check(self, order: _Order, stroke: Stroke) -> str | None:
        """Looks at the moment of delivery, since the focus can move between deciding and typing."""
        seen = self._surroundings(order.receipt)
        refusal = self._objection(seen, stroke)
        if refusal or order.receipt.pressed is None:
            order.receipt = seen
        if order.receipt.pressed is None and not refusal:
            self.monitor.listen(self.guards)
            self.monitor.take_echo()  # what was pressed before is no echo of this
            order.receipt = replace(seen, pressed=self._now())
        return refusal

    def _objection(self, seen: Receipt, stroke: Stroke) -> str | None:
        if stroke.verb == "key":
            denied = self.guards.denies([stroke.what, *(name for verb, name in self.held if verb == "key")])
            if denied:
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

    def _send(self, hands: Hands, order: _Order, stroke: Stroke) -> None:
        match stroke.verb:
            case "move":
                hands.move(*self.to_hands.point(stroke.what))
                self.monitor.we_moved(relative=False)
                if order.receipt.pressed is None:
                    order.receipt = replace(order.receipt, aimed=Point(*stroke.what))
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
                order.holds += ((verb, stroke.what),)
                self.monitor.we_press(stroke.what)
                getattr(hands, verb)(stroke.what, True)
            case verb:
                getattr(hands, verb)(stroke.what, False)
                self.held.pop((verb, stroke.what), None)

    def _count(self, order: _Order) -> None:
        receipt = order.receipt
        self.monitor.listen(self.guards)
        # Not every window system reports the wheel or relative motion.
        echo = None if isinstance(receipt.action, Scroll | Look) else self.monitor.take_echo()
        echoes = None if echo is None else (receipt.echoes or 0) + echo
        order.receipt = replace(receipt, presses=receipt.presses + 1, echoes=echoes)

    def _finish(self, order: _Order, refusal: str | None) -> None:
        self._orders.remove(order)
        receipt = order.receipt
        if refusal:
            for verb, name in reversed(order.holds):
                self._let_go(verb, name)
        elif receipt.lost:
            self.monitor.listen(self.guards)  # an echo may come a moment late
            receipt = replace(receipt, echoes=(receipt.echoes or 0) + (self.monitor.take_echo() or 0))
        self._receipts[order.number] = replace(receipt, ended=self._now(), refused=refusal)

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
