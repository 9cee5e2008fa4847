"""Text to syntax trees, with errors that point at the place."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, Literal

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from tercet.core.errors import TercetError

MAX_LINE = 20_000  # characters
MAX_DEPTH = 64  # levels of nesting, counted through named sensors; far below Python's recursion limit
MAX_DIGITS = 30
MAX_SENSORS = 10_000

_GRAMMAR = r"""
definition: (NAME EQUALS either)?
expression: either
?either: both (OR both)*
?both: negation (AND negation)*
?negation: NOT negation -> prefix | comparison
?comparison: sum (COMPARE sum)*
?sum: product ((PLUS | MINUS) product)*
?product: unary (TIMES unary)*
?unary: (MINUS | PLUS | AT) unary -> prefix | atom
?atom: NUMBER -> number | TEXT -> text | (TRUE | FALSE) -> truth | PARAM -> param | NAME -> name
    | NAME OPEN (argument ("," argument)* ","?)? CLOSE -> call
    | BRACKET either ("," either)* ","? UNBRACKET -> list
    | OPEN either CLOSE -> group
?argument: either | NAME EQUALS either -> keyword
OR: "or"i
AND: "and"i
NOT: "not"i
TRUE: "true"i
FALSE: "false"i
COMPARE.2: "==" | "!=" | "<=" | ">=" | "<" | ">"
EQUALS: "="
PLUS: "+"
MINUS: /[-\u2212]/
TIMES: "*" | "/"
AT: "@"
OPEN: "("
CLOSE: ")"
BRACKET: "["
UNBRACKET: "]"
NAME: /[^\W\d]\w*/i
PARAM: /\$[^\W\d]\w*/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?/
TEXT: /"(\\.|[^"\\])*"/ | /'(\\.|[^'\\])*'/ | /[“”„][^“”]*[“”]/ | /‘[^‘’]*’/
%ignore /[\s\u200b\ufeff]+/
COMMENT: /#[^\n]*/
%ignore COMMENT
"""

_HINTS = {
    "=": "to compare, write ==",
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`, or != to compare",
    "$": "a parameter is $ and a name",
    ";": "write one sensor a line, and commas between arguments",
    ":": "a sensor is written `name = expression`",
    **dict.fromkeys("\"'“”„‘’", "this quote is never closed"),
}


@dataclass(frozen=True, slots=True)
class Source:
    """Text, and where it stands in the user's file: a plan holds expressions at any line and column."""

    text: str
    name: str = "<expression>"
    line: int = 1
    column: int = 1

    def error(self, at: int, message: str) -> TercetError:
        start = self.text.rfind("\n", 0, at) + 1
        line = self.line + self.text.count("\n", 0, at)
        shown = self.text[max(start, at - 80) : at + 40 + max(0, 80 - at + start)].split("\n")[0]
        caret = " " * min(at - start, 80) + "^"
        place = f"{self.name}:{line}:{self.column + at - start}"
        return TercetError(f"{place}: {message}\n    {shown.expandtabs(1)}\n    {caret}")


Kind = Literal["constant", "name", "param", "prefix", "chain", "call", "keyword", "list"]


@dataclass(frozen=True, slots=True)
class Node:
    """`value` is a constant, a name, a prefix operator, or for a chain the operators between its children."""

    kind: Kind
    value: Any
    start: int
    end: int
    children: tuple["Node", ...] = ()
    depth: int = 1
    outer: tuple[int, int] | None = None  # the start and end of any parentheses around it

    def text(self, whole: str) -> str:
        return whole[self.start : self.end]

    @property
    def is_text(self) -> bool:
        return self.kind == "constant" and isinstance(self.value, str)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the order of the text."""
        yield self
        for child in self.children:
            yield from child.walk()


def parse_expression(source: Source) -> Node:
    return _parse(source, "expression")[0]


def parse_definition(source: Source) -> tuple[Node, Node] | None:
    """The name and the expression on one line of a sensor file; None for a blank line or a comment."""
    parts = _parse(source, "definition")
    return (parts[0], parts[1]) if parts else None


def comments(text: str) -> list[str]:
    """The `#` comments of expressions or of a sensor file, as far as the text consists of known tokens."""
    found: list[str] = []
    with suppress(UnexpectedCharacters):
        found.extend(token for token in _parser().lex(text, dont_ignore=True) if token.type == "COMMENT")
    return found


def _parse(source: Source, start: str) -> list[Node]:
    if len(source.text) > MAX_LINE:
        raise source.error(0, f"this is longer than the limit of {MAX_LINE:,} characters")
    try:
        return _parsed(source.text, start)
    except _RefusedError as refusal:
        raise source.error(*refusal.args) from None
    except UnexpectedCharacters as error:
        raise source.error(error.pos_in_stream or 0, _unexpected(error.char)) from None
    except UnexpectedToken as error:
        ended = error.token.type == "$END"
        at = (error.token.end_pos if ended else error.token.start_pos) or 0
        if error.expected == {"EQUALS"} or (start == "definition" and not source.text[:at].strip()):
            raise source.error(at, "a sensor is written `name = expression`, with a one-word name") from None
        unclosed = [pair for pair in ("()", "[]") if source.text.count(pair[0]) > source.text.count(pair[1])]
        ending = f"a {unclosed[-1][1]!r} is missing" if unclosed else "the expression ends too early"
        raise source.error(at, ending if ended else _unexpected(error.token)) from None


@lru_cache(maxsize=MAX_SENSORS)  # a battery compiles the same sensors for every run
def _parsed(text: str, start: str) -> list[Node]:
    return _parser().parse(text, start)  # type: ignore[return-value]


def _unexpected(text: str) -> str:
    return f"unexpected {text[:40]!r}" + (f"; {_HINTS[text]}" if text in _HINTS else "")


class _RefusedError(Exception):
    """Carries a position and a message out of the parser."""


def _node(kind: Kind, value: Any, first: Any, last: Any, children: Any = ()) -> Node:
    start = (first.outer[0] if first.outer else first.start) if isinstance(first, Node) else first.start_pos
    end = (last.outer[1] if last.outer else last.end) if isinstance(last, Node) else last.end_pos
    depth = 1 + max((child.depth for child in children), default=0)
    if depth > MAX_DEPTH:
        raise _RefusedError(start, f"this is nested deeper than the limit of {MAX_DEPTH} levels")
    return Node(kind, value, start, end, tuple(children), depth)


def _operator(token: Token) -> str:
    return "-" if token.type == "MINUS" else token.lower()


class _ToNodes(Transformer[Token, Any]):
    def definition(self, parts: Any) -> Any:
        return [self.name(parts[:1]), parts[2]] if parts else []

    def expression(self, parts: Any) -> Any:
        return parts

    def either(self, parts: Any) -> Node:
        return _node("chain", tuple(map(_operator, parts[1::2])), parts[0], parts[-1], parts[::2])

    both = comparison = sum = product = either

    def prefix(self, parts: Any) -> Node:
        return _node("prefix", _operator(parts[0]), parts[0], parts[1], parts[1:])

    def number(self, parts: Any) -> Node:
        (token,) = parts
        if len(token) > MAX_DIGITS:
            raise _RefusedError(token.start_pos, f"a number may have at most {MAX_DIGITS} digits")
        return _node("constant", int(token) if token.isdigit() else float(token), token, token)

    def text(self, parts: Any) -> Node:
        (token,) = parts
        # Any other backslash stands for itself, as in a Windows path.
        text = re.sub(r"""\\([\\"'n])""", lambda found: found[1].replace("n", "\n"), token[1:-1])
        return _node("constant", text, token, token)

    def truth(self, parts: Any) -> Node:
        return _node("constant", parts[0].type == "TRUE", parts[0], parts[0])

    def param(self, parts: Any) -> Node:
        return _node("param", parts[0][1:], parts[0], parts[0])

    def name(self, parts: Any) -> Node:
        return _node("name", str(parts[0]), parts[0], parts[0])

    def call(self, parts: Any) -> Node:
        return _node("call", str(parts[0]), parts[0], parts[-1], parts[2:-1])

    def group(self, parts: Any) -> Node:
        inner: Node = parts[1]
        return replace(inner, outer=(parts[0].start_pos, parts[2].end_pos))

    def keyword(self, parts: Any) -> Node:
        return _node("keyword", parts[0].lower(), parts[0], parts[2], parts[2:])

    def list(self, parts: Any) -> Node:
        return _node("list", None, parts[0], parts[-1], parts[1:-1])


@cache
def _parser() -> Lark:
    starts = ["definition", "expression"]
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", start=starts, transformer=_ToNodes())
