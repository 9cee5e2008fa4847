"""Runs a toolkit's generator, makes its loose boxes exact, and files its pages for training."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import cv2
import numpy as np

from tercet.desktop.xvfb import private_display

TOOLKITS = {"chromium": sys.executable} | dict.fromkeys(("gtk", "qt", "tk"), "/usr/bin/python3")
INK = 5  # levels from the background; the faintest borders of disabled check boxes have about 8
FONTCONFIG = """<fontconfig><dir>{0}/usr/share/fonts</dir><dir>{0}/usr/share/wine/fonts</dir>
<cachedir>{0}/font-cache</cachedir><include>/etc/fonts/fonts.conf</include>
<match target="font"><edit name="rgba"><const>{1}</const></edit></match></fontconfig>"""


def draw(toolkit: str, seed: int, count: int, work: Path) -> None:
    assets = (work / "assets").resolve()
    (work / "pages").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary, contextlib.ExitStack() as stack:
        folder = Path(temporary)
        (folder / "fonts.conf").write_text(FONTCONFIG.format(assets, Random(seed).choice(["none", "rgb"])))
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": temporary,
            "LANG": "C.UTF-8",
            "FONTCONFIG_FILE": str(folder / "fonts.conf"),
            "XDG_DATA_DIRS": f"{assets}/usr/share:/usr/share",
            "NO_AT_BRIDGE": "1",
            "XDG_RUNTIME_DIR": temporary,
        }
        if toolkit != "chromium":
            environment["DISPLAY"] = stack.enter_context(private_display((1600, 1200), window_manager=False))
        module = f"training.controls.toolkits.in_{toolkit}"
        subprocess.run(
            [TOOLKITS[toolkit], "-m", module, folder, assets, str(seed), str(count)], env=environment
        )
        for labels in sorted(folder.glob("*.json")):
            _file(labels, work / "pages" / f"{toolkit}-{seed}-{labels.stem}")


def _file(labels: Path, stem: Path) -> None:
    page = json.loads(labels.read_text(encoding="utf-8"))
    picture = cv2.imread(str(labels.with_suffix(".png")))
    unfocused = labels.with_suffix(".unfocused.png")  # a focus ring would count as ink
    plain = cv2.imread(str(unfocused)) if unfocused.exists() else picture
    for control in page["controls"]:
        if control.pop("loose", False):
            box = first_ink(plain, control["box"], switch=stem.name.startswith("chromium"))
            control.update({"box": box} if box else {"role": "unknown"})
    cv2.imwrite(f"{stem}.png", picture)
    stem.with_suffix(".part").write_text(json.dumps(page), encoding="utf-8")
    stem.with_suffix(".part").replace(stem.with_suffix(".json"))


def first_ink(picture: np.ndarray, box: list[int], switch: bool = False) -> list[int] | None:
    """The leftmost patch of ink in `box`, if it has the shape of a check box, or of a `switch`."""
    left, top = max(box[0], 0), max(box[1], 0)
    area = picture[top : max(box[3], 0), left : max(box[2], 0)].astype(np.int16)
    if not area.size:
        return None
    rim = np.concatenate([area[0], area[-1], area[:, -1]])
    ink = np.abs(area - np.median(rim, axis=0)).max(axis=2) > INK
    columns = np.flatnonzero(ink.any(axis=0))
    if not len(columns):
        return None
    first, last = columns[0], columns[np.argmax(np.diff(columns, append=10**6) > 1)]
    rows = np.flatnonzero(ink[:, first : last + 1].any(axis=1))
    width, height = last + 1 - first, rows[-1] + 1 - rows[0]
    if height < 8 or not 0.8 <= width / height <= (2.8 if switch else 1.3):
        return None
    return [int(side) for side in (left + first, top + rows[0], left + last + 1, top + rows[-1] + 1)]
