"""Reads YAML or JSON with the place of each value, and catches YAML's syntax where it changes a text."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode
from ruamel.yaml.error import YAMLError

from tercet.core.errors import TercetError
from tercet.runtime.plan.subgoal import EXPRESSION_KEYS, Path
from tercet.sensors.syntax import comments

MAX_VALUES = 100_000  # with aliases written out, which is how a small file could fill the memory
MAX_NESTING = 60

Marks = dict[Path, tuple[int, int]]  # the line and column of each value, from 1
Warn = Callable[[str], None]

_TAG = re.compile(r"(?:&\S+\s+)?(!(?!!(?:str|int|float|bool|null|map|seq)\s))")
_ANCHOR = re.compile(r"&([^\s,\[\]{}]+)")
_ALIAS = re.compile(r"\*([^\s,\[\]{}]+)")
_TAG_ADVICE = (
    "YAML drops a `!` at the start of a value; in an expression write `not`, and put a text in quotes"
)
_HINTS = {
    "'@'": "an expression that begins with @ must be in quotes",
    "undefined alias": "put a text that begins with * in quotes",
    "unknown escape character": "put a text with backslashes in single quotes",
    "'\\t'": "indent with spaces, not tabs",
    "mapping values are not allowed": "check the indentation, and put a text that holds `: ` in quotes",
    "expected <block end>": "check the indentation; a text that begins with a quote needs other quotes",
}
_PASTED = {
    r"(?m)^```": "remove the lines with ```",
    r"(?m)^\s*//": "a comment begins with #, not //",
    r":\xa0": "there is a no-break space after a colon",
    "[“”]": "check for curly quotes",
}
# Without a value these are left out, and a plan without its `world` or `window` drives the whole desktop.
_NEEDS_A_VALUE = (*EXPRESSION_KEYS, "world", "window")


def read_yaml(text: str, name: str, warn: Warn) -> tuple[Any, Marks]:
    """The file's data, in which every scalar is a text or None, and where each value stands."""
    # Spaces that word processors put in, and the tabs that JSON allows and YAML does not.
    blanks = r"^[ \xa0\t]+" if re.match(r"\s*\{", text) else r"^[ \xa0]+"
    text = re.sub(blanks, lambda found: " " * len(found[0]), text, flags=re.MULTILINE)
    reader = _Reader(name, text)
    data = reader.value(_compose(text, name), ())
    for warning in reader.warnings:
        warn(warning)
    return data, reader.marks


def _compose(text: str, name: str) -> Node:
    try:
        node: Node | None = YAML(typ="safe", pure=True).compose(text)
    except RecursionError:
        raise TercetError(f"{name}: nested deeper than the limit of {MAX_NESTING} levels") from None
    except YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or str(error)
        problem = re.sub(r"(?<=undefined alias) .*", "", problem)  # It may be a secret that begins with *.
        hint = next((f"; {hint}" for sign, hint in _HINTS.items() if sign in problem), "")
        if mark and "tag" in f"{problem} {getattr(error, 'context', '')}".split():
            hint = f"; {_TAG_ADVICE}"
        pasted = (f"; {advice}" for pattern, advice in _PASTED.items() if re.search(pattern, text))
        hint += next(pasted, "")
        begun = getattr(error, "context_mark", None)
        context = (
            f" ({getattr(error, 'context', '')} from line {begun.line + 1})"
            if begun and mark and begun.line != mark.line
            else ""
        )
        place = f"{name}:{mark.line + 1}:{mark.column + 1}" if mark else name
        raise TercetError(
            f"{place}: not valid YAML or JSON: {problem.splitlines()[0]}{context}{hint}"
        ) from None
    if node is None:
        raise TercetError(f"{name}: the file is empty; a plan needs `steps`")
    return node


class _Reader:
    """Keeps every scalar as it was written, so `type: 007` types 007. The forms convert what is no text."""

    def __init__(self, name: str, text: str) -> None:
        self.marks: Marks = {}
        self.warnings: dict[str, None] = {}  # An alias brings a value more than once.
        self._name, self._text, self._lines, self._values = name, text, text.split("\n"), 0
        self._aliases = set(_ALIAS.findall(text))

    def value(self, node: Node, path: Path) -> Any:
        self._values += 1
        if self._values > MAX_VALUES or len(path) > MAX_NESTING:
            raise self._error(node, f"over the limit of {MAX_VALUES:,} values and {MAX_NESTING} levels")
        self.marks.setdefault(path, self._start(node))
        if _TAG.match(self._text, node.start_mark.index):
            raise self._error(node, _TAG_ADVICE)
        if isinstance(node, ScalarNode):
            keys = [key for key in path if isinstance(key, str)]
            self._check_scalar(node, keys[-1] if keys and "params" not in keys else "")
            return self._scalar(node)
        if not isinstance(node, MappingNode):
            return [self.value(item, (*path, index)) for index, item in enumerate(node.value)]
        self._check_commas(node)
        merged: dict[str, Any] | None = None
        mapping: dict[str, Any] = {}
        for key_node, item in node.value:
            key = self._scalar(key_node) if isinstance(key_node, ScalarNode) else None
            if key is None or key in mapping or (key == "<<" and merged is not None):
                raise self._error(
                    key_node, f"the key {key!r} is given twice" if key else "a key must be a word"
                )
            if key != "<<":
                mapping[key] = self.value(item, (*path, key.lower()))
            elif isinstance(item, MappingNode):
                merged = self.value(item, (*path, key))
            else:
                raise self._error(item, "`<<` merges one mapping")
        return (merged or {}) | mapping

    def _check_scalar(self, node: ScalarNode, key: str) -> None:
        """No message quotes the value, which may be a secret."""
        start, end = node.start_mark.index, node.end_mark.index
        written = self._text[start:end]
        if not written and key in _NEEDS_A_VALUE:
            self._warn(node, f"`{key}` has no value, so it is ignored")
        anchor = _ANCHOR.match(written)
        if anchor and anchor[1] not in self._aliases:
            self._warn(node, "YAML drops a first word that begins with &; put the value in quotes to keep it")
        if not node.style and re.match(r"[ \t]+#[^\s#]", self._text[end : end + 80]):
            self._warn(node, "YAML takes the # after this for a comment; put the value in quotes to keep it")
        if node.style == '"' and re.search(r"(?<![A-Za-z])[A-Z]:\\[abefnrtv0NLP_]", written):
            self._warn(node, "in double quotes a backslash begins an escape; put a path in single quotes")
        if node.style in ("|", ">") and key in ("type", "text") and re.fullmatch(r".+\n", node.value):
            self._warn(
                node, f"`{node.style}` ends this text with Enter; write `{node.style}-` to leave it out"
            )
        folds = node.style in (">", '"', "'") and "\n" in written and key in (*EXPRESSION_KEYS, "sensors")
        if folds and any(comment.rstrip() not in written for comment in comments(node.value)):
            raise self._error(
                node, "YAML joins these lines, so a # comment hides the later ones; begin with |"
            )

    def _check_commas(self, node: MappingNode) -> None:
        """In `{city: Paris, France}`, France is a key without a value."""
        for (_, earlier), (key, item) in pairwise(node.value if node.flow_style else ()):
            bare = not re.match(r"\s*:", self._text[key.end_mark.index : item.start_mark.index + 2])
            if (
                bare
                and not item.value
                and isinstance(earlier, ScalarNode)
                and earlier.value
                and not earlier.style
            ):
                self._warn(
                    earlier, "inside { }, a comma ends this value; put the value in quotes to keep the rest"
                )

    def _warn(self, node: Node, message: str) -> None:
        self.warnings[str(self._error(node, message))] = None

    def _scalar(self, node: ScalarNode) -> str | None:
        text: str = node.value
        if node.style:
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON's "\ud83d\ude00"
        if re.fullmatch(r"[“„][^“”]*[“”]|‘[^‘’]*’", text):
            return text[1:-1]
        return None if text in ("", "~", "null") else text

    def _start(self, node: Node) -> tuple[int, int]:
        line, column, style = node.start_mark.line, node.start_mark.column, getattr(node, "style", None)
        if style not in ("|", ">"):
            return line + 1, column + 1 + bool(style)
        first = next((text for text in self._lines[line + 1 :] if text.strip()), "")
        return line + 2, len(first) - len(first.lstrip()) + 1

    def _error(self, node: Node, message: str) -> TercetError:
        return TercetError(f"{self._name}:{node.start_mark.line + 1}:{node.start_mark.column + 1}: {message}")
