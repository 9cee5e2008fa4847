"""Captures web pages, a screen at a time, with their controls from the DOM."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.reading.capture import unpack_npm

HERE = Path(__file__).parent
ORIGIN = "http://site.test"  # never looked up: every request is answered from the site's folder
SIZE = (1920, 1080)
MOST_SCREENS = 5  # of one page
# So that both states of a check box are common. The choice is the same each time.
TICK = """document.querySelectorAll("input[type=checkbox]").forEach((box, index) => {
    if (index % 5 === 1) box.checked = !box.checked })"""


@dataclass(frozen=True)
class Site:
    package: str
    pages: str
    dark: str | None  # a script that sets its dark theme, if it has one
    root: str = ""
    plugins: tuple[tuple[str, str], ...] = ()  # further packages, and where each lies in the site


SITES = {
    "AdminLTE": Site(
        "admin-lte@3.2.0",
        "pages/forms/general.html pages/forms/advanced.html pages/examples/register.html "
        "pages/mailbox/mailbox.html pages/examples/project-edit.html",
        "document.body.classList.add('dark-mode')",
        plugins=(
            ("@fortawesome/fontawesome-free@5.15.4", "plugins/fontawesome-free"),
            ("icheck-bootstrap@3.0.1", "plugins/icheck-bootstrap"),
        ),
    ),
    "Gentelella": Site("gentelella@1.4.0", "production/form.html production/form_validation.html", None),
    "Tabler": Site(
        "@tabler/preview@1.2.0",
        "form-elements.html settings.html sign-up.html tables.html",
        "document.documentElement.dataset.bsTheme = 'dark'",
        "dist",
    ),
    "Fomantic UI": Site(
        "fomantic-ui@2.9.3",
        "examples/components/input.html examples/components/button.html examples/login.html",
        None,
    ),
    "Django admin": Site("django==5.1.4", "user.html add.html users.html", "0"),
}


def _unpack(site, folder):
    if site.package.startswith("django"):
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder / "python"]
        subprocess.run([*install, site.package], check=True)
        environment = os.environ | {"PYTHONPATH": str(folder / "python")}
        subprocess.run([sys.executable, HERE / "django_admin.py", folder], env=environment, check=True)
        return
    unpack_npm([(site.package, ""), *site.plugins], folder)


def screens(program, look, downloads):
    """Gives a name, a picture and the controls for each screen."""
    site, folder = SITES[program], downloads / program
    if look == "dark" and site.dark is None:
        return
    if not folder.exists():
        _unpack(site, folder)

    def serve(route):
        path = folder / site.root / route.request.url.removeprefix(f"{ORIGIN}/").split("?")[0]
        route.fulfill(path=path) if path.is_file() else route.abort()

    scale = 1.25 if look == "125" else 1
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": round(SIZE[0] / scale), "height": round(SIZE[1] / scale)},
            device_scale_factor=scale,
            color_scheme="dark" if look == "dark" else "light",
        )
        page.route("**/*", serve)
        for file in site.pages.split():
            page.goto(f"{ORIGIN}/{file}", timeout=0)
            page.evaluate(site.dark if look == "dark" else "0")
            page.evaluate(TICK)
            for number in range(MOST_SCREENS):
                page.wait_for_timeout(1200)
                picture = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)
                yield (
                    f"{Path(file).stem}-{number}",
                    picture,
                    page.evaluate((HERE / "controls.js").read_text()),
                )
                before = page.evaluate("scrollY")
                page.evaluate("scrollBy({top: innerHeight - 60, behavior: 'instant'})")
                if page.evaluate("scrollY") < before + 200:
                    break
