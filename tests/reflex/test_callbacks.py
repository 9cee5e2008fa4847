"""Whatever a user's code raises or calls from inside the runtime, no caller is left waiting."""

import asyncio
import signal
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext

import pytest

import tercet
from tercet.agents import Seat
from tercet.agents.pictures import Labels
from tercet.api.recorded import play
from tercet.playback.variation import Variation
from tercet.worlds import VirtualClock
from tests.panel import SENSORS, Panel, lights

pytestmark = pytest.mark.timeout(60)

MODES = ["virtual", "threads", "thread_bound"]
PORTS = ["screen", "hands", "windows", "clock"]
RECOVERY = ["replan", "advisor", "attributor", "on_hand_off", "model"]
FAILING = tercet.Subgoal(do=tercet.press("ctrl+y"), expect="b", budget={"attempts": 1})


class SteppedClock(VirtualClock):
    """The runtime takes it for real time and uses threads, but a busy machine cannot make it miss a tick."""

    virtual = False

    def sleep_until(self, until):
        time.sleep(0.0005)
        super().sleep_until(until)


class OneWindow:
    def __init__(self, host):
        self.at = host.at

    def layout(self):
        self.at("windows")
        return tercet.Layout()

    def focused(self):
        return tercet.Window("Panel", ours=True)

    def under(self, x, y):
        return self.focused()

    pointer = grabbed = presses = focus = ping = answered = lambda self: None


class Host(Panel):
    """A panel that runs `code(runtime)` once, at one `site`, after `y` has gone down."""

    def __init__(self, mode, site, code, **settings):
        super().__init__(x=lights("a"))
        self.site, self.code, self.outcome = site, code, Future()
        self.clock = VirtualClock() if mode == "virtual" else SteppedClock()
        self.virtual, self.thread_bound, self.threads = self.clock.virtual, mode == "thread_bound", set()
        self.windows = OneWindow(self)
        recovery = {site: lambda *_: self.at(site)} if site in RECOVERY[:-1] else {}
        self.runtime = tercet.attach(
            sensors=SENSORS,
            screen=self,
            hands=self,
            clock=self,
            windows=self.windows,
            rate=10,
            respond=0.3,
            recovery=tercet.Recovery(**recovery, callback_seconds=3000),
            model=Seat(self, roles="advise") if site == "model" else None,
            on_event=lambda event: self.at("on_event"),
            **settings,
        )

    def at(self, site):
        if site == self.site and "y" in self.presses:
            self.site = None
            try:
                self.outcome.set_result(self.code(self.runtime))
            except BaseException as error:
                self.outcome.set_result(error)
                raise

    def ask(self, question, timeout):
        self.at("model")
        return '{"give_up": "no idea"}'

    def grab(self):
        self.threads.add(threading.current_thread())
        self.at("screen")
        return super().grab()

    def key(self, key, down):
        super().key(key, down)
        self.at("hands")

    def now(self):
        return self.clock.now()

    def sleep_until(self, until):
        self.at("clock")
        self.clock.sleep_until(until)


@pytest.fixture(autouse=True)
def unread(monkeypatch):
    monkeypatch.setattr(Labels, "read", lambda *_: [])


def raising(kind):
    def code(runtime):
        raise kind("from the callback")

    return code


def still_works(runtime):
    return runtime.act(tercet.press("x"), "a").outcome == "confirmed"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("site", ["on_event", *RECOVERY])
@pytest.mark.parametrize("kind", [SystemExit, KeyboardInterrupt, asyncio.CancelledError])
def test_an_exit_in_a_callback_reaches_the_caller_and_the_runtime_goes_on(mode, site, kind):
    host = Host(mode, site, raising(kind))
    with host.runtime as runtime:
        with pytest.raises(kind, match="from the callback"):
            runtime.pursue(FAILING)
        assert not host.down
        assert still_works(runtime)


@pytest.mark.parametrize("mode", MODES)
def test_nothing_more_is_sent_after_an_exit_in_replan(mode):
    host = Host(mode, "replan", raising(SystemExit))
    with host.runtime as runtime, pytest.raises(SystemExit):
        runtime.run({"steps": [FAILING], "safe_state": [{"press": "escape"}]})
    assert host.presses == ["ctrl", "y"]


def test_an_exit_in_the_listener_ends_a_long_call():
    host = Host("threads", "on_event", raising(SystemExit))
    steps = [
        tercet.Subgoal(do=tercet.press("y"), expect="b"),
        tercet.Subgoal(do=[tercet.wait(3000), tercet.press("x")], expect="a"),
    ]
    host.rules["y"] = lights("b")
    with host.runtime as runtime, pytest.raises(SystemExit):
        runtime.run(steps)
    assert host.presses == ["y"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("site", PORTS)
@pytest.mark.parametrize("kind", [SystemExit, StopIteration, TimeoutError])
def test_an_exception_in_a_port_releases_the_keys_and_reaches_the_caller(mode, site, kind):
    host = Host(mode, site, raising(kind))
    with host.runtime as runtime:
        with pytest.raises(kind, match="from the callback"):
            runtime.act(tercet.hold("ctrl+y", 1), "b")
        assert not host.down
        with pytest.raises(tercet.TercetError if kind is SystemExit else kind):
            runtime.read("a")


@pytest.mark.parametrize("site", ["on_event", "screen"])
def test_an_exception_that_asyncio_refuses_still_ends_an_awaited_call(site):
    with Host("virtual", site, raising(StopIteration)).runtime as runtime, pytest.raises(RuntimeError):
        asyncio.run(runtime.aio.pursue(FAILING))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("site", ["on_event", *RECOVERY, *PORTS])
def test_a_callback_may_close_the_runtime(mode, site, tmp_path, caplog):
    host = Host(mode, site, tercet.Runtime.close, record=tmp_path)
    with host.runtime as runtime, pytest.raises(tercet.TercetError, match="closed"):
        runtime.pursue(FAILING)
        runtime.read("a")  # the listener may come after the end of the first call
    assert (host.outcome.result(), host.down, caplog.text) == (None, set(), "")
    assert tercet.replay(runtime.recording).first_difference is None


def in_a_thread(runtime):
    with ThreadPoolExecutor() as pool:
        return pool.submit(runtime.read, "not a").result()


LOOKING = {
    "read": lambda runtime: runtime.read("not a"),
    "wait": lambda runtime: runtime.wait("not a").outcome == "confirmed",
    "in a thread": in_a_thread,
}


@pytest.mark.parametrize("mode", MODES[:2])
@pytest.mark.parametrize("site", ["on_event", "replan", "on_hand_off", "model"])
@pytest.mark.parametrize("call", LOOKING)
def test_a_callback_may_look(mode, site, call):
    host = Host(mode, site, LOOKING[call])
    with host.runtime as runtime:
        assert isinstance(runtime.pursue(FAILING), tercet.HandedOff)
        assert host.outcome.result() is True


@pytest.mark.parametrize("site", ["on_event", "replan"])
def test_a_thread_bound_screen_stays_on_its_thread_when_a_callback_looks(site):
    host = Host("thread_bound", site, lambda runtime: runtime.wait("a", timeout=5).outcome)
    with host.runtime as runtime:
        runtime.pursue(FAILING)
    assert (host.outcome.result(), host.threads) == ("refuted", {threading.current_thread()})


def expecting(runtime):
    with runtime.expecting("a"):
        pass


SENDING = {
    "act": lambda runtime: runtime.act(tercet.press("x"), "a"),
    "pursue": lambda runtime: runtime.pursue(FAILING),
    "define": lambda runtime: runtime.define(SENSORS),
    "expecting": expecting,
    "awaited": lambda runtime: asyncio.run(runtime.aio.act(tercet.press("x"), "a")),
}


@pytest.mark.parametrize("mode", MODES[:2])
@pytest.mark.parametrize(
    ("site", "call"), [*((site, "act") for site in RECOVERY[1:]), *(("replan", call) for call in SENDING)]
)
def test_a_recovery_callback_that_sends_input_is_refused(mode, site, call):
    host = Host(mode, site, SENDING[call])
    with host.runtime as runtime:
        assert isinstance(runtime.pursue(FAILING), tercet.HandedOff)
        assert "cannot send input" in str(host.outcome.result())
        assert "x" not in host.presses
        assert still_works(runtime)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("site", PORTS)
def test_a_port_that_calls_the_runtime_is_refused(mode, site):
    host = Host(mode, site, LOOKING["read"])
    with host.runtime as runtime, pytest.raises(tercet.TercetError, match="from inside the tick"):
        runtime.pursue(FAILING)
    assert not host.down


def test_a_listener_that_acts_on_every_verdict_does_not_hold_its_caller():
    def again(event):
        runtime.act(tercet.press("x"), "a", respond=0)

    with Panel().attach(on_event=again, rate=10) as runtime:
        assert runtime.act(tercet.press("x"), "a", respond=0).outcome == "refuted"


@pytest.mark.parametrize(
    ("code", "raised"),
    [
        (raising(SystemExit), SystemExit),
        (tercet.Runtime.close, tercet.TercetError),
        (SENDING["act"], None),
        (lambda runtime: asyncio.run(runtime.aio.read("a")), None),
    ],
)
def test_a_callback_cannot_wedge_a_runtime_on_a_recording(code, raised, tmp_path):
    with Host("virtual", "replan", lambda _: None, record=tmp_path).runtime as recorded:
        recorded.pursue(FAILING)
    called = []

    def replan(_):
        called.append(True)
        code(runtime)

    with (
        play(recorded.recording, Variation(), tercet.Recovery(replan=replan)) as runtime,
        pytest.raises(raised) if raised else nullcontext(),
    ):
        assert isinstance(runtime.pursue(FAILING), tercet.HandedOff)
    assert called == [True]


def test_a_callback_may_drive_another_runtime():
    with Panel(x=lights("a")).attach() as other:
        host = Host("virtual", "replan", lambda _: still_works(other))
        with host.runtime as runtime:
            runtime.pursue(FAILING)
    assert host.outcome.result() is True


@pytest.mark.parametrize("kind", [ValueError, SystemExit])
@pytest.mark.parametrize("action", [tercet.press("ctrl+shift+x"), tercet.key_down("ctrl+shift+x")], ids=str)
def test_hands_that_fail_to_release_one_key_still_release_the_others(kind, action):
    class Sticky(Panel):
        def key(self, key, down):
            if not down and key in ("x", "shift"):
                raise kind("stuck")
            super().key(key, down)

    panel = Sticky()
    with pytest.raises(kind, match="stuck"), panel.attach(respond=0) as runtime:
        runtime.act(action, "a")
    assert panel.down == {"x", "shift"}


def test_a_port_that_fails_in_a_command_does_not_leave_the_engine_waiting():
    def select(name):
        raise tercet.PortError("the window system is busy")

    host = Host("virtual", None, None)
    host.windows.select = select
    with host.runtime as runtime:
        runtime.pursue(tercet.Subgoal(window="Other", do=tercet.press("x"), expect="a"))
        runtime.resume()
        assert runtime.read("a") is False


@pytest.fixture
def ctrl_c():
    """Presses it. A shell's background job inherits the signal as ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda *_: signal.raise_signal(signal.SIGINT)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize("site", [*PORTS, "replan"])
@pytest.mark.parametrize("presses", [1, 2])
def test_after_ctrl_c_on_a_virtual_clock_the_runtime_goes_on(site, presses, ctrl_c):
    host = Host("virtual", site, lambda _: [ctrl_c() for _ in range(presses)])
    with host.runtime as runtime:
        with pytest.raises(KeyboardInterrupt):
            runtime.pursue(FAILING)
        assert not host.down
        assert still_works(runtime)


def test_ctrl_c_in_the_middle_of_a_decision_leaves_a_world_sound(ctrl_c, tmp_path, monkeypatch):
    with tercet.attach(world="desk", record=tmp_path) as runtime:
        write = runtime._engine.tally.write
        monkeypatch.setattr(
            runtime._engine.tally, "write", lambda event: (monkeypatch.undo(), ctrl_c(), write(event))
        )
        with pytest.raises(KeyboardInterrupt):
            runtime.act(tercet.hold("shift", 20), "agreed")
        assert runtime.act(tercet.press("ctrl+up"), "count == @count + 1").outcome == "confirmed"
    assert tercet.replay(runtime.recording).first_difference is None
