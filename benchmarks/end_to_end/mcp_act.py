"""The round trip of an MCP `act` on LibreOffice Calc at 1080p, with its changes and its picture.

The server is `tercet mcp` with its defaults, so it also records. The client leaves it no time between calls.
"""

import asyncio
import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mcp import Client, StdioServerParameters

from benchmarks.end_to_end.confirmation import FULL_HD
from benchmarks.end_to_end.rows import Row
from benchmarks.jobs.data import ORDERS
from benchmarks.jobs.desktop import Desktop, open_desktop
from benchmarks.jobs.judge import changes
from benchmarks.jobs.programs import calc

LIMIT = 1.0  # seconds; the target
CUSTOMERS = ("Cobalt Tools", "Delta Trading", "Granite Tools", "Harbor Holdings", "New Fjord")
REFUND_COLUMN = calc.HEADERS.index("Refund") + 1

Json = dict[str, Any]


def calls(customer: str, refund: int) -> list[Json]:
    """One round: enter a refund, look into a menu, open a dialog and close it, and page down and up."""
    cell = {"row": customer, "column": "Refund"}
    return [
        {"do": [{"click": cell}]},
        {"do": [{"type": str(refund)}]},
        {"do": [{"press": "enter"}]},
        {"do": [{"click": {"text": "Sheet", "nth": 1}}], "expect": 'text_present("Rename Sheet")'},
        {"do": [{"click": {"text": "Rename Sheet"}}], "expect": 'window_present("Rename Sheet")'},
        {"do": [{"click": {"text": "Cancel"}}], "expect": 'not window_present("Rename Sheet")'},
        {"do": [{"press": "pagedown"}], "expect": 'text_present("Zenith Trading")'},
        {"do": [{"press": "pageup"}], "expect": 'text_present("Acme Holdings")'},
    ]


def measure(rounds: int) -> Iterator[Row]:
    refunds = [(CUSTOMERS[number % len(CUSTOMERS)], 73_416 + 1_111 * number) for number in range(rounds)]
    with open_desktop(FULL_HD) as desktop:
        calc.PROGRAM.open(desktop)
        before = calc.state(desktop)
        times = asyncio.run(_session(desktop, [call for each in refunds for call in calls(*each)]))
        stored = changes(before, calc.state(desktop))
    rows = {customer: 2 + at for at, customer in enumerate(ORDERS)}
    if stored != {f"orders.fods/Orders/{rows[name]}/{REFUND_COLUMN}": refund for name, refund in refunds}:
        raise SystemExit(f"Calc stored {stored}")
    yield Row("an MCP `act` on Calc", [each for kind in times.values() for each in kind], LIMIT)
    yield from (Row(f"of those, checked by `{checked}`", seconds) for checked, seconds in times.items())


async def _session(desktop: Desktop, acts: list[Json]) -> dict[str, list[float]]:
    """The seconds of each call, by what it checked."""
    times = defaultdict(list)
    where = ["--window", calc.PROGRAM.window, "--display", desktop.display]
    command = ["-m", "tercet", "mcp", *where, "--record", str(desktop.home / "runs")]
    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    async with Client(server) as client:
        await client.call_tool("look", {})
        for arguments in acts:
            began = time.perf_counter()
            result = await client.call_tool("act", arguments)
            seconds, answer = time.perf_counter() - began, result.structured_content
            if result.is_error or answer["outcome"] != "confirmed" or len(result.content) < 2:
                raise SystemExit(f"{arguments} gave {result.content[0].text}")
            times[answer["checked"]].append(seconds)
        saved = {"do": [{"press": "ctrl+s"}], "picture": False}
        await client.call_tool("act", saved)
    return times
