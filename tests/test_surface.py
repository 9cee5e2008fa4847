"""The public surface is a promise. `python -m tests.test_surface` adds what is new to the stored list."""

import argparse
import dataclasses
import importlib
import inspect

import tercet
from tercet.api import Check, Replay
from tercet.api.aio import AsyncRuntime
from tercet.blame.histogram import Histogram
from tercet.cli.arguments import build_parser
from tercet.core.receipt import Receipt
from tercet.recording import Entry
from tercet.reflex.loop import Pace
from tercet.runtime.plan.subgoal import Plan
from tercet.runtime.recovery import Situation
from tercet.sensors.functions import FUNCTIONS, Observer
from tercet.testing import plugin
from tests.commands import FIXTURES

STORED = FIXTURES / "surface.txt"
MODULES = ("tercet.agents", "tercet.events", "tercet.testing", "tercet.worlds")
RETURNED = (AsyncRuntime, Check, Entry, Histogram, Pace, Receipt, Replay, Situation)
MADE_BY_TERCET = {
    "Runtime",
    "Recording",
    "Confirmed",
    "Refuted",
    "Undetermined",
    "Done",
    "HandedOff",
    "Firing",
    "Target",
    "Element",
}


# What Tercet's own parts call on a public class. Users are not offered these.
INTERNAL = {
    "Arbiter": "from_state is_suppressed order record scene_of state suppress",
    "Element": "content is_control mapped",
    "Target": "given kinds locator mapped walk",
    "Guards": "denies objection",
    "Recording": "decoding inputs last_tick of_kind readings rows shots state state_ticks",
    "Histogram": "notes unsure",
    "Situation": "preparer",
    "Seat": "advise attribute choose propose seated",
    "Decided": "trial",
    "PyAutoGUIHands": "pulse",
    "Layout": "dialogs overhang own popups",
    "Rect": "area encloses grown moved overlap slices union",
    "Transform": "between inverse point rect then",
}


def parameters(function):
    """A parameter that may be given by position is listed with its place."""
    for place, each in enumerate(
        p for p in inspect.signature(function).parameters.values() if p.name != "self"
    ):
        name = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, each.name)
        optional = "=" * (each.default is not each.empty)
        yield f"{name}{optional}" if each.kind >= each.VAR_POSITIONAL else f"{place}:{name}{optional}"


def described(path, thing, made_by_users=True):
    if inspect.isfunction(thing):
        yield path, set(parameters(thing))
    elif not inspect.isclass(thing):
        yield path, set()
    elif hasattr(thing, "model_fields"):
        yield path, set(thing.model_fields)
    else:
        fields = [each.name for each in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        own = [each for each in thing.__mro__ if each.__module__.startswith("tercet")]
        members = {name: member for each in reversed(own) for name, member in vars(each).items()}
        internal = INTERNAL.get(thing.__name__, "").split()
        members = {name: member for name, member in members.items() if name not in internal}
        built = made_by_users and "__init__" in members and not getattr(thing, "_is_protocol", False)
        attributes = {f".{name}" for name in (*fields, *members) if name[0] != "_" and name not in internal}
        yield path, attributes | set(parameters(thing.__init__) if built else ())
        for name, member in members.items():
            if name[0] != "_" and inspect.isroutine(member):
                yield f"{path}.{name}", set(parameters(getattr(thing, name)))


def offered():
    for name in dir(tercet):
        yield from described(f"tercet.{name}", getattr(tercet, name), name not in MADE_BY_TERCET)
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            built = module.__name__ != "tercet.events" and name not in MADE_BY_TERCET
            yield from described(f"{module.__name__}.{name}", getattr(module, name), built)
    for kind in RETURNED:
        yield from described(kind.__name__, kind, made_by_users=False)
    commands = next(each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    for name, command in commands.choices.items():
        yield f"command.{name}", {flag for each in command._actions for flag in each.option_strings}
    yield "fixtures", {name for name in vars(plugin) if name.startswith("tercet_")}
    yield "language", {name for name, function in FUNCTIONS.items() if not isinstance(function, Observer)}
    for name, function in FUNCTIONS.items():
        if isinstance(function, Observer):
            yield f"language.{name}", {*function.required, *function.optional}
    yield "plan", set(Plan.model_fields)


def stored():
    return {path: set(parts) for path, *parts in map(str.split, STORED.read_text().splitlines())}


def lacking(wanted, there):
    """A required parameter may have become optional."""
    return [
        f"{path} {part}"
        for path, parts in wanted.items()
        for part in {"", *parts}
        if path not in there or (part and not {part, f"{part}="} & there[path])
    ]


def test_nothing_that_was_offered_is_gone():
    assert lacking(stored(), dict(offered())) == []


def test_all_that_is_offered_is_pinned():
    assert lacking(dict(offered()), stored()) == []


if __name__ == "__main__":
    kept = stored() if STORED.exists() else {}
    for path, parts in offered():
        kept[path] = kept.get(path, set()) | parts
    STORED.write_text("".join(f"{' '.join([path, *sorted(kept[path])])}\n" for path in sorted(kept)))
