"""Works out the text that some keys leave in a field, with the typing errors put right."""

import re
from collections.abc import Sequence

from tercet.desktop.listening import Input


def edited(keys: Sequence[Input], text: str = "") -> str:
    """The caret begins at the end of `text`. A paste adds nothing, since the clipboard is never read."""
    anchor = caret = len(text)
    for key in keys:
        low, high = sorted((anchor, caret))
        if key.text:
            text = text[:low] + key.text + text[high:]
            anchor = caret = low + len(key.text)
        elif key.name == "a":
            anchor, caret = 0, len(text)
        elif key.name in ("backspace", "delete"):
            if low == high:
                way = "left" if key.name == "backspace" else "right"
                low, high = sorted((caret, _moved(text, caret, way, "ctrl" in key.holding)))
            text, anchor, caret = text[:low] + text[high:], low, low
        elif "shift" in key.holding:
            caret = _moved(text, caret, key.name, "ctrl" in key.holding)
        elif low != high and key.name in ("left", "right"):
            anchor = caret = low if key.name == "left" else high
        else:
            anchor = caret = _moved(text, caret, key.name, "ctrl" in key.holding)
    return text


def pastes(keys: Sequence[Input]) -> bool:
    """Whether they bring in a text that only the screen can tell."""
    return any(key.name == "v" and not key.text for key in keys)


def only_adds(keys: Sequence[Input]) -> bool:
    """Whether the keys touch nothing but what they typed, so that one `type` can stand for them all."""
    old = "\0" * len(keys)
    return edited(keys, old) == old + edited(keys)


def _moved(text: str, caret: int, way: str, by_word: bool) -> int:
    if way == "left":
        return len(re.sub(r"\w*\W*$", "", text[:caret], count=1)) if by_word else max(0, caret - 1)
    if way == "right":
        rest = re.sub(r"^\W*\w*", "", text[caret:]) if by_word else text[caret + 1 :]
        return len(text) - len(rest)
    return {"home": 0, "end": len(text)}.get(way, caret)
