"""Real programs, with each verdict compared with the program's own state."""

import subprocess
import sys

import pytest

import tercet
from tests.commands import EXAMPLES
from tests.commands import tercet as command
from tests.programs import Thief, cover, until

pytestmark = pytest.mark.live

SENSORS = "display = region_integer([12, 36, 308, 54])"


@pytest.fixture
def runtime(galculator):
    with tercet.attach(window="galculator", sensors=SENSORS) as attached:
        yield attached


def gap_between_7_and_8(galculator):
    seven, eight = galculator.button("7"), galculator.button("8")
    return (seven.right + eight.x) // 2, seven.centre.y


def test_a_hit_a_miss_and_a_wrong_key(galculator, runtime):
    hit = runtime.act(tercet.click(text="7"), expect="display == 7")
    assert isinstance(hit, tercet.Confirmed), hit
    assert (galculator.display(), hit.before, hit.after) == ("7", {"display": 0}, {"display": 7})

    miss = runtime.act(tercet.click(gap_between_7_and_8(galculator)), expect="display == @display * 10 + 7")
    assert (miss.outcome, miss.cause, galculator.display()) == ("refuted", "grounding", "7")

    wrong = runtime.act(tercet.press("8"), expect="display == @display * 10 + $digit", params={"digit": 9})
    assert (wrong.outcome, wrong.cause, galculator.display()) == ("refuted", "action", "78")
    assert runtime.read("display + 1") == 79
    assert runtime.blame().outcomes == {"confirmed": 1, "refuted": 2, "undetermined": 0}


def test_a_covered_display_is_undetermined_although_the_key_worked(galculator, runtime):
    with cover(galculator.on_screen(galculator.display_rect())):
        verdict = runtime.act(tercet.press("5"), expect="display == 5", timeout=2)
    assert (verdict.outcome, verdict.reason, galculator.display()) == ("undetermined", "unreadable", "5")


def test_with_the_focus_stolen_nothing_is_typed_anywhere(galculator, runtime):
    with Thief() as thief:
        verdict = runtime.act(tercet.type("42"), expect="display == 42")
        assert (verdict.outcome, verdict.cause) == ("refuted", "execution")
        assert "Thief" in verdict.because
        assert (thief.typed(), galculator.display()) == ("", "0")


def test_expecting_judges_a_click_by_pyautogui(galculator, runtime):
    def click(point):  # in a process of its own, since PyAutoGUI binds to one display when it is imported
        x, y = (a + b for a, b in zip(galculator.origin(), point, strict=True))
        subprocess.run([sys.executable, "-c", f"import pyautogui; pyautogui.click({x}, {y})"], check=True)

    with runtime.expecting("display == 8") as check:
        click(galculator.button("8").centre)
    assert (check.verdict.outcome, galculator.display()) == ("confirmed", "8")

    gap = gap_between_7_and_8(galculator)
    with runtime.expecting("display == 87", action=tercet.click(gap)) as check:
        click(gap)
    assert (check.verdict.outcome, check.verdict.cause, galculator.display()) == ("refuted", "grounding", "8")


def test_the_galculator_example(galculator):
    ran = command("run", EXAMPLES / "galculator.yaml", "--json")
    assert (ran.status, ran.verdicts, galculator.display()) == (0, ["confirmed"] * 4, "408"), ran
    assert command("sense", "--json", "--window", "galculator", EXAMPLES / "galculator.txt").lines == [
        {"frame": "galculator", "values": {"display": 408}}
    ]


def test_the_mousepad_example_saves_through_the_dialog(mousepad):
    path = mousepad.home / "note.txt"
    typed = "/proc/self/cwd/note.txt"  # that file to Mousepad, without the folder's random name
    ran = command("run", EXAMPLES / "mousepad.yaml", "--set", f"path={typed}", "--json")
    assert (ran.status, ran.verdicts) == (0, ["confirmed"] * 4), ran
    assert path.read_text().strip() == "Grüße from Tercet, 5 €"


def test_save_as_through_the_python_api(mousepad):
    with tercet.attach(window="mousepad") as runtime:
        verdicts = [
            runtime.act(tercet.type("milk and eggs"), 'text_present("milk and eggs")'),
            runtime.act(tercet.press("ctrl+shift+s"), 'window_present("Save As")'),
            runtime.act([tercet.type("list.txt"), tercet.press("enter")], 'window_present("list.txt")'),
        ]
    assert [verdict.outcome for verdict in verdicts] == ["confirmed"] * 3, verdicts
    assert until((mousepad.home / "list.txt").read_text).strip() == "milk and eggs"


def test_an_item_is_found_in_the_part_of_a_menu_that_overhangs_the_window(mousepad):
    mousepad.resize(480, 110)
    with tercet.attach(window="mousepad") as runtime:
        opened = runtime.act(tercet.click("File"), 'text_present("Save As")', timeout=2.5)
        assert opened.outcome == "undetermined" and "beyond the window" in opened.because, opened
        chosen = runtime.act(tercet.click("Save As..."), 'window_present("Save As")')
        assert chosen.outcome == "confirmed", chosen


def test_a_missing_window_is_named_with_its_place_in_the_plan(galculator, tmp_path):
    plan = tmp_path / "plan.yaml"
    plan.write_text("window: galculater\nsteps:\n  - {do: {press: '7'}, expect: reacted}\n")
    ran = command("run", plan)
    assert (ran.status, galculator.display()) == (2, "0")
    assert f"{plan}:1:9" in ran.err
    assert "did you mean 'galculator'" in ran.err
