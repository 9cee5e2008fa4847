"""What the client's model reads: each tool's description, and the schemas of its arguments and its result."""

from dataclasses import dataclass

from tercet.agents import prompts
from tercet.agents.prompts import Schema, numbers, record
from tercet.core.changes import KINDS
from tercet.core.verdict import CAUSES, OUTCOMES, REASONS

INSTRUCTIONS = f"""\
Tercet drives one window or screen, and tells you from its pixels whether each action worked.
Begin with `look`; its `outline` is far shorter than a picture. Each `act` says what changed; give it a \
postcondition where you know one. A verdict is one of three: confirmed; refuted, with a \
cause; undetermined, which means that it may have worked, so look before you repeat anything.
All points and rectangles are in the pixels of the last whole picture. {prompts.DATA}"""


@dataclass(frozen=True, slots=True)
class Contract:
    description: str
    arguments: Schema
    result: Schema
    sends: bool = False  # input, to the program


def _text(description: str) -> Schema:
    return {"type": "string", "description": description}


def _flag(description: str) -> Schema:
    return {"type": "boolean", "description": description}


def _list(item: Schema, description: str | None = None) -> Schema:
    return {"type": "array", "items": item, **({"description": description} if description else {})}


def _result(required: Schema, optional: Schema | None = None) -> Schema:
    """Open, so that a later version may add fields."""
    return record({"summary": _TEXT, **required}, optional) | {"additionalProperties": True}


_TEXT, _MAP = {"type": "string"}, {"type": "object"}
_FAILS_IF = _text("an expression that shows failure, such as an error message; it refutes at once")
_RESPOND = {"type": "number", "description": "seconds that the program may take to answer; 2 if left out"}
_PICTURE = _flag("false leaves the picture out")
_MAYBE = {"type": ["string", "null"]}
_CHANGE = record(
    {"kind": {"type": "string", "enum": [*KINDS]}, "before": _MAYBE, "after": _MAYBE}
    | {"rect": numbers(4), "label": _MAYBE}
)
_VERDICT = _result(
    {"outcome": {"type": "string", "enum": [*OUTCOMES]}, "before": _MAP, "after": _MAP},
    {
        "cause": {"type": "string", "enum": [*CAUSES]},
        "basis": _TEXT,
        "reason": {"type": "string", "enum": [*REASONS]},
        "checked": {"type": "string", "enum": ["postcondition", "typed_text", "reacted"]},
        "changes": _list(_CHANGE, "what changed on the screen, the most telling first"),
        "decided_ms": {"type": "integer"},
    },
)
_LABEL = record({"rect": numbers(4)}, {"text": _TEXT, "mark": {"type": "integer"}})
_VALUES = _result({"values": _MAP, "undefined": _MAP})

CONTRACTS = {
    "look": Contract(
        "Shows the screen, once it is still. With `outline` it gives the controls, their states and the "
        "texts in place of the picture: one line for each row, after its y. @x is the x of what has no "
        "name, and ? is what cannot be read. With `text` it lists every label and its rectangle. "
        'The view "marks" numbers the controls, for the target '
        '{"mark": 3}. The view "grid" letters the cells, for {"cell": "C4"}; with `cell` it enlarges that '
        'one under a finer grid, for {"cell": "C4/B2"}.',
        record(
            {},
            {
                "view": {"type": "string", "enum": ["plain", "marks", "grid"]},
                "cell": _text('a cell of the grid to enlarge, such as "C4"'),
                "zoom": numbers(
                    4, description="[x, y, width, height] to enlarge. Coordinates stay as they were"
                ),
                "text": _flag("also list the text on the screen"),
                "outline": _flag("give the elements as lines of text, and no picture"),
                "picture": _flag("whether to send the picture; true unless there is an outline"),
                "focus": _flag("first raise the window, if another covers it"),
            },
        ),
        _result(
            {"size": numbers(2)},
            {"marks": _list(_LABEL), "text": _list(_LABEL), "sensors": _list(_TEXT), "outline": _TEXT},
        ),
    ),
    "find": Contract(
        "Lists the elements that a locator names, or all with no key: controls with their states, cells and "
        "texts. It sends no picture, and says what is there instead if nothing matches. With `table` it "
        "gives the rows of the table in which the locator lies, or of the largest. The keys are those of a "
        "target, which is described under `act`.",
        record({}, prompts.locator_keys() | {"table": _flag("read a table by its headers")}),
        _result({}, {"elements": _list(_MAP), "rows": _list(_MAP)}),
    ),
    "define": Contract(
        "Names expressions as sensors, and returns their values now, so that you see whether they read "
        "rightly. Later expressions can use the names: total == @total + 1. A name that exists is "
        'replaced, and "" removes it. The language is described under `act`.',
        record(
            {
                "sensors": {
                    "type": "object",
                    "additionalProperties": _TEXT,
                    "description": 'such as {"total": "region_integer(find(right_of=\'Total\'))"}',
                }
            }
        ),
        _VALUES,
    ),
    "read": Contract(
        "Returns the values of expressions now, or of all the sensors. One that cannot be read is null, and "
        "`undefined` says why. The language is described under `act`.",
        record({}, {"expressions": _list(_TEXT)}),
        _VALUES,
    ),
    "act": Contract(
        "Sends actions once, in order, and judges the postcondition `expect`. It returns the verdict, what "
        "changed, and the settled picture. Without `expect`, an action that does not verify itself is "
        f"checked only for a reaction or for the typed text, and the changes are the answer.\n"
        f"{prompts.ACTIONS} "
        "After a `look`, a target may be a mark or a cell.\n" + prompts.EXPRESSIONS,
        record(
            {"do": _list(prompts.action_schema())},
            {
                "expect": _text("what must be true afterwards"),
                "fails_if": _FAILS_IF,
                "respond": _RESPOND,
                "picture": _PICTURE,
            },
        ),
        _VERDICT,
        sends=True,
    ),
    "wait": Contract(
        "Sends nothing. It is confirmed once `until` holds, also if it does already, and refuted if that is "
        "still false at `timeout`. Without `until` it waits for the screen to be still.",
        record(
            {},
            {
                "until": _text("an expression"),
                "fails_if": _FAILS_IF,
                "timeout": {"type": "number", "description": "seconds; 6 if left out"},
                "picture": _PICTURE,
            },
        ),
        _VERDICT,
    ),
    "pursue": Contract(
        "Brings a subgoal about, and recovers by itself: it refocuses, aims again, retries where that is "
        "safe, and tries the fallbacks. It ends as done, or as handed_off with an account of what was tried. "
        "Actions and expressions are as for `act`.",
        record(
            {"do": _list(_MAP, "actions")},
            {
                "expect": _text("what must be true afterwards, unless the actions verify themselves"),
                "name": _TEXT,
                "requires": _text("what must be true before; if it is not, nothing is sent"),
                "fails_if": _FAILS_IF,
                "otherwise": _list(_list(_MAP), "fallbacks, each a list of actions"),
                "once": _flag("for paying, sending or deleting: never sent twice"),
                "attempts": {"type": "integer"},
                "respond": _RESPOND,
                "picture": _PICTURE,
            },
        ),
        _result(
            {"status": {"type": "string", "enum": ["done", "handed_off"]}, "verdicts": _list(_VERDICT)},
            {"unknown": _flag("the last action may have worked"), "account": _list(_TEXT)},
        ),
        sends=True,
    ),
    "blame": Contract(
        f"Counts the verdicts so far by outcome, and the refuted ones by cause.\n{prompts.CAUSES}",
        record({}),
        _result({"outcomes": _MAP, "causes": _MAP, "warnings": _list(_TEXT)}, {"recording": _TEXT}),
    ),
}
