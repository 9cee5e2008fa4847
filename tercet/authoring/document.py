"""A job as the data of a plan, from which its YAML or its script is written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from itertools import groupby
from typing import Any

from tercet.authoring.drafts import Draft
from tercet.authoring.parameters import Parameters, escaped
from tercet.authoring.wording import constant_part
from tercet.authoring.writer import RESPOND, Job, texts_of
from tercet.core import actions
from tercet.core.actions import Action, Target
from tercet.core.locator import Locator

NOTES = "#"  # the key of a step's comments
Data = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Document:
    plan: Data
    parameters: Parameters
    notes: list[tuple[str, str]] = field(default_factory=list)  # with the name of their step

    @property
    def secrets(self) -> list[str]:
        return list(dict.fromkeys(self.parameters.secrets.values()))


def document_of(job: Job, top: Mapping[str, Any], main: int | None) -> Document:
    """`top` has the plan's first keys, such as its `window`. `main` is that window's id."""
    parameters, cut = job.parameters, job.first_of_row
    values = [text for draft in job.drafts for text in _typed(draft)] + [*parameters.values.values()]
    parts = {"before": job.drafts[:cut], "steps": job.drafts[cut:]}
    steps = {key: list(_in_windows(part, parameters, values, main)) for key, part in parts.items() if part}
    plan = {**top, **({"params": [*parameters.used]} if parameters.used else {}), "respond": RESPOND, **steps}
    notes = [(draft.name or "", note) for draft in job.drafts for note in dict.fromkeys(draft.notes)]
    return Document(plan, parameters, notes)


def _typed(draft: Draft) -> list[str]:
    return texts_of(draft) if draft.kind in ("set", "type") else []


def _in_windows(
    drafts: list[Draft], parameters: Parameters, values: list[str], main: int | None
) -> Iterator[Data]:
    def title(draft: Draft) -> str:
        own = draft.window.id != main
        return draft.selected or (
            (constant_part(draft.window.title, values) or draft.window.title) if own else ""
        )

    for (name, _), group in groupby(drafts, lambda each: (title(each), title(each) and each.window.id)):
        steps = [_step(each, parameters) for each in group]
        if name and len(steps) > 1:
            yield {"name": f"in the {name} window", "window": escaped(name), "steps": steps}
        else:
            yield from ({**each, "window": escaped(name)} if name else each for each in steps)


def _step(draft: Draft, parameters: Parameters) -> Data:
    written = [_action(each, draft, parameters) for each in draft.actions]
    step: Data = {NOTES: [*dict.fromkeys(draft.notes)]} if draft.notes else {}
    step["name"], last = draft.name, draft.actions[-1]
    if isinstance(last, actions.SetChecked) and len(written) == 1 and not draft.expect:
        target = next(iter(written[0].values()))
        if when := parameters.switch(last.target.field or last.target.text, last.on):
            step["name"] = f"set {(draft.name or '').partition(' ')[2]}"
            return step | {"choose": [{"when": when, "do": {"check": target}}, {"do": {"uncheck": target}}]}
    if draft.actions != [actions.Pause(0)]:  # which stands for a step that only waits
        step["do"] = written[0] if len(written) == 1 else written
    if draft.expect:
        step["ensure" if draft.skippable else "expect"] = parameters.expression(draft.expect)
    if draft.otherwise:
        step["otherwise"] = [_action(each, draft, parameters) for each in draft.otherwise]
    if draft.respond:
        step["respond"] = draft.respond
    return step | ({"once": True} if draft.unverified else {})


def _action(action: Action, draft: Draft, parameters: Parameters) -> Data:
    def place(target: Target | None, **more: Any) -> Any:
        keys = (_locator(target, draft, parameters) if target else {}) | {k: v for k, v in more.items() if v}
        alone = keys.keys() in ({"text"}, {"at"}) and not isinstance(keys.get("text"), dict)
        return next(iter(keys.values())) if alone else keys

    button = None if getattr(action, "button", "left") == "left" else getattr(action, "button", None)
    match action:
        case actions.Click(target, count=count, holding=holding):
            verb = {
                (None, 1): "click",
                (None, 2): "double_click",
                (None, 3): "triple_click",
                ("right", 1): "right_click",
            }
            plain = (button, count) in verb
            more = {} if plain else {"button": button, "count": count if count > 1 else None}
            return {verb.get((button, count), "click"): place(target, holding="+".join(holding), **more)}
        case actions.Type(text, target, secret):
            label = (target.field or target.column or target.text) if target else None
            said = (
                {"text": f"${parameters.secret(text, label)}", "secret": True}
                if secret
                else {"text": parameters.form(text, label)}
            )
            return (
                {"fill": {"into": place(target), **said}}
                if target
                else {"type": said if secret else said["text"]}
            )
        case actions.SelectOption(target, option):
            return {"select": {"into": place(target), "option": parameters.form(option, target.field)}}
        case actions.SetChecked(target, on):
            return {"check" if on else "uncheck": place(target)}
        case actions.Drag(target, to):
            return {
                "drag": {"from": place(target), "to": place(to), **({"button": button} if button else {})}
            }
        case actions.Scroll(target, right, down):
            ways = {"down": down, "up": -down, "right": right, "left": -right}
            return {
                "scroll": {k: v for k, v in ways.items() if v > 0}
                | ({"over": place(target)} if target else {})
            }
        case actions.Move(target):
            return {"move": place(target)}
        case actions.Pointer(target, down):
            return {"pointer_down" if down else "pointer_up": place(target, button=button)}
        case actions.Press(keys, seconds):
            return (
                {"hold": {"key": "+".join(keys), "seconds": seconds}}
                if seconds
                else {"press": "+".join(keys)}
            )
        case actions.Key(keys, down):
            return {"key_down" if down else "key_up": "+".join(keys)}
        case actions.Look(dx, dy):
            return {"look": [dx, dy]}
        case actions.Pause(seconds):
            return {"wait": seconds}
    return {"release_all": True}


def _locator(locator: Locator, draft: Draft, parameters: Parameters) -> Data:
    # Of a group of check boxes, a column may name the one to tick.
    chosen = draft.role == "radio" or (
        draft.role == "checkbox" and locator.field in parameters.values.values()
    )
    data = {"row": True, "text": draft.names_data, "field": chosen}

    def written(key: str, value: Any) -> Any:
        if isinstance(value, Locator):
            inner = _locator(value, draft, parameters)
            return inner["text"] if inner.keys() == {"text"} and isinstance(inner["text"], str) else inner
        if isinstance(value, str):
            return parameters.form(value) if data.get(key) else Parameters().form(value)
        return list(value) if isinstance(value, tuple) else value

    given = ((each.name, getattr(locator, each.name)) for each in fields(locator))
    return {key: written(key, value) for key, value in given if value is not None}
