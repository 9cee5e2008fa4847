"""Makes secrets from a seed, and searches outputs for their parts."""

import json
import random
import re
import string

from tests.recording.stories import all_text

PART = 7  # characters; so long that no output holds one by chance
_NO_TEXT = re.compile(r"base64,[\w+/=]+|\d\.\d{7,}")  # pictures, and computed fractions


def letters(rng, count):
    return "".join(rng.choices("abcdefhkmnprstuvwxz", k=count)).capitalize()


SHAPES = {
    "a word": lambda rng: letters(rng, 11),
    "clipped by its field": lambda rng: letters(rng, 64),
    "with a tab at its end": lambda rng: letters(rng, 10) + "\t",
    "a number": lambda rng: "00" + "".join(rng.choices(string.digits[1:], k=8)),
    "with quotes": lambda rng: f"{letters(rng, 7)}\"\\{letters(rng, 7)}'é",
    "several words": lambda rng: " ".join(letters(rng, 7) for _ in range(3)),
}


def secret_of(shape, seed):
    return SHAPES[shape](random.Random(f"{shape} {seed}"))


def literal(text):
    """As an expression writes it."""
    return '"' + re.sub(r'([\\"])', r"\\\1", text.strip()) + '"'


def leaks(secret, outputs):
    """The names of the outputs that hold a part of the secret, each with the text around that part."""
    spellings = {secret.strip(), json.dumps(secret.strip())[1:-1]}
    parts = {each[at : at + PART] for each in spellings for at in range(len(each) - PART + 1)}
    pattern = re.compile("|".join(map(re.escape, sorted(parts))), re.IGNORECASE)
    texts = {name: _NO_TEXT.sub("", str(text)) for name, text in outputs.items()}
    found = {name: pattern.search(text) for name, text in texts.items()}
    return {name: texts[name][max(0, at.start() - 120) : at.end() + 40] for name, at in found.items() if at}


def files_in(folder):
    """The name and the content of each file."""
    return {
        path.name: f"{path.relative_to(folder)} "
        + (all_text(path) if path.suffix == ".tercet" else path.read_bytes()).decode(errors="ignore")
        for path in folder.rglob("*")
        if path.is_file()
    }
