from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter, ValidationError

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.ports import UNCHANGED, Ports
from tercet.desktop import open_desktop
from tercet.worlds import Fault, Until, open_world, with_faults
from tercet.worlds.desk import layout
from tercet.worlds.faults import KINDS
from tests.programs import until
from tests.worlds.user import PLACES, User


def counts(user, clicks):
    return [user.click("more") or user["count"] - 10 for _ in range(clicks)]


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ({}, [0, 1, 2, 3]),
        ({"after": 2}, [1, 2, 2, 3]),
        ({"fires": "always", "after": 1}, [1, 1, 1, 1]),
        ({"delay": 0.1}, [1, 2, 2, 3]),
        ({"until": Until(inputs=2), "after": 1}, [1, 1, 1, 2]),
        ({"until": Until(seconds=0.15)}, [0, 0, 0, 1]),
    ],
)
def test_a_fault_fires_when_it_says(when, expected):
    assert counts(User(Fault("dropped_click", **when)), 4) == expected


@pytest.mark.parametrize("end", [Until(key="T"), Until(fact="agreed")])
def test_a_key_or_a_fact_ends_a_fault_for_good(end):
    user = User(Fault("dropped_click", until=end))
    assert counts(user, 2) == [0, 0]
    user.press("ctrl+t")
    assert counts(user, 1) == [1]
    user.press("ctrl+t")
    assert counts(user, 1) == [2]


def test_the_log_has_the_true_cause_and_the_moment():
    user = User(Fault("lie", after=1))
    counts(user, 3)
    [firing] = user.world.fired
    assert (firing.kind, firing.cause, firing.inputs, firing.time) == ("lie", "game", 1, pytest.approx(0.12))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("fires", ["once", "always"])
def test_every_kind_strikes_the_desk_and_shows(kind, fires):
    def play(user):
        seen = []
        for step in ("more", "name", "a", "save", "more"):
            user.press(step) if len(step) == 1 else user.click(step)
            user.wait(0.2)
            seen.append((user.see().tobytes(), user.world.facts()))
        return seen

    user = User(Fault(kind, fires, after=2 if kind == "stolen_focus" else 0))
    assert play(user) != play(User())
    assert set(user.fired()) == {kind}
    assert fires == "always" or len(user.fired()) == 1


@pytest.mark.parametrize(
    ("kind", "count", "echo"),
    [
        ("dropped_click", 10, ()),
        ("short_press", 10, ("mouse:left",)),
        ("window_on_top", 10, ("mouse:left",)),
        ("offset", 10, ("mouse:left",)),
        ("scaled", 10, ("mouse:left",)),
        ("moved_layout", 10, ("mouse:left",)),
        ("look_alike", 10, ("mouse:left",)),
        ("wrong_button", 10, ("mouse:left",)),
        ("wrong_gesture", 12, ("mouse:left",)),
        ("revoked_option", 10, ("mouse:left",)),
        ("popup", 10, ("mouse:left",)),
        ("lie", 10, ("mouse:left",)),
        ("honest_failure", 10, ("mouse:left",)),
        ("hang", 10, ("mouse:left",)),
        ("changed_rule", 15, ("mouse:left",)),
        *((kind, 11, ("mouse:left",)) for kind in KINDS if KINDS[kind].cause in ("perception", "none")),
    ],
)
def test_what_becomes_of_a_click_and_what_the_window_system_tells(kind, count, echo):
    user = User(Fault(kind))
    user.click("more")
    assert (user["count"], tuple(user.windows.presses())) == (count, echo)
    assert user.windows.pointer() == PLACES["more"]


@pytest.mark.parametrize("kind", ["dropped_click", "offset", "moved_layout", "look_alike", "revoked_option"])
def test_the_shortcut_is_a_way_round_a_barrier(kind):
    user = User(Fault(kind, "always"))
    user.click("more")
    user.press("ctrl+up")
    assert user["count"] == 11


def test_a_dropped_key_spares_its_modifier_and_a_wrong_key_is_echoed_as_sent():
    user = User(Fault("dropped_key"), Fault("wrong_key"))
    user.press("ctrl+up")
    assert (user["count"], tuple(user.windows.presses())) == (10, ("ctrl",))
    user.press("ctrl+up")
    assert (user["count"], tuple(user.windows.presses())) == (9, ("ctrl", "up"))


def test_typed_characters_can_be_dropped_or_wrong_too():
    user = User(Fault("dropped_key", after=2), Fault("wrong_key", after=3))
    user.click("name")
    user.type("desk")
    assert user["name"] == "dak"


def test_a_long_enough_press_registers():
    user = User(Fault("short_press", "always"))
    user.click("more", hold=0.3)
    assert (user["count"], user.fired(), tuple(user.windows.presses())) == (11, [], ("mouse:left",))


@pytest.mark.parametrize(("fires", "cured"), [("once", True), ("always", False)])
def test_a_thief_gets_the_keys_until_the_focus_is_asked_for(fires, cured):
    user = User(Fault("stolen_focus", fires))
    user.press("ctrl+up")
    assert (user["count"], user.windows.focused().ours) == (10, False)
    user.windows.focus()
    user.press("ctrl+up")
    assert (user["count"], user.windows.focused().ours) == (10 + cured, cured)


def test_a_window_on_top_is_seen_and_takes_only_the_clicks_on_it():
    rect = Rect(116, 100, 200, 100)
    user = User(Fault("window_on_top", rect=rect))
    assert [(window.ours, window.rect) for window in user.windows.layout().above] == [(False, rect)]
    assert not user.windows.under(*PLACES["more"]).ours
    user.click("more")
    user.click("less")
    assert user["count"] == 9
    covered = user.see(rect)
    user.windows.focus()
    assert not np.array_equal(user.see(rect), covered)
    assert user.windows.layout().above == ()


def test_a_hang_answers_no_ping_but_a_stale_capture_does():
    for kind, answered in (("hang", False), ("stale_capture", True)):
        user = User(Fault(kind))
        before = user.see()
        user.click("more")
        user.wait(4)
        user.windows.ping()
        assert (np.array_equal(user.see(), before), user.windows.answered()) == (True, answered)
        user.wait(1.1)
        assert (np.array_equal(user.see(), before), user.windows.answered()) == (False, True)


@pytest.mark.parametrize("kind", ["noise", "theme", "clipped_counter", "slow_response", "long_transition"])
def test_a_passing_fault_leaves_the_true_picture(kind):
    faulty, sound = User(Fault(kind)), User()
    for user in (faulty, sound):
        user.click("more")
    assert not np.array_equal(faulty.see(layout.COUNTER), sound.see(layout.COUNTER))
    for user in (faulty, sound):
        user.wait(5.1)
    assert np.array_equal(faulty.see(), sound.see())
    assert faulty.world.ports.screen.grab() is UNCHANGED


def test_a_missing_step_must_be_done_again():
    user = User(Fault("missing_step", after=2))
    user.press("tab", "a", "ctrl+s")
    assert len(user["records"]) == 3
    user.press("a", "ctrl+s")
    assert len(user["records"]) == 4


def test_a_popup_that_keeps_coming_leaves_room_to_work():
    user = User(Fault("popup", "always"))
    for _ in range(2):
        user.press("ctrl+up", "escape", "ctrl+up")
    assert (user["count"], user.fired()) == (12, ["popup"] * 2)


def test_wrappers_pass_on_the_optional_attributes_and_invent_none():
    class Device:
        max_gap, thread_bound = 2.0, True

        def grab(self):
            return np.zeros((9, 9), np.uint8)

        def pulse(self):
            return "alive"

    faults = [Fault("noise"), Fault("dropped_key")]
    ports = with_faults(Ports(Device(), Device()), faults)
    assert (ports.screen.max_gap, ports.screen.thread_bound, ports.hands.pulse()) == (2.0, True, "alive")
    assert (ports.windows, ports.clock, hasattr(ports.screen, "fresh")) == (None, None, False)
    desk = with_faults(open_world("desk").ports, faults)
    assert (desk.screen.fresh, hasattr(desk.hands, "pulse")) == (True, False)
    assert with_faults(replace(ports, hands=None), faults).hands is None


def test_a_plan_gives_faults_as_plain_data():
    data = {"kind": "offset", "shift": [3, -4], "until": {"key": "Esc"}, "after": 2}
    assert TypeAdapter(Fault).validate_python(data) == Fault(
        "offset", until=Until(key="escape"), after=2, shift=(3, -4)
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"kind": "droped_click"}, "did you mean 'dropped_click'"),
        ({"kind": "lie", "afterr": 1}, "afterr"),
        ({"kind": "lie", "seconds": 1}, "lie takes no `seconds`"),
        ({"kind": "hang", "seconds": float("nan")}, "must be 0 or more"),
        ({"kind": "noise", "rect": [0, 0, 0, 5]}, "at least one pixel"),
        ({"kind": "scaled", "amount": 0}, "over 0"),
        ({"kind": "lie", "until": {}}, "`until` needs one of"),
        ({"kind": "wrong_key", "key": "entr"}, "did you mean 'enter'"),
    ],
)
def test_bad_data_is_refused_with_the_cause(data, message):
    with pytest.raises(ValidationError, match=message):
        TypeAdapter(Fault).validate_python(data)


def test_a_fault_that_could_never_strike_is_refused():
    ports = open_world("desk").ports
    with pytest.raises(TercetError, match="only a world can show it"):
        with_faults(ports, [Fault("lie")])
    with pytest.raises(TercetError, match="needs a `rect`"):
        with_faults(ports, [Fault("clipped_counter")])
    with pytest.raises(TercetError, match="did you mean 'save'"):
        User(Fault("lie", control="Saev"))
    with pytest.raises(TercetError, match="did you mean 'agreed'"):
        User(Fault("lie", until=Until(fact="agred")))


@pytest.mark.live
def test_faults_at_the_ports_strike_a_real_program(galculator):
    seven, four = galculator.button("7").centre, galculator.button("4").centre
    faults, log = [Fault("dropped_click"), Fault("offset", after=1, shift=(0, four.y - seven.y))], []
    ports = with_faults(open_desktop("galculator", wait=30), faults, log=log)
    try:
        ports.screen.grab()
        place = ports.windows.layout().to_hands.point(seven)
        for _ in range(3):
            ports.hands.move(*place)
            until(lambda: ports.windows.pointer() == place)
            ports.hands.button("left", True)
            ports.hands.button("left", False)
        until(lambda: galculator.display() == "47")
    finally:
        ports.close()
    assert [firing.kind for firing in log] == ["dropped_click", "offset"]


def test_a_missing_attribute_is_looked_up_once_however_many_faults_there_are():
    class Device:
        lookups = 0

        def __getattr__(self, name):
            self.lookups += 1
            raise AttributeError(name)

    device = Device()
    ports = with_faults(Ports(device, device, device), [Fault("dropped_key", after=99)] * 12)
    assert (hasattr(ports.hands, "pulse"), device.lookups) == (False, 1)
