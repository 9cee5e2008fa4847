"""Tells a program's messages from its other texts, by their words."""

import re
from collections.abc import Sequence
from typing import Literal

Kind = Literal["request", "error", "success"]

# The first that fits decides: "Error: a name is required" asks for a step.
_KINDS: dict[Kind, str] = {
    "request": r"required|\bmust\b|\bplease (select|choose|enter|fill|accept|agree|check|(log|sign) ?in)"
    r"|\b(select|choose|enter|open|accept|add|save|(log|sign) ?in)\b.* first\b|\byou (need|have) to\b"
    r"|\b(no|nothing)\b.* (selected|chosen)\b|\bnot enough\b|\b(cannot|can't|may not) be (empty|blank)"
    r"|\bnot (logged|signed) in|\btoo early\b|erforderlich|pflichtfeld|obligatoire|obligatorio|requerido",
    "error": r"\berrors?\b(?<!no errors)(?<!0 errors)|\bfail(ed|ure)\b"
    r"|\b(could ?n.?t|cannot|can't|unable to)\b|went wrong"
    r"|\b(denied|refused|rejected|timed out|unavailable|exception|try again|not saved)\b"
    r"|\bfehler|fehlgeschlagen|\berreur|échec|ошибка|错误|失败|エラー|失敗",
    "success": r"\b(saved|done|success(ful(ly)?)?|succeeded|completed|submitted|sent|added|updated|applied)\b"
    r"|gespeichert|erfolgreich|enregistré|guardado|сохранено|成功|已保存",
}
_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _KINDS.items()}


def first_message(lines: Sequence[str]) -> tuple[Kind, str] | None:
    """The kind of message that these lines are, and the line that makes them one."""
    found = ((kind, line) for kind, pattern in _PATTERNS.items() for line in lines if pattern.search(line))
    return next(found, None)


def is_sentence(text: str) -> bool:
    return len(text.split()) >= 3 and text.endswith((".", "!", "?")) and not text.endswith("..")
