"""Undefined cannot leak: whatever makes a function undefined, no operator or function makes a value of it.

The functions and operators come from the language's tables, so a new one is covered with no change here.
"""

import random

import cv2
import numpy as np
import pytest

import tercet
from tercet.core.geometry import Rect
from tercet.core.ports import Job, Layout, Window
from tercet.core.workers import InlineWorkers
from tercet.sensors.atlas import Atlas
from tercet.sensors.changes import ChangeMap
from tercet.sensors.functions import FUNCTIONS, BuiltIn, Calculation, Observer
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source
from tercet.sensors.traits import Trait
from tercet.sensors.values import ARITHMETIC, COMPARISONS, Type
from tercet.sensors.view import View
from tests.panel import Panel

EXAMPLES = {
    Type.TRUTH: "true",
    Type.NUMBER: "1",
    Type.TEXT: '"mark"',
    Type.RECT: "[20, 10, 150, 40]",
    Type.PAIR: "[0, 1]",
    Type.LOCATOR: "[20, 10, 150, 40]",
}
# A locator is no value, so `find` is among the uses only.
SOURCES = [
    name for name, each in FUNCTIONS.items() if isinstance(each, Observer | BuiltIn) and name != "find"
]


def call(name, /, **given):
    """A valid call of an observer or a built-in sensor, with the `given` arguments in place of examples."""
    function = FUNCTIONS[name]
    if isinstance(function, BuiltIn):
        return name
    arguments = {key: EXAMPLES[kind] for key, kind in function.required.items()}
    if name == "find":  # Its key for a colour goes with no other, and `nth` and `min_area` with that.
        coloured = given.keys() & {"hue", "saturation", "value", "min_area", "tolerance", "color"}
        kind = "image" if "any_color" in given else "text"
        arguments = {"color": '"#141414"'} if coloured else {kind: '"mark"'}
    elif "color" in function.optional:
        arguments["color"] = '"#141414"'
    written = (key + "=" * key.isidentifier() + value for key, value in (arguments | given).items())
    return f"{name}({', '.join(written)})"


def uses_of(x, kind):
    """Every expression of one step that needs the value of `x`, each with its type."""
    example = EXAMPLES[kind]
    if kind is Type.LOCATOR:  # A locator is no value, but it stands for its rectangle.
        yield from uses_of(x, Type.RECT)
    yield from (
        (form.format(x), kind)
        for form in ("@({})", "secret({})", f"pick(true, {{}}, {example})")[
            : 1 if kind is Type.LOCATOR else 3
        ]
    )
    if kind is Type.TRUTH:
        yield f"pick({x}, 1, 1)", Type.NUMBER
    if kind is Type.TEXT:
        yield from [(f"file_exists({x})", Type.TRUTH), (f"file_text({x})", kind)]
    for sign in COMPARISONS if kind is Type.NUMBER else ("==", "!="):
        yield from ((f"({a}) {sign} ({b})", Type.TRUTH) for a, b in [(x, example), (example, x), (x, x)])
    if kind is Type.TRUTH:
        for form in ("not ({})", "true and ({})", "({}) and true", "false or ({})", "({}) or false"):
            yield form.format(x), kind
    if kind is Type.NUMBER:
        yield from ((f"{sign}({x})", kind) for sign in "+-")
        yield from ((f"({a}) {sign} ({b})", kind) for sign in ARITHMETIC for a, b in [(x, 1), (0, x)])
        yield from [(f"0 < ({x}) < 5", Type.TRUTH), (f"[0, {x}]", Type.PAIR), (f"[{x}, 1, 9, 9]", Type.RECT)]
    for name, function in FUNCTIONS.items():
        if isinstance(function, Observer):
            keys = [key for key, each in {**function.required, **function.optional}.items() if each is kind]
            yield from ((call(name, **{key: f"({x})"}), function.type) for key in keys)
        elif isinstance(function, Calculation) and Trait.MASKS_UNDEFINED not in function.traits:
            for at in range(function.fewest) if function.accepts(kind) else ():
                arguments = [x if place == at else example for place in range(function.fewest)]
                yield f"{name}({', '.join(arguments)})", function.type


def sensor_text(name):
    """`x`, every use of it, seeded chains of four uses, and the three expressions that may have a value."""
    chance, kind = random.Random(name), FUNCTIONS[name].type
    uses = list(uses_of("x", kind))
    for _ in range(12):
        chain = "x", kind
        for _ in range(4):
            chain = chance.choice(list(uses_of(*chain)))
        uses.append(chain)
    lines = [f"use{number} = {text}" for number, (text, _) in enumerate(uses)]
    decided = ["known = defined(x)", "both = x == x and false", "either = x == x or true"]
    return "\n".join([f"x = {call(name)}", *lines, *decided])


def assert_no_leak(values, *, known=False):
    leaked = {name: value for name, value in values.items() if value is not None}
    assert leaked == {"both": False, "either": True} | ({} if known is None else {"known": known})


def counter(seed):
    """A number with a few specks over or beside it, which may pass for a point, a sign or part of a digit."""
    chance = np.random.default_rng(seed)
    image = np.full((60, 200, 3), 235, np.uint8)
    number = str(chance.integers(100, 99999))
    cv2.putText(image, number, (50, 38), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (20, 20, 20), 2, cv2.LINE_AA)
    for _ in range(chance.integers(1, 4)):
        x, y = chance.integers(34, 110), chance.integers(22, 40)
        image[y : y + chance.integers(1, 5), x : x + chance.integers(2, 14)] = chance.integers(0, 236)
    return image


def bad_pictures():
    image = counter(0)
    covered, empty = image.copy(), np.full_like(image, 235)
    covered[15:31, 60:90], empty[55:, :5] = (200, 90, 30), 0
    noise = np.random.default_rng(0).integers(0, 256, image.shape, np.uint8)
    cut, twice = np.roll(image, -36, axis=1), np.hstack([image[:, 20:120]] * 2)
    return [image * 0, image[:30, :30], covered, empty, noise, cut, twice, *map(counter, range(4, 16))]


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    cv2.imwrite(str(folder / "mark.png"), counter(0)[18:44, 46:90])
    return folder


@pytest.mark.parametrize("name", SOURCES)
def test_what_cannot_be_read_from_a_picture_stays_undefined(name, atlas):
    alone, sensors = tercet.Sensors(f"x = {call(name)}", atlas), tercet.Sensors(sensor_text(name), atlas)
    traits = FUNCTIONS[name].traits
    failed = 0
    for picture in bad_pictures()[: 7 if Trait.SEARCHES_TEXT in traits else None]:
        value = alone.read(picture)["x"]
        assert value is None or type(value) in (bool, int, float, str)
        if value is None:
            sensors.read(picture)  # So that `@x` is the same reading.
            values = sensors.read(picture)
            if values["x"] is None:
                failed += 1
                assert_no_leak(values)
    assert failed >= (4 if Trait.READS_NUMBER in traits else Trait.READS_REGION in traits)


class StuckWorkers:
    def start(self, work, lane="read", pixels=None):
        return Job()


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("trouble", [Trait.NEEDS_FRAME, Trait.READS_REGION, Trait.READS_TEXT], ids=str)
def test_no_picture_a_cover_and_a_reading_under_way_stay_undefined(name, trouble, atlas):
    """This also holds each function to the traits that it declares."""
    workers = StuckWorkers() if trouble is Trait.READS_TEXT else InlineWorkers()
    program = Program(Source(sensor_text(name)), Instruments(Atlas(atlas), workers))
    changes = ChangeMap()
    cover = Window("Another program", ours=False, rect=Rect(0, 0, 200, 60))
    layout = Layout(titles=("Ours",), title="Ours", above=(cover,) if trouble is Trait.READS_REGION else ())
    view = None
    for seed in (1, 2):
        view = View(
            None if trouble is Trait.NEEDS_FRAME else changes.advance(counter(seed)), layout, base=view
        )
    values = {sensor: evaluate(view) for sensor, evaluate in program.sensors.items()}
    if trouble in FUNCTIONS[name].traits:
        values = {sensor: None if isinstance(each, Undefined) else each for sensor, each in values.items()}
        assert_no_leak(values, known=None if trouble is Trait.READS_TEXT else False)
    elif trouble is Trait.NEEDS_FRAME:
        assert not isinstance(values["x"], Undefined)


def test_an_unreadable_number_confirms_nothing():
    number = "region_number([20, 10, 150, 40])"
    sensors = tercet.Sensors(f"x = {number}")
    unread = [
        each
        for each in (counter(5), bad_pictures()[6])
        if not isinstance(sensors.read(each)["x"], int | float)
    ]
    assert unread
    for picture in unread:
        panel = Panel()
        panel.grab = picture.copy
        with panel.attach() as runtime:
            verdicts = [runtime.wait(f"{number} {test}", timeout=1) for test in ("!= 7", "> 5")]
        assert [verdict.outcome for verdict in verdicts] == ["undetermined"] * 2


def test_undefined_has_no_subclass():
    with pytest.raises(TypeError, match="no subclasses"):
        type("Unclear", (Undefined,), {})
