"""The state of a mock Mac. It lives in a folder, so that the back end's other processes share it.

The modules beside this one stand in for PyObjC's. They follow Apple's documentation, and PyObjC's metadata
for the constants and for output arguments.
"""

import json
import os
from pathlib import Path

# What each key code from 0 to 50 gives, plain and with Shift. "·" is a dead key, or no character key.
US = (
    "asdfhgzxcv§bqweryt123465=97-80]ou[ip·lj'k;\\,/nm.··`",
    'ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP·LJ"K:|<?NM>··~',
)
FRENCH = (
    "qsdfhgwxcv@bazeryt&é\"'§(-çè)!à$ou·ip·ljùkm·;=n,:··<",
    "QSDFHGWXCV#BAZERYT123465_97°80*OU·IP·LJ%KM£.+N?/··>",
)
RUSSIAN = (
    "фыварпячсм>ийцукне123465=97-80ъщгхшз·доэлжёб/тью··]",
    'ФЫВАРПЯЧСМ<ИЙЦУКНЕ!"№%,:+).!;)ЪЩГХШЗ·ДОЭЛЖЁБ?ТЬЮ··[',
)
DVORAK = (
    "aoeudi;qjk§x',.pfy123465]97[80=rg/cl·nh-ts\\wzbmv··`",
    'AOEUDI:QJK±X"<>PFY!@#$^%}(&{*)+RG?CL·NH_TS|WZBMV··~',
)
# Each layout's own rows, its row with Command, and the name of the Latin layout that goes with it.
LAYOUTS = {
    "US": (US, US[0], "US"),
    "French": (FRENCH, FRENCH[0], "French"),
    "Russian": (RUSSIAN, US[0], "US"),
    "DVORAK-QWERTYCMD": (DVORAK, US[0], "DVORAK-QWERTYCMD"),
}
DISPLAY = (0, 0, 1440, 900)


def character(layout, code, shift=False, command=False):
    rows, with_command, _ = LAYOUTS[layout]
    return (with_command if command else rows[shift])[code : code + 1].replace("·", "")


def _file(name):
    return Path(os.environ["TERCET_MOCK_MAC"]) / name


def state():
    return json.loads(_file("state.json").read_text())


def change(**changes):
    before = state() if _file("state.json").exists() else {}
    _file("new.json").write_text(json.dumps(before | changes))
    _file("new.json").replace(_file("state.json"))


def note(name, entry):
    with _file(name).open("a") as lines:
        lines.write(json.dumps(entry) + "\n")


def noted(name):
    return [json.loads(line) for line in _file(name).read_text().splitlines()] if _file(name).exists() else []


class Notified:
    """What a process has been told. It changes only when its event loop turns."""

    state = None

    @classmethod
    def get(cls, name):
        cls.state = cls.state or state()
        return cls.state[name]
