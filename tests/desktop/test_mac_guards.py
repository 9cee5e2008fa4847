"""The denied keys are those of the system that Tercet runs on, and what was stored keeps its own."""

import sys

import pytest

import tercet
from tercet.playback.calldata import decode_settings
from tercet.runtime.plan.subgoal import GuardsForm
from tests.commands import FIXTURES

ADDRESS_BAR, LOCK, LOG_OUT = "cmd+l", "ctrl+cmd+q", "shift+cmd+q"
AT_ONCE, QUIT = "option+shift_right+cmd+q", "cmd+q"


def denied(guards):
    chords = (ADDRESS_BAR, LOCK, LOG_OUT, AT_ONCE, QUIT, "ctrl+alt+delete")
    return [keys for keys in chords if guards.objection(tercet.press(keys))]


def guards_on(platform, make=tercet.Guards):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        return make()


def test_a_mac_denies_its_lock_and_log_out_and_allows_its_address_bar():
    assert denied(guards_on("darwin")) == [LOCK, LOG_OUT, AT_ONCE, "ctrl+alt+delete"]
    assert denied(guards_on("win32")) == denied(guards_on("linux")) == [ADDRESS_BAR, "ctrl+alt+delete"]


def test_a_plan_takes_the_systems_list_unless_it_writes_its_own():
    mac = guards_on("darwin")
    assert GuardsForm(hold_seconds=5).guards(mac).denied_keys == mac.denied_keys
    assert denied(GuardsForm(denied_keys=["super+l"]).guards(mac)) == [ADDRESS_BAR]


def test_a_recording_of_the_release_keeps_its_guards_on_a_mac():
    with tercet.open_recording(FIXTURES / "recordings" / "version-1-desk.tercet") as recording:
        stored = recording.header["settings"]
    assert guards_on("darwin", lambda: decode_settings(stored).guards) == guards_on("linux")
