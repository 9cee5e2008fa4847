"""A match holds its frame through the accessibility tree, so a finished action must not keep its matches."""

import gc

import tercet
from tercet.sensors.finding import Found


def live_matches():
    gc.collect()
    return sum(type(each) is Found for each in gc.get_objects())


def test_filling_in_new_texts_keeps_no_more_matches():
    with tercet.attach(world="desk") as runtime:
        counts = []
        for text in ("Leeds", "Paris", "Basel", "Turin"):
            assert runtime.act(tercet.fill(tercet.target(field="City"), text)).outcome == "confirmed"
            runtime.act(tercet.press("ctrl+up"), "count == @count + 1")  # ends the watch on the field
            counts.append(live_matches())
    assert counts[-1] <= counts[1], counts
