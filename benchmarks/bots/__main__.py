"""python -m benchmarks.bots [--seconds N] [--puzzles N] [--lost SHARE] [--out FOLDER]"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import tercet
from benchmarks.jobs.desktop import open_desktop
from benchmarks.jobs.looks import LOOKS
from benchmarks.jobs.programs.program import read_settings
from examples import lights_off_bot, tint_bot

LOOK = LOOKS["default"]


def lights_off(puzzles, lost, record):
    """The verdicts, the puzzles that the game has stored as solved, and the recording."""
    with open_desktop(LOOK) as desktop:
        desktop.environment["GSETTINGS_BACKEND"] = "keyfile"
        desktop.start("/usr/games/lightsoff")
        faults = [{"kind": "dropped_click", "fires": "always", "chance": lost}]
        with lights_off_bot.attach(display=desktop.display, record=record, faults=faults) as runtime:
            runtime.wait('text_present("Change Puzzle")', timeout=30)
            verdicts = lights_off_bot.play(runtime, puzzles)
        level = read_settings(desktop.home / ".config/glib-2.0/settings/keyfile")["org/gnome/LightsOff/level"]
    return verdicts, int(level) - 1, runtime.recording


def tint(seconds, lost, record):
    """Each verdict with whether its key reached the game, and the recording."""
    with open_desktop(LOOK) as desktop:
        log, relay = desktop.write("keys", ""), Path(__file__).with_name("relay.py")
        game = sys.executable, relay, log, lost, "/usr/games/tint"
        desktop.start("xterm", "-T", "tint", "-fn", "fixed", "-geometry", "80x24", "-e", *game)
        with tint_bot.attach(display=desktop.display, record=record) as runtime:
            runtime.wait('text_present("Choose a level")', timeout=30)
            futures = tint_bot.play(runtime, seconds)
        sent = [each.result() for each in futures if any(r.presses for r in each.result().receipts)]
        arrived = [each == "1" for each in log.read_text()]
    return list(zip(sent, arrived, strict=True)), runtime.recording


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--puzzles", type=int, default=8)
    parser.add_argument("--lost", type=float, default=0.05)
    parser.add_argument("--out", type=Path, default=Path("runs"))
    given = parser.parse_args()
    if given.puzzles:
        verdicts, solved, recording = lights_off(given.puzzles, given.lost, given.out)
        print(
            f"Lights Off: {solved} of {given.puzzles} puzzles; {dict(Counter(v.outcome for v in verdicts))}"
        )
        print(f"  replays: {tercet.replay(recording).identical}")
    if given.seconds:
        judged, recording = tint(given.seconds, given.lost, given.out)
        counts = Counter((verdict.outcome, arrived) for verdict, arrived in judged)
        decided = sum(verdict.outcome != "undetermined" for verdict, _ in judged)
        rates = (count / given.seconds for count in (len(judged), decided))
        print("tint: {:.1f} actions a second, {:.1f} confirmed or refuted".format(*rates))
        for outcome in ("confirmed", "refuted", "undetermined"):
            print(
                f"  {outcome}: {counts[outcome, True]} that arrived, {counts[outcome, False]} that were lost"
            )
        print(f"  replays: {tercet.replay(recording).identical}")


if __name__ == "__main__":
    main()
