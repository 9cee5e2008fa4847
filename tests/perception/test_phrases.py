"""What a search answers on hard text: true, false, or undefined where the phrase may be there."""

from pathlib import Path

import cv2
import numpy as np
import pytest

import tercet
from tercet.perception.paddle import Paddle
from tercet.perception.reading import DAMAGED, ICON, Glyph, Reading
from tercet.perception.recogniser import Recogniser
from tercet.sensors.readers import Readers
from tests.perception.scenes import BOLD, FIXTURES, Watcher, advance, blank, scenery, showing, write


def present(picture, *texts):
    source = "\n".join(f'found{at} = text_present("{text}")' for at, text in enumerate(texts))
    return list(tercet.Sensors(source).read(picture).values())


def test_a_minus_belongs_to_its_number():
    assert present(showing("-45.10", size=13), "45.10", "-45.10", "−45.10") == [False, True, True]
    assert present(showing("A-45 or 10-20", size=13), "45", "20") == [True, True]


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Файл не найден", "Файл сохранён"),
        ("Αποτυχία εγγραφής", "Επιτυχία εγγραφής"),
        ("Không tìm thấy tệp", "Không mở được tệp"),
        ("Åland, Kraków, Győr", "Aland"),
    ],
)
def test_other_alphabets_and_accents_are_read(text, other):
    assert present(showing(text, at=(20, 48), size=15), text, text.lower(), other) == [True, True, False]


def test_chinese_and_japanese_are_read_and_korean_is_undefined():
    """The fixture has these three lines and "Error 42", in WenQuanYi Micro Hei."""
    picture = cv2.imread(str(FIXTURES / "texts" / "scripts.png"))
    assert present(picture, "保存失败", "ファイルを開く", "저장 실패") == [True, True, None]
    assert present(picture, "Error 42", "Saved") == [True, False]


def test_a_script_that_no_model_has_is_undefined_only_where_the_page_has_one():
    assert present(showing("שמירה נכשלה", size=16), "נכשלה", "Saved") == [None, False]
    assert present(showing("Saved"), "נכשלה") == [False]


def test_a_line_that_changes_in_two_places_is_found_by_the_same_reader():
    watcher, search = Watcher(), Readers().search("Wins 2 losses 1")
    assert watcher.value(search, showing("Wins 1 losses 0")).matches == ()
    assert watcher.value(search, showing("Wins 2 losses 1")).matches


def test_a_squiggle_hides_no_name():
    picture = blank()
    cv2.rectangle(picture, (44, 34), (170, 53), (200, 200, 200))
    box = write(picture, "Émile Sjöberg", size=13)
    wave = [(x, 50 + abs(x % 4 - 2)) for x in range(box.x, box.right)]
    cv2.polylines(picture, [np.array(wave)], False, (0, 0, 255))
    assert present(picture, "Émile Sjöberg") == [True]


@pytest.mark.parametrize(("label", "at"), [("File", 0), ("OK", 0), ("Tools", 0), ("Sort by Type", 8)])
def test_an_underlined_letter_is_still_that_letter(label, at):
    picture = showing(label, size=13)
    picture[49, 48 + advance(label[:at], 13) : 48 + advance(label[: at + 1], 13)] = 0
    assert present(picture, label) == [True]


def test_a_name_that_a_sprite_touches_is_found():
    picture = blank((70, 70, 70))
    box = write(picture, "Cave Troll", size=12, ink=(200, 200, 200), face=BOLD)
    picture[30:54, box.x - 24 : box.x] = (
        np.random.default_rng(3).integers(0, 200, (6, 6, 3)).repeat(4, 0).repeat(4, 1)
    )
    assert present(picture, "Cave Troll", "Cave Rat") == [True, False]


def boxed(chars):
    picture = blank((20, 20, 20), (300, 90))
    for at, char in enumerate(chars):
        cv2.rectangle(picture, (20 + 56 * at, 20), (66 + 56 * at, 70), (90, 90, 90), cv2.FILLED)
        write(picture, char, (33 + 56 * at, 56), 28, (255, 255, 255))
    return picture


def test_letters_that_each_have_a_box_spell_a_word_but_a_keypad_spells_no_number():
    assert present(boxed("KRPW"), "KRPW", "KRP") == [True, False]
    assert present(boxed("789"), "789", "8") == [False, True]


def test_icons_and_pictures_leave_a_search_decided():
    picture = cv2.imread(str(FIXTURES / "templates" / "liberation_100.png"))
    picture[:90, -260:] = scenery(1)
    assert present(picture, "Order placed", "Error", "42") == [False] * 3


@pytest.fixture
def read_as(monkeypatch):
    """Searches a line that is read as these glyphs: each a character, or (char, probability, rivals)."""

    def search(glyphs, *texts):
        full = [(each, 1.0, {}) if isinstance(each, str) else each for each in glyphs]
        reading = Reading(
            tuple(
                Glyph(c, 4 + 8 * at, 11 + 8 * at, 2, 14, p, tuple(r.items()))
                for at, (c, p, r) in enumerate(full)
            )
        )
        monkeypatch.setattr(Recogniser, "read", lambda self, crops: [reading] * len(crops))
        monkeypatch.setattr(Recogniser, "reread", lambda self, crop, first: first)
        monkeypatch.setattr(Paddle, "read", lambda self, crop: list(reading.glyphs))
        return present(showing("mmmmmm"), *texts)

    return search


def test_a_doubtful_letter_is_neither_presence_nor_absence(read_as):
    assert read_as([*"Save", ("a", 0.7, {"d": 0.3})], "Saved", "Savea", "Saves") == [None, None, False]


def test_doubt_about_the_case_is_no_doubt(read_as):
    assert read_as([("c", 0.5, {"C": 0.5}), *"sv"], "CSV") == [True]


def test_a_letter_or_a_minus_that_may_be_there_leaves_the_word_open(read_as):
    assert read_as([*"Save", ("", 0.6, {"d": 0.4})], "Save", "Saved") == [None, None]
    assert read_as([("", 0.6, {"-": 0.4}), *"45"], "45", "-45") == [None, None]
    assert read_as([*"a ", ("", 0.6, {"-": 0.4}), *"45"], "45", "-45", "a") == [None, None, True]


def test_an_l_is_an_i_only_where_the_network_cannot_tell(read_as):
    assert read_as(["A", ("l", 1.0, {"I": 0.4})], "AI") == [True]
    assert read_as([*"fall"], "FAIL") == [False]


def test_a_partly_covered_word_is_undefined_and_a_hidden_line_is_absent(read_as):
    assert read_as([*"Sav", DAMAGED], "Saved", "Sav", "Error") == [None, None, False]
    assert read_as([DAMAGED], "Saved") == [False]


def test_a_line_that_neither_reader_can_read_may_be_anything_that_fits(read_as):
    garbled = [(char, 0.4, {}) for char in "xqzvkw"]
    assert read_as(garbled, "Saved", "Your order has been placed, paid for and sent off") == [None, False]


def test_an_icon_parts_labels_and_may_be_a_symbol(read_as):
    assert read_as([*"Cut", ICON, *"Copy"], "Copy", "CutCopy", "✓") == [True, False, None]


def test_a_capital_i_that_is_drawn_as_an_l_is_never_absent():
    """Chromium drew "Wmwwui Ijpgvmkh" in Liberation Sans. The network is sure that it sees an "l"."""
    picture = cv2.imread(str(Path(__file__).with_name("capital-i.png")))
    drawn, other = present(picture, "Wmwwui Ijpgvmkh", "Wmwwui Tjpgvmkh")
    assert (drawn is not False, other) == (True, False)
