"""Serves the picker on loopback, to the one who was given its address and to no other page or user."""

import json
import secrets
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qs

from pydantic import ValidationError, validate_call

from tercet.core.errors import TercetError
from tercet.picker.project import Answer
from tercet.picker.workbench import Workbench
from tercet.report.document import as_json, document

LOOPBACK = "127.0.0.1"
MAX_BODY = 1 << 20  # bytes; pictures never come from the page
WATCH = 0.2  # seconds between looks at a live window while the page is silent, as a hidden one is
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PickerServer(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it would let another program take the port

    def __init__(self, bench: Workbench, port: int = 0, *, frozen: bool = False) -> None:
        self.bench, self.turn = bench, threading.Lock()
        if not 0 <= port < 1 << 16:
            raise TercetError(f"a port is from 0 to 65535, not {port}")
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise TercetError(f"cannot listen on port {port} ({error.strerror}); leave out --port") from None
        port = self.server_address[1]
        self.token = secrets.token_urlsafe(24)
        # Any user can read a browser's command line, so what stands there works only once.
        self.tickets = [secrets.token_urlsafe(24)]
        self.address = f"http://{LOOPBACK}:{port}/?token={self.token}"
        self.address_for_once = f"http://{LOOPBACK}:{port}/?ticket={self.tickets[0]}"
        self.hosts = {f"{host}:{port}".removesuffix(":80") for host in (LOOPBACK, "localhost")}
        project = bench.project
        verbs = (
            *(bench.look, bench.propose, bench.pick, bench.cut, bench.teach),
            *(project.save, project.rename, project.delete, project.rename_file, project.delete_file),
        )
        self.verbs: dict[str, Callable[..., Answer]] = {
            f"/{verb.__name__}": validate_call(verb) for verb in verbs
        }
        self.verbs["/quit"] = lambda **unused: {}
        self.on_change: Callable[[str, str], None] = lambda event, path: None
        about = {
            "source": bench.source.name,
            "count": bench.source.count,
            "frozen": frozen,
            "sensors": str(project.path),
            "atlas": str(project.atlas.folder),
        }
        main = Path(__file__).with_name("web") / "picker.js"
        self.page = document("Tercet picker", main, {"about": about}, served=True)

    def service_actions(self) -> None:
        if self.bench.source.count is None and self.turn.acquire(blocking=False):
            try:
                with suppress(TercetError):  # the page hears of it when it next asks
                    self.bench.source.still(0)
            finally:
                self.turn.release()

    def serve(self) -> None:
        """Until the page's Quit or Ctrl-C. A save that is under way is finished first."""
        try:
            self.serve_forever(WATCH)
        finally:
            with self.turn:
                self.verbs = {}


class _Handler(BaseHTTPRequestHandler):
    server: PickerServer
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def log_message(self, format: str, *arguments: Any) -> None:
        """Nothing is logged, since a request's line holds the token."""

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        given = {name: values[0] for name, values in parse_qs(query).items()}
        if self._is_local() and self._redeems(given.get("ticket", "")):
            self._send(HTTPStatus.SEE_OTHER, location=f"/?token={self.server.token}")
        elif self._admits(given.get("token", "")):
            if path == "/":
                self._send(HTTPStatus.OK, self.server.page, "text/html")
            else:
                self._send(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not (length.isdecimal() and len(length) < 10 and int(length) <= MAX_BODY):
            return self._send(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, b"A request may have 1 MiB at most.")
        body = self.rfile.read(int(length))
        if not self._admits(self.headers.get("Tercet-Token", "")):
            return None
        try:
            arguments = json.loads(body)
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            return self._send(HTTPStatus.BAD_REQUEST, b"A request is one JSON object.")
        self._answer(arguments)
        return self.server.shutdown() if self.path == "/quit" else None

    def _answer(self, arguments: dict[str, Any]) -> None:
        with self.server.turn:
            if self.path not in self.server.verbs:
                return self._send(HTTPStatus.NOT_FOUND)
            try:
                answer = self.server.verbs[self.path](**arguments)
            except ValidationError as error:
                return self._send(HTTPStatus.BAD_REQUEST, str(error).encode(errors="replace"))
            except (TercetError, OSError) as error:  # for the page to show; the request itself was sound
                answer = {"error": str(error)}
            for event in ("wrote", "deleted"):
                for path in answer.get(event, ()):
                    self.server.on_change(event, path)
        return self._send(HTTPStatus.OK, as_json(answer).encode(), "application/json")

    def _is_local(self) -> bool:
        """Another site's page shows in Origin or, if it has pointed its own name at loopback, in Host."""
        host = self.headers.get("Host", "").lower()
        return host in self.server.hosts and self.headers.get("Origin") in (None, f"http://{host}")

    def _redeems(self, ticket: str) -> bool:
        with self.server.turn:
            return any(_same(ticket, each) for each in self.server.tickets) and bool(
                self.server.tickets.pop()
            )

    def _admits(self, token: str) -> bool:
        if self._is_local() and _same(token, self.server.token):
            return True
        self._send(HTTPStatus.FORBIDDEN, b"Open the whole address that `tercet pick` printed.")
        return False

    def _send(
        self, status: HTTPStatus, body: bytes = b"", kind: str = "text/plain", location: str = ""
    ) -> None:
        self.send_response(status)
        headers = {**HEADERS, "Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (headers | ({"Location": location} if location else {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
