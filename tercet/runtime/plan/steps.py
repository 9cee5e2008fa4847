"""A subgoal made ready to run: parameters filled in, actions built, expressions compiled and checked."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import PlainValidator

from tercet.core.actions import Action, describe, targets_of
from tercet.core.errors import TercetError
from tercet.core.guards import Guards
from tercet.core.locator import Area, Locator, checked_areas
from tercet.core.own_postconditions import postcondition_of
from tercet.core.times import DefaultTimes, Times
from tercet.runtime.plan.forms import ActionForm, area_of, is_action
from tercet.runtime.plan.planfile import Places
from tercet.runtime.plan.subgoal import MAX_ROUNDS, Path, Plan, Subgoal, validated
from tercet.runtime.plan.texts import shown_text, with_params
from tercet.sensors.finding import check_locator
from tercet.sensors.program import Expression, Program
from tercet.sensors.values import Params
from tercet.verification.postcondition import Postcondition

Actions = tuple[Action, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    written: Subgoal
    name: str
    params: Params
    postcondition: Postcondition | None  # None for a step whose children's postconditions are all that it has
    options: tuple[Actions, ...]  # `do`, then the fallbacks
    clear: Actions
    children: tuple["Step", ...]
    when: Expression | None
    requires: Expression | None
    until: Expression | None
    progress: Expression | None
    rounds: int | None
    window: str | None
    once_key: str | None
    about: str | None
    timeout: float

    @property
    def once(self) -> bool:
        return self.written.once is not False

    @property
    def once_name(self) -> str:
        """What its key is stored under. A made-up name would change with the parameters."""
        written = self.written
        name = json.dumps(written.name) if isinstance(written.name, Mapping) else written.name
        name = name or written.expect or written.ensure
        return name or (self.children[-1].once_name if self.children else str(written.do))

    def walk(self) -> Iterator["Step"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def thing(self, option: int = 0) -> str:
        """What distrust is keyed by."""
        actions = self.options[option]
        targets = [target for action in actions for target in targets_of(action).values()]
        return self.about or (str(targets[-1]) if targets else describe(actions) if actions else self.name)


@dataclass(frozen=True, slots=True)
class CompiledPlan:
    """All that one call of `pursue` or `run` does."""

    steps: tuple[Step, ...]
    guards: Guards
    safe_state: tuple[Step | Action, ...] = ()
    reflexes: tuple[Step, ...] = ()
    preconditions: tuple[tuple[Expression, Params], ...] = ()  # of every action


@dataclass(frozen=True, slots=True)
class PlanCompiler:
    """Any fault of a plan is found here, before the first input is sent."""

    program: Program
    params: Params
    guards: Guards
    times: Times = field(default_factory=Times)
    places: Places = field(default_factory=Places)
    urgent: bool = False
    defaults: DefaultTimes = field(default_factory=DefaultTimes)
    ignore: tuple[Area, ...] = ()

    def course(self, plan: Plan) -> CompiledPlan:
        inner = replace(
            self,
            params=plan.with_defaults(self.params),
            guards=plan.guards.guards(self.guards),
            times=plan.times.over(self.times),
        )
        inner = replace(inner, ignore=inner._ignored(plan.ignore, ()))
        requires = plan.requires and inner._expression(plan.requires, ("requires",), truth=True)
        return CompiledPlan(
            tuple(
                step
                for key in ("before", "steps", "after")
                for step in inner.steps(getattr(plan, key), (key,))
            ),
            inner.guards,
            tuple(
                inner._safe_step(item, ("safe_state", index)) for index, item in enumerate(plan.safe_state)
            ),
            tuple(inner.reflex(reflex, ("reflexes", index)) for index, reflex in enumerate(plan.reflexes)),
            ((requires, inner.params),) if requires else (),
        )

    def steps(self, subgoals: Sequence[Subgoal], path: Path) -> tuple[Step, ...]:
        return tuple(self.step(subgoal, (*path, index)) for index, subgoal in enumerate(subgoals))

    def reflex(self, subgoal: Subgoal, path: Path = ()) -> Step:
        if subgoal.when is None:
            raise TercetError(f"{self.places(path)}: a reflex needs `when:`, the expression that sets it off")
        return replace(self, urgent=True).step(subgoal, path)

    def step(self, subgoal: Subgoal, path: Path = ()) -> Step:
        def condition(key: str, text: str | None, *within: str) -> Expression | None:
            return None if text is None else self._expression(text, (*path, *within, key), key != "progress")

        def text(key: str) -> str | None:
            written = getattr(subgoal, key)
            if not isinstance(written, str | Mapping):
                return None
            with self.places.at(*path, key):
                value = shown_text(written, self.params).strip()
                if not value:
                    raise TercetError(
                        f"{key} is empty" + f", since {written} is" * bool(str(written).strip())
                    )
            return value

        times, ignore = subgoal.times.over(self.times), self._ignored(subgoal.ignore, path)
        options = [self.actions(subgoal.do, (*path, "do"))]
        options += [
            self.actions(each, (*path, "otherwise", index)) for index, each in enumerate(subgoal.otherwise)
        ]
        kind = "choose" if subgoal.choose else "steps"
        children = replace(self, times=times, ignore=ignore).steps(
            subgoal.choose or subgoal.steps, (*path, kind)
        )
        expect = condition("ensure", subgoal.ensure) or condition("expect", subgoal.expect)
        if expect is None and subgoal.do:
            with self.places.at(*path, "do"):
                expect = self.program.condition(postcondition_of(options[0]))
        name = text("name") if isinstance(subgoal.name, Mapping) else subgoal.name
        name = name or (f"{children[0].name}..." if children else describe(options[0]))
        name += f" for {expect.text}" if expect and not (subgoal.name or children or options[0]) else ""
        fails_if = condition("fails_if", subgoal.fails_if)
        postcondition = None
        if expect is not None:
            postcondition = Postcondition(
                expect, self.params, times, fails_if, name, text("scene"), self.urgent, ignore=ignore
            )
        return Step(
            subgoal,
            name,
            self.params,
            postcondition,
            tuple(options),
            self.actions(subgoal.clear, (*path, "clear")),
            children,
            condition("when", subgoal.when),
            condition("requires", subgoal.requires),
            condition("until", subgoal.repeat.until if subgoal.repeat else None, "repeat"),
            condition("progress", subgoal.progress),
            self._rounds(subgoal, (*path, "repeat")),
            text("window"),
            text("once"),
            text("about"),
            times.resolved(self.defaults).timeout,
        )

    def actions(self, deeds: Sequence[Any], path: Path) -> Actions:
        return tuple(self._action(deed, (*path, index)) for index, deed in enumerate(deeds))

    def _action(self, deed: Action | Mapping[str, Any], path: Path) -> Action:
        with self.places.at(*path):
            written = with_params(deed, self.params)
        form = None if isinstance(deed, Action) else validated(ActionForm, written, self.places, path)
        with self.places.at(*path):
            action: Action = form.action() if form else written
            check_action(action, self.program, self.guards)
        return action

    def _ignored(self, written: Sequence[Any], path: Path) -> tuple[Area, ...]:
        """With those of the steps around it."""
        areas = list(self.ignore)
        for index, each in enumerate(written):
            with self.places.at(*path, "ignore", index):
                given = with_params(each, self.params)
            given = validated(
                Annotated[Any, PlainValidator(area_of)], given, self.places, (*path, "ignore", index)
            )
            with self.places.at(*path, "ignore", index):
                areas += checked_areas([given])
                check_areas(areas[-1:], self.program)
        return tuple(areas)

    def _safe_step(self, item: Any, path: Path) -> Step | Action:
        if is_action(item):
            return self._action(item, path)
        return self.step(validated(Subgoal, item, self.places, path), path)

    def _expression(self, text: str, path: Path, truth: bool) -> Expression:
        source = self.places.source(text, path)
        expression = self.program.condition(source) if truth else self.program.expression(source)
        with self.places.at(*path):
            expression.check(self.params)
        return expression

    def _rounds(self, subgoal: Subgoal, path: Path) -> int | None:
        if subgoal.repeat is None or subgoal.repeat.count is None:
            return None
        with self.places.at(*path):
            count = re.sub(r"\.0+$", "", str(with_params(subgoal.repeat.count, self.params)).strip())
            if not count.isdecimal() or len(count) > 9 or int(count) > MAX_ROUNDS:
                raise TercetError(f"repeat is a count up to {MAX_ROUNDS:,}, or {{until: EXPRESSION}}")
        return int(count)


def check_areas(areas: Sequence[Area], program: Program) -> None:
    for area in areas:
        if isinstance(area, Locator):
            check_locator(area, program.instruments)


def check_action(action: Action, program: Program, guards: Guards) -> None:
    if objection := guards.objection(action):
        raise TercetError(objection)
    for target in targets_of(action).values():
        check_locator(target, program.instruments)
