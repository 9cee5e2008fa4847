"""Agents that are killed, or whose disk fills. Each is a fork of one process that has loaded everything."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
import traceback
from dataclasses import dataclass
from pathlib import Path
from random import Random

import tercet
from tercet.sensors.readers import Readers
from tests.recording.agent import BRISK, Noisy, toggle

ROOT = Path(__file__).parents[2]
KILLS, AT_ONCE = 50, 5
LATEST_KILL = 0.25  # seconds after the fork, or after a verdict; an action and its commit take less
ROUNDS = 12  # of an agent that is not killed
ROOM = {"filled": (150_000, 1_150_000, 1_300_000), "full": (1000,)}  # bytes; the reserve takes 1 MiB


@dataclass
class Run:
    folder: Path
    status: int
    reported: list  # the numbers of the verdicts that its calls returned
    said: str

    @property
    def files(self):
        return list(self.folder.glob("*.tercet"))


def run(folder):
    """The runs, by what befell them: "killed", "filled" or "full"."""
    command = [sys.executable, "-m", "tests.recording.crashes", folder]
    printed = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    return {
        kind: [Run(Path(place), *rest) for place, *rest in runs] for kind, runs in json.loads(printed).items()
    }


def check(path, reported):
    """Every reported verdict is in the file, and it replays to its end. Returns the replay."""
    with tercet.open_recording(path) as recording:
        assert [verdict.number for verdict in recording.verdicts()][: len(reported)] == reported
        ticks = recording.last_tick()[0] + 1
    result = tercet.replay(path)
    assert result.first_difference is None
    assert result.ticks + sum(gap.last_tick - gap.first_tick + 1 for gap in result.gaps) == ticks
    return result


class _Agent:
    """`room` is the most bytes that a file of its may have. Writes then fail as they do on a full disk."""

    def __init__(self, folder, rounds, room=resource.RLIM_INFINITY):
        folder.mkdir()
        self._folder, self._pipes = folder, (os.pipe(), os.pipe())
        self.pid = os.fork()
        for stream, (_, end) in enumerate(self._pipes, 1):
            if not self.pid:
                os.dup2(end, stream)
            os.close(end)
        if not self.pid:
            os._exit(self._act(rounds, room))
        self._out, self._heard = os.fdopen(self._pipes[0][0]), ""

    def _act(self, rounds, room):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
            with Noisy(noise=96, live=True).attach(record=self._folder, **BRISK) as runtime:
                for _ in range(rounds):
                    print(toggle(runtime).number, flush=True)
        except Exception:
            traceback.print_exc()
            return 1
        return 0

    def listen(self, verdicts):
        self._heard += "".join(self._out.readline() for _ in range(verdicts))

    def outcome(self):
        with self._out, os.fdopen(self._pipes[1][0]) as err:
            reported, said = list(map(int, (self._heard + self._out.read()).split())), err.read()
        return str(self._folder), os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]), reported, said


def main(folder):
    Readers.warm = lambda self, controls: None  # these agents read no text, and each would load the models
    with Noisy().attach(record=folder) as runtime:
        toggle(runtime)
    random, runs = Random(0), {"killed": []}
    for batch in range(KILLS // AT_ONCE):
        agents = [_Agent(folder / f"killed-{batch}-{each}", 100_000) for each in range(AT_ONCE)]
        for verdicts, agent in enumerate(agents):
            agent.listen(verdicts)
            time.sleep(random.uniform(0, LATEST_KILL))
            os.kill(agent.pid, signal.SIGKILL)
        runs["killed"] += [agent.outcome() for agent in agents]
    for kind, rooms in ROOM.items():
        agents = [_Agent(folder / f"{kind}-{room}", ROUNDS, room) for room in rooms]
        runs[kind] = [agent.outcome() for agent in agents]
    print(json.dumps(runs))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
