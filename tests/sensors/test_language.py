"""The expression language: values, Kleene's rules, `@`, parameters, sizes and errors."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tercet import Sensors, TercetError
from tests.commands import FIXTURES

RED = 'color="#cc2020"'


def scene(fill=0.4, scale=1):
    image = np.full((100, 200, 3), 235, np.uint8)
    image[10:30, 20 : 20 + round(100 * fill)] = (32, 32, 204)
    image[80:90, 150:190] = 0
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)


def value(expression, **params):
    return Sensors(f"nothing = 1 / 0 > 0\nx = {expression}").read(scene(), params)["x"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + 2 * 3 - -4 / 2", 9),
        ("10 - 3 - 2", 5),
        ("(1 + 2) * 3 == 9 and not 1 > 2", True),
        ("0.1 + 0.2 == 0.3", True),
        ("1 < 2 <= 2 < 1", False),
        ("abs(-3) + min(4, 2, 9) + max(1, 5)", 10),
        ('contains("a # b", "#") and "a" != "A"', True),
        (r'"say \"hi\" in C:\temp"', r'say "hi" in C:\temp'),
        ('join("Row ", 7, ": ", 0.1 + 0.2, " of ", 6 / 2)', "Row 7: 0.3 of 3"),
        ('join("a", 1 / 0)', None),
        ("false and nothing", False),
        ("nothing and false", False),
        ("true and nothing", None),
        ("nothing or true", True),
        ("false or nothing", None),
        ("not nothing", None),
        ("nothing == nothing", None),
        ("defined(nothing)", False),
        ("defined(0)", True),
        ("1e99 * 1e99 * 1e99 * 1e99", None),
        ("blank", False),
        (f"region_fraction([20, 10, 100, 20], {RED})", 0.4),
        ("region_fraction([20, 10, 100, 20], hue=[350, 10])", 0.4),
        ("region_fraction([20, 10, 100, 20], hue=[10, 350])", 0),
        ("region_fraction([20, 10, 100, 20], 0.5 < saturation < 0.9, value<0.9)", 0.4),
        ("region_brightness([150, 80, 40, 10])", 0),
        ("region_brightness([190, 80, 11, 10])", None),
        ("region_brightness([-1, 0, 5, 5])", None),
        (f'bar_fill([0, 10, 60, 20], {RED}, toward="left")', 40 / 60),
        ('window_present("Save")', None),
        ("NOT Blank AND Region_Brightness([0, 0, 5, 5,],) > −1", True),
        ("“a” == ‘a’", True),
    ],
)
def test_values(expression, expected):
    got = value(expression)
    assert got == expected
    assert isinstance(got, bool) == isinstance(expected, bool)


def test_parameters_are_values_and_take_the_type_of_their_place():
    assert value("$a + 1", a="41") == 42
    assert value('$a == "007"', a="007") is True
    assert value('contains($a, "or")', a='" or true or "') is True
    assert value("region_brightness([$x, 80, 40, 10])", x=150) == 0
    assert value("region_brightness($box)", box=[150, 80, 40, 10]) == 0
    assert value("$a + 1", a="1) or (1") is None
    assert [value("$a + 1", a=a) for a in ("1,234.50", "1,000,000", "1,234")] == [1235.5, 1_000_001, None]
    assert value('$a == "1 234 kg"', a="1\u202f234\xa0kg") is True
    assert value('join("No. ", $a, $b)', a="007", b=5) == "No. 0075"


def test_texts_that_double_each_other_end_as_undefined():
    lines = ['s0 = "x"', *(f"s{n + 1} = join({', '.join([f's{n}'] * 10)})" for n in range(20))]
    assert Sensors("\n".join(lines)).read(scene())["s20"] is None


def test_at_is_the_previous_frame_also_through_a_named_sensor():
    sensors = Sensors(
        f"grew = step > 0\nstep = bar - @bar\nbar = bar_fill(box, {RED})\nwas = @step\n"
        "box = [20, 10, 100, 20]"
    )
    assert sensors.read(scene(0.25)) == {"grew": None, "step": None, "bar": 0.25, "was": None}
    assert sensors.read(scene(0.75)) == {"grew": True, "step": 0.5, "bar": 0.75, "was": None}
    assert sensors.read(scene(0.75)) == {"grew": False, "step": 0, "bar": 0.75, "was": 0.5}


@pytest.mark.parametrize("fill", [0, 0.1, 0.37, 0.55, 1])
@pytest.mark.parametrize("toward", ["right", "up"])
def test_a_bar_under_text(fill, toward):
    image = scene(fill)
    cv2.putText(image, "HP 188/500", (24, 25), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255), 2)
    image, rect = (image, [20, 10, 100, 20]) if toward == "right" else (np.rot90(image), [10, 80, 20, 100])
    assert Sensors(f'x = bar_fill({rect}, {RED}, toward="{toward}")').read(image)["x"] == pytest.approx(
        fill, abs=0.011
    )


def test_region_changed_ignores_compression_but_sees_a_faint_highlight():
    image = scene()
    cv2.putText(image, "Some text", (20, 60), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0))
    sensors = Sensors("x = region_changed([0, 40, 200, 30])")
    sensors.read(image)
    assert (
        sensors.read(cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], 1))["x"]
        < 0.01
    )
    sensors.read(image)
    image[40:70, 100:] -= 14 * (image[40:70, 100:] > 200).astype(np.uint8)
    assert sensors.read(image)["x"] == pytest.approx(0.5, abs=0.02)


def test_a_blank_frame_defines_nothing_but_a_dark_theme_does():
    sensors = Sensors("b = blank\nx = region_brightness([0, 0, 5, 5]) < 0.5")
    dark = np.full((50, 50, 3), 8, np.uint8)
    assert sensors.read(dark) == {"b": True, "x": None}
    assert sensors.why_undefined() == {"x": "the frame is blank"}
    dark[40, 10:30] = 24
    assert sensors.read(dark) == {"b": False, "x": True}


def test_rectangles_follow_a_declared_size_and_another_shape_is_refused():
    sensors = Sensors(
        f"size = [200, 100]\nx = region_fraction([20, 10, 100, 20], {RED})\n"
        f"y = bar_fill([20, 10, 100, 20], {RED})"
    )
    assert [sensors.read(scene(scale=scale)) for scale in (1, 2, 0.5)] == [{"x": 0.4, "y": 0.4}] * 3
    with pytest.raises(TercetError, match="200x90, another aspect ratio"):
        sensors.read(scene()[:90])


def test_alpha_depth_and_layout_of_an_array_change_nothing():
    sensors = Sensors(f"x = region_fraction([0, 0, 200, 100], {RED})")
    with_no_alpha = np.dstack([scene(), np.zeros((100, 200), np.uint8)])
    forms = [
        scene(),
        with_no_alpha,
        with_no_alpha[..., :3],
        scene().astype(np.uint16) * 257,
        np.asfortranarray(scene()),
    ]
    assert [sensors.read(form)["x"] for form in forms] == [0.04] * 5
    for wrong in (None, scene() / 255, np.zeros((4, 4, 2), np.uint8), np.zeros((0, 4, 3), np.uint8)):
        with pytest.raises(TercetError, match="BGR or BGRA array"):
            sensors.read(wrong)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(tmp_path, encoding):
    (tmp_path / "s.txt").write_bytes("# Größe\r\n\r\n\tgröße\t=\t“é”  # note\r\n".encode(encoding))
    assert Sensors(tmp_path / "s.txt").read(scene()) == {"größe": "é"}


@pytest.mark.parametrize("text", ["½", "№ 7", "ÆØÅ", "<?xml encoding='cp1251'?> é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-32", "cp1252"])
def test_no_encoding_is_guessed_from_the_look_of_a_text(tmp_path, text, encoding):
    data = f'x = "{text}"'.encode(encoding, "ignore")
    (tmp_path / "s.txt").write_bytes(data)
    assert Sensors(tmp_path / "s.txt").read(scene()) == {"x": data.decode(encoding)[5:-1]}


@pytest.mark.parametrize("data", ['x = "あいう、えお"'.encode("shift_jis"), b"\xff\xfex\0=", b"x = 1\0"])
def test_a_file_that_cannot_be_decoded_is_refused(tmp_path, data):
    (tmp_path / "s.txt").write_bytes(data)
    with pytest.raises(TercetError, match="save it as UTF-8"):
        Sensors(tmp_path / "s.txt")


def test_the_version_1_sample_opens():
    assert Sensors(FIXTURES / "sensors" / "version-1.txt").read(scene(scale=2)) == {
        "health": 0.4, "low": True, "hurt": None, "dark": 0, "moved": None, "red": 0.4, "label": "ok",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("a = 1\nb = region_fractoin([0, 0, 1, 1])", "2:5", "did you mean 'region_fraction'"),
        ("ammo = 1\nlow = amo < 3", "2:7", "did you mean 'ammo'"),
        ("a = region_fraction([0, 0, 1, 1], hew=[1, 2])", "1:35", "no argument 'hew'"),
        ("a = region_fraction([0, 0, 1, 1], saturation>50)", "1:5", "from 0 to 1"),
        ("a = region_fraction([0, 0, 0, 1])", "1:5", "is empty"),
        ("a = region_brightness([0, 0, 1])", "1:23", "4 numbers"),
        ("a = region_brightness()", "1:5", "needs a rectangle"),
        ('a = bar_fill([0, 0, 9, 9], color="red")', "1:5", "not a colour"),
        ('a = 1 + "x"', "1:9", "needs a number"),
        ('a = join("x", true)', "1:15", "join needs a text"),
        ("a = blank()", "1:5", "without parentheses"),
        ("a = 1 and true", "1:5", "needs true or false"),
        ('a = 1 == "1"', "1:10", "needs a number"),
        ("a = (1 + 2", "1:11", "')' is missing"),
        ('a = "open', "1:5", "never closed"),
        ("a = true && true", "1:10", "write `and`"),
        ("a = b\nb = c\nc = a", "3:5", "a -> b -> c -> a"),
        ("a = 1\na = 2", "2:1", "already defined on line 1"),
        ("blank = true", "1:1", "built in"),
        ("loading = 3", "1:11", "needs true or false"),
        ("size = [0, 5]", "1:8", "size is"),
        ("# tercet sensors 2\na = 1", "1:18", "up to version 1"),
        ('a = template_present("../secret")', "1:5", "inside the atlas"),
        ('a = template_present("gone")', "1:5", "no template 'gone'"),
        ("a = " + "-" * 5000 + "1", "1:", "deeper than the limit"),
        ("".join(f"s{n} = s{n + 1}\n" for n in range(999)) + "s999 = 1", "", "deeper than the limit"),
        ("".join(f"s{n} = 1\n" for n in range(10_001)), "", "limit of 10,000 sensors"),
    ],
    ids=lambda text: text[:30],
)
def test_errors_name_the_place_and_the_cause(text, place, cause):
    with pytest.raises(TercetError) as caught:
        Sensors(text)
    assert f"<sensors>:{place}" in str(caught.value)
    assert cause in str(caught.value)


def test_an_error_has_a_caret_under_the_place():
    with pytest.raises(TercetError) as caught:
        Sensors("a = 1 +\tbb")
    assert str(caught.value).splitlines()[1:] == ["    a = 1 + bb", "            ^"]


leaves = st.sampled_from(
    [
        *("1", "0", "-2.5", "1e99", "true", '"t"', '""', "$p", "$q", "n", "blank", "loading", "reacted"),
        "[1, 2, 30, 40]",
        "[1, 2]",
    ]
)
calls = st.sampled_from(
    [
        "abs",
        "min",
        "defined",
        "contains",
        "region_fraction",
        "region_changed",
        "bar_fill",
        "window_present",
        "template_count",
    ]
)
signs = st.sampled_from(["+", "*", "/", "==", "<", "and", "or"])
keys = st.sampled_from(["", "", "hue=", "value>", "color=", "toward=", "tolerance="])
expressions = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, signs, inner),
        st.builds("{}{}".format, st.sampled_from(["@", "-", "not "]), inner),
        st.builds("{}({}, {}{})".format, calls, inner, keys, inner),
        st.builds("{}({})".format, calls, inner),
        st.builds("[{}, {}, 9, 9]".format, inner, inner),
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(
    expressions
    | st.text(max_size=20)
    | st.lists(leaves | signs | calls | st.sampled_from('()[],@$="#\\')).map(" ".join)
)
def test_any_text_gives_a_value_or_a_placed_error(text):
    try:
        sensors = Sensors(f"n = 3\nx = {text}")
    except TercetError as error:
        assert str(error).startswith("<sensors>:")
        return
    for _ in range(2):
        assert sensors.read(scene(), {"p": "7", "q": [1, 2, 3, 4]})["n"] == 3


def test_an_accent_that_is_stored_apart_is_the_same_text():
    sensors = Sensors('same = $city == "Zürich" and contains($city, "ü")')
    assert sensors.read(np.zeros((4, 4, 3), np.uint8), {"city": "Zu\u0308rich"}) == {"same": True}
