"""Writes a plan's data as a person would: a block for each step, and each action on one line."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from tercet.authoring.document import NOTES, Data

WIDTH = 100  # of a comment
LISTS_OF_STEPS = ("before", "steps", "choose")

_NEVER_PLAIN = r"^[\s\-?:,\[\]{}#&*!|>'\"%@`]|[\s:]$|: | #|^(?:~|null|<<|=)?$"
_IN_BLOCKS, _IN_BRACKETS = (re.compile(_NEVER_PLAIN + more, re.IGNORECASE) for more in ("", r"|[,\[\]{}?]"))


def as_yaml(plan: Data, comments: Sequence[str]) -> str:
    return "\n".join([*(f"# {each}".rstrip() for each in comments), *_block(plan, "")]) + "\n"


def flow(data: Any) -> str:
    """On one line. The reader keeps every scalar as text, so only YAML's own signs need quotes."""
    if isinstance(data, dict):
        return "{" + ", ".join(f"{key}: {flow(value)}" for key, value in data.items()) + "}"
    if isinstance(data, list):
        return f"[{', '.join(map(flow, data))}]"
    return _scalar(data, _IN_BRACKETS)


def _scalar(value: Any, special: re.Pattern[str]) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    if not value.isprintable():
        return (
            '"' + "".join(json.dumps(each, ensure_ascii=not each.isprintable())[1:-1] for each in value) + '"'
        )
    return "'{}'".format(value.replace("'", "''")) if special.search(value) else value


def _block(data: Data, indent: str) -> Iterator[str]:
    for key, value in data.items():
        if key in LISTS_OF_STEPS:
            yield from [""] * (not indent) + [f"{indent}{key}:"]
            yield from (line for step in value for line in _step(step, indent + "  "))
        elif key in ("do", "otherwise") and isinstance(value, list):
            yield f"{indent}{key}:"
            yield from (f"{indent}  - {flow(each)}" for each in value)
        elif key == "sensors" and "".join(value.split("\n")).isprintable():
            yield from (f"{key}: |", *(f"  {line.strip()}".rstrip() for line in value.strip().split("\n")))
        elif key != NOTES:
            yield f"{indent}{key}: {_scalar(value, _IN_BLOCKS) if isinstance(value, str) else flow(value)}"


def _step(step: Data, indent: str) -> Iterator[str]:
    for note in step.get(NOTES, ()):
        yield from (f"{indent}# {line}" for line in textwrap.wrap(f"Check this: {note}.", WIDTH))
    first, *rest = _block(step, indent + "  ")
    yield from (f"{indent}- {first.lstrip()}", *rest)
