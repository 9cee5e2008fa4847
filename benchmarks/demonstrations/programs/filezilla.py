"""FileZilla, with a few sites in its site manager. It connects to none of them."""

from xml.etree import ElementTree

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State
from benchmarks.jobs.programs.toolkits import use_gtk

SITES_FILE = ".config/filezilla/sitemanager.xml"
SITES = ("Acme", "Acme Tools", "Delta")
SETTINGS = """<FileZilla3><Settings>
<Setting name="Greeting version">9.0</Setting>
<Setting name="Update Check">0</Setting>
</Settings></FileZilla3>"""
DEFAULTS = {
    "Port": "21",
    "Protocol": "0",
    "Type": "0",
    "Logontype": "0",
    "PasvMode": "MODE_DEFAULT",
    "EncodingType": "Auto",
    "BypassProxy": "0",
    "SyncBrowsing": "0",
    "DirectoryComparison": "0",
}


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.write(".config/filezilla/filezilla.xml", SETTINGS)
    servers = "".join(map(_server, SITES))
    desktop.write(SITES_FILE, f"<FileZilla3><Servers>{servers}</Servers></FileZilla3>")
    desktop.start("filezilla")


def state(desktop: Desktop) -> State:
    """Each field of each site, by "name/field"."""
    servers = ElementTree.parse(desktop.home / SITES_FILE).iter("Server")
    return {f"{each.findtext('Name')}/{field.tag}": field.text for each in servers for field in each}


def _server(name: str) -> str:
    fields = DEFAULTS | {"Name": name, "Host": f"{name.lower().replace(' ', '-')}.example"}
    return f"<Server>{''.join(f'<{tag}>{text}</{tag}>' for tag, text in fields.items())}</Server>"


PROGRAM = Program("FileZilla", "wxWidgets", "FileZilla", start, state)
