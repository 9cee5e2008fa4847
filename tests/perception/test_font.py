import json

import pytest

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.perception.font import load_font, teach_font
from tests.perception.scenes import (
    FIXTURES,
    MONO,
    RECT,
    blank,
    hud,
    jpeg,
    number,
    scenery,
    showing,
    text,
    why,
)

STORED = (FIXTURES / "fonts/hud.font.json").read_bytes()
CROP = Rect(44, 28, 96, 28).slices


def taught(*labels):
    return teach_font([(hud(scenery(seed), label)[CROP], label) for seed, label in enumerate(labels)])


@pytest.mark.parametrize("zoom", [2, 3, 4, 5])
def test_the_stored_sample_reads_at_any_size(zoom):
    assert number(hud(scenery(7), "90817", zoom, (48, 30)), font=load_font("hud", STORED)) == 90817


def test_a_taught_font_reads_other_numbers_scenes_colours_and_jpeg():
    font = load_font("hud", taught("01234", "56789"))
    assert number(jpeg(hud(scenery(8), "6380")), font=font) == 6380
    assert number(hud(blank((40, 40, 40)), "25", ink=(60, 60, 255)), font=font) == 25


def test_glyphs_may_mean_what_no_model_would_guess():
    font = load_font("runes", teach_font([(showing("kwz&", face=MONO)[CROP], "1234")]))
    assert number(showing("&zzk", face=MONO), font=font) == 4331


def test_a_font_reads_text_too():
    font = load_font("menu", teach_font([(showing("G A M E O R", face=MONO, size=13)[CROP], "GAMEOR")]))
    assert text(showing("MORE GEAR", face=MONO, size=13), font=font) == "MORE GEAR"


@pytest.mark.parametrize("untaught", "0689")
def test_a_glyph_that_was_not_taught_is_not_taken_for_another(untaught):
    known = "0123456789".replace(untaught, "")
    font = load_font("hud", taught(known[:5], known[5:]))
    assert "font 'hud'" in why(number(hud(scenery(3), f"1{untaught}"), font=font))


def test_a_taught_font_notices_a_cut():
    assert "beyond" in why(
        number(hud(blank(), "123"), RECT._replace(width=38), font=load_font("hud", STORED))
    )


def test_teaching_is_deterministic():
    assert taught("01234") == taught("01234")


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        ([], "at least one crop"),
        ([(hud(blank(), "123")[CROP], " ")], "crop 1 .* label is empty"),
        ([(hud(blank(), "123")[CROP], "12")], "crop 1 .* does not part into 2 glyphs"),
        ([(hud(blank(), "123")[CROP], "1234")], "does not part into 4 glyphs"),
        ([(blank()[CROP], "1")], "does not part into 1 glyphs"),
        (
            [(hud(blank(), "12")[CROP], "12"), (hud(blank(), "23")[CROP], "73")],
            "crop 2 .* '7' looks just like a '2'",
        ),
    ],
)
def test_bad_samples_say_what_is_wrong(samples, message):
    with pytest.raises(TercetError, match=message):
        teach_font(samples)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version is 2"),
        ({"glyphs": []}, "1 to 1024 glyphs"),
        ({"glyphs": [{"char": "1"}]}, "'rows' is missing"),
        ({"glyphs": [{"char": "1", "drop": 0, "rows": ["#", "##"]}]}, "of one length"),
        ({"color": "red"}, "not a font"),
    ],
)
def test_a_bad_file_says_what_is_wrong(change, message):
    with pytest.raises(TercetError, match=rf"hud\.font\.json: .*{message}"):
        load_font("hud", json.dumps(json.loads(STORED) | change).encode())


def test_a_file_may_be_saved_as_utf16_but_must_be_json():
    assert len(load_font("hud", STORED.decode().encode("utf-16")).glyphs) == 10
    with pytest.raises(TercetError, match="not JSON"):
        load_font("hud", b"\x89PNG")
