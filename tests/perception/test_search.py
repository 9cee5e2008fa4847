import cv2
import pytest

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.sensors.readers import Readers
from tests.perception.scenes import BOLD, FIXTURES, Watcher, advance, blank, noisy, showing, write

KEYS = "7=+C-./0"


def sought(picture, label):
    return Watcher().value(Readers().search(label), picture).matches


@pytest.mark.parametrize("label", ["1", "ID", "All", "=", "11"])
@pytest.mark.parametrize("face, ink", [((250, 250, 250), (0, 0, 0)), ((0, 120, 255), (255, 255, 255))])
def test_a_short_label_is_found_on_a_small_button(label, face, ink):
    picture = blank((36, 33, 32))
    cv2.rectangle(picture, (41, 32), (54 + advance(label, 13), 53), face, cv2.FILLED)
    box = write(picture, label, (48, 48), 13, ink)
    assert [box.contains(match.rect.centre) for match in sought(picture, label)] == [True]


@pytest.mark.parametrize("label", "08BD")
def test_a_large_bold_character_is_no_button(label):
    assert sought(showing(label, at=(48, 70), size=56, face=BOLD), label)


@pytest.mark.parametrize("label", ["Browse", "View", "Basic"])
def test_letters_that_look_like_a_cursor_are_kept(label):
    """Drawn by Chromium and GTK 4: small letters that touch, and a bold B that is all but a block."""
    assert sought(cv2.imread(str(FIXTURES / "texts" / f"{label}.png")), label)


def program():
    """A window with a menu bar, some lines and a row of keys, and where each text lies."""
    picture, boxes = blank((244, 244, 244), (640, 300)), {}
    for label, x in (("File", 10), ("Edit", 52), ("Save As...", 96)):
        boxes[label] = write(picture, label, (x, 20), 13)
    boxes["line"] = write(picture, "Unsaved changes: 17 items, 3.5 MB", (10, 70), 14)
    write(picture, "Your order has been", (10, 110), 14)
    write(picture, "placed and paid", (10, 127), 14)
    for place, key in enumerate(KEYS):
        cv2.rectangle(picture, (10 + 64 * place, 170), (64 + 64 * place, 206), (170, 170, 170))
        boxes[key] = write(picture, key, (32 + 64 * place, 193), 15)
    return picture, boxes


@pytest.fixture(scope="module")
def find():
    readers, watcher = Readers(), Watcher()
    watcher.show(program()[0])
    return lambda text, within=None: watcher.value(readers.search(text, every=True), rect=within)


@pytest.mark.parametrize("label", [*KEYS, "File", "Edit", "Save As..."])
def test_a_label_is_found_exactly_and_tightly(find, label):
    (match,) = [match for match in find(label).matches if match.exact]
    assert program()[1][label].grown(2).encloses(match.rect)


def test_a_word_inside_a_line(find):
    (match,) = find("CHANGES").matches
    start = 10 + advance("Unsaved ", 14)
    assert not match.exact
    assert abs(match.rect.x - start) <= 3
    assert abs(match.rect.width - advance("changes", 14)) <= 6


@pytest.mark.parametrize("text", ["unsaved   Changes", "saveas", "Save As\u2026", "has been placed", "3.5"])
def test_case_spacing_and_wrapping_do_not_matter(find, text):
    assert len(find(text).matches) == 1


@pytest.mark.parametrize("text", ["Saved", "item", "5", "FileEdit", "Quit"])
def test_only_whole_words_match(find, text):
    assert find(text).matches == ()


def test_a_near_miss_is_evidence_and_no_match(find):
    found = find("Unsaved charges")
    assert found.matches == ()
    assert program()[1]["line"].grown(2).encloses(found.near[0].rect)


def test_within_limits_the_search_and_cuts_no_word_short(find):
    assert find("File", Rect(0, 40, 640, 200)).matches == ()
    rest = Rect(10 + advance("Un", 14), 50, 200, 30)
    assert Watcher().value(Readers().search("saved"), program()[0], rest).matches == ()


def test_lines_are_labels_in_reading_order():
    lines = Watcher().value(Readers().lines(), program()[0], Rect(0, 0, 640, 90))
    assert [line.text for line in lines] == [
        "File",
        "Edit",
        "Save As...",
        "Unsaved changes: 17 items, 3.5 MB",
    ]


def test_answers_on_the_tick_while_something_else_moves():
    readers, watcher, (picture, _) = Readers(), Watcher(), program()
    present, absent = readers.search("Edit"), readers.search("Order placed")
    watcher.value(present, picture)
    watcher.value(absent)
    watcher.works = 0
    for step in range(6):
        spinning = cv2.ellipse(picture.copy(), (500, 60), (8, 8), 60 * step, 0, 200, (0, 0, 0), 2)
        assert len(watcher.value(present, spinning if step % 2 else noisy(spinning, step)).matches) == 1
        assert watcher.value(absent).matches == ()
    assert watcher.works == 0


def test_a_last_word_that_is_typed_after_a_wide_space_completes_the_phrase():
    watcher, search, picture = Watcher(), Readers().search("total due 15"), blank()
    end = write(picture, "total due").right
    assert watcher.value(search, picture).matches == ()
    write(picture, "15", at=(end + 15, 48))
    assert len(watcher.value(search, picture.copy()).matches) == 1


def test_a_found_word_that_grows_or_goes_is_no_longer_found():
    watcher, search, picture = Watcher(), Readers().search("Save"), blank()
    write(picture, "Save")
    assert len(watcher.value(search, picture).matches) == 1
    longer = blank()
    write(longer, "Saved")
    assert watcher.value(search, longer).matches == ()
    assert len(watcher.value(search, picture).matches) == 1
    assert watcher.value(search, blank()).matches == ()


def test_every_place_includes_one_that_appeared_later():
    watcher, search, picture = Watcher(), Readers().search("OK", every=True), blank()
    write(picture, "OK")
    assert len(watcher.value(search, picture).matches) == 1
    write(picture, "OK", (180, 70))
    assert len(watcher.value(search, picture).matches) == 2


def test_nothing_to_look_for_is_refused():
    with pytest.raises(TercetError, match="1 to 500 characters"):
        Readers().search("  ")


def controls_in_a_row():
    """Drawn by Chromium: a check box, a radio button, a list and a field, with a button just above."""
    return cv2.imread(str(FIXTURES / "texts" / "row.png"))


@pytest.mark.parametrize("change", [Rect(150, 8, 100, 38), Rect(2, 47, 16, 16), Rect(200, 30, 40, 14)])
def test_a_change_that_grazes_a_row_of_controls_loses_none_of_its_labels(change):
    readers, watcher, picture = Readers(), Watcher(), controls_in_a_row()
    searches = [readers.search(label, every=True) for label in ("Remember me", "Express", "Small", "Name")]
    for _ in range(3):
        assert [len(watcher.value(search, picture).matches) for search in searches] == [1] * 4
        picture = picture.copy()
        picture[change.slices] ^= 0x30
