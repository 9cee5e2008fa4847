"""A private display with an accessibility bus, and a page in Chromium that a test can script."""

import contextlib
import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.jobs.desktop import open_desktop
from benchmarks.jobs.looks import Look
from benchmarks.jobs.programs.web import CHROMIUM, PREFERENCES
from tests.programs import PATIENCE, SYSTEM_PYTHON

PAGE = Path(__file__).with_name("page.html")


def desktop_with_a_bus(size=(900, 620), scale=1.0):
    return open_desktop(Look("test", size, scale), tree=True)


class Page:
    """`page("expression")` runs JavaScript, and so tells the truth without the tree."""

    def __init__(self):
        self.questions, self.answers = queue.Queue(), queue.Queue()

    def __call__(self, script):
        self.questions.put(script)
        return self.answers.get(timeout=PATIENCE)


@contextlib.contextmanager
def page_on(desktop):
    page = Page()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply(PAGE.read_bytes() if self.path == "/" else b"")

        def do_POST(self):
            if answer := self.rfile.read(int(self.headers["Content-Length"])):
                page.answers.put(json.loads(answer))
            self.reply(page.questions.get().encode())

        def reply(self, body):
            with contextlib.suppress(OSError):
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            """The test's output has no use for these."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        desktop.write("chromium/Default/Preferences", json.dumps(PREFERENCES))
        page.browser = desktop.start(
            *CHROMIUM,
            "--force-renderer-accessibility",
            f"--force-device-scale-factor={desktop.look.scale}",
            f"--user-data-dir={desktop.home / 'chromium'}",
            f"--app=http://127.0.0.1:{server.server_port}/",
        )
        desktop.place("Tree test")
        try:
            yield page
        finally:
            server.shutdown()


def form_on(desktop):
    """Starts the Qt form. The function that it returns gives the form's own account of its state."""
    stored = desktop.home / "form.json"
    desktop.environment["QT_SCALE_FACTOR"] = str(desktop.look.scale)
    process = desktop.start(SYSTEM_PYTHON, "-P", Path(__file__).with_name("qt_form.py"), stored)
    desktop.place("Qt form")

    def state():
        return json.loads(stored.read_text())

    state.process = process
    return state
