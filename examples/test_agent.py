"""Tests of an agent, as a user would write them. The fixtures come with Tercet: `pytest examples`."""

import pytest

import tercet
from tercet.testing import assert_confirmed, assert_refuted, assert_undetermined

SENSORS = "recordings/terms.sensors"


def accept_and_upload(runtime):
    """The agent under test."""
    accepted = runtime.act(tercet.click("Accept terms"), expect="agreed")
    return accepted, runtime.act(tercet.press("ctrl+u"), expect="synced", fails_if="failed")


def test_on_yesterdays_recording(tercet_recording):
    accepted, uploaded = accept_and_upload(tercet_recording("recordings/terms.tercet", SENSORS))
    assert_confirmed(accepted)
    assert_refuted(uploaded)


def test_other_input_than_was_recorded_diverges(tercet_recording):
    runtime = tercet_recording("recordings/terms.tercet")
    with pytest.raises(tercet.DivergenceError):
        runtime.act(tercet.press("ctrl+t"), expect="agreed")


def test_on_a_world_that_drops_a_click(tercet_world):
    runtime = tercet_world("desk", sensors=SENSORS, faults=[{"kind": "dropped_click"}])
    assert_refuted(runtime.act(tercet.click("Accept terms"), expect="agreed"), cause="execution")
    assert_confirmed(runtime.act(tercet.click("Accept terms"), expect="agreed"))
    assert_undetermined(runtime.act(tercet.press("shift"), expect="agreed"), reason="held_before")


@pytest.mark.live
def test_on_a_private_display(tercet_desktop):
    runtime = tercet_desktop("galculator", launch=["galculator"])
    assert_confirmed(runtime.act(tercet.press("7"), expect='region_integer(find(below="Help")) == 7'))
