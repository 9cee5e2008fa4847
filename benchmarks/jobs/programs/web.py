"""Three back offices from PyPI. Each is served on loopback and shown in a Chromium application window."""

import json
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.jobs.data import METHODS, PASSWORD, STATUSES
from benchmarks.jobs.desktop import CACHE, Desktop
from benchmarks.jobs.programs import database
from benchmarks.jobs.programs.program import Program

SITES = Path(__file__).parent / "sites"
TITLE = "Back office"
CHROMIUM = (
    *("chromium", "--no-sandbox", "--test-type", "--no-first-run", "--disable-gpu", "--password-store=basic"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
PREFERENCES = {
    "credentials_enable_service": False,  # or a bubble offers to save the password
    "autofill": {"profile_enabled": False},
    "browser": {"custom_chrome_frame": False},  # the title bar is the window manager's, as for the others
}


def start(site: str | Path, desktop: Desktop, *flags: str, venv: str = "venv") -> None:
    """`flags` are more arguments for the browser. A site in another folder needs a `venv` of its own."""
    look, script = desktop.look, SITES / site
    python = _python(CACHE / venv, script.with_name("requirements.txt"))
    # The server inherits a socket that already listens, so the browser need not wait for it.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = {
            "socket": listener.fileno(),
            "database": str(database.seed(desktop)),
            "title": TITLE,
            "dark": look.dark,
            "statuses": STATUSES,
            "methods": METHODS,
            "password": PASSWORD,
        }
        desktop.start(python, script, json.dumps(options), pass_fds=[listener.fileno()])
        port = listener.getsockname()[1]
    desktop.write("chromium/Default/Preferences", json.dumps(PREFERENCES))
    desktop.start(
        *CHROMIUM,
        *flags,
        *(["--force-dark-mode"] if look.dark else []),
        *(["--force-renderer-accessibility"] if desktop.accessibility else []),
        f"--force-device-scale-factor={look.scale}",
        f"--user-data-dir={desktop.home / 'chromium'}",
        f"--app=http://127.0.0.1:{port}/admin/",
    )


def _python(folder: Path, wanted: Path) -> Path:
    """The interpreter of the sites' virtual environment, which is made if its packages have changed."""
    python, installed = folder / "bin" / "python", folder / wanted.name
    if not installed.exists() or installed.read_text() != wanted.read_text():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--requirement", wanted], check=True)
        installed.write_text(wanted.read_text())
    return python


FLASK_ADMIN = Program("Flask-Admin", "web", TITLE, partial(start, "flask_site.py"), database.state)
SQLADMIN = Program("SQLAdmin", "web", TITLE, partial(start, "sqladmin_site.py"), database.state)
DJANGO = Program(
    "Django admin", "web", TITLE, partial(start, "django_site.py"), database.state, kept_out=True
)
