"""KeePassXC, at the unlock screen of a database with a login for each customer's portal."""

import csv
import io

from benchmarks.jobs.data import ORDERS, PASSWORD
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State
from benchmarks.jobs.programs.toolkits import use_qt

FILE = "portals.kdbx"
FIELDS = ("Group", "Username", "Password", "URL", "Notes")
SETTINGS = """\
[General]
UpdateCheckMessageShown=true
[GUI]
ApplicationTheme={theme}
CheckForUpdates=false
"""


def start(desktop: Desktop) -> None:
    use_qt(desktop)
    theme = "dark" if desktop.look.dark else "light"
    desktop.write(".config/keepassxc/keepassxc.ini", SETTINGS.format(theme=theme))
    source = desktop.write("portals.xml", _export())
    command = ("keepassxc-cli", "import", "--set-password", "--decryption-time", 100, source, FILE)
    desktop.run(*command, stdin=f"{PASSWORD}\n{PASSWORD}\n")
    desktop.start("keepassxc", FILE)


def state(desktop: Desktop) -> State:
    """Each field of each entry, by "title/field"."""
    table = desktop.run("keepassxc-cli", "export", "--quiet", "--format", "csv", FILE, stdin=f"{PASSWORD}\n")
    entries = csv.DictReader(io.StringIO(table))
    return {f"{entry['Title']}/{field}": entry[field] for entry in entries for field in FIELDS}


def _export() -> str:
    def entry(**fields: str) -> str:
        strings = (f"<String><Key>{key}</Key><Value>{text}</Value></String>" for key, text in fields.items())
        return f"<Entry>{''.join(strings)}</Entry>"

    entries = "".join(
        entry(Title=order.customer, UserName=f"buyer{order.id}", Password=f"sample-{order.id}")
        for order in ORDERS.values()
    )
    return f"<KeePassFile><Root><Group><Name>Portals</Name>{entries}</Group></Root></KeePassFile>"


PROGRAM = Program("KeePassXC", "Qt", FILE, start, state, kept_out=True)
