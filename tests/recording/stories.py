"""Runs that the tests record, and ways to tamper with a recording."""

import hashlib
import sqlite3
from contextlib import closing
from unittest.mock import patch

import zstandard

import tercet
from tercet.playback import recorder
from tests.panel import SENSORS, Panel, lights, on_press, raises

EVERY_ACTION = [
    tercet.double_click(5, 5),
    tercet.move(6, 6),
    tercet.drag((1, 2), (8, 9)),
    tercet.scroll(up=2, over=(3, 4)),
    tercet.pointer_down(1, 2),
    tercet.pointer_up(),
    tercet.hold("j", 0.1),
    tercet.key_down("shift"),
    tercet.key_up("shift"),
    tercet.fill((5, 5), "é"),
    tercet.look(-1, 2),
    tercet.wait(0.1),
    tercet.release_all(),
]


def three_outcomes(record, **settings):
    """Confirmed; refuted, revised and mended by a fallback; undetermined; and a late success."""
    panel = Panel(x=lights("a", 0.2), y=lights("b"), z=lights("c", 2.6), up=raises(30))
    with panel.attach(record=record, **settings) as runtime:
        runtime.act(tercet.press("x"), "a", name="light a")
        runtime.pursue(
            tercet.Subgoal(name="light b", do=tercet.click(50, 20), expect="b", otherwise=[tercet.press("y")])
        )
        runtime.act(tercet.press("x"), "a", name="light a again")
        runtime.act(tercet.press("z"), "c", name="light c")
        runtime.wait("c", name="wait for c")
        runtime.act(tercet.press("up"), "level > @level + $by", {"by": 20}, name="raise")
    return runtime


def everything(record):
    """Each kind of call, a reflex, a plan with sensors of its own, and all the callbacks."""
    panel = Panel(x=on_press(2, lights("a")), y=lights("b"), r=raises(10), w=lights("d"))
    recovery = tercet.Recovery(
        replan=lambda situation: 1 / 0,
        advisor=lambda situation: tercet.press("y") if situation.subgoal.name == "advised" else None,
        on_hand_off=lambda result: None,
    )
    with panel.attach(record=record, recovery=recovery, seed=5, respond=0.5) as runtime:
        runtime.reflex(tercet.Subgoal(when="a", do=tercet.press("r"), expect="level > @level"))
        runtime.pursue(tercet.Subgoal(do=tercet.press("x"), expect="a", once="$key"), {"key": "k"})
        runtime.pursue(tercet.Subgoal(do=tercet.click(9, 9), otherwise=[tercet.press("x")], ensure="a"))
        runtime.pursue(tercet.Subgoal(name="advised", do=tercet.press("q"), expect="b"))
        runtime.settle(), runtime.read("level"), runtime.marks(), runtime.resume()
        runtime.act(EVERY_ACTION, "not c", name="every action")
        with runtime.expecting("d", tercet.press("w")):
            panel.lit.add("d")
        runtime.define(SENSORS + "bright = region_brightness([0, 0, 5, 5]) > 0.5")
        runtime.wait("bright")
        own = "lamp = region_brightness([70, 10, 20, 20]) > $least"
        steps = [{"do": {"press": "q"}, "expect": "lamp"}]
        runtime.run(
            {"sensors": own, "params": {"least": 0.9}, "steps": steps, "safe_state": {"press": "escape"}}
        )
    return runtime


def advised(runtime):
    return runtime.pursue(tercet.Subgoal(do=tercet.press("q"), expect="b"))


def counting(record):
    """On the desk: a number is read, so glyphs are learnt. A state is saved before every action."""
    with patch.object(recorder, "STATES", 1 << 40), tercet.attach(world="desk", record=record) as runtime:
        for _ in range(4):
            assert runtime.act(tercet.press("ctrl+up"), "count == @count + 1").outcome == "confirmed"
    return runtime


def locating(record):
    """On the desk: locators in actions, expressions and calls, and a comparison with a secret."""
    with tercet.attach(world="desk", record=record) as runtime:
        runtime.act(tercet.fill(tercet.target(field="Name"), "Harbour Books", secret=True))
        runtime.act(tercet.check(field="Accept terms"))
        more = tercet.click(role="button", right_of="Less", within=(0, 40, 220, 200))
        runtime.act(more, 'region_integer(find(field="Counter")) == 11')
        runtime.find(text="More", exact=True)
    return runtime


def sampling(record):
    """On the desk: a user's function, a secret value, a board, and verdicts that overlap."""
    functions = {"double": lambda number: 2 * number, "token": lambda: "Harbour Books"}
    with tercet.attach(world="desk", functions=functions, requires="not dialog", record=record) as runtime:
        runtime.act(tercet.click("More"), 'double(count) == 22 and contains(secret(token()), "Books")')
        runtime.cells([0, 0, 640, 480], 2, 2, "region_brightness(here)")
        for _ in range(2):
            runtime.start(tercet.press("ctrl+up"), "count == @count + 1", ignore=[[500, 0, 140, 40], "Desk"])
        runtime.send(tercet.press("f1"))
    return runtime


def idle(runtime, seconds):
    for _ in range(round(seconds * 30)):
        runtime.read("true")


def change(path, statement, *arguments):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, arguments).fetchall()


def fingerprint(folder):
    return {
        each.name: (hashlib.sha256(each.read_bytes()).digest(), each.stat().st_mtime_ns)
        for each in folder.iterdir()
    }


def all_text(path):
    """The file's bytes, and what its compressed states hold."""
    states = [zstandard.decompress(data) for (data,) in change(path, "SELECT data FROM states")]
    return b"".join([path.read_bytes(), *states])
