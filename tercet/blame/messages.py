"""What a program's own words say of an action."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from tercet.core.changes import Change
from tercet.core.geometry import Rect
from tercet.perception.messages import first_message, is_sentence

Kind = Literal["breakdown", "request", "objection", "failure", "error", "success"]

MOST_LINES = 6  # that appear together in a toast or a dialog; more are a page or a menu
FEW_TEXTS = 2  # that are new; among so few, one that appeared is a message whatever its words
LONGEST = 120  # characters that are quoted
MOST_WORDED = 30  # texts on a game's screen; among more, "Paused" is the state of a download or a job
LONGEST_NOTICE = 6  # words in a game's notice that it has stopped

# The program, or something that it needs, has failed, whatever the input was.
_BREAKDOWN = re.compile(
    r"can.?t be reached|isn.?t working|refused to connect|\bERR_[A-Z_]+|\bserver error|bad gateway"
    r"|\b(service|temporarily) unavailable|\b(internal|unexpected|fatal|i/o|network|disk|application) error"
    r"|\b(connection|network)\b.* (lost|failed|refused|reset)|\btimed? ?out\b|\btraceback|\bcrashed"
    r"|not responding|no space left|disk (is )?full|out of memory|database is locked|went wrong"
    r"|no such file or directory",
    re.IGNORECASE,
)
# The program works, and will not take this input or this step now.
_OBJECTION = re.compile(
    r"\balready\b|\bduplicate\b.* (key|entry|name|number|value)|\bunique constraint|\binvalid\b|\billegal\b"
    r"|\b(is|be) (taken|unique|in use|empty)\b|\bempty \w+|\bnot an? (valid|acceptable|number|integer)"
    r"|\bnot (valid|allowed|permitted|found|possible)\b|\bincorrect\b|\bwrong (password|user)|\bexpired\b"
    r"|\bno such \w+|\b(does|do) ?n.?t (exist|match)|\bno (changes|matches|results)\b"
    r"|\btoo (long|short|many|few|large|small|high|low)\b|\bout of range|\bsyntax ?error|\bunmatched\b"
    r"|\binsufficient\b|\bplease (?!wait|try|contact)\w+|\benter a valid|\bat least \w+"
    r"|\bnothing to (?!do\b)\w+",
    re.IGNORECASE,
)
# It tried, and did not manage. Any other error may as well be about the input.
_FAILURE = re.compile(
    r"could ?n.?t|\bfail(ed|ure)|unable to|try again|not saved|refused|denied|unavailable|\berror \w+ing\b",
    re.IGNORECASE,
)
_LOG_IN = re.compile(r"^(log|sign) ?(in|on)$", re.IGNORECASE)
_HALTED = re.compile(
    r"\bpaused\b|\bgame ?over\b|\byou (win|won|lose|lost|died|are dead)\b|\b(dead|completed|solved|victory)!"
    r"|^(resume|play again|pause[d!])$|\btime.?s up\b",
    re.IGNORECASE,
)


class Message(NamedTuple):
    kind: Kind
    text: str
    rect: Rect
    alone: bool  # it is not one of the many lines of a new page


def among(changes: Sequence[Change], typed: str = "") -> Message | None:
    """The new text that says most about the cause. The echo of what was `typed` is not the program's word."""
    typed = typed.strip()
    texts = ((_new_text(each), each.rect) for each in changes)
    lines = {text: rect for text, rect in texts if text and not (typed and (typed in text or text in typed))}
    few = len(lines) <= MOST_LINES
    # On a new page, a lone word such as "Failed" is a cell or a heading.
    kinds = {line: _kind(line) for line in lines if few or " " in line}
    found = [Message(kind, line[:LONGEST], lines[line], few) for line, kind in kinds.items() if kind]
    if any("password" in line.casefold() for line in lines):
        found += [Message("request", line, lines[line], alone=True) for line in filter(_LOG_IN.match, lines)]
    order = ("breakdown", "request", "objection", "failure", "error", *["success"] * few)
    return next((each for kind in order for each in found if each.kind == kind), None)


def message_among(changes: Sequence[Change]) -> str | None:
    """The message that an action brought up, or else the title of the dialog that it opened.

    Its numbers are replaced, so that "Order 17 exists" and "Order 18 exists" are one message.
    """
    texts = [each.after for each in changes if each.kind in ("appeared", "changed") and each.after]
    worded = [text for text in texts if " " in text and (first_message([text]) or is_sentence(text))]
    titles = [each.label for each in changes if each.kind == "window_opened" and each.label]
    alone = [each.after for each in changes if each.kind == "appeared" and len(texts) <= FEW_TEXTS]
    message = next(filter(None, (*worded, *titles, *alone)), None)
    return message and re.sub(r"\d+(?:[.,:/-]\d+)*", "#", message)[:LONGEST]


def halt_among(texts: Iterable[str | None]) -> str | None:
    """The notice of a game that is paused or over."""
    worded = [text for text in texts if text and any(map(str.isalpha, text))]
    notices = (text for text in worded if len(text.split()) <= LONGEST_NOTICE)
    return next(filter(_HALTED.search, notices), None) if len(worded) <= MOST_WORDED else None


def _new_text(change: Change) -> str | None:
    """A title holds a document's name, so it counts only if it tells of a breakdown."""
    if change.kind == "title":
        return change.after if _BREAKDOWN.search(change.after or "") else None
    return {"appeared": change.after, "changed": change.after, "window_opened": change.label}.get(change.kind)


def _kind(line: str) -> Kind | None:
    usual = first_message([line])
    if _BREAKDOWN.search(line):
        return "breakdown"
    if usual and usual[0] == "request":
        return "request"
    if _OBJECTION.search(line):
        return "objection"
    return "failure" if usual and usual[0] == "error" and _FAILURE.search(line) else usual and usual[0]
