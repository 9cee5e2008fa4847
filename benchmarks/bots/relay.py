"""Runs a terminal program, and turns some keys into one that means nothing. It logs the fate of each.

python relay.py LOG SHARE COMMAND...
"""

import os
import pty
import random
import sys
from pathlib import Path

log, share, *command = sys.argv[1:]
chance = random.Random(0)


def keys(descriptor):
    typed = os.read(descriptor, 1024)
    if not typed.strip(b"0123456789\r\n"):  # the choice of a level
        return typed
    passes = [chance.random() >= float(share) for _ in typed]
    with Path(log).open("a") as file:
        file.write("".join("01"[each] for each in passes))
    return bytes(key if passed else ord("x") for key, passed in zip(typed, passes, strict=True))


os.environ.update(LINES="24", COLUMNS="80")
pty.spawn(command, stdin_read=keys)
