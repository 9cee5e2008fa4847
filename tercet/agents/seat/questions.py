"""What a model is asked, in words."""

import json
import math
from collections.abc import Sequence

from tercet.agents import prompts
from tercet.agents.pictures import Viewport
from tercet.core.actions import describe
from tercet.core.geometry import Rect
from tercet.core.verdict import Refuted, changes_in_words
from tercet.perception.page import Line

MAX_LABELS = 150  # of the screen's; more would not fit a small model's context
MAX_LABEL = 120  # characters
MAX_LINES = 20  # of what has happened, the newest

_SUBGOAL = """\
A subgoal is {"name": "what it is for", "do": [actions], "expect": "its postcondition"}. It may add \
"fails_if", an expression that shows failure, and "respond", the seconds that a slow program needs."""
_LANGUAGE = f"{_SUBGOAL}\n{prompts.ACTIONS}\n{prompts.EXPRESSIONS}\n{prompts.DATA}"

PROPOSE = f"""\
You work a computer program toward a goal, one subgoal at a time. Each is carried out and checked on the \
screen, and you are told the verdict. After an undetermined one, the action may have worked.
Answer with one JSON object: the next subgoal; or {{"done": "an expression that is true now and shows that \
the goal is reached"}}; or {{"give_up": "why"}}.
{_LANGUAGE}"""

ADVISE = f"""\
A step of a script that works a computer program has failed, and retrying has not helped.
Answer with one JSON object: {{"first": [subgoals to reach before the step is tried again]}}; or \
{{"instead": [actions to send in its place]}}; or {{"give_up": "why"}}.
{_LANGUAGE}"""

CHOOSE = f"""\
The picture shows a program's window, with magenta labels at the top left of boxes. Find the box that holds \
what is asked for. Answer with one JSON object: {{"label": "its label"}}, or {{"label": "none"}} if it is \
not there. {prompts.DATA}"""

ATTRIBUTE = f"""\
An agent sent input to a computer program, and what it expected did not happen. Name the cause, one of:
{prompts.CAUSES}
Answer with one JSON object. Under "because", say briefly what the evidence shows. Then name the "cause".
{prompts.DATA}"""


def quoted(text: str) -> str:
    """As a JSON string, so that nothing in it can pass for a line of ours."""
    return json.dumps(text, ensure_ascii=False)


def screen(viewport: Viewport, labels: Sequence[Line]) -> str:
    listed = [f"{quoted(label.text[:MAX_LABEL])} {label.rect}" for label in labels[:MAX_LABELS]]
    return "\n".join([f"The screen is {viewport.shown}. Its text, with rectangles:", *(listed or ["(none)"])])


def sensors(viewport: Viewport, text: str) -> str:
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]
    return "\n".join(["Sensors:", *map(viewport.definition, lines[:MAX_LABELS])]) if lines else ""


def account(viewport: Viewport, lines: Sequence[str]) -> str:
    return (
        "\n".join(["So far:", *(f"- {viewport.words(line)}" for line in lines[-MAX_LINES:])]) if lines else ""
    )


def failure(viewport: Viewport, verdict: Refuted, before: Sequence[Line], after: Sequence[Line]) -> str:
    """What the receipts and the two pictures show. The rules' own guess is left out, so as not to lead."""
    lines = [
        f"Sent: {describe(verdict.actions)}",
        f"Expected, and false afterwards: {verdict.expect}{changes_in_words(verdict.before, verdict.after)}",
    ]
    for receipt in verdict.receipts[-1:]:
        if receipt.echoes is not None:
            lines.append(f"The window system saw {receipt.echoes} of {receipt.presses} presses.")
        if receipt.focus is not None:
            lines.append(f"In focus was {'the program' if receipt.focus.ours else 'another program'}.")
    lines = [viewport.words(line) for line in lines]
    aimed = next((receipt.aimed for receipt in reversed(verdict.receipts) if receipt.aimed), None)
    if aimed is not None and before:
        point = viewport.from_frame(Rect(*aimed, 1, 1)).centre
        nearest = min(before, key=lambda label: math.dist(label.rect.centre, point))
        lines.append(f"The text nearest to {point} was {quoted(nearest.text[:MAX_LABEL])} at {nearest.rect}.")
    was, now = ({label.text[:MAX_LABEL] for label in labels} for labels in (before, after))
    for title, texts in (("appeared", now - was), ("disappeared", was - now)):
        lines.append(f"Text that {title}: {', '.join(map(quoted, sorted(texts)[:MAX_LINES])) or 'none'}")
    shown = ", ".join(quoted(label.text[:MAX_LABEL]) for label in before[:MAX_LABELS])
    return joined(f"The text on the screen before: {shown or 'none'}", "\n".join(lines))


def joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
