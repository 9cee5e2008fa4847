"""Headless Wayland compositors, each with a runtime folder and a session bus of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest import mock

import tercet
from tercet.desktop import open_desktop
from tests.programs import PATIENCE, SYSTEM_PYTHON, until

WITH_MUTTER = bool(os.environ.get("TERCET_TEST_MUTTER"))  # scripts/test-mutter sets it; CI does not
SCRIPTS = Path(__file__).parents[2] / "scripts"
NOBODY = 65534  # sway refuses to run as root
SIZE = (1280, 800)
# Windows float with no border, so that each has the size that it asks for.
SWAY_CONFIG = """
output * mode {}x{}
xwayland disable
default_border none
default_floating_border none
focus_follows_mouse no
for_window [title=".*"] floating enable
"""
# No service is started on demand, so the bus has only what the test put there.
BUS_CONFIG = """<busconfig><type>session</type><listen>unix:path={}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow user="*"/><allow own="*"/><allow send_destination="*"/>
<allow receive_sender="*"/></policy></busconfig>
"""


class Compositor:
    """A context manager. `environment` holds what a program needs to find it, and nothing of the host's."""

    def __enter__(self):
        with ExitStack() as self._stack:
            # Not under pytest's folder, which is closed to other users and too long for a socket's name.
            self.home = Path(tempfile.mkdtemp(prefix="tercet-wayland-"))
            self._stack.callback(shutil.rmtree, self.home, ignore_errors=True)
            self.environment = {
                "PATH": os.environ["PATH"],
                "LANG": "C.UTF-8",
                "HOME": str(self.home),
                "XDG_RUNTIME_DIR": str(self.home),
                "XDG_STATE_HOME": str(self.home / "state"),
                "XDG_SESSION_TYPE": "wayland",
                "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.home}/bus",
                "GSETTINGS_BACKEND": "memory",
                "GDK_BACKEND": "wayland",
                "NO_AT_BRIDGE": "1",
            }
            (self.home / "bus.conf").write_text(BUS_CONFIG.format(self.home / "bus"))
            self.start("dbus-daemon", f"--config-file={self.home}/bus.conf")
            self._file("bus")
            self._begin()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def enter(self, monkeypatch):
        """Makes it the desktop of this process and its children."""
        for name in ("DISPLAY", "SWAYSOCK", "WAYLAND_SOCKET"):
            monkeypatch.delenv(name, raising=False)
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)

    def start(self, *command, **options):
        """Starts a program, which ends with the compositor. What it prints goes to the file `log`."""
        with (self.home / "log").open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, "env": self.environment}
            process = subprocess.Popen(command, cwd=self.home, process_group=0, **streams | options)
        self._stack.enter_context(process)
        self._stack.callback(end, process)
        return process

    def consenting(self, opening):
        """Calls what opens the desktop, while a person answers any dialog that asks for consent."""
        return opening()

    def open(self, window=None, **options):
        ports = self.consenting(lambda: open_desktop(window, display="wayland", **options))
        self._stack.callback(ports.close)
        return ports

    def _file(self, pattern):
        try:
            return until(lambda: next(self.home.glob(pattern), None))
        except AssertionError:
            raise AssertionError(f"no {pattern} appeared:\n{(self.home / 'log').read_text()}") from None


def end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


class Sway(Compositor):
    def __init__(self, blank_cursors=False):
        self._blank_cursors = blank_cursors

    def _begin(self):
        (self.home / "config").write_text(SWAY_CONFIG.format(*SIZE))
        if self._blank_cursors:
            folder = self.environment["XCURSOR_PATH"] = str(self.home / "icons")
            subprocess.run([sys.executable, SCRIPTS / "blank-cursors", folder], check=True, umask=0o022)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        if user:
            os.chown(self.home, NOBODY, NOBODY)
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        self.process = self.start("sway", "-c", self.home / "config", env=self.environment | headless, **user)
        self.environment["WAYLAND_DISPLAY"] = self._file("wayland-?").name
        self.environment["SWAYSOCK"] = str(self._file("sway-ipc.*"))
        self.command("nop")

    def command(self, *words):
        """Runs swaymsg, which stands for a person at the desktop, and returns what it prints."""
        options = {"capture_output": True, "text": True, "timeout": PATIENCE, "check": True}
        return subprocess.run(["swaymsg", *words], env=self.environment, **options).stdout


class Mutter(Compositor):
    """GNOME's compositor with PipeWire, and with the desktop portal if asked."""

    def __init__(self, portal=False):
        self._portal, self.person = portal, None
        self.asked = 0  # times that the dialog came

    def _begin(self):
        self.environment["XDG_CURRENT_DESKTOP"] = "GNOME"
        self.start("pipewire")
        self._file("pipewire-0")
        self.start("wireplumber")
        monitor = "{}x{}".format(*SIZE)
        self.process = self.start(
            "mutter", "--wayland", "--headless", "--no-x11", "--virtual-monitor", monitor
        )
        self.environment["WAYLAND_DISPLAY"] = self._file("wayland-?").name
        self._service("org.gnome.Mutter.RemoteDesktop")
        if self._portal:
            for program, name in (
                ("xdg-permission-store", "org.freedesktop.impl.portal.PermissionStore"),
                ("xdg-desktop-portal-gnome", "org.freedesktop.impl.portal.desktop.gnome"),
                ("xdg-desktop-portal", "org.freedesktop.portal.Desktop"),
            ):
                self.start(f"/usr/libexec/{program}")
                self._service(name)

    def consenting(self, opening, interaction=True, button="Share"):
        if not self._portal:
            return opening()
        person = self.person = self.person or self._stack.enter_context(self._seat_a_person())
        pool = ThreadPoolExecutor()
        opened = pool.submit(opening)
        pool.shutdown(wait=False)
        until(lambda: opened.done() or person.read('text_present("remote interaction")'))
        if not opened.done():
            self.asked += 1
            if interaction:
                person.act(tercet.click(text="remote interaction"), "reacted")
            person.act(tercet.click(text=button, exact=True), "reacted", timeout=1)
        return opened.result(PATIENCE)

    def _seat_a_person(self):
        """A second runtime stands for the person. It reaches this private Mutter without the portal."""
        from tercet.desktop.wayland import portal

        with mock.patch.object(portal, "version", return_value=0):
            return tercet.attach(display="wayland", guardian=False)

    def _service(self, name):
        ask = ["dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/"]
        ask += ["org.freedesktop.DBus.NameHasOwner", f"string:{name}"]
        until(lambda: b"true" in subprocess.run(ask, env=self.environment, capture_output=True).stdout)


class Witness:
    """A window with the methods of gtk_witness.py, once it shows. With no size it fills the screen."""

    def __init__(self, compositor, title="Witness", size=(320, 200)):
        script, pipes = Path(__file__).with_name("gtk_witness.py"), subprocess.PIPE
        command = SYSTEM_PYTHON, "-P", script, json.dumps([title, size])
        self.process = compositor.start(*command, stdin=pipes, stdout=pipes, bufsize=0)
        until(self.is_focused)
        if isinstance(compositor, Sway):  # GTK may say so before the window is mapped
            until(lambda: f'"{title}"' in compositor.command("-t", "get_tree"))

    def __getattr__(self, method):
        def ask(*arguments):
            self.process.stdin.write(json.dumps([method, *arguments]).encode() + b"\n")
            return json.loads(self.process.stdout.readline())["value"]

        return ask
