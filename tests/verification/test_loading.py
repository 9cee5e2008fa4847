"""The built-in `loading`: words, skeletons and bars, and the things that only look like them."""

import numpy as np
import pytest

import tercet
from tercet.perception.paddle import Paddle
from tercet.verification.loading import loading_word
from tests.panel import Panel
from tests.verification.scenes import PAPER, box, outcome, shop, write


def bars(picture, widths, height=12, colour=222):
    for row, width in enumerate(widths):
        box(picture, 20, 60 + row * (height + 10), width, height, colour)
    return picture


def progress(picture, filled):
    return box(box(picture, 20, 100, 240, 14, 215), 20, 100, int(filled), 14, (220, 110, 20))


SIGNS = {
    "word": lambda p, t: write(p, "Loading"),
    "pale word": lambda p, t: write(p, "Please wait", ink=150),
    "any word with dots": lambda p, t: write(p, "Reticulating splines..."),
    "skeleton": lambda p, t: bars(p, [220, 140, 180]),
    "skeleton of two equal lines": lambda p, t: bars(p, [200, 200]),
    "dark skeleton": lambda p, t: bars(p, [220, 140, 180], colour=140),
    "skeleton on a card": lambda p, t: bars(box(p, 10, 50, 250, 90, 255), [220, 140, 180], colour=235),
    "bar that steps twice a second": lambda p, t: progress(p, 30 * int(t * 2)),
    "bar that steps once a second": lambda p, t: progress(p, 50 * int(t)),
    "slow bar": lambda p, t: progress(p, 60 * int(t / 1.4)),
    "uneven bar": lambda p, t: progress(p, 40 * sum(t > step for step in (0.2, 0.9, 1.4, 2.5))),
}


@pytest.mark.parametrize("name", SIGNS)
def test_nothing_is_refuted_while_the_program_says_that_it_is_loading(name):
    def scene(t):
        return SIGNS[name](shop(), t) if 0 < t < 3.2 else shop(t > 0)

    assert outcome(scene, seconds=4.5) == "confirmed"


def test_a_value_shown_while_saving_is_not_yet_confirmed():
    assert outcome(lambda t: write(shop(True), "Saving...") if 0 < t < 1.6 else shop()) == "refuted"


def test_a_word_that_never_goes_is_named_in_the_reason():
    assert outcome(lambda t: write(shop(), "Loading") if t > 0 else shop()) == "loading"


def test_a_word_that_was_there_before_is_not_loading():
    assert outcome(lambda t: write(write(shop(), "Loading dock"), "7" * (t > 0), y=124)) == "refuted"


def test_the_echo_of_a_typed_word_is_not_loading():
    class Field(Panel):
        def grab(self):
            return write(shop(), "".join(self.presses))

    with Field().attach() as runtime:
        assert runtime.act(tercet.type("Processing"), "reacted").outcome == "confirmed"


def test_a_bar_that_has_stopped_is_not_loading():
    assert outcome(lambda t: progress(shop(), 30 * min(3, int(t * 2))) if t > 0 else shop()) == "refuted"


def test_a_word_in_a_log_is_over_once_the_next_line_comes():
    def scene(t):
        return write(write(shop(t > 1), "Processing..." * (t > 0)), "added one item" * (t > 1), y=120)

    assert outcome(scene) == "confirmed"


def article(lamp, scrolled=0, heading="Teas of the world"):
    """A page full of text."""
    page = np.full((1400, 960, 3), PAPER, np.uint8)
    for row in range(60):
        for column in range(2):
            text = f"Lot {row * 7 + column} is a fine leaf from a high garden" if row != 12 else heading
            write(page[:, 320 * column : 320 * (column + 1)], text, y=10 + 22 * row)
    return np.vstack([np.hstack([shop(lamp)[:40]] * 3), page[scrolled : scrolled + 600]])


def bare():
    return box(article(False), 0, 40, 960, 600, PAPER)


def dimmed_under(picture, text):
    return write(box(picture // 2, 640, 200, 200, 90, PAPER)[:, 640:], text, 40, 230).base


@pytest.mark.parametrize("lit", [False, True])
@pytest.mark.parametrize(
    "scene",
    [
        lambda lit: (bare(), np.hstack([article(lit)[:, :640], write(article(lit)[:, 640:], "Loading")])),
        lambda lit: (article(False), dimmed_under(article(lit), "Reticulating splines...")),
    ],
    ids=["beside a new page", "over a dimmed page"],
)
def test_a_loading_word_is_found_among_much_text(scene, lit):
    before, after = scene(lit)
    after[10:30, 10:30] = shop(lit)[10:30, 10:30]
    assert outcome(lambda t: after if t > 0 else before, fps=5) == "loading"


def test_a_new_page_full_of_text_needs_no_second_reader(monkeypatch):
    monkeypatch.setattr(Paddle, "read", lambda *arguments: pytest.fail("PP-OCR was asked"))
    before, after = bare(), article(True)
    assert outcome(lambda t: after if t > 0 else before, seconds=1) == "confirmed"


def test_a_loading_word_that_only_scrolled_is_not_loading():
    before, after = article(False, 0, "Loading dock"), article(False, 75, "Loading dock")
    assert outcome(lambda t: after if t > 0 else before, seconds=3, fps=5) == "refuted"


def fields(picture):
    for row in range(3):
        box(box(picture, 20, 60 + 30 * row, 200, 22, 200), 21, 61 + 30 * row, 198, 20, 255)
    return picture


def menu(picture):
    for row, item in enumerate(["Open...", "Encoding...", "Line spacing...", "Print...", "Quit"]):
        write(picture, item, y=50 + 28 * row)
    return picture


def board(picture):
    for column in range(4):
        box(picture, 20 + 60 * column, 80, 50, 50, 220)
    return picture


def meters(picture):
    for row, name in enumerate(["Disk", "Memory", "Network"]):
        box(write(picture, name, y=45 + 45 * row), 20, 70 + 45 * row, 240, 12, 222)
    return picture


def buttons(picture):
    for row, name in enumerate(["Archive", "Delete", "Move"]):
        write(box(picture, 20, 60 + 34 * row, 150, 26, PAPER - 25), name, 30, 63 + 34 * row)
    return picture


@pytest.mark.parametrize("draw", [fields, menu, board, meters, buttons])
def test_ordinary_content_is_not_loading(draw):
    assert outcome(lambda t: draw(shop(True)) if t > 0 else shop(), seconds=2) == "confirmed"


@pytest.mark.parametrize(
    "line",
    [
        "Loading...",
        "Loadin...",
        "Uploading 3 of 7",
        "Saving…",
        "Wird geladen",
        "加载中",
        "Please wait while we place your order, this can take a few seconds",
    ],
)
def test_loading_words(line):
    assert loading_word(line)


@pytest.mark.parametrize(
    "line",
    [
        "Billing",
        "Loading complete",
        "Login...",
        "Saved",
        "Savings account",
        "Processing... done",
        "Our drivers take care when loading and unloading your goods",
    ],
)
def test_other_words(line):
    assert loading_word(line) is None
