"""Python's collector may not run for thousands of actions, so no cycle may hold a frame."""

import gc

import pytest

import tercet
from tercet.core.frame import Frame


@pytest.fixture
def no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("recorded", [False, True])
def test_the_frames_of_past_actions_are_freed_without_the_collector(recorded, tmp_path, no_collector):
    def frames():
        return sum(type(each) is Frame for each in gc.get_objects())

    with tercet.attach(world="desk", record=tmp_path if recorded else None) as runtime:
        for _ in range(3):
            runtime.act(tercet.press("ctrl+up"), "count == @count + 1")
            runtime.act(tercet.press("ctrl+down"), "count == @count + 5")
            runtime.act(tercet.click(5, 5), "reacted")
            runtime.act(tercet.click(text="Nonesuch"), "reacted")
            runtime.act(tercet.press("ctrl+up"), 'text_present("Nonesuch")')
        held = frames()
        gc.collect()
        assert frames() == held
