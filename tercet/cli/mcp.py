"""`tercet mcp`: serves one window, screen or world to a client, over standard input and output."""

import asyncio
import os
import signal
import sys
import threading
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from tercet.api import Runtime, attach
from tercet.cli.flags import accessibility_of, quota_of, times_of
from tercet.cli.status import Status
from tercet.core.errors import TercetError, missing_extra
from tercet.core.guards import Guards
from tercet.core.times import Times
from tercet.playback.recorder import RecordingRequest
from tercet.runtime.plan.subgoal import GuardsForm, validated
from tercet.sensors.reader import Sensors

RUNS = Path("~/.tercet/runs")  # a client starts its servers in any folder, often one that is read-only


class _Attachment:
    """Clients start their servers long before they use them, so a window is sought when a tool is called."""

    def __init__(self, keys: dict[str, Any]) -> None:
        self._keys, self._lock = keys, threading.Lock()
        self._runtime: Runtime | None = None

    def __call__(self) -> Runtime:
        with self._lock:
            if self._runtime is None:
                self._runtime = attach(**self._keys)
                if self._runtime.recording is not None:
                    print(f"tercet: recording in {self._runtime.recording}", file=sys.stderr)
            return self._runtime

    def close(self) -> None:
        with self._lock:
            if self._runtime is not None:
                self._runtime.close()


def main(arguments: Namespace) -> int:
    try:
        from tercet.agents.mcp.server import serve
    except ImportError as error:
        if not (error.name or "").startswith("mcp"):
            raise
        raise missing_extra("mcp 2", "mcp") from None
    attachment = _Attachment(_checked(arguments))

    def leave(number: int, frame: object) -> NoReturn:
        """The SDK reads on a thread that would hold up an orderly exit until the client wrote again."""
        with suppress(TercetError):
            attachment.close()
        os._exit(128 + number)

    try:
        if arguments.world is not None:
            attachment()
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), leave)
        if sys.stdin.isatty():
            print("tercet: waiting for an MCP client on standard input; see docs/mcp.md", file=sys.stderr)
        asyncio.run(serve(attachment, structured=not arguments.no_structured_content))
    finally:
        attachment.close()
    return Status.CONFIRMED


def _checked(arguments: Namespace) -> dict[str, Any]:
    """The arguments for `attach`, checked at start-up so that a person sees any error."""
    if arguments.world is not None and (arguments.window or arguments.display):
        raise TercetError("give --world, or --window and --display, not both")
    # These objects are made only for the errors that they raise.
    if arguments.world is None:
        Sensors(arguments.sensors or "", arguments.atlas)
    times = times_of(arguments)
    Times(**times)
    record, quota = (arguments.record or RUNS).expanduser(), quota_of(arguments)
    RecordingRequest(record, quota)
    plain = ("window", "sensors", "atlas", "world", "display", "mask", "dry_run")
    return {
        **{name: getattr(arguments, name) for name in plain},
        **times,
        "accessibility": accessibility_of(arguments),
        "guards": _guards(arguments.guard),
        "record": None if arguments.no_record else record,
        "quota": quota,
    }


def _guards(pairs: list[tuple[str, str]]) -> Guards:
    written: dict[str, Any] = {"denied_keys": [*Guards().denied_keys]}
    for name, value in pairs:
        key = name.strip().lower().replace("-", "_")
        if key == "denied_keys":
            written[key].append(value)
        else:
            written[key] = None if value.lower() in ("null", "none") else value
    form: GuardsForm = validated(GuardsForm, written, lambda _: "--guard")
    try:
        return form.guards(Guards())
    except TercetError as error:
        raise TercetError(f"--guard: {error}") from None
