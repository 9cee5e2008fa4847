"""python -m benchmarks.performance [PART...] [--chart FILE.svg]

It needs what scripts/test installs. Only the part `peers` installs anything, and for Airtest and
stb-tester it needs: apt install libgl1.
"""

import argparse
import os
import platform
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.performance import growth, peers, replaying, screens, start, ticks
from benchmarks.performance.chart import chart
from benchmarks.performance.rows import HEAD, Row
from benchmarks.performance.stage import Stage, staged
from tercet.core.kernels import machine

TARGETS = ["colours", "tick", "replay", "start", "sensors", "screens"]  # the parts of the page's first table


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    *_, design, features = machine.processor()
    vectors = next(
        (name for name in ("avx512bw", "avx2", "neon") if f"+{name}" in features), "its usual vectors"
    )
    return f"{named[1] if named else platform.processor()} ({design}, {vectors}), {os.cpu_count()} cores"


def main() -> None:
    # These run while the stage's browser is open, and those below when it is closed.
    on_stage: dict[str, Callable[[Stage], Iterator[Row]]] = {
        "colours": ticks.colours,
        "tick": ticks.whole_tick,
        "sensors": growth.many_sensors,
        "still": ticks.still_screen,
        "postcondition": ticks.one_postcondition,
        "scaling": growth.scaling,
        "counter": peers.counter,
        "peers": lambda stage: peers.measure(stage, given.environments.absolute()),
    }
    alone = {"replay": replaying.measure, "start": start.measure, "screens": screens.measure}
    names = [*on_stage, *alone]
    parser = argparse.ArgumentParser(usage=__doc__)
    explained = f"of {', '.join(names)} (default: all); `targets` stands for {', '.join(TARGETS)}"
    parser.add_argument("parts", nargs="*", metavar="PART", help=explained)
    parser.add_argument("--chart", type=Path, metavar="FILE.svg")
    parser.add_argument(
        "--environments", type=Path, default=Path("build/peers"), help="where peers are installed"
    )
    given = parser.parse_args()
    parts = {each for part in given.parts or names for each in (TARGETS if part == "targets" else [part])}
    if unknown := parts - set(names):
        parser.error(f"no part {min(unknown)!r}")
    if "peers" in parts:
        peers.install(given.environments)
    print(f"On {processor()}, with a load of {os.getloadavg()[0]:.1f}.\n\n{HEAD}")
    rows: list[Row] = []

    def run(measures: dict, subject: object) -> None:
        for name in filter(parts.__contains__, measures):
            for row in measures[name](subject):
                rows.append(row)
                print(row, flush=True)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if parts & on_stage.keys():
            with staged(Path(folder)) as stage:
                run(on_stage, stage)
        run(alone, Path(folder))
    if given.chart:
        given.chart.write_text(chart(rows))


if __name__ == "__main__":
    main()
