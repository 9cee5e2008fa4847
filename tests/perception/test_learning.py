"""One region over many frames: what it has seen changes how soon a value comes, never the value."""

import json
import subprocess

import cv2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tercet.perception.recogniser import Recogniser
from tercet.sensors.measure import Undefined, Work
from tests.perception.scenes import (
    BOLD,
    MONO,
    RECT,
    SANS,
    SERIF,
    Watcher,
    advance,
    blank,
    counter,
    hud,
    noisy,
    number,
    scenery,
    showing,
)


def seasoned(draw, seen=("1234", "5678", "9012"), **arguments):
    watcher, measure = Watcher(), counter(**arguments)
    assert [watcher.value(measure, draw(shown), RECT) for shown in seen] == [int(shown) for shown in seen]
    watcher.works = 0
    return watcher, measure


def test_a_known_counter_is_read_on_the_tick():
    watcher, measure = seasoned(lambda shown: hud(blank(), shown))
    values = [7, 10, 405, 9999, 86420, 3]
    assert [watcher.value(measure, hud(blank(), str(value)), RECT) for value in values] == values
    assert watcher.works == 0


def test_a_known_counter_is_read_on_the_tick_over_a_moving_scene():
    watcher, measure = seasoned(lambda shown: hud(scenery(int(shown)), shown))
    values = list(range(380, 400))
    assert [watcher.value(measure, hud(scenery(value), str(value)), RECT) for value in values] == values
    assert watcher.works <= 3


@pytest.mark.parametrize(("face", "size"), [(SANS, 10), (BOLD, 11), (MONO, 11), (SERIF, 12)])
def test_an_unseen_digit_never_matches_a_seen_one(face, size):
    watcher, measure = Watcher(), counter()
    for digit in "8306952714":
        assert watcher.value(measure, showing(digit, face=face, size=size), RECT) == int(digit)


def test_known_glyphs_need_no_network(monkeypatch):
    watcher, measure = seasoned(lambda shown: hud(blank(), shown))
    monkeypatch.setattr(Recogniser, "read", lambda *_: pytest.fail("the network was run"))
    assert [watcher.value(measure, hud(blank(), shown), RECT) for shown in ("8642", "975")] == [8642, 975]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(st.tuples(st.integers(-120, 1200), st.sampled_from([None, None, 55, 62, 69, 76])), max_size=8)
)
def test_a_reader_that_has_seen_other_pictures_agrees_with_a_new_one(steps):
    watcher, measure = seasoned(showing)
    for value, cover in steps:
        picture = showing(f"{value:,}")
        if cover:
            picture[20:70, cover:] = 70
        assert watcher.value(measure, picture, RECT) == number(picture)


def test_a_long_count_is_right_throughout_and_mostly_on_the_tick():
    watcher, measure = Watcher(), counter()
    values = [*range(-20, 130), *range(990, 1020), 5]
    assert [watcher.value(measure, showing(f"Gold: {value:,}"), RECT) for value in values] == values
    assert watcher.works < len(values) / 3


def test_known_glyphs_do_not_excuse_a_cover_or_a_cut():
    watcher, measure = seasoned(showing)
    covered = showing("1234")
    covered[20:70, 48 + advance("12") :] = 70
    assert isinstance(watcher.value(measure, covered, RECT), Undefined)
    cut = showing("1234", at=(RECT.right - advance("12"), 48))
    assert isinstance(watcher.value(measure, cut, RECT), Undefined)
    assert isinstance(watcher.value(measure, showing("1   4"), RECT), Undefined)


def test_noise_neither_changes_the_value_nor_costs_a_reading():
    watcher, measure = Watcher(), counter()
    assert {watcher.value(measure, noisy(showing("368", size=11), seed), RECT) for seed in range(20)} == {368}
    assert watcher.works == 1
    assert watcher.value(measure, noisy(showing("388", size=11), 0), RECT) == 388


def test_h264_gives_the_same_values(tmp_path):
    values = [value for value in (58, 59, 60, 68) for _ in range(8)]
    raw = b"".join(
        showing(str(value), paper=(253, 110, 13), ink=(255,) * 3, size=12).tobytes() for value in values
    )
    source = ["-f", "rawvideo", "-pix_fmt", "bgr24", "-s", "260x90", "-i", "-"]
    target = ["-c:v", "libx264", "-crf", "23", "-pix_fmt", "yuv420p", "-threads", "1", tmp_path / "count.mp4"]
    subprocess.run(["ffmpeg", "-v", "error", *source, *target], input=raw, check=True)
    video, watcher, measure = cv2.VideoCapture(str(tmp_path / "count.mp4")), Watcher(), counter()
    assert [watcher.value(measure, video.read()[1], RECT) for _ in values] == values
    assert watcher.works <= 6


def test_work_changes_nothing_until_it_is_taken_up():
    measure, watcher = counter(), Watcher()
    watcher.show(showing("42"))
    before, work = measure.state(), measure.measure(watcher.frame, RECT)
    assert isinstance(work, Work)
    result = work.run()
    assert measure.state() == before
    assert work.then(result) == 42
    assert measure.state() != before


def test_learned_glyphs_survive_json():
    _, first = seasoned(lambda shown: hud(blank(), shown))
    measure, watcher = counter(), Watcher()
    measure.restore(json.loads(json.dumps(first.state())))
    assert measure.state() == first.state()
    assert [watcher.value(measure, hud(blank(), shown), RECT) for shown in ("907", "55555")] == [907, 55555]
    assert watcher.works == 0
