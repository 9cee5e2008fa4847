"""The programs that are kept out of all tuning. Do not fit the comparison to their misses."""

from benchmarks.changes.effects import (
    Story,
    becomes,
    closes,
    does,
    nothing,
    opens,
    removes,
    scrolls,
    shows,
    titled,
)
from benchmarks.changes.programs import DEMO, FEATHERPAD, SOLO, WRITER
from tercet import click, move, press, scroll
from tercet import type as write

STORIES = [
    Story(
        FEATHERPAD,
        [
            nothing(press("shift")),
            nothing(move("Search")),
            does(write("Granite: 3 pumps\n"), shows("Granite: 3 pumps")),
            nothing(scroll(up=3, over=(500, 300))),
            does(press("ctrl+s"), titled("notes.txt")),
            does(scroll(down=3, over=(500, 300)), scrolls("down")),
            does(click("Options"), opens()),
            does(click("Preferences"), opens("Preferences")),
            does(click(field="Do not show toolbar"), becomes("toolbar", "checked")),
            nothing(move(text="Close", role="button")),
            does(click(text="Text", role="tab"), becomes("Text", "selected")),
            does(click(field="Always show line numbers"), becomes("line numbers", "checked")),
            does(press("escape"), closes("Preferences")),
            does(press("ctrl+n"), titled("Untitled")),
            nothing(press("ctrl")),
        ],
    ),
    Story(
        WRITER,
        [
            nothing(press("shift")),
            nothing(move("Styles")),
            does(write("Dear Acme"), shows("Dear Acme")),
            nothing(scroll(up=3, over=(500, 400))),
            does(press("ctrl+h"), opens("Find and Replace")),
            does(write("Nonesuch"), shows("Nonesuch")),
            does(click(field="Match case"), becomes("Match case", "checked")),
            nothing(move("Find Previous")),
            does(click("Find Next"), shows("not found")),
            does(click(field="Replace"), becomes("Replace", "focused")),
            does(press("escape"), closes("Find and Replace")),
            does(click("Table"), opens()),
            does(press("escape"), closes()),
            nothing(press("ctrl")),
        ],
    ),
    Story(
        DEMO,
        [
            nothing(move("Clipboard")),
            nothing(press("shift")),
            does(click("Clipboard"), becomes("Clipboard", "selected"), titled("Clipboard")),
            does(click("Source"), becomes("Source", "selected")),
            does(scroll(down=3, over=(600, 400)), scrolls("down")),
            nothing(press("ctrl")),
            does(click("Info"), becomes("Info", "selected")),
            nothing(move("Run")),
            does(scroll(down=2, over=(100, 400)), scrolls("down")),
            nothing(scroll(up=2, over=(600, 400))),
        ],
    ),
    Story(
        SOLO,
        [
            nothing(move(300, 300)),
            nothing(click(60, 300)),
            does([click(377, 92), press("5")], shows("5")),
            nothing(press("shift")),
            does(press("u"), removes("5")),
            does(click("Help"), opens()),
            does(click("About"), opens("About")),
            does(press("escape"), closes("About")),
            nothing(scroll(down=2, over=(60, 300))),
        ],
    ),
]
