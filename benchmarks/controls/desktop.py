"""Captures the dialogs of desktop programs, page by page, with their controls from the widget tree."""

import json
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import mss
import numpy as np

from benchmarks.reading.capture import _desktop, desktop_programs

HERE = Path(__file__).parent
START = 60  # seconds for a window to appear on a busy machine
SETTLE = 1.2  # seconds for a page to be drawn, and for its transitions to end
MOST_PAGES = 22  # of one dialog
LOOKS = {
    "light": {},
    "dark": {"GTK_THEME": "Adwaita:dark", "QT_STYLE_OVERRIDE": "Adwaita-Dark"},
    "125": {"GDK_DPI_SCALE": "1.25", "QT_SCALE_FACTOR": "1.25"},
}


@dataclass(frozen=True)
class Program:
    command: str
    # How each dialog is opened: by a menu item, or by `key:` and a shortcut. After `>` come the rows of its
    # side list to visit. The empty text is the main window.
    dialogs: tuple[str, ...]
    qt: bool = False


PROGRAMS = {
    "LibreOffice": Program(
        "soffice --nologo --norestore --calc", ("key:ctrl+1", "key:ctrl+h", "key:ctrl+p", "key:ctrl+k")
    ),
    "DB Browser": Program("sqlitebrowser orders.db", ("", "key:alt+e Up Return"), qt=True),
    "FeatherPad": Program("featherpad licence.txt", ("", "key:ctrl+shift+p"), qt=True),
    "Mousepad": Program("mousepad licence.txt", ("", "Preferences", "key:ctrl+r")),
    "Thunar": Program("thunar /usr/share", ("", "key:alt+e Up Return")),
    "galculator": Program("galculator", ("", "Preferences")),
    "GTK widget factory": Program("gtk3-widget-factory", ("",)),
    "KeePassXC": Program(
        "keepassxc", ("Settings>Security|Browser Integration|SSH Agent", "Password Generator"), qt=True
    ),
    "Geany": Program("geany decoder.py", ("", "Preferences", "key:ctrl+h", "key:ctrl+shift+f")),
    "Gnumeric": Program("gnumeric", ("", "key:ctrl+1", "key:ctrl+h", "Page Setup")),
}
# The Tcl that opens a dialog in each. They have no dark theme.
TK_PROGRAMS = {
    "git-gui": ("/usr/lib/git-core/git-gui", ("do_options",)),
    "gitk": ("/usr/bin/gitk", ("doprefs", "newview 0")),
}
KEEPASSXC = "[GUI]\nApplicationTheme={}\nCheckForUpdates=false\n[General]\nUpdateCheckMessageShown=true\n"
NO_TIPS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay">
<value>false</value></prop></item></oor:items>"""


def _cropped(variables, box, controls):
    with mss.MSS(display=variables["DISPLAY"]) as screen:
        picture = np.asarray(screen.grab(screen.monitors[0]))[..., :3]
    left, top = max(box[0], 0), max(box[1], 0)
    picture = picture[top : box[3], left : box[2]]
    height, width = picture.shape[:2]
    for control in controls:
        sides = [side - origin for side, origin in zip(control["box"], (left, top, left, top), strict=True)]
        beyond = min(sides) < -2 or sides[2] > width + 2 or sides[3] > height + 2
        control.update(box=sides, role="unknown" if beyond else control["role"])
    return picture, controls


class _Driver:
    def __init__(self, variables, scale):
        self._variables, self._scale = variables, scale

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self._variables, check=True)

    def tree(self, *arguments):
        deadline, command = time.monotonic() + START, ["/usr/bin/python3", HERE / "tree.py", *arguments]
        while (done := subprocess.run(command, env=self._variables, capture_output=True)).returncode:
            if time.monotonic() > deadline:
                raise SystemExit(done.stderr.decode())
            time.sleep(SETTLE)
        window = json.loads(done.stdout or "{}")
        for each in (window, *window["controls"]) if window else ():
            each["box"] = [round(side * self._scale) for side in each["box"]]
        return window

    def tour(self, rows):
        """Gives the active window on each of its tabs, the innermost first, and on each of `rows`."""
        visited = set()
        for _ in range(MOST_PAGES):
            self.xdotool("mousemove", 1919, 1079)
            time.sleep(SETTLE)
            window = self.tree()
            ways = [each for each in window["controls"] if each["role"] == "row" and each["name"] in rows][
                ::-1
            ]
            tabs = [each for each in window["controls"] if each["role"] == "tab" and each["enabled"]]
            ways = [(each["name"], tuple(each["box"])) for each in ways + tabs]
            yield _cropped(
                self._variables, window["box"], [e for e in window["controls"] if e["role"] != "row"]
            )
            if not (ways := [way for way in ways if way[0] not in visited]):
                return
            name, (left, top, right, bottom) = ways[-1]
            visited.add(name)
            self.xdotool("mousemove", (left + right) // 2, (top + bottom) // 2, "click", 1)


def screens(name, look):
    """Gives a name, a picture and the controls for each screen."""
    if name in TK_PROGRAMS:
        yield from _tk_screens(name, look) if look != "dark" else ()
        return
    program = PROGRAMS[name]
    for number, dialog in enumerate(program.dialogs):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
            home, (opening, _, rows) = Path(temporary), dialog.partition(">")
            _prepare(home, look)
            with _desktop(home, LOOKS[look] | {"XDG_RUNTIME_DIR": temporary}) as (variables, start):
                start(["/usr/libexec/at-spi-bus-launcher", "--launch-immediately"])
                time.sleep(SETTLE)
                start(program.command.split())
                driver = _Driver(variables, 1.25 if program.qt and look == "125" else 1)
                driver.tree()
                time.sleep(2 * SETTLE)
                if opening.startswith("key:"):
                    driver.xdotool("key", "--delay", 400, *opening.removeprefix("key:").split())
                elif opening:
                    driver.tree(opening)
                time.sleep(2 * SETTLE)
                for page, (picture, controls) in enumerate(driver.tour(rows.split("|") if rows else ())):
                    yield f"{number}-{page}", picture, controls


def _prepare(home, look):
    desktop_programs(home)  # for the files that it writes
    settings = {
        "keepassxc/keepassxc.ini": KEEPASSXC.format("dark" if look == "dark" else "light"),
        "libreoffice/4/user/registrymodifications.xcu": NO_TIPS,
        "sqlitebrowser/sqlitebrowser.conf": "[checkversion]\nenabled=false\n",
    }
    for name, text in settings.items():
        (home / ".config" / name).parent.mkdir(parents=True)
        (home / ".config" / name).write_text(text)


def _tk_screens(name, look):
    script, openings = TK_PROGRAMS[name]
    for number, opening in enumerate(openings):
        with tempfile.TemporaryDirectory() as temporary, _desktop(Path(temporary), {}) as (variables, start):
            listed, git = Path(temporary) / "controls.txt", "git -c user.name=A -c user.email=a@example.com"
            for command in ("init -q", "commit -q --allow-empty -m First"):
                subprocess.run(f"{git} {command}".split(), cwd=temporary, env=variables, check=True)
            if look == "125":
                subprocess.run(["xrdb", "-nocpp"], input=b"Xft.dpi: 120\n", env=variables, check=True)
            start([shutil.which("wish"), HERE / "widgets.tcl", listed, opening, script])
            deadline = time.monotonic() + START
            while not listed.exists() and time.monotonic() < deadline:
                time.sleep(SETTLE)
            window, *rows = (row.split("\t") for row in listed.read_text(encoding="utf-8").splitlines())
            controls = [
                {"role": role, "box": _sides(place), "enabled": off == "0", "label": label or None}
                | ({"checked": checked == "1"} if checked else {})
                for role, *place, off, checked, label in rows
            ]
            yield str(number), *_cropped(variables, _sides(window), controls)


def _sides(place):
    x, y, width, height = map(int, place)
    return [x, y, x + width, y + height]
