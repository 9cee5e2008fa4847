"""The page: its lines and words, what it reads again, and that its memory never changes a value."""

import cv2
import numpy as np
import pytest

from tercet.core.geometry import Rect
from tercet.core.images import as_bgra
from tercet.perception.lines import find_lines, update_lines
from tercet.perception.paddle import Paddle
from tercet.perception.recogniser import Recogniser
from tercet.sensors.readers import Readers
from tests.perception.scenes import BOLD, MONO, SANS, SERIF, Watcher, blank, scenery, showing, write

WORDS = ["Saved", "Save", "Unsaved", "order", "17", "-45.10", "Köln", "paid", "I", "total due", "OK", "3.5"]
PHRASES = ["Saved", "Save", "45.10", "order 17", "OK", "total due 17", "Köln paid"]


def label(picture, text, x, y, *style, **more):
    """Drawing on a small part is much quicker."""
    left, top = max(x - 4, 0), max(y - 16, 0)
    write(picture[top : y + 8, left : x + 120], text, (x - left, y - top), *style, **more)


def table(rows=30, first=0):
    picture = blank(size=(900, 24 * rows))
    for row in range(rows):
        cv2.line(picture, (0, 24 * row), (900, 24 * row), (200, 200, 200))
        for column, text in enumerate([f"Order {first + row}", f"{7 * (first + row)}.50 due"]):
            label(picture, text, 10 + 300 * column, 24 * row + 17, 13)
    return picture


@pytest.fixture
def crops(monkeypatch):
    """The crops that the network is given."""
    given, read = [], Recogniser.read
    monkeypatch.setattr(Recogniser, "read", lambda self, crops: given.extend(crops) or read(self, crops))
    return given


def test_a_line_has_its_words_with_their_boxes():
    picture = blank()
    boxes = [write(picture, word, (x, 48)) for word, x in (("Total", 20), ("due", 63), ("today", 97))]
    (line,) = Watcher().value(Readers().lines(), picture)
    assert [word.text for word in line.words] == ["Total", "due", "today"]
    for word, box in zip(line.words, boxes, strict=True):
        assert box.grown(2).encloses(word.rect) and word.rect.grown(2).encloses(box)


def test_only_what_changed_is_read_again_and_only_once_for_all(crops):
    readers, watcher, picture = Readers(), Watcher(), table()
    toast, lines = readers.search("Order placed"), readers.lines()
    assert watcher.value(toast, picture).matches == ()
    crops.clear()
    box = write(picture, "Order placed", (600, 281), 13)
    assert box.grown(2).encloses(watcher.value(toast, picture).matches[0].rect)
    assert {"Order 3", "Order placed"} <= {line.text for line in watcher.value(lines)}
    assert len(crops) == 1
    assert watcher.value(toast, table()).matches == ()


def test_what_only_scrolled_is_not_read_again(crops):
    readers, watcher = Readers(), Watcher()
    watcher.value(readers.lines(), table())
    crops.clear()
    (match,) = watcher.value(readers.search("Order 12"), table(first=5)).matches
    assert 24 * 7 < match.rect.y < 24 * 8
    assert len(crops) == 5 * 2


def test_a_line_reads_the_same_alone_and_in_a_batch():
    pictures = [scenery(1)[:30], *(showing(word, size=9 + at)[30:56] for at, word in enumerate(WORDS))]
    read = Recogniser().read
    assert read(pictures) == [read([picture])[0] for picture in pictures]


def test_the_detector_sees_only_what_is_not_plain(monkeypatch):
    seen, textness = [], Paddle.textness
    monkeypatch.setattr(Paddle, "textness", lambda self, part: seen.append(part) or textness(self, part))
    picture, watcher, readers = table(), Watcher(), Readers()
    watcher.value(readers.lines(), picture)
    assert seen == []
    grain = np.random.default_rng(0).integers(-45, 45, (120, 260, 1))
    picture[100:220, 600:860] = (scenery(0, (260, 120)) + grain).clip(0, 255)
    write(picture, "Summer sale", (630, 170), 24, (255, 255, 255), BOLD)
    assert watcher.value(readers.search("Summer sale"), picture).matches
    assert 0 < sum(part.shape[0] * part.shape[1] for part in seen) < 2 * 260 * 120


def edited(picture, chance):
    """After one random step: a word comes or goes, a frame or a popup is drawn, or it scrolls."""
    picture, step = picture.copy(), chance.integers(8)
    x, y = int(chance.integers(0, 13)) * 40 + int(chance.integers(9)), int(chance.integers(1, 17)) * 22
    if step == 0:
        return np.roll(picture, -int(chance.integers(1, 60)), axis=0)
    if step <= 2:
        shade = int(chance.choice([255, 255, 225]))
        picture[y - 16 : y + 6, x : x + chance.integers(4, 70)] = shade
    elif step == 3:
        cv2.rectangle(picture, (x, y - 17), (x + int(chance.integers(20, 120)), y + 6), (120, 120, 120))
    else:
        face = chance.choice([SANS, MONO, SERIF])
        label(picture, chance.choice(WORDS), x, y, int(chance.choice([12, 14])), face=face)
    return picture


def meaning(value):
    return value.why if hasattr(value, "why") else getattr(value, "matches", value)


@pytest.mark.parametrize("seed", range(2))
def test_a_reader_that_has_seen_earlier_frames_agrees_with_a_new_one(seed):
    chance, picture = np.random.default_rng(seed), blank(size=(640, 400))
    for _ in range(50):
        picture = edited(picture, chance)

    def measures(readers):
        searches = [readers.search(phrase, every=every) for every in (True, False) for phrase in PHRASES]
        return [readers.lines(), *searches]

    def values(watcher, measures):
        found = [meaning(watcher.value(measure)) for measure in measures]
        present = [each if isinstance(each, str) else bool(each) for each in found[-len(PHRASES) :]]
        return found[: -len(PHRASES)] + present

    watcher, seasoned = Watcher(), measures(Readers())
    for _ in range(12):
        watcher.show(picture := edited(picture, chance))
        assert values(watcher, seasoned) == values(watcher, measures(Readers()))


@pytest.mark.parametrize("seed", range(3))
def test_lines_that_are_found_around_a_change_are_those_of_the_whole_picture(seed):
    chance, picture = np.random.default_rng(seed), blank(size=(1200, 800))
    layout = find_lines(as_bgra(picture))
    for _ in range(120):
        old, picture = picture, edited(picture, chance)
        layout = update_lines(as_bgra(old), layout, as_bgra(picture))[0]
        assert layout[:2] == find_lines(as_bgra(picture))[:2]


@pytest.mark.parametrize("size", [(1, 1), (1, 40), (40, 1), (7, 3)])
def test_a_tiny_picture_has_no_lines(size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    assert Watcher().value(Readers().search("Save"), noise, Rect(0, 0, *size[::-1])).matches == ()
