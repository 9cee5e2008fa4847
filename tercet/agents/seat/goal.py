"""Works toward a goal in words: the model proposes, the runtime carries out and judges."""

from collections.abc import Callable
from dataclasses import replace

from tercet.agents.seat.answers import GaveUp, Reached
from tercet.agents.seat.clients import ModelError
from tercet.agents.seat.seat import Seat
from tercet.agents.session import SETTLE
from tercet.api import Runtime
from tercet.core.actions import describe
from tercet.core.errors import StoppedError, TercetError
from tercet.core.verdict import Confirmed, Done, HandedOff, Result, Undetermined, Verdict
from tercet.runtime.ladder.log import ACCOUNT_LINES, PICTURED
from tercet.runtime.plan.planfile import Places, PlanFile
from tercet.runtime.plan.subgoal import Plan, Subgoal
from tercet.sensors.values import Params

FAILURES = 3  # subgoals in a row that were not reached, before a person is asked
MAX_GOAL = 10_000  # characters
GOAL = "the goal"


def reach(
    runtime: Runtime,
    goal: str,
    seat: Seat,
    *,
    until: str | None = None,
    plan: Plan | None = None,
    params: Params | None = None,
    on_proposal: Callable[[Subgoal], None] = lambda subgoal: None,
) -> Result:
    """`Done` once `until` is confirmed; without it, once the evidence that the model names is.

    The guards, times, reflexes and safe state of a `plan` hold for each subgoal.
    """
    check_goal(goal)
    with runtime._hiding(plan, params):
        if until is not None:
            runtime._program.condition(until).check(params or {})
        return runtime._secrets.scrub(
            _GoalLoop(runtime, goal, seat, until, plan, params or {}, on_proposal).run()
        )


def check_goal(goal: str) -> None:
    if not isinstance(goal, str) or not 0 < len(goal.strip()) <= MAX_GOAL:
        raise TercetError(f"a goal is a text of 1 to {MAX_GOAL:,} characters")


class _GoalLoop:
    def __init__(
        self,
        runtime: Runtime,
        goal: str,
        seat: Seat,
        until: str | None,
        plan: Plan | None,
        params: Params,
        on_proposal: Callable[[Subgoal], None],
    ) -> None:
        self._runtime, self._seat, self._until, self._plan = runtime, seat, until, plan
        self._goal = goal if until is None else f"{goal}\nIt is reached when this is true: {until}"
        self._params, self._on_proposal = params, on_proposal
        preparer = runtime._compiler({}, Places())
        self._preparer = replace(preparer, guards=plan.guards.guards(preparer.guards)) if plan else preparer
        self._verdicts: list[Verdict] = []
        self._account: list[str] = []
        self._unknown: Subgoal | None = None  # the last subgoal, if it may or may not have had its effect

    def run(self) -> Result:
        try:
            why = self._rounds()
        except ModelError as error:
            why = f"no answer from the model: {error}"
        except StoppedError as error:
            why = str(error)
        if why is None:
            return Done(verdicts=tuple(self._verdicts))
        unknown = self._unknown is not None or any(
            isinstance(last, Undetermined) for last in self._verdicts[-1:]
        )
        account = tuple(self._account[-ACCOUNT_LINES:])
        return HandedOff(verdicts=tuple(self._verdicts), step=GOAL, why=why, unknown=unknown, account=account)

    def _rounds(self) -> str | None:
        """Why it was handed off, or None."""
        runtime, failures = self._runtime, 0
        while failures < FAILURES:
            runtime.settle(timeout=SETTLE)
            if self._until and runtime.read(self._until, self._params) is True and self._shows(self._until):
                return None
            if runtime._engine.stopped is not None:
                return runtime._engine.stopped
            try:
                frame = runtime.frame()
            except TercetError as error:
                return str(error)
            proposal = self._seat.propose(self._goal, self._account, frame, self._preparer, self._vet)
            if isinstance(proposal, GaveUp):
                return f"the model gave up: {proposal.why}"
            if isinstance(proposal, Reached):
                if self._shows(self._until or proposal.evidence):
                    return None
                failures += 1
            else:
                failures = 0 if self._pursue(proposal) else failures + 1
            if runtime._settings.dry_run:
                return None  # nothing has changed, so the model could only say the same again
        return f"{FAILURES} of the model's proposals in a row were not confirmed"

    def _vet(self, proposal: Subgoal | Reached | GaveUp) -> None:
        if isinstance(proposal, Subgoal) and self._unknown is not None and proposal.do == self._unknown.do:
            raise TercetError(f"{describe(proposal.do)} may have worked already, and is not sent again")

    def _shows(self, evidence: str) -> bool:
        verdict = self._runtime.wait(evidence, self._params, name=GOAL)
        self._keep([verdict])
        return isinstance(verdict, Confirmed)

    def _pursue(self, subgoal: Subgoal) -> bool:
        with self._runtime._hiding(subgoal):
            self._on_proposal(subgoal)
        plan = self._plan.model_copy(update={"steps": [subgoal]}) if self._plan else Plan(steps=[subgoal])
        result = self._runtime.run(PlanFile(plan, Places()), self._params)
        self._keep(list(result.verdicts))
        self._unknown = subgoal if isinstance(result, HandedOff) and result.unknown else None
        return isinstance(result, Done)

    def _keep(self, verdicts: list[Verdict]) -> None:
        self._account += [f"{verdict.step}: {verdict}" for verdict in verdicts]
        old = [
            replace(verdict, frame_before=None, frame_after=None) for verdict in self._verdicts[:-PICTURED]
        ]
        self._verdicts = old + self._verdicts[-PICTURED:] + verdicts
