"""Captures each program once in each look: pictures, and beside each its controls as JSON.

A control has a `role` and a `box` (left, top, right, bottom), and where they are known `enabled`, `checked`
and the `label` of a field. The box of a check box or radio button may include its label. The role "unknown"
marks a control that is cut off, or that the tree does not describe. It needs npm, and Debian's PACKAGES.
"""

import json
import re
from pathlib import Path

import cv2

from benchmarks.controls import desktop, web

PACKAGES = (
    "chromium libreoffice-calc libreoffice-gtk3 sqlitebrowser featherpad mousepad thunar galculator "
    "gtk-3-examples keepassxc geany gnumeric git-gui gitk adwaita-qt python3-pyatspi"
)
# No network was trained on these. docs/training-controls.md names the one threshold that they led to.
KEPT_OUT = {"KeePassXC", "Geany", "Gnumeric", "git-gui", "gitk", "Tabler", "Fomantic UI", "Django admin"}
PROGRAMS = (*web.SITES, *desktop.PROGRAMS, *desktop.TK_PROGRAMS)


def capture(cache: Path, programs: list[str]) -> None:
    """Captures those of the programs that `cache` lacks."""
    for program in programs:
        folder, downloads = cache / ("kept-out" if program in KEPT_OUT else "tuning"), cache / "downloads"
        for each in (folder, downloads):
            each.mkdir(parents=True, exist_ok=True)
        for look in desktop.LOOKS:
            stem = f"{re.sub(r'[^a-z]', '', program.lower())}-{look}"
            if (downloads / f"{stem}.done").exists():
                continue
            screens = (
                web.screens(program, look, downloads)
                if program in web.SITES
                else desktop.screens(program, look)
            )
            seen = set()
            for name, picture, controls in screens:
                # A tour comes back to a page by its own tab, and with another focus.
                if (key := json.dumps(controls)) not in seen:
                    seen.add(key)
                    cv2.imwrite(str(folder / f"{stem}-{name}.png"), picture)
                    page = {"program": program, "look": look, "controls": controls}
                    (folder / f"{stem}-{name}.json").write_text(json.dumps(page), encoding="utf-8")
            (downloads / f"{stem}.done").touch()
