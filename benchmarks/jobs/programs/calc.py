"""LibreOffice Calc, with a sheet of orders open."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.jobs.data import ORDERS
from benchmarks.jobs.desktop import CACHE, Desktop
from benchmarks.jobs.programs.program import Program, State
from benchmarks.jobs.programs.toolkits import use_gtk

HEADERS = ("Order", "Customer", "City", "Quantity", "Amount", "Refund", "Status")
NAMESPACES = {
    **{
        prefix: f"urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"
        for prefix in ("office", "table", "text", "style", "meta")
    },
    "dc": "http://purl.org/dc/elements/1.1/",
}
PROPERTIES = ("dc:title", "dc:subject", "dc:description", "meta:keyword")
DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?>
<office:document {namespaces} office:version="1.3"
    office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:automatic-styles><style:style style:name="wide" style:family="table-column">
<style:table-column-properties style:column-width="3.6cm"/></style:style></office:automatic-styles>
<office:body><office:spreadsheet><table:table table:name="Orders">
<table:table-column/><table:table-column table:style-name="wide"/>
<table:table-column table:number-columns-repeated="5"/>
{rows}
</table:table></office:spreadsheet></office:body></office:document>
"""
FACTORY = "Setup/Office/Factories/org.openoffice.Setup:Factory['com.sun.star.sheet.SpreadsheetDocument']"
SETTINGS = {
    ("Office.Common/Misc", "ShowTipOfTheDay"): "false",
    ("Office.Common/Misc", "FirstRun"): "false",
    ("Setup/Product", "ooSetupLastVersion"): "99.9",  # or a bar announces the new version
    (FACTORY, "ooSetupFactoryWindowAttributes"): "60,60,900,600;1;",  # or the window is maximised
}
DARK_SETTINGS = {("Office.UI/ColorScheme", "CurrentColorScheme"): "LibreOffice Dark"}


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.environment["SAL_USE_VCLPLUGIN"] = "gtk3"
    profile = desktop.home / ".config" / "libreoffice"
    _copy_profile(desktop, profile)
    _configure(profile, SETTINGS | (DARK_SETTINGS if desktop.look.dark else {}))
    document = desktop.write("Documents/orders.fods", _document())
    desktop.start("soffice", "--nologo", "--norestore", document)


def state(desktop: Desktop) -> State:
    """Each cell by "file/sheet/row/column", counted from 1, and each property by "file/name"."""
    stored: State = {}
    for path in (desktop.home / "Documents").glob("[!.]*"):
        if path.suffix == ".fods":
            stored |= {f"{path.name}/{key}": value for key, value in _read(path).items()}
        else:
            stored[path.name] = True
    return stored


def _copy_profile(desktop: Desktop, profile: Path) -> None:
    """Making a profile takes LibreOffice several seconds and a restart, so the first one is kept."""
    kept = CACHE / "libreoffice"
    if kept.exists():
        shutil.copytree(kept, profile)
    else:
        desktop.run("soffice", "--headless", "--terminate_after_init")
        shutil.copytree(profile, kept)


def _configure(profile: Path, settings: dict[tuple[str, str], str]) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}">'
        f'<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>\n'
        for (path, name), value in settings.items()
    )
    file = profile / "4" / "user" / "registrymodifications.xcu"
    file.write_text(file.read_text().replace("</oor:items>", f"{items}</oor:items>"))


def _document() -> str:
    def cell(value: object) -> str:
        number = f'"float" office:value="{value}"'
        kind = '"string"' if isinstance(value, str) else number
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    orders = [(o.id, o.customer, o.city, o.quantity, o.amount, 0, o.status) for o in ORDERS.values()]
    rows = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in (HEADERS, *orders))
    namespaces = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return DOCUMENT.format(namespaces=namespaces, rows="\n".join(rows))


def _read(path: Path) -> State:
    def attribute(element: ElementTree.Element, prefix: str, name: str) -> str | None:
        return element.get(f"{{{NAMESPACES[prefix]}}}{name}")

    root = ElementTree.parse(path).getroot()
    stored: State = {}
    for name in PROPERTIES:
        if texts := [each.text for each in root.iterfind(f"office:meta/{name}", NAMESPACES) if each.text]:
            stored[name.partition(":")[2]] = ", ".join(texts)
    for sheet in root.iterfind(".//table:table", NAMESPACES):
        y = 1
        for row in sheet.iterfind(".//table:table-row", NAMESPACES):
            x = 1
            for cell in row:
                repeats = int(attribute(cell, "table", "number-columns-repeated") or 1)
                number, text = attribute(cell, "office", "value"), "".join(cell.itertext()).strip()
                for column in range(x, x + repeats) if text else ():
                    key = f"{attribute(sheet, 'table', 'name')}/{y}/{column}"
                    stored[key] = float(number) if number else text
                x += repeats
            y += int(attribute(row, "table", "number-rows-repeated") or 1)
    return stored


PROGRAM = Program("LibreOffice Calc", "VCL on GTK", "orders.fods", start, state)
