"""The words of a text that will be the same next time, and plain names for steps."""

import re
from collections.abc import Iterable

from tercet.authoring.drafts import Draft
from tercet.authoring.parameters import Parameters
from tercet.core.actions import Action, Click, Drag, Move, Press, SelectOption, SetChecked, Target, Type

ORNAMENTS = "+*•·›»>‹«<←→✓✕×"  # before a label, where they may be read as an icon
FEWEST_LETTERS = 3
MOST_WORDS = 6  # a longer text may be wrapped or clipped in a smaller window
LONGEST_NAME = 60  # characters

_DAYS_AND_MONTHS = (
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|yesterday|january|february|march|april|june|july"
    r"|august|september|october|november|december"
)
# Quoted and bracketed names, words with a digit, paths, addresses and file names, dates, and separators.
# The word after a count is singular or plural with it.
_VOLATILE = re.compile(
    r"(?<!\S)\d{1,3} (?-i:[a-z]{2,}s)\b|(?<!\S)1 (?-i:[a-z]{3,})\b|"
    rf"""["“„«][^"”“»]*["”“»]|(?<!\w)['‘][^'’]*['’](?!\w)|\([^)]*\)|\[[^]]*]|\S*(?:[\d@\\]|\w[._]\w)\S*"""
    rf"""|(?<!\S)[/~]\S*|\b(?:{_DAYS_AND_MONTHS})\b|\s[-–—|·:]\s|[*•●\n]|[.:!?]\s""",
    re.IGNORECASE,
)


def without_volatile(text: str, values: Iterable[str]) -> list[str]:
    """The runs of words between the data, the numbers, the dates and the paths."""
    for value in sorted(filter(None, values), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "\n", text)
    runs = (re.sub(r"^\W+|\W+$", "", " ".join(each.split()[:MOST_WORDS])) for each in _VOLATILE.split(text))
    return [each for each in runs if sum(map(str.isalpha, each)) >= (FEWEST_LETTERS if each.isascii() else 2)]


def constant_part(text: str, values: Iterable[str]) -> str:
    return max(without_volatile(text, values), key=len, default="")


def differ_in_digits(one: str | None, other: str | None) -> bool:
    """And in nothing else, as two titles with a clock in them do."""
    return re.sub(r"\d+", "0", one or "") == re.sub(r"\d+", "0", other or "")


def name_of(draft: Draft, parameters: Parameters) -> str:
    actions = draft.actions
    pointed = [each for each in actions if isinstance(each, Click | Move) and each.target]
    if len(pointed) > 1 and len(pointed) == len(actions):
        first = pointed[0]
        path = " > ".join(_words(each.target) for each in pointed)
        context = isinstance(first, Click) and first.button == "right"
        name = (
            f"choose {path.partition(' > ')[2]} for {_words(first.target)}" if context else f"choose {path}"
        )
    elif draft.role == "tab" and draft.skippable and len(actions) == 1 and pointed:
        name = f"open the {_words(pointed[0].target)} tab"
    elif typing := [each for each in actions if isinstance(each, Type)]:
        name = (
            f"add to {_words(pointed[0].target)}"
            if pointed and pointed[0].target and pointed[0].target.field
            else _phrase(typing[-1])
        )
    else:
        name = _phrase(actions[-1])
    name = parameters.in_words(name)
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def _phrase(action: Action) -> str:
    match action:
        case Type(text, None, secret):
            return (
                "type the secret"
                if secret
                else f"type {text.strip().splitlines()[0]}"
                if text.strip()
                else "type"
            )
        case Type(text, target, secret):
            return f"{'fill in' if text or secret else 'clear'} {_words(target)}"
        case SelectOption(target):
            return f"select {_words(target)}"
        case SetChecked(target, on):
            return f"{'check' if on else 'uncheck'} {_words(target)}"
        case Click(target):
            return f"{Click(None, action.button, action.count, action.holding)} {_words(target)}".strip()
        case Drag(target, to):
            return f"drag {_words(target)} to {_words(to)}"
        case Press():
            return str(action)
    return re.sub(r" over \[.*", "", str(action))


def _words(target: Target | None) -> str:
    if target is None:
        return ""
    own = (
        target.field
        or target.text
        or target.column
        or (target.image and "the icon")
        or (target.role and f"the {target.role}")
    )
    near = "the place beside " * bool(target.offset)
    return (
        near + (own or str(target)).rstrip(".…") + (f" in the row {target.row}" if target.row and own else "")
    )
