"""The cause of a refuted action on the desk world, where the true one is known."""

import cv2
import pytest

import tercet
from tercet import click, press
from tercet.worlds import Fault, open_world
from tests.panel import Panel, raises
from tests.verification.scenes import box, shop, write

ADDS = "count == @count + 1"


def attach(*faults):
    world = open_world("desk", faults=[Fault(kind) for kind in faults])
    ports = world.ports
    return tercet.attach(
        sensors=world.sensors,
        screen=ports.screen,
        hands=ports.hands,
        windows=ports.windows,
        clock=ports.clock,
    )


@pytest.mark.parametrize(
    ("faults", "action", "expect", "cause", "evidence"),
    [
        (["dropped_click"], click(162, 154), ADDS, "execution", "no_echo"),
        (["stolen_focus"], press("ctrl+up"), ADDS, "execution", "refused"),
        (["window_on_top"], click(162, 154), ADDS, "execution", "refused"),
        ([], click(162, 195), ADDS, "grounding", "on_no_control"),
        (["offset"], tercet.fill((454, 81), "Ann"), 'name == "Ann"', "grounding", "no_field_took_it"),
        ([], click(70, 154), ADDS, "grounding", "something_else_reacted"),
        ([], click(text="More", at=(70, 154)), ADDS, "grounding", "outside_the_target"),
        ([], press("ctrl+down"), ADDS, "action", "another_effect"),
        ([], tercet.double_click(162, 154), ADDS, "action", "effect_came_twice"),
        ([], press("ctrl+j"), ADDS, "action", "key_had_no_effect"),
        ([], click(text="Checkout"), ADDS, "plan", "target_absent"),
        ([], click(text="Import"), "saved and records > @records", "game", "claimed_without_effect"),
        (["hang"], click(162, 154), ADDS, "game", "hung"),
    ],
    ids=str,
)
def test_the_first_verdict_names_the_cause(faults, action, expect, cause, evidence):
    with attach(*faults) as runtime:
        verdict = runtime.act(action, expect)
        assert (verdict.cause, verdict.evidence) == (cause, evidence), verdict
        assert runtime.blame().bases[cause] == {verdict.basis: 1}


def test_a_second_try_that_shows_nothing_new_keeps_the_first_ones_cause():
    with tercet.attach(world="desk", faults=[{"kind": "lie", "fires": "always"}]) as runtime:
        first, second = (runtime.act(press("ctrl+r"), "count == 0") for _ in range(2))
    assert (first.cause, first.evidence) == (second.cause, second.evidence) == ("game", "said_it_worked")


def test_a_clock_that_turns_its_minute_is_not_the_programs_answer():
    with tercet.attach(world="desk", seed=5, faults=[{"kind": "revoked_option"}]) as runtime:
        assert runtime.act(click(135, 146), ADDS).evidence == "control_disabled"


def test_another_colour_beside_a_witness_that_agrees_is_perception():
    with tercet.attach(world="lab", faults=[{"kind": "theme", "fires": "always"}]) as runtime:
        verdict = runtime.act(tercet.type("solvent 0.08\n"), "committed and commits == @commits + 1")
    assert verdict.cause == "perception"


def test_of_several_actions_the_last_is_blamed_on_the_screen_that_it_met():
    with tercet.attach(world="desk", faults=[{"kind": "missing_step", "after": 1, "delay": 1.5}]) as runtime:
        runtime.act(press("ctrl+t"), "agreed")
        verdict = runtime.act([tercet.wait(1.5), click(454, 204)], "saved")
    assert (verdict.cause, verdict.evidence) == ("plan", "control_disabled")


def test_a_target_that_a_backdrop_has_dimmed_is_the_plans_fault():
    class Dimming(Panel):
        def grab(self):
            return super().grab() // (1 + (self.clock.now() > 3))

    with Dimming(click=lambda panel: panel.clock.now() < 3 and raises(20)(panel)).attach() as runtime:
        assert runtime.act(click(130, 70), "region_changed([10, 50, 100, 10]) > 0.1").outcome == "confirmed"
        runtime.wait("false", timeout=3)
        verdict = runtime.act(click(130, 70), "region_changed([10, 50, 100, 10]) > 0.1")
    assert (verdict.cause, verdict.evidence) == ("plan", "under_a_backdrop")


class Toolbar(Panel):
    """Four flat icons that do nothing, of which the third is greyed out; and a grey label by a dark icon."""

    def grab(self):
        picture = shop()
        for index in range(4):
            cv2.circle(picture, (40 + 44 * index, 70), 8, (185 if index == 2 else 30,) * 3, 2)
        return write(box(picture, 40, 134, 8, 14), "Pause", 52, 130, 175)


@pytest.mark.parametrize(
    ("action", "disabled"), [(click(128, 70), True), (click(84, 70), False), (click("Pause"), True)], ids=str
)
def test_a_greyed_out_tool_is_the_plans_fault(action, disabled):
    with Toolbar().attach() as runtime:
        assert (runtime.act(action, "reacted").evidence == "control_disabled") is disabled
