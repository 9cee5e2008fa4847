"""Scripts for ten MiniWoB++ tasks. Each looks only at pixels, and yields the subgoals to pursue."""

import operator
import re

import tercet
from tercet import Rect, Subgoal, click, target

PANEL = target(color="#ffff00", min_area=5000)  # the yellow one with the instruction
SENSORS = f"""
instruction = region_text({PANEL.source})
over = not exists({PANEL.source})
reward = region_number(find(right_of="Last reward"))
"""
BOX = target(role="textbox", below=PANEL)
OPERATORS = {"+": operator.add, "-": operator.sub, "x": operator.mul}


class LostError(Exception):
    """The script cannot make out the page."""


def match(pattern, text):
    found = re.search(pattern, text or "", re.IGNORECASE)
    if found is None:
        raise LostError(f"{text!r} does not match {pattern}")
    return found.groups()


def step(action, expect, **more):
    return Subgoal(do=action, expect=expect, budget={"attempts": 6}, **more)


def finish(**keys):
    """Any wrong button ends the episode too, so the reward that the page shows is the second witness."""
    won, lost = "over and reward > 0.9", "over and reward <= 0.9"
    return step(click(below=PANEL, **keys), won, fails_if=lost, repeatable=True)


def submit():
    return finish(text="Submit")


def place(runtime, locator):
    found = runtime.find(locator)
    if len(found) != 1:
        raise LostError(f"{locator} has {len(found)} matches")
    return found[0].rect


def enter(runtime, text):
    """Focuses the box, and types into it, one verdict to a character, since some keys are lost."""
    box = place(runtime, BOX)
    ring, inside = f"region_fraction({box.grown(3)}, value<0.2)", f"region_text({box.grown(-6)})"
    yield step(click(box.centre), f"{ring} > @{ring} + 0.03", repeatable=True)
    for character in text:
        yield step(tercet.type(character), f"{inside} != @{inside}")


def click_test(runtime):
    yield finish(text="Click")


def click_test_2(runtime):
    (label,) = match(r"button (\w+)", runtime.read("instruction"))
    yield finish(text=label)


def click_tab(runtime):
    (label,) = match(r"(Tab #\d)", runtime.read("instruction"))
    yield finish(text=label)


def focus_text(runtime):
    yield finish(role="textbox")


def focus_text_2(runtime):
    (number,) = match(r"(\d)", runtime.read("instruction"))
    yield finish(role="textbox", nth=int(number))


def enter_text(runtime):
    (name,) = match(r'"(\w+)"', runtime.read("instruction"))
    yield from enter(runtime, name)
    yield submit()


def click_collapsible(runtime):
    button = 'center_y(find("Submit", exact=true, nth=-1))'
    yield step(click(text="Section", below=PANEL), f"{button} > @{button} + 10")
    yield submit()


def simple_arithmetic(runtime):
    panel, box = place(runtime, PANEL), place(runtime, BOX)
    question = Rect(panel.x, panel.bottom, box.x - panel.x, box.bottom - panel.bottom)
    left, sign, right = match(r"(\d) ?([-+x]) ?(\d)", runtime.read(f"region_text({question})"))
    yield from enter(runtime, str(OPERATORS[sign.lower()](int(left), int(right))))
    yield submit()


def simple_algebra(runtime):
    panel, box = place(runtime, PANEL), place(runtime, BOX)
    question = Rect(panel.x, panel.bottom, panel.width, box.y - panel.bottom)
    left, sign, right, total = match(
        r"(\w) ?([-+]) ?(\w) ?= ?(\d+)", runtime.read(f"region_text({question})")
    )
    for x in range(-200, 200):
        if OPERATORS[sign](*(int(term) if term.isdigit() else x for term in (left, right))) == int(total):
            yield from enter(runtime, str(x))
    yield submit()


def odd_or_even(runtime):
    for nth in (1, 2, 3):
        buttons = [target(text=text, exact=True, nth=nth) for text in ("Even", "Odd")]
        even, odd = (place(runtime, button) for button in buttons)
        number = runtime.read(f"region_integer({Rect(odd.right, odd.y, even.x - odd.right, odd.height)})")
        if number is None:
            raise LostError("a number cannot be read")
        button = buttons[number % 2]
        chosen = f'region_fraction({button.source}, color="#4286f4") > 0.01'
        yield step(click(button), chosen, repeatable=True)
    yield submit()


TASKS = {
    "click-test": click_test,
    "click-test-2": click_test_2,
    "click-tab": click_tab,
    "click-collapsible": click_collapsible,
    "focus-text": focus_text,
    "focus-text-2": focus_text_2,
    "enter-text": enter_text,
    "simple-arithmetic": simple_arithmetic,
    "simple-algebra": simple_algebra,
    "odd-or-even": odd_or_even,
}
