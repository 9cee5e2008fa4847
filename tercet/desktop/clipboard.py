"""What the back ends' readers of the clipboard have in common."""

from tercet.core.files import MAX_TEXT_BYTES
from tercet.core.samples import NoValueError

NOT_TEXT = "the clipboard holds something other than text"
TOO_LONG = f"the clipboard is over the limit of {MAX_TEXT_BYTES >> 20} MiB"


def within_limit(text: str) -> str:
    if len(text) > MAX_TEXT_BYTES or len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise NoValueError(TOO_LONG)
    return text
