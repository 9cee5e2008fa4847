"""One postcondition under verification: its watch, the input that was sent for it, and its verdict."""

import math
from dataclasses import replace

from tercet.blame.collector import Delivery, EvidenceCollector
from tercet.blame.evidence import Evidence
from tercet.core import events
from tercet.core.actions import Action, Click, SelectOption, SetChecked, Target, describe
from tercet.core.commands import Send, Witness
from tercet.core.receipt import Receipt
from tercet.core.times import Times
from tercet.core.verdict import Verdict
from tercet.grounding.routes import Spot
from tercet.runtime.action.preconditions import Unmet
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task
from tercet.sensors.view import View
from tercet.verification.postcondition import Postcondition
from tercet.verification.watch import Seen

LATE_ALLOWANCE = 1.25  # times as long as a step once took, which it is given from then on


class Verification:
    """Begins on the last frame before the action, and watches until the next action."""

    def __init__(
        self,
        context: RunContext,
        postcondition: Postcondition,
        actions: tuple[Action, ...] = (),
        *,
        origin: View | None = None,
        acted: bool = True,
    ) -> None:
        ignore = tuple(dict.fromkeys((*context.settings.ignore, *postcondition.ignore)))
        postcondition = replace(postcondition, ignore=ignore)
        self.context, self.postcondition, self.actions = context, postcondition, actions
        self.program, self.scaled = context.program, context.verifier.pipeline.size is not None
        self.scene = postcondition.scene or context.memory.arbiter.scene_of(context.view.frame)
        self.times = self._with_patience(postcondition.times.over(context.settings.times))
        self.collector = EvidenceCollector(context.verifier, context.memory.history, postcondition, actions)
        timing = self.times.resolved(context.settings.defaults)
        self.watch = context.verifier.watch(postcondition, timing, actions, origin=origin, acted=acted)
        self.watch.on_frame, self.watch.on_amendment = self.collector.see, self._amend
        self.verdict: Verdict | None = None
        self.evidence = Evidence()
        self.unmet: Unmet | None = None  # the precondition that held it back
        self.late_success = False
        self.deadline = math.inf  # of its step's time budget
        self._sending = False  # an action is under way, and has no receipt yet

    @property
    def deliveries(self) -> list[Delivery]:
        return self.collector.deliveries

    @property
    def spot(self) -> Spot | None:
        return next((each.spot for each in reversed(self.deliveries) if each.spot), None)

    @property
    def arrived(self) -> int:
        """How many of its actions may have reached the program."""
        return sum(not each.receipt.never_arrived for each in self.deliveries) + self._sending

    @property
    def lost_input(self) -> bool:
        """Whether one of its actions is known not to have reached the program."""
        echoes = self.context.memory.echoed or not self.context.settings.foreign_hands
        return echoes and any(each.receipt.never_arrived for each in self.deliveries)

    @property
    def decisive(self) -> Seen | None:
        """The frame that its outcome rests on."""
        return self.watch.amendment if self.late_success else self.watch.verdict

    @property
    def is_watched(self) -> bool:
        return self.watch in self.context.verifier.watches

    def dismiss(self) -> None:
        self.context.verifier.dismiss(self.watch)

    def send(self, action: Action, aimed: Action, spot: Spot | None) -> Task[Receipt]:
        """Sends one of its actions. `aimed` is that action with points for its targets."""
        verifier = self.context.verifier
        if isinstance(action, SelectOption | SetChecked):  # blame knows what a click should do
            action = Click(action.target) if isinstance(aimed, Click) else aimed
        self.collector.aim(action, spot)
        self._sending = True
        verifier.input_began(spot.point if spot else None, action, self.watch)
        prompt = self.postcondition.overlaps or None
        receipt: Receipt = yield from self.context.command(
            Send(aimed, self.postcondition.urgent, prompt=prompt)
        )
        self._sending = False
        self.context.memory.echoed |= bool(receipt.echoes)
        self.deliveries.append(Delivery(action, spot, receipt))
        verifier.input_ended(receipt.began, receipt.ended, receipt.pointer)
        if not self.arrived and (receipt.refused or self.lost_input):
            verifier.overlap.withdraw(self.watch)
        return receipt

    def begin_foreign_input(self) -> None:
        """Other code is about to send the input, and may take the pointer anywhere."""
        verifier = self.context.verifier
        verifier.begin_action(self.watch)
        verifier.input_began(None)
        verifier.pipeline.motion.pointer = None

    def end_foreign_input(self) -> Task[Receipt]:
        action = next(iter(self.actions), None)
        receipt: Receipt = yield from self.context.command(Witness(action or Click(None), over=True))
        self.context.verifier.input_ended(self.watch.tracker.began, receipt.ended, receipt.pointer)
        if action is not None:
            target: Target | None = getattr(action, "target", None)
            point = (target.at or receipt.pointer) if target else None
            # Other code may use a device that has no echo, so a missing one proves nothing.
            spot = Spot(point, "coordinates") if point else None
            self.deliveries.append(Delivery(action, spot, replace(receipt, echoes=None)))
        return receipt

    def _amend(self, late: Seen) -> bool:
        """Reports an amendment. False while there is no verdict to amend, because blame is still probing."""
        if self.verdict is None:
            return False
        if self.lost_input:
            return True
        self.late_success = late.finding.outcome == "confirmed"
        after = late.finding.time - self.verdict.sent_at
        if self.late_success:
            self.context.memory.patience[self._step] = LATE_ALLOWANCE * after
        self.context.write(events.Amended(self.verdict, "success" if self.late_success else "revert", after))
        return True

    @property
    def _step(self) -> str:
        return self.postcondition.step or f"{describe(self.actions)} {self.postcondition.expect.text}"

    def _with_patience(self, times: Times) -> Times:
        """A step that once answered late is given longer, as far as its user has left that open."""
        learned = self.context.memory.patience.get(self._step)
        if times.respond is not None or learned is None or learned <= self.context.settings.defaults.respond:
            return times
        return replace(times, respond=learned if times.timeout is None else min(learned, times.timeout))
