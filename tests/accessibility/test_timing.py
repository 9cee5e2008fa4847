"""Trees that are slow, hung or behind the picture, on a virtual clock."""

import math

import numpy as np
import pytest

import tercet
from tercet.api.wiring import assemble
from tercet.core.geometry import Rect
from tercet.core.ports import Ports
from tercet.core.samples import NoValueError
from tercet.core.tree import TREE, Node, decode_tree, encode_tree
from tercet.core.workers import InlineWorkers
from tercet.playback.recorder import RecordingRequest
from tercet.reflex.polling import Poller
from tercet.runtime.settings import Settings
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program, sensor_source
from tests.panel import SENSORS, Panel, lights

ICON = Rect(120, 40, 32, 32)


class Toolbar(Panel):
    """The panel with one icon, and a tree that is `lag` seconds behind it. A walk `takes` that many."""

    def __init__(self, *, icon="Play", lag=0.0, takes=0.1, **rules):
        super().__init__(**rules)
        self.icons, self.lag, self.takes, self.flicker = [(-math.inf, icon)], lag, takes, False

    def show(self, icon):
        self.icons.append((self.clock.now(), icon))

    def grab(self):
        picture, icon = super().grab(), self.icons[-1][1]
        if icon:
            picture[ICON.grown(-8).slices] = 20
            picture[ICON.grown(-12).slices] = 20 if icon == "Play" else 230
        picture[66:76, 10:30] = 60 * (round(self.clock.now() * 10) % 3) * self.flicker
        return np.ascontiguousarray(picture)

    def read(self, masks):
        if self.takes is None:
            raise NoValueError("the accessibility tree does not answer")
        icon = [icon for since, icon in self.icons if since <= self.clock.now() - self.lag][-1]
        return encode_tree(Rect(0, 0, 160, 80), [Node(ICON, "button", icon, enabled=True)] if icon else [])

    def close(self):
        """It holds nothing open."""


@pytest.fixture
def attach(monkeypatch):
    def attach(toolbar, record=None):
        finish = Poller._finish

        def after_its_time(poller, sample, _):
            finish(poller, sample, 0)
            poller._done[-1] = sample.began + (toolbar.takes or 1.0) * (sample.expression == TREE), sample

        monkeypatch.setattr(Poller, "_finish", after_its_time)
        source, atlas = sensor_source(SENSORS, None)
        ports, program = (
            Ports(toolbar, toolbar, clock=toolbar.clock),
            Program(source, Instruments(atlas, InlineWorkers())),
        )
        return assemble(ports, program, Settings(), tree=toolbar, record=record and RecordingRequest(record))

    return attach


def shows(icon, after=0.0):
    return lambda toolbar: toolbar.after(after, lambda _: toolbar.show(icon))


@pytest.mark.parametrize("tree", [{}, {"lag": 0.2}, {"takes": 1.5}], ids=["prompt", "behind", "slow"])
@pytest.mark.parametrize(
    ("rule", "expect", "outcome"),
    [
        (shows("Pause"), 'exists(find("Pause"))', "confirmed"),
        (shows("Pause", 1.9), 'exists(find("Pause"))', "confirmed"),
        (shows("Pause"), 'not exists(find("Play"))', "confirmed"),
        (lights("a"), 'exists(find("Pause"))', "refuted"),
        (lights("a"), 'exists(find("Play"))', "undetermined"),
        (lambda each: (lights("a")(each), each.show("Error")), 'a and not exists(find("Error"))', "refuted"),
    ],
    ids=["appears", "appears late", "goes", "never appears", "held before", "an error comes with it"],
)
def test_a_tree_that_is_behind_or_slow_changes_no_verdict(attach, tree, rule, expect, outcome, tmp_path):
    with attach(Toolbar(x=rule, **tree), tmp_path) as runtime:
        assert runtime.act(tercet.press("x"), expect).outcome == outcome
    assert tercet.replay(runtime.recording).identical


@pytest.mark.parametrize("takes", [None, 8.0], ids=["hung", "very slow"])
def test_a_verdict_that_the_pixels_decide_comes_as_soon_without_the_tree(attach, takes):
    expect = 'a and not exists(find("Error"))'
    with Toolbar(x=lights("a")).attach() as runtime:
        alone = runtime.act(tercet.press("x"), expect)
    with attach(Toolbar(x=lights("a"), takes=takes)) as runtime:
        verdict = runtime.act(tercet.press("x"), expect)
    assert verdict.outcome == alone.outcome == "confirmed"
    assert verdict.decided_after == pytest.approx(alone.decided_after)


@pytest.mark.parametrize(
    ("before", "after", "expect"),
    [(None, 0.1, 'exists(find("Play"))'), (0.1, None, 'not exists(find("Play"))')],
    ids=["wakes up", "hangs"],
)
def test_a_tree_that_comes_or_goes_with_the_action_confirms_nothing(attach, before, after, expect):
    def rule(toolbar):
        lights("a")(toolbar)
        toolbar.takes = after

    with attach(Toolbar(x=rule, takes=before)) as runtime:
        assert runtime.act(tercet.press("x"), expect).outcome != "confirmed"


def test_a_picture_that_never_rests_still_gets_answers(attach):
    toolbar = Toolbar(x=shows("Pause"))
    toolbar.flicker = True
    with attach(toolbar) as runtime:
        assert runtime.read('exists(find("Play"))') is True
        assert runtime.act(tercet.press("x"), 'not exists(find("Play"))').outcome == "confirmed"


@pytest.mark.parametrize(
    "damaged", [None, 3, {"area": [0]}, {"area": [0, 0, 1, 1], "nodes": [{"role": "x"}]}]
)
def test_a_damaged_snapshot_is_no_tree(damaged):
    assert decode_tree(damaged) is None
