"""A user's own functions in expressions."""

import threading
from pathlib import Path

import numpy as np
import pytest

import tercet
from tests.commands import in_process
from tests.panel import Panel, lights, raises

SAVED = "a and orders() == @orders() + 1"


def shop(stores=1, shows=True, after=0.1, **settings):
    """A panel whose key "s" lights a lamp and adds to a store."""
    orders = []

    def save(panel):
        panel.after(after, lambda _: orders.extend([1] * stores))
        if shows:
            lights("a")(panel)

    return Panel(s=save).attach(functions={"orders": lambda: len(orders)}, **settings)


@pytest.mark.parametrize(
    ("program", "outcome", "cause", "evidence"),
    [
        ({}, "confirmed", None, None),
        ({"after": 1.5}, "confirmed", None, None),
        ({"stores": 0}, "refuted", "game", "store_disagrees"),
        ({"stores": 2}, "refuted", "game", "store_disagrees"),
        ({"shows": False}, "refuted", "perception", "store_agrees"),
    ],
)
def test_the_store_is_set_beside_the_screen(program, outcome, cause, evidence, tmp_path, tercet_recording):
    with shop(**program, record=tmp_path) as runtime:
        verdict = runtime.act(tercet.press("s"), SAVED)
    expected = outcome, cause, evidence

    def finding(verdict):
        return verdict.outcome, getattr(verdict, "cause", None), getattr(verdict, "evidence", None)

    assert finding(verdict) == expected
    assert verdict.before["orders()"] == 0
    assert tercet.replay(runtime.recording).identical
    assert not tercet.replay(runtime.recording, hold=0.21).changes
    assert finding(tercet_recording(runtime.recording).act(tercet.press("s"), SAVED)) == expected


def test_verify_takes_the_samples_of_a_recording(tmp_path, capsys):
    with shop(record=tmp_path) as runtime:
        runtime.act(tercet.press("s"), SAVED)
    with tercet.open_recording(runtime.recording) as recording:
        at = round(recording.entries()[0].trial.began * 1000)
    ran = in_process(capsys, "verify", runtime.recording, "--at", at, "--expect", SAVED, "--json")
    assert ran.lines[0]["outcome"] == "confirmed"


def test_the_earlier_value_is_a_fresh_sample():
    store = [0]
    with Panel().attach(functions={"orders": lambda: store[0]}) as runtime:
        assert runtime.read("orders()") == 0
        store[0] = 1  # by someone else
        assert runtime.act(tercet.press("x"), "orders() == @orders() + 1").outcome == "refuted"


def test_a_group_and_a_loop_take_their_earlier_value_before_any_input():
    store = []
    panel = Panel(s=lambda panel: (store.append(1), raises(10)(panel)))
    press = {"do": {"press": "s"}, "expect": "level > @level"}
    with panel.attach(functions={"orders": lambda: len(store)}) as runtime:
        group = {"steps": [press, press], "expect": "orders() == @orders() + 2"}
        loop = {**press, "repeat": {"until": "orders() == @orders() + 3"}}
        assert isinstance(runtime.run({"steps": [group, loop]}), tercet.Done)
    assert len(store) == 5


def test_a_function_is_called_off_the_tick_and_only_while_it_is_watched():
    threads = []
    with Panel(x=lights("a")).attach(
        functions={"f": lambda: threads.append(threading.get_ident())}
    ) as runtime:
        runtime.act(tercet.press("x"), "a")
        assert not threads
        assert runtime.read("f()") is None
        runtime.settle(quiet=2)
    assert len(threads) == 1
    assert threading.get_ident() not in threads


def test_a_store_decides_with_no_picture():
    store = []
    panel = Panel(q=lambda panel: (store.append(1), setattr(panel, "dark", True)))
    with panel.attach(functions={"orders": lambda: len(store)}) as runtime:
        assert runtime.act(tercet.press("q"), "orders() == 1").outcome == "confirmed"


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError: division by zero"),
        (lambda: __import__("sys").exit(3), "raised SystemExit"),
        (lambda: None, "returned None"),
        (lambda: float("nan"), "not finite"),
        (lambda: {"a": 1}, "the type dict"),
        (lambda: [1, 2, 3], "not one of rectangles"),
        (lambda: "many", "gave a text, not a number"),
        (lambda: True, "gave true or false, not a number"),
    ],
)
def test_what_gives_no_value_is_undetermined_with_its_reason(function, reason):
    with Panel().attach(functions={"f": function}) as runtime:
        verdict = runtime.act(tercet.press("x"), "not f() == 1", timeout=1)
    assert verdict.reason == "unreadable"
    assert reason in verdict.because


def test_a_function_that_hangs_times_out_and_is_called_again():
    release, calls = threading.Event(), []

    def slow():
        calls.append(1)
        return release.wait() if len(calls) == 1 else 7

    with Panel().attach(functions={"slow": slow}, function_timeout=0.3) as runtime:
        assert (runtime.read("slow()"), runtime.read("slow()")) == (None, 7)
    release.set()


def test_one_that_always_hangs_is_left_alone_after_a_few_calls():
    release, calls = threading.Event(), []
    functions = {"stuck": lambda: calls.append(1) or release.wait()}
    with Panel().attach(functions=functions, function_timeout=0.05) as runtime:
        assert "timed out" in runtime.act(tercet.press("x"), "stuck()").because
    release.set()
    assert len(calls) == 3


def test_a_frame_function_is_called_once_for_each_picture(tmp_path, tercet_recording):
    shapes = []

    def bar(frame) -> list[tuple[int, int, int, int]]:
        shapes.append(frame.shape)
        width = np.count_nonzero(frame[55, :, 0] == 192)
        frame[:] = 0  # its own copy
        return np.array([[10, 50, width, 10]] if width else [])

    def play(runtime):
        assert runtime.read("count(bar())") == 0
        assert runtime.act(tercet.press("x"), "exists(bar())").outcome == "confirmed"
        assert (
            runtime.act(tercet.press("x"), "center_x(bar()) == @center_x(bar()) + 10").outcome == "confirmed"
        )
        assert runtime.read("bar()") == [(10, 50, 40, 10)]
        assert runtime.read('region_fraction(bar(), color="#2020c0")') == 1

    with Panel(x=raises(20)).attach(functions={"bar": bar}, record=tmp_path) as runtime:
        play(runtime)
    assert shapes == [(80, 160, 3)] * 3
    assert tercet.replay(runtime.recording).identical
    play(tercet_recording(runtime.recording))


def stock(name: str, shelf: int = 1, folder: Path | None = None) -> int:
    return len(name) * shelf + (folder is not None and isinstance(folder, Path))


@pytest.mark.parametrize(
    ("expression", "error"),
    [
        ("stock(3)", "stock's name needs a text"),
        ("stock()", "stock needs its argument name"),
        ('stock("a", 1, "b", 2)', "takes name, shelf, folder only"),
        ('stock("a", shelve=2)', "did you mean"),
        ('stock("a") == "b"', "needs a number"),
        ('stok("a")', "did you mean"),
    ],
)
def test_annotations_are_checked_before_anything_is_sent(expression, error):
    with (
        Panel().attach(functions={"stock": stock}) as runtime,
        pytest.raises(tercet.TercetError, match=error),
    ):
        runtime.read(expression)


def test_arguments_come_as_their_annotations_say():
    with Panel().attach(functions={"stock": stock, "same": lambda value: value}) as runtime:
        assert runtime.read('stock("abc", 6 / 3, folder="x")') == 7
        assert runtime.read('stock("abc", 1.5)') is None
        assert runtime.read("same(12.5) == $price", {"price": "12.50"}) is True
        assert runtime.read('same("007") == $code', {"code": "7"}) is False
        assert runtime.read('same(1) != same("1")') is None


@pytest.mark.parametrize(
    ("functions", "error"),
    [({"count": len}, "already a function"), ({"a b": len}, "cannot name"), ({"f": 3}, "not a function")],
)
def test_bad_functions_are_refused(functions, error):
    with pytest.raises(tercet.TercetError, match=error):
        Panel().attach(functions=functions)


def test_a_plan_names_a_module_beside_it(tmp_path, capsys):
    (tmp_path / "own.py").write_text(
        "from os import getcwd\n\ndef double(n: int) -> int:\n    return 2 * n\n"
    )
    (tmp_path / "note.txt").write_text("22")
    plan = tmp_path / "plan.yaml"
    plan.write_text(
        "world: desk\nfunctions: own.py\nsteps:\n"
        "  - {do: {press: ctrl+up}, expect: 'join(double(count)) == file_text(\"note.txt\")'}\n"
    )
    ran = in_process(capsys, "run", plan, "--json", "--record", tmp_path / "run.tercet")
    assert ran.verdicts == ["confirmed"]
    with tercet.attach(world="desk") as runtime:
        assert isinstance(runtime.run(plan), tercet.Done)
    (tmp_path / "note.txt").unlink()
    (tmp_path / "own.py").write_text("x = 1\nimport nowhere\n")
    assert tercet.replay(tmp_path / "run.tercet").identical
    assert "own.py:2: ModuleNotFoundError" in in_process(capsys, "run", plan).err


def test_sensors_alone_call_functions_too():
    sensors = tercet.Sensors("light = mean()", functions={"mean": lambda frame: frame.mean()})
    assert sensors.read(np.eye(4, dtype=np.uint8) * 100) == {"light": 25}
