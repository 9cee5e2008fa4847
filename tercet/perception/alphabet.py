"""The characters that the screen-text network reads, as a base shape with accents.

Letters that look the same in Latin, Cyrillic and Greek share one shape, because no reader can tell them
apart. The other letters of a word then decide its script.
"""

import functools
import string
import unicodedata

# Each shape, followed by the characters that are drawn the same way.
_LOOK_ALIKES = (
    "AАΑ BВΒ CС EЕΕ HНΗ IІΙ JЈ KКΚ MМΜ NΝ OОΟ PРΡ SЅ TТΤ XХΧ YΥ ZΖ aа cс eе iі jј oоο pр sѕ xх yу "
    "ГΓ ПΠ ФΦ кκ ĐÐ μµ əә ƏӘ -−‐‑ '’‘′ \"“”″ ,‚ °º"
)
_SHAPE_OF = {twin: group[0] for group in _LOOK_ALIKES.split() for twin in group[1:]}
_TWINS = {group[0]: group for group in _LOOK_ALIKES.split()}
# Many fonts draw the characters of each group alike, so hesitating within a group is not a doubt.
CONFUSABLE = ("Il|", "O0", "-–—", ".·•")

_LATIN = (
    "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿþðßāăąćĉċčďđēĕėęěĝğġģĥħĩīĭįıĵķĺļľłńņňŋōŏőœŕŗřśŝşšţťũūŭůűųŵŷźżžșțəơư"
    "ạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹẁẃẅǎǐǒǔ"
)
_CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяђѓєѕіїјљњћќўџґәғқңөұүһ"
_GREEK = "αβγδεζηθικλμνξοπρςστυφχψωάέήίόύώϊϋ"
_SYMBOLS = "−‐‑–—’‘′“”″‚„«»‹›¡¿·•°ºª§¶©®™±×÷≤≥≠≈√∞µ²³½¼¾€£¥¢₹₽₩₺₴₫←→↑↓İΐ"
_LETTERS = _LATIN + _CYRILLIC + _GREEK
CHARACTERS = "".join(
    dict.fromkeys(
        " " + string.digits + string.ascii_letters + string.punctuation + _SYMBOLS + _LETTERS
        + "".join(letter.upper() for letter in _LETTERS if len(letter.upper()) == 1)
    )
)  # fmt: skip


@functools.cache
def split(char: str) -> tuple[str, str]:
    """The base shape of a character and its combining accents."""
    # "≠" and "й" are shapes of their own, although Unicode can decompose them.
    parts = char if char in "≠йЙ" else unicodedata.normalize("NFD", char)
    return _SHAPE_OF.get(parts[:1], parts[:1]), parts[1:]


SHAPES = ("", *dict.fromkeys(split(char)[0] for char in CHARACTERS))  # the first is the blank of CTC
ACCENTS = tuple(dict.fromkeys(split(char)[1] for char in CHARACTERS))


@functools.cache
def alike(char: str) -> frozenset[str]:
    """`char` and the characters that are CONFUSABLE with it. A space is confusable with nothing at all."""
    return frozenset(next((group for group in (("", " "), *CONFUSABLE) if char in tuple(group)), [char]))


def skeleton(text: str) -> str:
    """`text` with each look-alike replaced by its shape, so that texts which look the same compare equal."""
    return "".join(unicodedata.normalize("NFC", "".join(split(char))) for char in text)


@functools.cache
def script(char: str) -> str:
    """The first word of a letter's Unicode name, such as "LATIN", or "" if it is not a letter."""
    return unicodedata.name(char, " ").split(" ")[0] if char.isalpha() else ""


@functools.cache
def spellings(char: str) -> dict[str, str]:
    """For each script that has a letter which looks like `char`, that letter."""
    shape, accents = split(char)
    twins = (unicodedata.normalize("NFC", twin + accents) for twin in reversed(_TWINS.get(shape, shape)))
    return {script(twin): twin for twin in twins if len(twin) == 1 and twin in CHARACTERS and twin.isalpha()}
