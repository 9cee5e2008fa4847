"""Forks beside a runtime, and prints what it saw: `python -m tests.reflex.forking FUNCTION FOLDER`."""

import json
import multiprocessing
import os
import sqlite3
import sys
import time
from pathlib import Path

import tercet
from tests.desktop.server import connect


def use(runtime):
    try:
        runtime.read("true")
    except tercet.TercetError as error:
        sys.exit(7 if "parent process" in str(error) else 1)


def fork(child):
    """The child's exit status. It leaves through the parent's `with` blocks and Python's whole shutdown."""
    if (pid := os.fork()) == 0:
        child()
        sys.exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def terminated():
    ready = multiprocessing.get_context("fork").Event()
    child = multiprocessing.get_context("fork").Process(target=lambda: (ready.set(), time.sleep(60)))
    child.start()
    ready.wait()
    child.terminate()
    child.join()
    return child.exitcode


def main(folder):
    seen = {}

    def listen(event):
        if "in a callback" not in seen:
            seen["in a callback"] = fork(lambda: None)

    with tercet.private_display((200, 200), window_manager=False) as display:
        os.environ |= {"DISPLAY": display, "XAUTHORITY": os.devnull}
        with tercet.attach(record=folder, on_event=listen, respond=0.1, timeout=0.5) as runtime:
            runtime.act(tercet.press("shift"), "false")
            seen["exits"] = fork(lambda: None)
            seen["closes"] = fork(runtime.close)
            seen["uses"] = fork(lambda: use(runtime))
            seen["its own"] = fork(lambda: tercet.attach(world="desk").read("agreed"))
            seen["terminated"] = terminated()
            runtime.act(tercet.key_down("shift"), "false")
            with connect() as server:
                seen["held"] = len(server.down())
            seen["frame"] = runtime.frame().shape
        with connect() as server:
            seen["released"] = not server.down()
    with tercet.open_recording(runtime.recording) as recording:
        seen["recorded"] = len(recording.entries())
    print(json.dumps(seen))


def in_a_transaction(folder):
    """The child's shutdown must not roll back what the parent's recorder is writing."""
    runtime = tercet.attach(world="desk", record=folder)
    database = runtime._loop._decider._recorder.writer._database
    database.execute("PRAGMA cache_size = 1")
    database.execute("BEGIN")
    database.execute("INSERT INTO atlas VALUES (9, 'large', randomblob(1000000))")
    fork(lambda: None)
    database.execute("COMMIT")
    print(json.dumps(sqlite3.connect(runtime.recording).execute("PRAGMA integrity_check").fetchall()))


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))
