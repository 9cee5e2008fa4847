"""The tree of real programs: Chromium, Qt and GTK. What a program stored or counted itself is the truth."""

import os
import runpy
import signal
from contextlib import closing

import pytest

import tercet
from tercet.api.recorded import play
from tercet.core.tree import decode_tree
from tercet.desktop import open_desktop
from tercet.desktop.accessibility.items import Pane
from tercet.desktop.accessibility.native import Native
from tercet.desktop.accessibility.port import open_tree
from tercet.playback.variation import Variation
from tercet.recording.reader import open_recording
from tests.accessibility.desktop import desktop_with_a_bus, form_on, page_on
from tests.docs.pages import blocks
from tests.programs import cover, until

pytestmark = pytest.mark.live

LONG = "a long reference that the field cannot show 12345"
SECRET = "sk-0123456789-abcdefghijklmnop-zyx"
PATIENT = {"respond": 5, "timeout": 20}


@pytest.fixture(scope="module")
def browser():
    with desktop_with_a_bus((1100, 760), 1.25) as desktop, page_on(desktop) as page:
        yield desktop, page


@pytest.fixture(scope="module")
def qt():
    with desktop_with_a_bus((700, 500), 1.25) as desktop:
        yield desktop, form_on(desktop)


def attached(desktop, window, **options):
    return tercet.attach(window, display=desktop.display, **{"accessibility": True, **PATIENT, **options})


def samples_in(path):
    with open_recording(path) as recording:
        return [sample for _, _, inputs in recording.inputs() for sample in inputs.get("samples", ())]


def test_a_page_gives_names_states_and_texts_but_nothing_that_cannot_be_seen(browser):
    with attached(browser[0], "Tree test") as runtime:
        until(lambda: runtime.find("Archive"))
        names = [each.text for each in runtime.find(role="button")]
        assert names == ["Archive", "Pin", "Print", "Keep my files", "บันทึกข้อมูล", "Remove", "Remove"]
        unseen = ("Invisible", "Covered", "Painted over", "Undisplayed", "Far away", "Scrolled away")
        assert [name for name in (*unseen, "Delete everything") if runtime.find(name)] == []
        assert runtime.read('text_present("Archive")') is False
        assert runtime.read(['checked(find("Pin"))', 'enabled(find("Print"))']) == (False, False)
        assert [each.text for each in runtime.find(field="City")] == ["กรุงเทพมหานคร"]
        assert [runtime.find(field=name)[0].checked for name in ("Honest", "Liar")] == [True, None]


def test_a_run_replays_and_plays_back_without_the_tree_and_stores_no_secret(browser, tmp_path):
    (desktop, page), path = browser, tmp_path / "run.tercet"

    def job(runtime):
        return [
            runtime.act(tercet.click(text="Remove", row="Cobalt"), expect='text_present("Pressed 1")'),
            runtime.act(tercet.fill(tercet.target(field="Reference"), SECRET, secret=True)),
            runtime.act(tercet.fill(tercet.target(field="Short"), LONG), respond=3),
        ]

    with attached(
        desktop, "Tree test", record=path, mask=[[100, 280, 300, 40], [52, 446, 64, 24]]
    ) as runtime:
        verdicts = job(runtime)
    assert page("[pressed, reference.value, short.value]") == [["Cobalt"], SECRET, LONG[:30]]
    assert [each.outcome for each in verdicts] == ["confirmed", "confirmed", "refuted"]
    assert f"the field holds {LONG[:30]!r}" in verdicts[2].warnings

    stored = str(samples_in(path))
    assert "Archive" in stored
    assert [
        part
        for part in (SECRET[:12], SECRET[-12:], "correct-horse", "•••", "DE44", "Honest")
        if part in stored
    ] == []
    replay = tercet.replay(path)
    assert (replay.first_difference, replay.verdicts) == (None, 3)
    with play(path, Variation()) as runtime:
        assert [each.outcome for each in job(runtime)] == [each.outcome for each in verdicts]


def test_qt_is_driven_by_names_and_confirms_a_clipped_field(qt, tmp_path):
    desktop, form = qt
    with attached(desktop, "Qt form", record=tmp_path) as runtime:
        assert runtime.act(tercet.check("Lock")).outcome == "confirmed"
        assert runtime.act(tercet.fill(tercet.target(field="Address"), LONG)).outcome == "confirmed"
        assert [len(runtime.find(name)) for name in ("In view", "Scrolled away")] == [1, 0]
        assert [each.text for each in runtime.find(field="Passphrase")] == [None]
    assert ("Address" in (stored := str(samples_in(runtime.recording))), "sesame" in stored) == (True, False)
    assert (form()["locked"], form()["address"]) == (True, LONG)


def test_an_icon_behind_a_modal_dialog_is_not_pressed_by_its_name(qt):
    with attached(qt[0], "Qt form") as runtime:
        assert runtime.act(tercet.click("Ask"), 'window_present("Sure?")').outcome == "confirmed"
        verdict = runtime.act(tercet.click("Refresh"), "reacted", respond=1, timeout=1)
        runtime.act(tercet.press("escape"), 'not window_present("Sure?")')
    assert (verdict.outcome != "confirmed", verdict.receipts) == (True, ())


def test_a_hung_bus_leaves_the_verdict_to_the_pixels(qt):
    desktop, form = qt
    os.killpg(desktop.accessibility.pid, signal.SIGSTOP)
    try:
        with attached(desktop, "Qt form", accessibility="auto") as runtime:
            assert runtime.act(tercet.fill(tercet.target(field="Address"), "Leeds")).outcome == "confirmed"
            assert runtime.find("Refresh") == []
    finally:
        os.killpg(desktop.accessibility.pid, signal.SIGCONT)
    assert form()["address"] == "Leeds"


def test_nothing_is_walked_until_elements_are_asked_for(qt, tmp_path):
    with attached(qt[0], "Qt form", accessibility="auto", record=tmp_path / "run.tercet") as runtime:
        assert runtime.act(tercet.click("Cobalt"), expect="reacted").outcome == "confirmed"
        assert runtime.read('text_present("Refresh")') is False
    assert samples_in(tmp_path / "run.tercet") == []


def nodes_of(desktop, window):
    with (
        closing(open_desktop(window, display=desktop.display)) as ports,
        closing(open_tree(ports.windows, desktop.display)) as tree,
    ):
        tree.require(30)
        area, nodes = decode_tree(tree.read(()))
    return area, {node.name: node for node in nodes}


def test_gtk_tells_only_of_the_attached_program_and_of_what_no_window_covers(monkeypatch, capsys, tmp_path):
    with desktop_with_a_bus((700, 500)) as desktop:
        form_on(desktop)
        desktop.start("galculator")
        until(lambda: desktop.run("xdotool", "search", "--onlyvisible", "--name", "galculator", check=False))
        area, nodes = nodes_of(desktop, "galculator")
        assert (nodes["7"].role, nodes["7"].enabled, "Refresh" in nodes) == ("button", True, False)
        monkeypatch.setenv("DISPLAY", desktop.display)
        (tmp_path / "example.py").write_text(blocks("python", "docs/accessibility.md")[0])
        runpy.run_path(tmp_path / "example.py")
        names, enabled = capsys.readouterr().out.splitlines()
        assert ("'<-'" in names, enabled) == (True, "False")
        with cover(nodes["7"].rect.moved(area.x, area.y)):
            assert {"7", "8"} & nodes_of(desktop, "galculator")[1].keys() == {"8"}


def test_the_walker_of_windows_and_macos_finds_the_same_through_xa11y(qt, monkeypatch):
    """On its Linux build, which is as near as a test here gets."""
    desktop, form = qt
    area, expected = nodes_of(desktop, "Qt form")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.environment["DBUS_SESSION_BUS_ADDRESS"])
    panes, native = [Pane("Qt form", area, area, form.process.pid, False)], Native()
    nodes = {node.name: node for node in native.nodes(native.windows(panes), panes, area, [])}
    assert nodes["Refresh"].rect.moved(-area.x, -area.y) == expected["Refresh"].rect
    assert ("In view" in nodes, "Scrolled away" in nodes) == (True, False)
    assert "correct-horse" not in str(nodes)


def test_demanding_a_tree_where_there_is_none_says_what_to_do(display, qt, monkeypatch):
    # This process's own bus is not that of another display.
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", qt[0].environment["DBUS_SESSION_BUS_ADDRESS"])
    monkeypatch.setenv("DISPLAY", qt[0].display)
    with pytest.raises(tercet.TercetError, match=r"no accessibility bus.*at-spi-bus-launcher"):
        tercet.attach(display=display, accessibility=True)
    with pytest.raises(tercet.TercetError, match="has no accessibility tree"):
        tercet.attach(world="desk", accessibility=True)
    with pytest.raises(tercet.TercetError, match="True or False, not 'on'"):
        tercet.attach(world="desk", accessibility="on")
