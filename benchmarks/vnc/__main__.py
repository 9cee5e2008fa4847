"""python -m benchmarks.vnc [--rounds N] [--link NAME ...]

Makes the same actions on TigerVNC over each link, and compares every verdict with the program's own state.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tercet
from tests.programs import Galculator, Mousepad, until
from tests.vnc.servers import Relay, free_port, tigervnc


@dataclass(frozen=True, slots=True)
class Link:
    delay: float = 0.0  # seconds in each direction
    quality: int | None = None  # of JPEG
    x11vnc: bool = False  # TigerVNC soon sends a lossy area again without loss, and x11vnc does not


# None is the server's X display.
LINKS = {
    "x11": None,
    "vnc": Link(),
    "delay": Link(delay=0.1),
    "quality-6": Link(quality=6),
    "quality-2": Link(quality=2),
    "x11vnc-quality-6": Link(quality=6, x11vnc=True),
    "x11vnc-quality-2": Link(quality=2, x11vnc=True),
    "x11vnc-quality-6-delay": Link(delay=0.1, quality=6, x11vnc=True),
}
WORDS = ("invoice", "harbour", "lantern", "meadow", "granite", "compass", "orchard", "thimble")


@dataclass(frozen=True, slots=True)
class Trial:
    name: str
    action: Any
    expect: str
    worked: Callable[[], bool]  # asks the program


def calculator(dice: random.Random, rounds: int) -> Iterator[Trial]:
    with Galculator() as program:
        shown = f"region_integer({program.on_screen(program.display_rect())})"
        keys = program.on_screen(program.button("7").union(program.button("3")))
        seven, eight = (program.on_screen(program.button(label)) for label in "78")
        gap = tercet.click((seven.right + eight.x) // 2, seven.centre.y)

        def entering(name: str, action: Any, digit: int) -> Trial:
            wanted = int(program.display()) * 10 + digit
            expect = f"{shown} == @{shown} * 10 + {digit}"
            return Trial(name, action, expect, lambda: int(program.display()) == wanted)

        for _ in range(rounds):
            digit, other = dice.sample(range(1, 10), 2)
            yield entering("click", tercet.click(text=str(digit), within=keys), digit)
            yield entering("wrong key", tercet.press(str(other)), digit)
            yield entering("miss", gap, 7)
            yield Trial("clear", tercet.press("escape"), f"{shown} == 0", lambda: program.display() == "0")


def editor(dice: random.Random, rounds: int) -> Iterator[Trial]:
    with Mousepad() as program:
        for _ in range(rounds):
            word, number = dice.choice(WORDS), dice.randrange(100, 998)
            line = f"{word} {number}"
            for name, typed in (("wrong text", f"{word} {number + 1}"), ("text", line)):
                expect = f'text_present("{line}")'
                yield Trial(name, tercet.type(f"{typed}\n"), expect, lambda line=line: line in program.text())
            for name, action, expect in (
                ("open a menu", tercet.click("Search"), 'text_present("Find and Replace")'),
                ("close it", tercet.press("escape"), 'not text_present("Find and Replace")'),
            ):
                is_open = name == "open a menu"
                yield Trial(name, action, expect, lambda to=is_open: program.shows("menu item") == to)


def counter(dice: random.Random, rounds: int) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        store = Path(folder) / "value"
        program = subprocess.Popen([sys.executable, "-P", Path(__file__).with_name("counter.py"), store])
        stack.enter_context(program)
        stack.callback(program.kill)
        until(store.exists)
        shown = "region_integer([670, 90, 90, 40])"
        by_one = {"a": "step", "t": "two steps", "l": "late", "u": "undone", "x": "dead key"}
        reactions = {"a": "reacted", "r": "redrawn", "x": "no reaction"}
        cases = [(key, name, f"{shown} == @{shown} + 1") for key, name in by_one.items()]
        cases += [(key, name, "reacted") for key, name in reactions.items()]
        for _ in range(rounds):
            for key, name, expect in dice.sample(cases, len(cases)):
                wanted = str(int(store.read_text()) + 1)
                yield Trial(name, tercet.press(key), expect, lambda to=wanted: store.read_text() == to)


def x11vnc(stack: ExitStack) -> int:
    """Serves `DISPLAY` on loopback, and returns the port."""
    port = free_port()
    network = ["-listen", "127.0.0.1", "-rfbport", str(port), "-no6", "-noipv6", "-rfbportv6", "-1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    server = stack.enter_context(subprocess.Popen(["x11vnc", "-nopw", "-forever", *network], **pipes))
    stack.callback(server.terminate)
    server.stdout.readline()
    return port


def measure(name: str, rounds: int) -> str:
    counts, times = Counter[str](), []
    with tigervnc(password=None) as server, ExitStack() as stack:
        os.environ["DISPLAY"] = address = server.display
        if (link := LINKS[name]) is not None:
            port = x11vnc(stack) if link.x11vnc else server.port
            address = stack.enter_context(Relay(port, link.delay)).address
            address += f"?quality={link.quality}" * (link.quality is not None)
        with tercet.attach(display=address) as runtime:
            for program in (calculator, editor, counter):
                for number, trial in enumerate(program(random.Random(1), rounds)):
                    time.sleep(0.3 if number else 2.0)  # for the program to draw itself
                    verdict = runtime.act(trial.action, trial.expect)
                    time.sleep(0.3)  # for an effect that comes just after the verdict
                    worked = trial.worked()
                    right = verdict.outcome == ("confirmed" if worked else "refuted")
                    counts["right" if right else verdict.outcome] += 1
                    counts["worked"] += worked
                    if verdict.outcome == "confirmed":
                        times.append(verdict.sent_at + verdict.decided_after - verdict.receipts[-1].began)
                    if not right:
                        print(f"{name}, {trial.name}, which worked: {worked}: {verdict}", file=sys.stderr)
    kinds = [counts[kind] for kind in ("right", "confirmed", "refuted", "undetermined")]
    cells = [name, sum(kinds), counts["worked"], *kinds, f"{statistics.median(times):.2f} s"]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.vnc", description=__doc__.splitlines()[-1])
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="of 16 actions (default 3)")
    parser.add_argument("--link", choices=LINKS, nargs="+", metavar="NAME", help="any of %(choices)s")
    options = parser.parse_args()
    print("| link | actions | worked | right | wrongly confirmed | wrongly refuted | undetermined | time |")
    for name in options.link or LINKS:
        print(measure(name, options.rounds), flush=True)


if __name__ == "__main__":
    main()
