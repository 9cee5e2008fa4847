"""The kernel's codes of buttons and keys, from linux/input-event-codes.h, and Wayland's of the wheel."""

from tercet.core.keys import Button

BUTTONS: dict[Button, int] = {"left": 0x110, "right": 0x111, "middle": 0x112, "back": 0x113, "forward": 0x114}
VERTICAL, HORIZONTAL = 0, 1

# The keys that are named for their place, since their keysyms depend on Num Lock or on the layout.
KEYS = {
    **{f"numpad_{digit}": code for digit, code in enumerate((82, 79, 80, 81, 75, 76, 77, 71, 72, 73))},
    "numpad_decimal": 83,
    "alt_right": 100,
    **{f"f{number}": 170 + number for number in range(13, 25)},
}
