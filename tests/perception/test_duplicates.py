"""One text is one match."""

from pathlib import Path

from tercet.core.images import read_image
from tercet.sensors.finding import find_in


def test_the_word_on_a_button_with_a_focus_ring_is_found_once():
    assert (
        len(find_in(read_image(Path(__file__).with_name("focused-button.png")), text="Save", exact=True)) == 1
    )
