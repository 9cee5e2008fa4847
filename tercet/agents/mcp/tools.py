"""What the tools do. A `TercetError` from one is written for the model, so that it can mend its call."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from tercet.agents.outline import outline_of
from tercet.agents.permissions import check_definition, check_expression
from tercet.agents.pictures import Viewport
from tercet.agents.session import MAX_WAIT, Session, actions_from
from tercet.api import Runtime
from tercet.core.changes import changes_as_json
from tercet.core.elements import Element
from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.locator import Locator, checked_keys
from tercet.core.ports import Window
from tercet.core.verdict import HandedOff, Verdict, shown
from tercet.grounding.overlays import with_grid, with_marks
from tercet.perception.labels import level
from tercet.perception.page import Line
from tercet.runtime import calls
from tercet.runtime.looking import Listing
from tercet.runtime.plan.forms import Form, LocatorForm
from tercet.runtime.plan.subgoal import Subgoal, as_tuple, validated
from tercet.sensors.finding import check_locator
from tercet.sensors.measure import Undefined
from tercet.sensors.program import plain

MAX_LISTED = 400  # labels, marks or sensors in one result; more would crowd out the model's context
MAX_CHANGES = 20  # of one verdict
MAX_ATTEMPTS = 10

Json = dict[str, Any]
Seconds = Annotated[float, Field(ge=0, le=MAX_WAIT)]


@dataclass(frozen=True, slots=True)
class Answer:
    fields: Json
    picture: Image | None = None


class Look(Form):
    view: Literal["plain", "marks", "grid"] = "plain"
    cell: str | None = None
    zoom: tuple[float, float, float, float] | None = None
    text: bool = False
    focus: bool = False
    outline: bool = False
    picture: bool | None = None


class Find(LocatorForm):
    table: bool = False


class Define(Form):
    sensors: Mapping[str, str | None]


class Read(Form):
    expressions: Annotated[tuple[str, ...], BeforeValidator(as_tuple), Field(max_length=MAX_LISTED)] = ()


class Judged(Form):
    fails_if: str | None = None
    picture: bool = True


class Act(Judged):
    do: Any
    expect: str | None = None
    respond: Seconds | None = None


class Wait(Judged):
    until: str | None = None
    timeout: Seconds | None = None


class Pursue(Judged):
    do: Any
    expect: str | None = None
    respond: Seconds | None = None
    name: str | None = None
    requires: str | None = None
    otherwise: Annotated[tuple[Any, ...], BeforeValidator(as_tuple), Field(max_length=MAX_ATTEMPTS)] = ()
    once: bool = False
    attempts: Annotated[int, Field(ge=1, le=MAX_ATTEMPTS)] | None = None


class Tools:
    """One call at a time. None of them can change a guard, choose another window or undo a stop."""

    def __init__(self) -> None:
        self._session = Session()

    def call(self, runtime: Runtime, name: str, arguments: Mapping[str, Any]) -> Answer:
        form, run = _TOOLS[name]
        given = {key: value for key, value in arguments.items() if value not in (None, "")}  # as models omit
        with runtime._hiding(given):
            answer = run(
                self, runtime, validated(form, given, lambda path: ".".join([name, *map(str, path[:1])]))
            )
        return replace(answer, fields=runtime._secrets.scrub(answer.fields))

    def _look(self, runtime: Runtime, given: Look) -> Answer:
        if given.zoom and (given.cell or given.view != "plain"):
            raise TercetError("`zoom` shows a plain picture; give it without `view` and `cell`")
        if given.focus:
            runtime.focus()
        note, frame = self._session.settle(runtime), runtime.frame()
        viewport = self._session.shown(runtime, frame)
        picture, what = viewport.picture(frame), f"The screen, {viewport.shown}."
        fields: Json = {"size": list(viewport.shown), "sensors": [*runtime._program.sensors][:MAX_LISTED]}
        labels = self._session.labels.read(frame, viewport) if given.text or given.view == "marks" else []
        labels = [Line(runtime._secrets.reading(label.text), label.rect) for label in labels]
        if given.zoom:
            region = Rect(*map(round, given.zoom))
            picture = viewport.zoom(frame, region)
            labels = [label for label in labels if label.rect.overlap(region)]
            what = f"{region}, enlarged. Coordinates are still those of the whole {viewport.shown} picture."
        elif given.cell:
            picture, what = (
                with_grid(frame, given.cell),
                f"The cell {given.cell.upper()}, under a finer grid.",
            )
        elif given.view == "grid":
            picture = with_grid(picture)
        elif given.view == "marks":
            marks = [viewport.from_frame(rect) for rect in runtime.marks()[1]][:MAX_LISTED]
            picture, fields["marks"] = with_marks(picture, marks), []
            for number, rect in enumerate(marks, 1):
                words = " ".join(label.text for label in labels if rect.contains(label.rect.centre))
                fields["marks"].append({"mark": number, "rect": list(rect), "text": words})
        if given.text:
            fields["text"] = [{"text": label.text, "rect": list(label.rect)} for label in labels[:MAX_LISTED]]
            what += f" Only {MAX_LISTED} labels are listed; zoom in for others." * (len(labels) > MAX_LISTED)
        if given.outline:
            fields["outline"] = self._outline(runtime, viewport, given.zoom)
        pictured = not given.outline if given.picture is None else given.picture
        return Answer({"summary": f"{what} {note}".strip(), **fields}, picture if pictured else None)

    def _outline(self, runtime: Runtime, viewport: Viewport, zoom: Sequence[float] | None) -> str:
        """Of the open menu or the topmost dialog, if there is one, since input goes there."""
        found: Listing = runtime._call(calls.Find(Locator()))
        layout, reading = runtime._engine.context.view.layout, runtime._secrets.reading
        area, head = (
            zoom and Rect(*map(round, zoom)),
            [f"window {reading(layout.title)!r}"] * bool(layout.title),
        )
        inputs = (
            each for each in reversed(layout.own) if each in layout.dialogs or _is_menu(each, found.elements)
        )
        if not area and (top := next(inputs, None)):
            area = top.rect and viewport.from_frame(top.rect)
            what = f"dialog {reading(top.title)!r}" if top in layout.dialogs else "menu"
            head.append(f"{what} at {area}; zoom lists what lies behind it")
        elements = [each.mapped(viewport.inward.inverse()) for each in found.elements]
        inside = [each for each in elements if not area or Rect(*area).contains(each.center)]
        return "\n".join([*head, outline_of(inside, reading)])

    def _find(self, runtime: Runtime, given: Find) -> Answer:
        viewport, reading = self._session.viewport(runtime), runtime._secrets.reading
        locator = Locator(**checked_keys(given.given(LocatorForm))).mapped(viewport.inward)
        if given.table:
            rows = runtime.table(locator if locator.kinds else locator.within)[:MAX_LISTED]
            rows = [{reading(header): reading(text) for header, text in row.items()} for row in rows]
            return Answer({"summary": f"The table shows {len(rows)} rows.", "rows": rows})
        check_locator(locator, runtime._program.instruments)
        found: Listing = runtime._call(calls.Find(locator))
        listed = [each.mapped(viewport.inward.inverse()) for each in found.elements[:MAX_LISTED]]
        fields = [
            {
                key: reading(value)
                for key, value in asdict(each).items()
                if value is not None and key != "content"
            }
            for each in listed
        ]
        summary = f"{len(found.elements)} found." if listed else f"None: {viewport.words(found.why)}."
        return Answer(
            {"summary": summary, "elements": [each | {"rect": list(each["rect"])} for each in fields]}
        )

    def _define(self, runtime: Runtime, given: Define) -> Answer:
        viewport, lines = self._session.viewport(runtime), runtime.sensors.removeprefix("\ufeff").splitlines()
        try:
            for name, written in given.sensors.items():
                if not name.isidentifier() or name.lower() == "size":
                    raise TercetError(f"{name!r} cannot name a sensor; use a word such as `total` or `saved`")
                expression = " ".join((written or "").splitlines())
                check_definition(runtime._program, name, expression, runtime._settings.requires)
                lines = [line for line in lines if not re.match(rf"\s*{name}\s*=", line, re.IGNORECASE)]
                if expression.strip():
                    lines.append(f"{name} = {viewport.expression(expression)}")
            runtime.define("\n".join(lines))
        except TercetError as error:
            raise TercetError(f"no sensor was changed: {error}") from None
        return self._values(runtime, [name for name in given.sensors if name in runtime._program.sensors])

    def _read(self, runtime: Runtime, given: Read) -> Answer:
        return self._values(runtime, [*(given.expressions or runtime._program.sensors)][:MAX_LISTED])

    def _values(self, runtime: Runtime, expressions: list[str]) -> Answer:
        viewport, found = self._session.viewport(runtime), {}
        for text in expressions:
            check_expression(runtime._program, text)
            runtime._program.expression(text).check({})
            found[text] = runtime._call(
                calls.Read(viewport.expression(text), {})
            )  # `read` would drop the reason
        undefined = {
            text: viewport.words(value.why) for text, value in found.items() if isinstance(value, Undefined)
        }
        values = runtime._secrets.scrub({text: plain(value) for text, value in found.items()}, "values")
        summary = "; ".join(f"{text} is {shown(value)}" for text, value in values.items())
        return Answer(
            {"summary": summary or "There is nothing to read.", "values": values, "undefined": undefined}
        )

    def _act(self, runtime: Runtime, given: Act) -> Answer:
        actions = actions_from(given.do, self._session.viewport(runtime))
        report = self._session.act(runtime, actions, given.expect, given.fails_if, given.respond)
        fields = self._verdict(runtime, report.verdict) | {"summary": report.words, "checked": report.checked}
        return self._pictured(runtime, fields, given)

    def _wait(self, runtime: Runtime, given: Wait) -> Answer:
        if given.until is None:
            verdict = runtime.settle(timeout=given.timeout)
        else:
            verdict = self._session.wait(runtime, given.until, given.timeout, given.fails_if).verdict
        return self._pictured(runtime, self._verdict(runtime, verdict), given)

    def _pursue(self, runtime: Runtime, given: Pursue) -> Answer:
        viewport = self._session.viewport(runtime)
        conditions = {
            key: self._session.condition(runtime, text)
            for key in ("expect", "requires", "fails_if")
            if (text := getattr(given, key)) is not None
        }
        subgoal = Subgoal(
            name=given.name,
            do=actions_from(given.do, viewport),
            otherwise=[
                actions_from(each, viewport, f"otherwise[{n}]") for n, each in enumerate(given.otherwise)
            ],
            once=given.once,
            budget={"attempts": given.attempts, "seconds": None},
            respond=given.respond,
            **conditions,
        )
        result = runtime.pursue(subgoal)
        fields: Json = {
            "summary": viewport.words(str(result).partition("\n")[0]),
            "status": result.status,
            "verdicts": [self._verdict(runtime, verdict) for verdict in result.verdicts],
        }
        if isinstance(result, HandedOff):
            fields |= {"unknown": result.unknown, "account": list(map(viewport.words, result.account))}
        return self._pictured(runtime, fields, given)

    def _blame(self, runtime: Runtime, given: Form) -> Answer:
        histogram = runtime.blame()
        fields = {key: dict(getattr(histogram, key)) for key in ("outcomes", "causes", "bases", "reasons")}
        recording = {"recording": str(runtime.recording)} if runtime.recording else {}
        return Answer({"summary": str(histogram), **fields, "warnings": [*histogram.warnings], **recording})

    def _verdict(self, runtime: Runtime, verdict: Verdict) -> Json:
        words = self._session.viewport(runtime).words
        return {
            "summary": self._session.in_words(runtime, verdict),
            "outcome": verdict.outcome,
            **{key: getattr(verdict, key) for key in ("cause", "basis", "reason") if hasattr(verdict, key)},
            "before": {words(name): value for name, value in verdict.before.items()},
            "after": {words(name): value for name, value in verdict.after.items()},
            "changes": changes_as_json(self._session.changes(runtime, verdict)[:MAX_CHANGES]),
            "decided_ms": round(verdict.decided_after * 1000),
        }

    def _pictured(self, runtime: Runtime, fields: Json, given: Judged) -> Answer:
        if not given.picture:
            return Answer(fields)
        try:
            picture, note = self._session.screenshot(runtime)
        except TercetError as error:  # the action has closed the window; the verdict still stands
            picture, note = None, f"Now {error}."
        return Answer(fields | {"summary": f"{fields['summary']} {note}".strip()}, picture)


def _is_menu(window: Window, elements: Sequence[Element]) -> bool:
    """It has several lines of text. A tooltip has one, however tall its box."""
    lines = [
        each.rect for each in elements if each.text and window.rect and window.rect.contains(each.center)
    ]
    return any(not level(lines[0], each) for each in lines)


_TOOLS: dict[str, tuple[type[Form], Callable[[Tools, Runtime, Any], Answer]]] = {
    "look": (Look, Tools._look),
    "find": (Find, Tools._find),
    "define": (Define, Tools._define),
    "read": (Read, Tools._read),
    "act": (Act, Tools._act),
    "wait": (Wait, Tools._wait),
    "pursue": (Pursue, Tools._pursue),
    "blame": (Form, Tools._blame),
}
