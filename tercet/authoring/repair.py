"""Mends a plan whose steps worked only by a fallback or by another route. Its other text stays as it is."""

import difflib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, SequenceNode

from tercet.authoring.as_yaml import flow
from tercet.core.actions import Action, describe, targets_of
from tercet.core.errors import TercetError
from tercet.core.verdict import Confirmed, Refuted, Verdict
from tercet.grounding.routes import routes_for
from tercet.runtime.plan.forms import ActionForm
from tercet.runtime.plan.texts import with_params
from tercet.sensors.values import Params

LISTS_OF_STEPS = ("before", "steps", "after", "choose", "reflexes")
KEY_OF_ROUTE = {"coordinates": "at", "template": "image"}  # the routes that are tried before another

Run = tuple[Params, Sequence[Verdict]]  # of one row
Edit = tuple[int, int, str]  # a span of the text, and what takes its place


@dataclass(frozen=True, slots=True)
class Repair:
    before: str
    after: str
    reasons: tuple[str, ...]

    def diff(self, name: str) -> str:
        lines = difflib.unified_diff(self.before.splitlines(True), self.after.splitlines(True), name, name)
        return "".join(
            each if each.endswith("\n") else f"{each}\n\\ No newline at end of file\n" for each in lines
        )


def repair_of(text: str, runs: Sequence[Run]) -> Repair | None:
    """A step is changed only if every one of its confirmations came the same other way."""
    edits: dict[Edit, None] = {}
    reasons = []
    for step in _steps(YAML(typ="safe", pure=True).compose(text)):
        if mended := _Step(text, step).mended(runs):
            edits |= dict.fromkeys(mended[0])
            reasons.append(mended[1])
    after, limit = text, len(text)
    for start, end, new in sorted(edits, reverse=True):
        if end <= limit:
            after, limit = after[:start] + new + after[end:], start
    return Repair(text, after, tuple(dict.fromkeys(reasons))) if after != text else None


def _entries(node: Node) -> dict[str, tuple[Node, Node]]:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return {str(key.value).strip().lower(): (key, value) for key, value in pairs}


def _steps(node: Node) -> Iterator[Node]:
    for key, (_, value) in _entries(node).items():
        for step in value.value if key in LISTS_OF_STEPS and isinstance(value, SequenceNode) else ():
            yield from [step] * ("do" in _entries(step))
            yield from _steps(step)


def _data(node: Node) -> Any:
    if isinstance(node, MappingNode):
        return {key: _data(value) for key, (_, value) in _entries(node).items()}
    return list(map(_data, node.value)) if isinstance(node, SequenceNode) else node.value


def _is_bracketed(node: Node) -> bool:
    return isinstance(node, MappingNode | SequenceNode) and bool(node.flow_style)


def _end(node: Node) -> int:
    """A block's own end lies after the blank lines and the comments that follow it."""
    if isinstance(node, ScalarNode) or _is_bracketed(node):
        return int(node.end_mark.index)
    return _end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])


class _Step:
    def __init__(self, text: str, node: Node) -> None:
        self._text, self._keys = text, _entries(node)
        key, others = self._keys.get("otherwise", (None, None))
        listed = (
            [(None, each) for each in others.value] if isinstance(others, SequenceNode) else [(key, others)]
        )
        self._options = [self._keys["do"], *((key, each) for key, each in listed if each is not None)]

    def mended(self, runs: Sequence[Run]) -> tuple[list[Edit], str] | None:
        own = [
            (verdict, option) for params, verdicts in runs for verdict, option in self._own(params, verdicts)
        ]
        confirmed = [(verdict, option) for verdict, option in own if isinstance(verdict, Confirmed)]
        if len({(verdict.route, option) for verdict, option in confirmed}) != 1:
            return None
        verdict, option = confirmed[-1]
        if option and any(isinstance(each, Refuted) and not tried for each, tried in own):
            first, other = self._options[0], self._options[option]
            edits = [
                self._replaced(*first, self._source(other[1])),
                self._replaced(*other, self._source(first[1])),
            ]
            return edits, f"{verdict.step!r} worked only by its fallback, which now comes first"
        refuted = {each.route for each, _ in own if isinstance(each, Refuted)}
        return None if option else self._without_failed_route(verdict, refuted)

    def _own(self, params: Params, verdicts: Sequence[Verdict]) -> Iterator[tuple[Verdict, int]]:
        options = [_actions(_data(node), params) for _, node in self._options]
        name = _data(self._keys["name"][1]) if "name" in self._keys else describe(options[0])
        for verdict in verdicts:
            if (
                verdict.actions
                and verdict.actions in options
                and (isinstance(name, Mapping) or name == verdict.step)
            ):
                yield verdict, options.index(verdict.actions)

    def _without_failed_route(
        self, verdict: Verdict, refuted: set[str | None]
    ) -> tuple[list[Edit], str] | None:
        """A template that is not found is passed over. A point is known to be wrong only once refuted."""
        target = next(
            (each for action in verdict.actions[::-1] for each in targets_of(action).values()), None
        )
        routes = routes_for(target) if target else []
        passed = routes[: routes.index(verdict.route)] if verdict.route in routes else []
        failed = {KEY_OF_ROUTE[e] for e in passed if e == "template" or (e in refuted and e in KEY_OF_ROUTE)}
        holders = [
            pair for pair in _mappings(*self._options[0]) if failed and failed < _entries(pair[1]).keys()
        ]
        if not holders:
            return None
        key, node = holders[-1]
        rest = {name: value for name, value in _data(node).items() if name not in failed}
        written = json.dumps(rest, ensure_ascii=False) if self._text.lstrip().startswith("{") else flow(rest)
        gone = " and ".join(f"`{each}`" for each in sorted(failed))
        return [
            self._replaced(key, node, written)
        ], f"{verdict.step!r} worked only by its {verdict.route}, so its {gone} goes"

    def _source(self, node: Node) -> str:
        return self._text[node.start_mark.index : _end(node)] if _is_bracketed(node) else flow(_data(node))

    @staticmethod
    def _replaced(key: Node | None, node: Node, new: str) -> Edit:
        if key is None or _is_bracketed(node):
            return node.start_mark.index, _end(node), new
        return key.end_mark.index, _end(node), f": {new}"


def _mappings(key: Node | None, node: Node) -> Iterator[tuple[Node | None, Node]]:
    yield from [(key, node)] * isinstance(node, MappingNode)
    for pair in (
        [(None, each) for each in node.value] if isinstance(node, SequenceNode) else _entries(node).values()
    ):
        yield from _mappings(*pair)


def _actions(data: Any, params: Params) -> tuple[Action, ...]:
    """None where it cannot be told what they are, as with a parameter that only some rows have."""
    try:
        written = with_params(data if isinstance(data, list) else [data], params)
        return tuple(ActionForm.model_validate(each).action() for each in written)
    except (TercetError, ValueError):
        return ()
