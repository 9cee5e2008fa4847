"""Captures each page once: its picture, and its words with their boxes from the DOM or the widget tree.

It needs npm, and Debian's packages in PACKAGES.
"""

import contextlib
import csv
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

import cv2
import mss
import numpy as np
from playwright.sync_api import sync_playwright

from tercet.desktop.xvfb import private_display

PACKAGES = (
    "chromium libreoffice-calc libreoffice-writer libreoffice-gtk3 sqlitebrowser keepassxc geany "
    "gtk-3-examples thunar gitk xterm python3.11-doc python3-pyatspi"
)
HERE = Path(__file__).parent
ORIGIN = "http://site.test"  # never looked up: every request is answered from the site's folder
SIZE = (1920, 1080)
FILL = "xdotool mousemove 1919 1079 getactivewindow windowmove 0 0 windowsize 1918 1050"
SCROLL = 240  # pixels: two notches of a mouse wheel
START = 25  # seconds for a desktop program to fill its window on a busy machine
# No threshold was chosen and no network was trained on these.
KEPT_OUT = {"Tabler", "Python docs", "LibreOffice", "KeePassXC", "Geany", "gitk"}
# The packages of a site, and where each lies in it.
NPM = {
    "AdminLTE": {
        "admin-lte@3.0.5": "",
        "@fortawesome/fontawesome-free@5.13.0": "plugins/fontawesome-free",
    },
    "Tabler": {"@tabler/preview@1.2.0": ""},
}
PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")
LICENCE = Path("/usr/share/common-licenses/Apache-2.0")

# The pages that are kept out are drawn in font families that the network has not seen either.
FONT_PACKAGES = "fonts-cantarell fonts-paratype fonts-jetbrains-mono fonts-oxygen fonts-clear-sans"
FONTS = {
    "tabler-dashboard": ("Cantarell", "PT Mono"),
    "tabler-tables": ("Clear Sans", "PT Mono"),
    "tabler-form": ("Oxygen-Sans", "PT Mono"),
    "tabler-users": ("PT Sans", "PT Mono"),
    "python-functions": ("PT Sans", "JetBrains Mono"),
    "python-tutorial": ("PT Serif", "PT Mono"),
    "calc": ("Clear Sans", "PT Mono"),
    "writer": ("Cantarell", "PT Mono"),
    "keepassxc": ("Oxygen-Sans", "PT Mono"),
    "geany": ("Cantarell", "JetBrains Mono"),
    "gitk": ("Clear Sans", "PT Mono"),
}
FONTCONFIG = """<fontconfig><dir>{0}</dir><cachedir>{0}/cache</cachedir>
<include>/etc/fonts/fonts.conf</include>
<selectfont><rejectfont><glob>*/Liberation*</glob></rejectfont></selectfont>
<match><edit name="family" mode="prepend_first" binding="strong"><string>{1}</string></edit></match>
<match><test name="family" compare="contains"><string>mono</string></test>
<edit name="family" mode="prepend_first" binding="strong"><string>{2}</string></edit></match></fontconfig>"""
KEYS = {"thunar": "ctrl+2"}  # for its list view

TABLER_DARK = "document.documentElement.dataset.bsTheme = 'dark'"
# A program, a file of it, a script that sets its theme, and the display's scale.
WEB = {
    "adminlte-dashboard": ("AdminLTE", "index2.html", "", 1),
    "adminlte-tables": ("AdminLTE", "pages/tables/simple.html", "", 1),
    "adminlte-form": ("AdminLTE", "pages/forms/general.html", "", 1),
    "adminlte-invoice": ("AdminLTE", "pages/examples/invoice.html", "", 1.25),
    "adminlte-buttons": ("AdminLTE", "pages/UI/buttons.html", "", 1),
    "adminlte-mail": ("AdminLTE", "pages/mailbox/mailbox.html", "", 1.5),
    "npm-install": ("npm docs", "commands/npm-install.html#description", "", 1),
    "tabler-dashboard": ("Tabler", "index.html", "", 1),
    "tabler-tables": ("Tabler", "tables.html", TABLER_DARK, 1),
    "tabler-form": ("Tabler", "form-elements.html", "", 1.25),
    "tabler-users": ("Tabler", "users.html", "", 1),
    "python-functions": ("Python docs", "library/functions.html", "", 1),
    "python-tutorial": ("Python docs", "tutorial/introduction.html", "", 1),
}
ONE_LINE = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        const box = node.parentElement.getBoundingClientRect();
        if (box.top > 200 && box.left >= 0 && box.bottom < innerHeight && /[a-z]{4}/.test(node.data))
            return node.data = node.data.replace(/[a-z]{4}/, (word) => [...word].reverse().join(""));
    }
}"""

NAMES = "Zoë Ångström|Léa Lefèvre|Łukasz Wójcik|Søren Kjær|Ayşe Yıldız|José Muñoz|Jiří Dvořák|Mia Illing"
CITIES = "Århus|Besançon|Köln|Łódź|İzmir|São Paulo|Reykjavík|Москва|Αθήνα|Hà Nội|Zürich|Київ|Leeds|Oslo"
GOODS = "Hex bolt M8|Seal, 4 mm|Copper pipe|Valve (brass)|Filter kit|Drill bit|O-ring|Hinge|Quartz lamp"


def orders():
    """Made-up rows for the programs that show a table."""
    chance = random.Random(1)
    rows = [("Order", "Customer", "City", "Item", "Qty", "Amount", "Date", "Status")]
    for _ in range(60):
        texts = [chance.choice(each.split("|")) for each in (NAMES, CITIES, GOODS)]
        amount = f"{chance.uniform(-200, 3000):.2f}"
        date = f"2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        status = chance.choice(["Open", "Paid", "Shipped", "Overdue"])
        rows.append((f"A-{chance.randint(1000, 9999)}", *texts, chance.randint(1, 120), amount, date, status))
    return rows


def desktop_programs(home):
    """For each page: its program, its command, and its environment. It writes the files that they open."""
    head, *rows = orders()
    with (home / "orders.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([head, *rows])
    with contextlib.closing(sqlite3.connect(home / "orders.db")) as database, database:
        database.execute(f"create table if not exists orders ({', '.join(map(repr, head))})")
        database.executemany(f"insert into orders values ({', '.join('?' * len(head))})", rows)
    (home / "licence.txt").write_text(
        "\n".join(" ".join(p.split()) for p in LICENCE.read_text().split("\n\n"))
    )
    shutil.copy(json.decoder.__file__, home / "decoder.py")
    office = ["soffice", "--nologo", "--norestore", "--view"]
    dark = {"GTK_THEME": "Adwaita:dark"}
    return {
        "gtk-widgets": ("GTK widget factory", ["gtk3-widget-factory"], {}),
        "gtk-widgets-dark": ("GTK widget factory", ["gtk3-widget-factory"], dark),
        "thunar": ("Thunar", ["thunar", "/usr/share"], {}),
        "mousepad": ("Mousepad", ["mousepad", str(LICENCE)], dark),
        "sqlitebrowser": ("DB Browser", ["sqlitebrowser", "-t", "orders", "orders.db"], {}),
        "calc": ("LibreOffice", [*office, "--infilter=CSV:44,34,76", "orders.csv"], {}),
        "writer": ("LibreOffice", [*office, "licence.txt"], {}),
        "keepassxc": ("KeePassXC", ["keepassxc"], {}),
        "geany": ("Geany", ["geany", "decoder.py"], dark),
    }


def capture(folder: Path, names: list[str]) -> None:
    """Captures those of the pages that `folder` lacks; with no names, of all pages."""
    folder.mkdir(parents=True, exist_ok=True)

    def wanted(name):
        return (not names or name in names) and not (folder / f"{name}.json").exists()

    def save(name, program, truth):
        page = {"program": program, "kept_out": program in KEPT_OUT, **truth}
        (folder / f"{name}.json").write_text(json.dumps(page), encoding="utf-8")

    for name, (program, *how) in WEB.items():
        if wanted(name):
            save(name, program, _web(folder / name, _site(program, folder), *how))
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        for name, (program, command, environment) in desktop_programs(home).items():
            if wanted(name):
                save(name, program, _accessible(folder / name, home, command, environment))
        terminals = {"xterm": [], "xterm-dark": ["-fa", "DejaVu Sans Mono", "-fs", "10", "-rv"]}
        for name, options in terminals.items():
            if wanted(name):
                save(name, "xterm", _terminal(folder / name, home, options))
        if wanted("gitk"):
            save("gitk", "gitk", _gitk(folder / "gitk", home))


def unpack_npm(packages, site):
    """Each of `packages` is an npm package and its place in the site's folder."""
    folder = site.parent
    for package, place in packages:
        packed = subprocess.check_output(["npm", "pack", "--silent", package], cwd=folder, text=True).strip()
        with tarfile.open(folder / packed) as archive:
            archive.extractall(folder, filter="data")
        (folder / packed).unlink()
        (site / place).parent.mkdir(exist_ok=True)
        (folder / "package").rename(site / place)


def _site(program, folder):
    if program == "Python docs":
        return PYTHON_DOCS
    if program == "npm docs":
        return Path(shutil.which("npm")).resolve().parents[1] / "docs" / "output"
    site = folder / program
    if not site.exists():
        unpack_npm(NPM[program].items(), site)
    return site / "dist" if program == "Tabler" else site


def _fonts(stem):
    """The environment in which a program draws the page in its own fonts."""
    if stem.name not in FONTS:
        return {}
    folder = stem.parent / "fonts"
    if not folder.exists():
        folder.mkdir()
        subprocess.run(["apt-get", "download", "-qq", *FONT_PACKAGES.split()], cwd=folder, check=True)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, folder], check=True)
    (folder / "fonts.conf").write_text(FONTCONFIG.format(folder, *FONTS[stem.name]))
    return {"FONTCONFIG_FILE": str(folder / "fonts.conf")}


def _web(stem, site, file, theme, scale):
    def serve(route):
        path = site / route.request.url.removeprefix(f"{ORIGIN}/").split("?")[0]
        route.fulfill(path=path) if path.is_file() else route.abort()

    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), env=os.environ | _fonts(stem)
        )
        viewport = {"width": round(SIZE[0] / scale), "height": round(SIZE[1] / scale)}
        page = browser.new_page(viewport=viewport, device_scale_factor=scale)
        page.route("**/*", serve)
        page.goto(f"{ORIGIN}/{file}", timeout=0)
        page.evaluate(theme or "0")
        page.wait_for_timeout(3000)
        truth = page.evaluate((HERE / "words.js").read_text().rstrip(";\n"))
        page.screenshot(path=f"{stem}.png")
        page.evaluate(ONE_LINE)
        page.screenshot(path=f"{stem}.changed.png")
        page.evaluate(f"scrollBy({{top: {SCROLL / scale}, behavior: 'instant'}})")
        if page.evaluate("scrollY"):
            page.screenshot(path=f"{stem}.scrolled.png")
    truth["labels"] = [(text, [round(side * scale) for side in box]) for text, box in truth["labels"]]
    return truth


@contextlib.contextmanager
def _desktop(home, environment):
    """Gives the environment of a private display and session bus, and a way to start programs in it."""
    with private_display(SIZE) as display, contextlib.ExitStack() as stack:
        variables = {
            "DISPLAY": display,
            "HOME": str(home),
            "PATH": os.defpath,
            "LANG": "C.UTF-8",
            **environment,
        }
        variables |= {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1", "SAL_USE_VCLPLUGIN": "gtk3"}

        def start(command, **options):
            options |= {
                "env": variables,
                "cwd": home,
                "stderr": subprocess.DEVNULL,
                "start_new_session": True,
            }
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(os.killpg, process.pid, signal.SIGKILL)
            return process

        bus = start(["dbus-daemon", "--session", "--print-address"], stdout=subprocess.PIPE, text=True)
        variables["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        yield variables, start


def _grab(stem, variables):
    with mss.MSS(display=variables["DISPLAY"]) as screen:
        cv2.imwrite(f"{stem}.png", np.asarray(screen.grab(screen.monitors[0]))[..., :3])


def _accessible(stem, home, command, environment):
    with _desktop(home, environment | _fonts(stem)) as (variables, start):
        start(["/usr/libexec/at-spi-bus-launcher", "--launch-immediately"])
        time.sleep(1)
        start(command)
        time.sleep(START)
        subprocess.run(FILL.split(), env=variables, check=True)
        subprocess.run(["xdotool", "key", KEYS.get(stem.name, "shift")], env=variables, check=True)
        time.sleep(START / 5)
        _grab(stem, variables)
        return json.loads(subprocess.check_output(["/usr/bin/python3", HERE / "tree.py"], env=variables))


def _terminal(stem, home, options):
    """A listing beside a text. The truth is what was printed, on the terminal's grid."""
    columns, rows = 200, 56
    listing = subprocess.check_output(["ls", "-l", "/usr/share/X11/xkb/symbols"], text=True).splitlines()
    lines = [f"{one:90}{other}" for one, other in zip(listing[: rows - 1], LICENCE.open(), strict=False)]
    (home / "shown.txt").write_text("".join(lines))
    with _desktop(home, {}) as (variables, start):
        start(["xterm", *options, "-geometry", f"{columns}x{rows}+0+0", "-e", "cat shown.txt; sleep 99"])
        time.sleep(START / 5)
        window = subprocess.check_output(["xdotool", "getactivewindow"], env=variables, text=True).strip()
        report = subprocess.check_output(["xwininfo", "-id", window], env=variables, text=True)
        left, top, _, _, width, height = (int(row.split()[-1]) for row in report.splitlines()[3:9])
        _grab(stem, variables)
    across, down, labels = width // columns, height // rows, []
    for row, line in enumerate(lines):
        at = 0
        for word in line.split():
            at = line.index(word, at)
            labels.append((word, [left + 2 + across * at, top + 2 + down * row, across * len(word), down]))
            at += len(word)
    return {"labels": labels, "everything": "".join(lines)}


def _gitk(stem, home):
    """It shows this repository as it was at the first release."""
    listed = home / "words.txt"
    with _desktop(home, {"GIT_DIR": str(HERE.parents[1] / ".git")} | _fonts(stem)) as (variables, start):
        start(["wish", HERE / "widgets.tcl", listed, shutil.which("gitk"), "7b82b2a"])
        time.sleep(START / 5)
        subprocess.run(FILL.split(), env=variables, check=True)
        time.sleep(START / 2)
        _grab(stem, variables)
    rows = [row.split() for row in listed.read_text(encoding="utf-8").splitlines()]
    labels = [(word, list(map(int, box))) for seen, *box, word in rows if seen == "1"]
    return {"labels": labels, "everything": " ".join(row[-1] for row in rows)}
