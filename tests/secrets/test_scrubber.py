"""What the scrubber hides, what it leaves alone, and what it costs."""

import random
import sys

import pytest

import tercet
from tercet.core.secrets import Secrets
from tests.panel import Panel, lights
from tests.secrets.planting import PART, SHAPES, leaks, letters, literal, secret_of


def scrubber(*texts):
    secrets = Secrets()
    secrets.add(texts)
    return secrets


@pytest.mark.parametrize("shape", SHAPES)
def test_any_part_that_a_screen_shows_is_hidden(shape):
    for seed in range(30):
        rng, secret = random.Random(seed), secret_of(shape, seed)
        start = rng.randrange(len(secret.strip()) - PART + 1)
        part = rng.choice([str, str.upper])(secret[start : rng.randint(start + PART, len(secret))])
        event = {
            "after": {
                "field": part,
                "line": f"Hello {part}!",
                "number": int(part) if part.isdecimal() else 1,
            },
            "because": f"the program says {part!r}",
            "title": f"{part} - Editor",
            "expect": f"field == {literal(part)} or text_present({literal(secret)})",
            "step": f"enter {secret}",
        }
        for secrets in (scrubber(secret), scrubber(secret).for_recording()):
            for key, value in event.items():
                assert leaks(secret, secrets.scrub({key: value})) == {}, (seed, key)


@pytest.mark.parametrize("secret", ["password1", "admin123", "a", "1", "count", "confirmed", "0.25", "enter"])
def test_what_only_resembles_a_secret_stays(secret):
    event = {
        "outcome": "confirmed",
        "step": "type the password of Admin",
        "expect": 'count == @count + 2 and text_present("Password") and fill > 0.5',
        "actions": [{"kind": "press", "keys": ["enter"]}, {"target": {"text": "Admin", "at": [1, 1]}}],
        "because": "a window covered 'Admin' for 1 s",
        "after": {"count": 12, "saved": True, "fill": 0.7512345678901234},
        "number": 1,
        "hold": 0.25,
    }
    assert scrubber(secret).scrub(event) == event


def test_words_given_in_clear_uncover_no_whole_secret():
    secrets = scrubber("blue horse", "horse shoe")
    given = {"params": {"a": "blue sky", "b": "horse race", "c": "shoe lace"}}
    assert secrets.scrub(given) == given
    assert secrets.reading("blue horse shoe") == "•••"
    assert secrets.reading("horse race") == "horse race"


def calls_in(work):
    count = 0

    def profile(frame, event, argument):
        nonlocal count
        count += 1

    sys.setprofile(profile)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


def test_a_row_costs_no_more_after_a_thousand_secrets(tmp_path):
    rng, panel = random.Random(0), Panel(x=lights("a"))
    typed = {"type": {"text": "$word", "secret": True}}
    with panel.attach(record=tmp_path) as runtime:

        def row():
            panel.lit.clear()
            step = {"do": [typed, {"press": "x"}], "expect": 'a and $word != ""'}
            assert runtime.run([step], {"word": "pin-" + letters(rng, 8).replace("x", "y")}).status == "done"

        row()
        early = calls_in(row)
        others = [tercet.type("pin-" + letters(rng, 8), secret=True) for _ in range(1000)]
        runtime.pursue(tercet.Subgoal(do=others, ensure="level >= 0"))
        row()
        assert calls_in(row) < 1.1 * early
