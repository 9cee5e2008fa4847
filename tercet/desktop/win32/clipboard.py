"""The clipboard's text, by pyperclip."""

import pyperclip

from tercet.core.samples import NoValueError
from tercet.desktop.clipboard import NOT_TEXT, within_limit
from tercet.desktop.win32.api import win

CF_UNICODETEXT = 13


def read_clipboard() -> str:
    try:
        text = pyperclip.paste()
    except pyperclip.PyperclipException:
        raise NoValueError("another program keeps the clipboard open") from None
    # pyperclip gives a picture or a list of files as an empty text.
    if not text and win.CountClipboardFormats() and not win.IsClipboardFormatAvailable(CF_UNICODETEXT):
        raise NoValueError(NOT_TEXT)
    return within_limit(text)
