"""The macOS back end, with its own processes, on a mock of PyObjC. It has never run on a Mac."""

import importlib
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

import tercet
from tercet.core.errors import PortError, StoppedError, TercetError
from tercet.core.geometry import Point, Rect
from tercet.core.keys import NAMED_KEYS, chord
from tercet.core.samples import NoValueError
from tercet.desktop.capture import Capture
from tercet.desktop.macos import keys
from tercet.desktop.macos.keys import COMMAND, CONTROL, OPTION, SHIFT
from tercet.desktop.view import View
from tests.programs import until

MODIFIERS = SHIFT | CONTROL | OPTION | COMMAND
SCREEN, DOCUMENT = (0, 0, 1440, 900), (100, 100, 600, 400)
INSIDE = Point(300, 300)
PIDS = {"TextEdit": 11, "Terminal": 12, "Zoom": 13, "Dock": 14, "Finder": 15, "Loom": 16}


def window(number, owner, level, rect, title="", through=False):
    return {
        "kCGWindowNumber": number,
        "kCGWindowOwnerName": owner,
        "kCGWindowOwnerPID": PIDS[owner],
        "kCGWindowLayer": level,
        "kCGWindowName": title,
        "kCGWindowAlpha": 1.0,
        "kCGWindowBounds": dict(zip(("X", "Y", "Width", "Height"), map(float, rect), strict=True)),
        "ignoresMouseEvents": through,  # the mock's own; the real list does not tell
    }


class Mac:
    def __init__(self, stack):
        self.stack, self.mock = stack, importlib.import_module("mock_mac")
        self.change = self.mock.change
        self.change(
            windows=[
                window(4, "Dock", 20, SCREEN, through=True),
                window(3, "Terminal", 0, (800, 100, 500, 400), "zsh"),
                window(2, "TextEdit", 0, DOCUMENT, "Untitled"),
            ],
            front=PIDS["Terminal"],
            layout="US",
            pointer=[5, 5],
            down=[],
            appkit=True,
            allowed=["Screen Recording", "Accessibility"],
        )

    def attach(self, name="TextEdit", guardian=False):
        opening = importlib.import_module("tercet.desktop.macos.system").open_devices
        system, capture, self.hands = opening(self.stack, None, guardian)
        self.system, self.view = system, View(system, capture)
        self.view.attach(name, 0)
        return self.view

    def open(self, *window_, **more):
        windows = [window(*window_, **more), *self.mock.state()["windows"]]
        self.change(windows=sorted(windows, key=lambda each: -each["kCGWindowLayer"]))

    def covers(self):
        self.view.grab()
        return [(each.title, each.ours) for each in self.view.layout().above]

    def events(self):
        return self.mock.noted("events")

    def press(self, keys_):
        """The key code and the modifiers with which the chord's last key went down."""
        before = len(self.events())
        try:
            for key in chord(keys_):
                self.hands.key(key, True)
            last = self.events()[-1]
        finally:
            for key in reversed(chord(keys_)):
                self.hands.key(key, False)
        sent = self.events()[before:]
        assert sorted(e["code"] for e in sent if e["down"]) == sorted(
            e["code"] for e in sent if not e["down"]
        )
        return last["code"], last["flags"] & MODIFIERS


@pytest.fixture
def mac(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parent / "mocks" / "macos")
    monkeypatch.setenv("TERCET_MOCK_MAC", str(tmp_path))
    before = set(sys.modules)
    session, objc = map(importlib.import_module, ("tercet.desktop.macos.session", "objc"))
    monkeypatch.setattr(session, "PATIENCE", 30)

    @objc.autoreleasing
    def grab(self, rect, screen):
        return np.indices((rect.height, rect.width, 4), np.uint8)[1]

    monkeypatch.setattr(Capture, "grab", grab)
    with ExitStack() as stack:
        machine = Mac(stack)
        yield machine
    for name in set(sys.modules) - before:
        if name.startswith(("tercet.desktop.macos.", "AppKit", "Quartz", "objc", "mock_mac")):
            del sys.modules[name]
    assert machine.mock.noted("leaks") == []


with_and_without_appkit = pytest.mark.parametrize("appkit", [True, False])


@with_and_without_appkit
@pytest.mark.parametrize("level", [3, 8, 19])
def test_another_programs_floating_window_has_not_the_focus(mac, appkit, level):
    mac.change(appkit=appkit)
    mac.open(9, "Zoom", level, (600, 50, 300, 200), "Meeting")
    view = mac.attach()
    assert (view.focused().title, view.focused().ours) == ("Untitled", True)
    assert mac.covers() == [("Meeting", False)]
    assert not view.under(650, 150).ours and view.under(*INSIDE).ours


def test_the_focus_follows_the_active_program_though_the_order_of_windows_stays(mac):
    mac.open(9, "Zoom", 3, (600, 50, 300, 200), "Meeting")
    view = mac.attach()
    for program, title in (("Zoom", "Meeting"), ("Finder", ""), ("TextEdit", "Untitled")):
        mac.change(front=PIDS[program])
        assert (view.focused().title, view.focused().ours) == (title, program == "TextEdit")


def test_keys_go_to_a_sheet_or_an_alert_and_to_a_palette_only_after_a_click(mac):
    view = mac.attach()
    mac.open(6, "TextEdit", 3, (720, 520, 200, 200), "Fonts")
    mac.open(7, "TextEdit", 0, (100, 480, 200, 20), "status")
    assert view.focused().title == "Untitled"
    mac.open(5, "TextEdit", 0, (200, 130, 300, 100), "Save")
    assert view.focused().title == "Save" and ("Save", True) in mac.covers()
    assert view.select("Fonts")
    mac.hands.move(750, 550)
    assert (view.focused().title, view.focused().ours) == ("Fonts", True)
    mac.open(8, "TextEdit", 8, (200, 200, 260, 200), "Alert")
    assert view.focused().title == "Alert"


def test_a_program_whose_only_window_floats_can_be_driven(mac):
    mac.open(9, "Zoom", 3, (600, 50, 300, 200), "Meeting")
    view = mac.attach("Meeting")
    assert view.focused().ours and view.under(650, 150).ours


@with_and_without_appkit
@pytest.mark.parametrize(("level", "rect"), [(3, SCREEN), (25, (0, 25, 1440, 875)), (1000, SCREEN)])
def test_an_overlay_with_an_alpha_of_one_hides_nothing_and_stops_no_input(mac, appkit, level, rect):
    mac.change(appkit=appkit)
    mac.open(9, "Loom", level, rect, "Recorder", through=True)
    view = mac.attach()
    assert mac.covers() == [] and view.under(*INSIDE).ours and view.focused().ours


def test_an_overlay_of_any_size_passes_clicks_and_a_screen_saver_does_not(mac):
    view = mac.attach()
    mac.open(9, "Loom", 25, (90, 90, 620, 420), "Outline", through=True)
    mac.open(10, "Loom", 25, (280, 280, 50, 50), "Badge", through=True)
    assert mac.covers() == [("Badge", False)] and view.under(*INSIDE).ours
    mac.open(11, "Zoom", 1000, SCREEN, "Saver")
    assert ("Saver", False) in mac.covers() and view.under(*INSIDE).title == "Saver"


def test_an_action_is_delivered_under_an_overlay_and_a_floating_window(mac):
    mac.open(9, "Loom", 1000, SCREEN, through=True)
    mac.open(10, "Zoom", 3, (1000, 600, 300, 200))
    view = mac.attach()
    with tercet.attach(screen=view, hands=mac.hands, windows=view) as runtime:
        for action in (tercet.click((50, 60)), tercet.press("cmd+s")):
            (receipt,) = runtime.act(action, 'window_present("Untitled")', timeout=0.1).receipts
            assert receipt.refused is None and not receipt.lost
    clicks = [(event["mouse"], event["place"]) for event in mac.events() if event.get("clicks")]
    assert clicks == [(1, [150, 160]), (2, [150, 160])]


SHORTCUTS = {
    "US": {"cmd+1": (18, 0), "cmd+a": (0, 0), "cmd++": (24, SHIFT), "cmd+?": (44, SHIFT)},
    # Command, Shift and the key of 3 would take a screenshot.
    "French": {"cmd+1": (18, SHIFT), "cmd+3": (20, 0), "cmd+a": (12, 0), "cmd+.": (43, SHIFT)},
    "Russian": {"cmd+c": (8, 0), "cmd+,": (43, 0), "cmd+{": (33, SHIFT), "cmd+1": (18, 0)},
    "DVORAK-QWERTYCMD": {"cmd+c": (8, 0), "cmd+q": (12, 0), "cmd+!": (18, SHIFT)},
}


def test_a_shortcut_goes_to_the_key_of_the_layout_that_is_in_use_now(mac):
    mac.attach()
    for layout, shortcuts in SHORTCUTS.items():
        mac.change(layout=layout)
        assert {each: mac.press(each) for each in shortcuts} == {
            each: (code, COMMAND | flags) for each, (code, flags) in shortcuts.items()
        }
    assert mac.press("ctrl+c") == (34, CONTROL)
    mac.change(layout="Russian")
    assert mac.press("w") == (13, 0) and mac.press("ctrl+a") == (0, CONTROL)


@with_and_without_appkit
def test_on_a_french_mac_nothing_but_cmd_q_is_quit(mac, appkit):
    mac.change(layout="French", appkit=appkit)
    mac.attach()
    sent = {}
    for character in [*map(chr, range(33, 127)), "é", "€", "日"]:
        for send in (lambda each: mac.hands.key(each.lower(), True), mac.hands.type):
            mac.hands.key("super", True)
            before = len(mac.events())
            try:
                send(character)
                sent[character] = mac.events()[before]["code"]
            except PortError as error:
                assert "no key for" in str(error) and len(mac.events()) == before
            mac.hands.close()
    assert [each for each, code in sent.items() if code == 0] == ["Q", "q"]
    assert sent["1"] == 18 and "日" not in sent and ("?" in sent) == appkit


def test_a_shortcut_that_command_would_turn_into_another_is_refused(mac):
    mac.change(layout="DVORAK-QWERTYCMD")
    mac.attach()
    with pytest.raises(PortError, match="no key for '\"'"):
        mac.press('cmd+"')  # its key is Q under Command, and with Shift that logs out


def test_text_carries_its_own_key_where_there_is_one_and_no_caps_lock(mac):
    mac.change(layout="French")
    mac.attach()
    for character in "a1 😀\n":
        mac.hands.type(character)
    downs = [(event["text"], event["code"], event["flags"]) for event in mac.events() if event["down"]]
    assert downs == [("a", 12, 0), ("1", 18, SHIFT), (" ", 49, 0), ("😀", 0, 0), ("", 36, 0)]
    assert mac.view.presses() == ["a", "1", "space", "😀", "enter"]


def test_every_named_key_but_the_last_function_keys_can_be_sent(mac):
    mac.attach()
    assert NAMED_KEYS - {*keys.CODES, *keys.MEDIA} == {"f21", "f22", "f23", "f24"}
    with pytest.raises(PortError, match="a Mac has no key 'f21'"):
        mac.press("f21")
    mac.press("ctrl+left")
    assert mac.events()[1]["flags"] == CONTROL | 1 | keys.FN | keys.NUMPAD and mac.events()[3]["flags"] == 0
    mac.hands.key("play_pause", True)
    mac.hands.key("play_pause", False)
    assert [event["system"] for event in mac.events()[4:]] == [[14, 8, 0x100A00], [14, 8, 0x100B00]]


def test_clicks_are_counted_and_drags_and_the_wheel_carry_the_modifiers(mac):
    hands = mac.attach() and mac.hands
    hands.move(200, 200)
    hands.key("shift", True)
    for down in (True, False, True):
        hands.button("left", down)
    hands.look(5, -3)
    hands.button("right", False)
    hands.scroll(1, -2)
    hands.close()
    mouse = [event for event in mac.events()[1:] if "code" not in event]
    assert [event.get("mouse") or event["wheels"] for event in mouse] == [
        1,
        2,
        1,
        6,
        [1, 0],
        [1, 0],
        [0, -1],
        2,
    ]
    assert mouse[0]["clicks"] == 1 and all(event["flags"] & SHIFT for event in mouse)
    assert (mouse[3]["place"], mouse[3]["dx"], mouse[3]["dy"]) == ([205, 197], 5, -3)


def test_the_guardian_releases_the_key_that_was_pressed_though_the_layout_has_changed(mac):
    mac.attach(guardian=True)
    mac.hands.key("super", True)
    mac.hands.key("a", True)
    mac.hands.button("left", True)
    mac.change(layout="French")
    mac.hands.pulse()  # and then the runtime hangs
    until(lambda: len(mac.events()) == 6)
    assert [(e.get("mouse"), e.get("code"), e.get("down"), e["flags"]) for e in mac.events()[3:]] == [
        (2, None, None, 0),
        (None, 0, False, 0),
        (None, 55, False, 0),
    ]


def test_control_with_escape_is_the_panic_key_and_escape_alone_is_not(mac):
    view = mac.attach()
    escape, control = 53, 59
    mac.change(down=[escape])
    assert view.presses() == ["escape"] and view.presses() == []
    mac.change(down=[])
    with tercet.attach(screen=view, hands=mac.hands, windows=view) as runtime:
        mac.change(down=[escape, control])
        with pytest.raises(StoppedError, match="the panic key"):
            for _ in range(2):  # the first is interrupted, if it began in time
                runtime.act(tercet.hold("w", 20), 'window_present("Never")')


def test_a_key_of_our_own_is_echoed_once_however_late_the_system_shows_it(mac):
    view = mac.attach()
    mac.hands.key("f9", True)
    heard = [*view.presses(), *view.presses(), *view.presses()]
    mac.change(down=[keys.CODES["f9"]])
    assert [*heard, *view.presses()] == ["f9"]
    mac.hands.key("ctrl", True)
    mac.hands.key("escape", True)
    mac.change(down=[keys.CODES["ctrl"], keys.CODES["escape"]])
    assert view.presses() == ["ctrl", "escape"]


def test_the_mock_tells_a_call_outside_an_autorelease_pool(mac, tmp_path):
    importlib.import_module("Quartz").CGWindowListCopyWindowInfo(0, 0)
    assert mac.mock.noted("leaks") == ["CGWindowListCopyWindowInfo"]
    (tmp_path / "leaks").unlink()


def test_the_clipboard_gives_its_text_and_no_value_for_a_picture_or_past_the_limit(mac):
    mac.attach()
    for held, text in (({}, ""), ({"public.utf8-plain-text": "Zoë"}, "Zoë")):
        mac.change(pasteboard=held)
        assert mac.system.clipboard() == text
    for held, why in (
        ({"public.png": ""}, "other than text"),
        ({"public.utf8-plain-text": "é" * 2**20}, "limit"),
    ):
        mac.change(pasteboard=held)
        with pytest.raises(NoValueError, match=why):
            mac.system.clipboard()


def test_a_missing_permission_is_named(mac):
    mac.change(allowed=["Screen Recording"])
    with pytest.raises(TercetError, match="has not allowed Accessibility;"):
        mac.attach()


def test_the_doctor_names_the_layout_and_says_when_appkit_cannot_be_asked(mac):
    checks = importlib.import_module("tercet.desktop.macos.checks")
    mac.change(layout="French")
    assert checks.keyboard().found == "layout French"
    assert [result.status for _, result in checks.further()] == ["ok", "ok"]
    mac.change(appkit=False)
    focus = dict(checks.further())["focus"]
    assert focus.status == "warning" and "no connection to the window server" in focus.found


def test_a_sheet_lies_where_the_frame_shows_it(mac):
    mac.open(5, "TextEdit", 0, (110, 120, 200, 100))
    view = mac.attach("textedit")
    assert view.grab().shape == (400, 600, 4)
    assert [(each.ours, each.rect) for each in view.layout().above] == [(True, Rect(10, 20, 200, 100))]
