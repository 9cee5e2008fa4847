"""What the benchmark needs to know about a program."""

import configparser
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.jobs.desktop import Desktop

State = dict[str, object]  # everything that a job could change, as flat keys such as "orders/1003/amount"


@dataclass(frozen=True, slots=True)
class Program:
    name: str
    toolkit: str
    window: str  # a part of its main window's title at the start
    start: Callable[[Desktop], None]  # seeds its data and starts it in the desktop's look
    state: Callable[[Desktop], State]  # reads what it has stored, never what it shows
    kept_out: bool = False  # nothing in Tercet may be trained or tuned on it

    def open(self, desktop: Desktop) -> None:
        self.start(desktop)
        desktop.place(self.window)


def read_settings(*paths: Path) -> State:
    """The values of INI files, by "section/key". A file that does not exist has none."""
    parser = configparser.ConfigParser(interpolation=None, delimiters="=")
    parser.read(paths, encoding="utf-8")
    return {f"{name}/{key}": value for name in parser.sections() for key, value in parser[name].items()}


def read_files(folder: Path) -> State:
    """The text of each file under a folder, by its relative path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text(encoding="utf-8") for path in files}
