"""The doctor's check, the switches, the plan's key, and the tree in `region_text` and `table`."""

import json
from contextlib import closing

import pytest

import tercet
from tercet.desktop import open_desktop
from tercet.doctor.accessibility import accessibility
from tests.accessibility.desktop import desktop_with_a_bus, form_on
from tests.commands import in_process

pytestmark = pytest.mark.live


@pytest.fixture
def command(capsys):
    def run(*arguments):
        ran = in_process(capsys, *arguments)
        return ran.status, ran.out + ran.err

    return run


@pytest.fixture(scope="module")
def desktop():
    with desktop_with_a_bus() as desktop:
        desktop.form = form_on(desktop)
        yield desktop


def test_find_names_icons_unless_it_is_told_not_to(desktop, command):
    flags = "find", "--display", desktop.display, "--window", "Qt form", "--text", "Refresh"
    status, said = command(*flags, "--accessibility", "--json")
    assert (status, json.loads(said)["role"]) == (0, "button")
    assert command(*flags, "--no-accessibility")[0] == 1


def test_a_plan_demands_the_tree(desktop, command, tmp_path):
    plan = tmp_path / "plan.yaml"
    plan.write_text("window: Qt form\naccessibility: true\nsteps:\n  - do: {check: {text: Lock}}\n")
    assert command("run", plan, "--display", desktop.display)[0] == 0
    assert desktop.form()["locked"]
    plan.write_text("world: desk\naccessibility: true\nsteps:\n  - expect: not blank\n")
    status, said = command("run", plan)
    assert (status, "has no accessibility tree" in said) == (2, True)


def test_the_doctor_says_how_to_switch_it_on(desktop, display):
    with closing(open_desktop("Qt form", display=desktop.display)) as ports:
        assert accessibility(ports, desktop.display).status == "ok"
    with closing(open_desktop(display=display)) as ports:
        result = accessibility(ports, display)
    assert (result.status, "at-spi-bus-launcher" in result.fix) == ("warning", True)


def test_a_region_and_a_table_give_the_text_that_is_clipped(desktop):
    with tercet.attach("Qt form", display=desktop.display, accessibility=True) as runtime:
        rows = runtime.table()
        assert runtime.read('region_text(find(field="Address"))') == desktop.form()["address"]
    assert rows[0] == {"Customer": "Acme", "Note": "Deliver to the back door before noon"}
