"""What both adapters share: the tool by which a model states what it expects, and carrying out its input."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import Field

from tercet.agents import prompts
from tercet.agents.pictures import LARGEST, png
from tercet.agents.session import MAX_WAIT, Report, Session, split_typing
from tercet.api import Runtime
from tercet.core.actions import Action, Key, Pause, Target, describe
from tercet.core.errors import TercetError
from tercet.core.geometry import Size
from tercet.core.verdict import Verdict
from tercet.runtime.plan.forms import Form
from tercet.runtime.plan.subgoal import validated
from tercet.sensors.program import checked_size

T = TypeVar("T")

EXPECT = "expect"
EXPECT_SCHEMA = prompts.record(
    {"postcondition": {"type": "string", "description": "an expression that the action will make true"}},
    {
        "fails_if": {"type": "string", "description": "an expression that shows that it failed"},
        "seconds": {"type": "number", "description": "how long the program may take; 2 if left out"},
    },
)


class Expected(Form):
    postcondition: str
    fails_if: str | None = None
    seconds: Annotated[float, Field(gt=0, le=MAX_WAIT)] | None = None


class Adapter:
    def __init__(self, runtime: Runtime, largest: Sequence[int] = LARGEST) -> None:
        self.runtime = runtime
        self.verdicts: list[Verdict] = []  # of the last turn
        self._session = Session(checked_size(largest))
        self._expected: Expected | None = None

    @property
    def size(self) -> Size:
        """Of the screenshots."""
        return self._session.viewport(self.runtime).shown

    def _describe_expect(self, what: str) -> str:
        named = ", ".join(self.runtime._program.sensors)
        return (
            f"States what your next {what} must bring about. Call it just before that. "
            "The answer then says CONFIRMED, REFUTED with a cause, or UNDETERMINED, which means that it may "
            f"have worked. Without it, the answer only says what changed on the screen. {prompts.DATA}\n"
            + prompts.EXPRESSIONS
            + (f"\nThese sensors are defined: {named}." if named else "")
        )

    def _expect(self, arguments: Any) -> str:
        self._expected = None
        expected: Expected = parsed(Expected, arguments, EXPECT)
        for text in (expected.postcondition, expected.fails_if or "false"):
            self._session.condition(self.runtime, text)
        self._expected = expected
        return "Noted."

    def _at(self, x: float, y: float) -> Target:
        return Target(self._session.viewport(self.runtime).point(x, y))

    def _send(self, steps: Sequence[Sequence[Action]]) -> tuple[list[str], bool]:
        """Judges the steps together by what is expected, or else one by one. True if they went through."""
        expected, self._expected = self._expected, None
        session, runtime, reports = self._session, self.runtime, []
        for step in steps:
            for action in step:  # so that a denied key stops a batch before its first action
                if objection := runtime._settings.guards.objection(action):
                    raise TercetError(objection)
        if expected is not None:
            actions = [action for step in steps for action in step]
            reports = [
                session.act(
                    runtime, actions, expected.postcondition, expected.fails_if or None, expected.seconds
                )
            ]
            return self._told(reports)
        parts = [part for step in steps for part in split_typing(step)]
        left = ""
        for index, part in enumerate(parts, 1):
            if isinstance(part[0], Pause):
                session.pause(runtime, part[0].seconds)
                continue
            reports.append(session.act(runtime, part))
            if reports[-1].halts and index < len(parts):
                left = describe(tuple(action for rest in parts[index:] for action in rest))
                break
        words, through = self._told(reports)
        return words + [f"Not sent: {session.viewport(runtime).words(left)}."] * bool(left), through

    def _wait(self, seconds: float) -> tuple[list[str], bool]:
        """With an expectation, it waits for that and no longer."""
        expected, self._expected = self._expected, None
        if expected is None:
            self._session.pause(self.runtime, seconds)
            return [f"Waited {seconds:g} s."], True
        timeout = max(seconds, expected.seconds or 0)
        return self._told(
            [self._session.wait(self.runtime, expected.postcondition, timeout, expected.fails_if or None)]
        )

    def _told(self, reports: list[Report]) -> tuple[list[str], bool]:
        self.verdicts += [report.verdict for report in reports]
        return [report.words for report in reports], not any(report.halts for report in reports)

    def _screenshot(self) -> tuple[str, str]:
        picture, note = self._session.screenshot(self.runtime)
        return png(picture), note


def holding(keys: Sequence[str], *actions: Action) -> list[Action]:
    return [Key(tuple(keys), down=True), *actions, Key(tuple(keys), down=False)] if keys else list(actions)


def parsed(form: type[T], data: Any, name: str) -> T:
    return validated(form, data, lambda path: ".".join([name, *map(str, path[:1])]))  # type: ignore[no-any-return]


def as_json(thing: Any) -> Any:
    """An SDK's object as the JSON that it came from."""
    if isinstance(thing, list | tuple):
        return [as_json(each) for each in thing]
    return (
        thing.model_dump(by_alias=True, exclude_none=True, warnings=False)
        if hasattr(thing, "model_dump")
        else thing
    )


def field_of(answer: Any, key: str) -> Any:
    """A field of a model's whole answer, or None if only its blocks were given."""
    return answer.get(key) if isinstance(answer, Mapping) else getattr(answer, key, None)


def items_of(answer: Any, key: str) -> list[Mapping[str, Any]]:
    """The blocks of a model's answer, which may be given whole, as its list, or as one of them."""
    data = as_json(answer)
    if isinstance(data, Mapping):
        data = data[key] if isinstance(data.get(key), list) else [data]
    if not isinstance(data, list) or not all(isinstance(item, Mapping) for item in data):
        raise TercetError(f"an adapter takes the model's response, or the list that is its `{key}`")
    return data
