"""What the training lines say: interface messages in many languages, numbers, code and random strings."""

# ruff: noqa: SIM905
import gettext
import re
import string
import unicodedata
from pathlib import Path
from random import Random

from tercet.perception.alphabet import CHARACTERS, script

LOCALES = Path("/usr/share/locale")
CATALOGUES = ("gtk30", "gtk30-properties", "glib20", "iso_3166-1", "iso_3166-2", "shared-mime-info")
# Languages, repeated to give them more weight.
LATIN = "de fr es pt it nl pl cs sk hu ro tr sv da nb fi is lt lv et hr sl ca vi vi vi vi vi vi az eo".split()
OTHER = "ru ru ru ru uk uk bg sr be mk kk el el el el el".split()
FOREIGN = "zh_CN zh_CN zh_TW ja ja ja ko ko ko ar fa he th hi bn ta te ka hy kn ml gu am km my si pa".split()
_KNOWN = frozenset(CHARACTERS)
_BY_SCRIPT = {
    name: [char for char in CHARACTERS if script(char) == name and char.islower()]
    for name in ("LATIN", "CYRILLIC", "GREEK")
}
# The commoner accents of European names, each group after its plain letter.
_TWINS = "aàáâãäåæąăäåáå cççčć dďđð eèéêëęěėē gğ iíìîïıī lłłľ nñńň oóòôõöøőöø rř sšśşșß tťț uúùûüůűūü yý zžźż"
_ACCENTED = {twins[0]: twins[1:] for twins in _TWINS.split()}
_TONED = {"a": "âấầẩẫậăắằẳẵặảạã", "e": "êếềểễệẻẽẹ", "o": "ôốồổỗộơớờởỡợỏọ", "u": "ưứừửữựủũụ"}
_SYMBOLS = [char for char in CHARACTERS if not char.isalnum() and char != " "] + list("²³½¼¾µ")
_LABELLED = (
    "Score: {}", "{} {w}", "x{}", "{W}: {}", "({})", "{W} {}", "{U} {}", "#{}", "{W} ({})", "{} px", "{}px",
    "{} ms", "{} kg", "{} MB", "{}°C", "{} €", "£{}", "${}", "${}", "€{}", "+{}", "{}x", "{}%", "{}%", "{}%",
    "{} %", "{}K", "{}k", "{}M", "{}B", "Lv. {}", "×{}", "¥{}", "{}s", "[{}]", "{U}:{}", "{w}={}", "-${}",
    "{}°", "{} ₽", "₹{}",
)  # fmt: skip
_CODE = (
    "{w}_{w}", "{w}.{x}", "{W}{W}", "{w}{W}()", "/{w}/{w}", "{w}@{w}.com", "https://{w}.org", "{w}-{w}",
    "--{w}", "C:\\{W}\\", "<{w}>", "{w}[{n}]", "{w} = {n};", "{{{w}}}", '"{w}"', "'{w}'", "“{W}”", "{w}’s",
    "{W} | {W}", "{U}-{n}", "{W} & {W}", "{W}...", "{W}…", "Ctrl+{c}", "{W} – {w}", "{w}—{w}", "{W} › {W}",
    "{W} · {w}", "{W}*", "{W}:", "{W}!", "{W}?", "~/{w}$", "{w}_{n}.{x}", "{c}{n}", "{c}{c}{n}{c}", "{w}^",
    "{w}|", "`{w}`", "«{W}»", "{W}, {w}.", "v{n}.{n}", "{W} > {W}", "• {W}", "({w})", "{W}/{W}", "{w}; {w}",
    "-rw-r--r--", "{W}{W}s", "{c} {c}{c} {n}", "{w} {c} {W}", "{w} | {w}", "{n} {w} {n}", "{U}_{U}",
    "{w}-{w}-{n}", ".{w}-{x}", "{n}.{n}.{n}.{n}", "1{n}.1{n}.1", "{c})", "({c})", "{W} II", "{W} IV",
    "{W} = {n}^", "{W} |", "{c}{n}{c}{n}{c}", "{n}{c}{c}{n}", '{w} "{W}" {w}', '{W} "{w}" {W}',
    "{w} '{W}' {w}", "{W} ({w}) {w}", '{w}="{w}"',
)  # fmt: skip
_SUFFIXES = "txt csv png jpg pdf py js html json xml zip svg odt log".split()


class Texts:
    def __init__(self) -> None:
        self._messages = {language: _messages(language) for language in {*LATIN, *OTHER, *FOREIGN}}
        self._english = _messages("de", originals=True)
        listed = Path("/usr/share/dict/american-english").read_text(encoding="utf-8").split()
        self._words = [word for word in listed if word.isalpha() and len(word) < 10]
        self._common = [word for words in self._english for word in words if word.isalpha() and len(word) < 9]
        self._short = [word for word in self._common if len(word) < 5]
        self._menu = [word for word in self._common if word[0] in "FTEIOQLPfteioqlp"]
        self._thin = [word for word in self._words if len(word) < 7 and re.search("fi|fl|[ilftrjI]{2}", word)]

    def line(self, rng: Random, characters: frozenset[str], numbers: float = 0.27) -> str:
        """A line that uses only `characters`. `numbers` is the share of lines that are mainly a number."""
        for _ in range(20):
            text = self.number(rng) if rng.random() < numbers else self._words_line(rng)
            text = " ".join(text.replace("…", "...").split())
            text = text if "a" in characters else text.upper()
            if text and characters.issuperset(text):
                return text
        return _digits(rng)

    def foreign(self, rng: Random) -> str:
        text = _excerpt(rng, rng.choice(self._messages[rng.choice(FOREIGN)] or self._messages["ja"]))[:10]
        if any(unicodedata.bidirectional(char) in ("R", "AL") for char in text):
            return "".join(char for char in text if char == " " or char not in _KNOWN).strip() or "שלום"
        return f"{text[:5]} {rng.choice([_digits(rng), self._word(rng)])}" if rng.random() < 0.25 else text

    def number(self, rng: Random) -> str:
        digits, style = _digits(rng), rng.random()
        if style < 0.15:
            digits = f"{int(digits):,}".replace(",", rng.choice(",,,,.  '"))
        elif style < 0.33:
            point, group = rng.choice([".,", ".,", ".,", ",.", ", "])
            whole = f"{int(digits[:5]):,}".replace(",", rng.choice([group, ""]))
            digits = whole + point + "".join(rng.choices("0001234556789", k=rng.choice([1, 1, 2, 2, 3])))
        elif style < 0.42:
            joint = rng.choice(["/", "/", ":", ":", "-", ".", " / ", " ", ", ", " - "])
            return joint.join(
                f"{rng.randrange(100):0{rng.choice([1, 2])}}" for _ in range(rng.choice([2, 2, 3]))
            )
        digits = (rng.choice("--−") if rng.random() < 0.18 else "") + digits
        return self._fill(rng, rng.choice(_LABELLED), digits) if rng.random() < 0.3 else digits

    def _words_line(self, rng: Random) -> str:
        if rng.random() < 0.05:  # spaces between single characters, which resemble a wide letter spacing
            pools = [string.ascii_uppercase, string.ascii_uppercase, string.ascii_lowercase, string.digits]
            return " ".join(
                "".join(rng.choices(rng.choice(pools), k=rng.choice([1, 1, 2, 3]))) for _ in range(5)
            )
        kind = rng.random()
        if kind < 0.05:  # the keys of a calculator, and the buttons of a tool bar
            return rng.choice(rng.choice(["+-=×÷%.,*/#?<>()±√=+−", string.ascii_letters]))
        if kind < 0.1:  # narrow spaces and thin letters, which are easily lost
            words = [rng.choice(self._thin if rng.random() < 0.5 else self._short) for _ in range(3)]
            return (
                "".join(
                    word + rng.choice([" "] * 9 + [", ", ". ", ".", "_", " = ", " --", ": "])
                    for word in words[:2]
                )
                + words[2]
            )
        if kind < 0.12:  # a menu, whose first letters are underlined
            return rng.choice(self._menu).title()
        if kind < 0.15:  # two accents on one letter, as in Vietnamese
            word = rng.choice(self._short).lower()
            return (
                re.sub("[aeou]", lambda vowel: rng.choice(_TONED[vowel[0]]), word)
                + " "
                + rng.choice(self._short)
            )
        if kind < 0.21:
            text = _excerpt(rng, rng.choice(self._english))
        elif kind < 0.27:
            text = " ".join(self._word(rng) for _ in range(rng.choice([1, 1, 2])))
        elif kind < 0.4:
            messages = self._messages[rng.choice(LATIN)]
            text = min((_excerpt(rng, rng.choice(messages)) for _ in range(3)), key=str.isascii)
        elif kind < 0.55:  # accents where no language has them, so that they are seen and not guessed
            word = self._word(rng).title() if rng.random() < 0.6 else self._word(rng)
            return "".join(_accented(rng, char, 0.7 if char.isupper() else 0.3) for char in word)
        elif kind < 0.73:
            text = _excerpt(rng, rng.choice(self._messages[rng.choice(OTHER)]))
        elif kind < 0.86:
            return self._fill(rng, rng.choice(_CODE))
        elif kind < 0.92:
            letters = _BY_SCRIPT[rng.choice(["LATIN", "LATIN", "LATIN", "CYRILLIC", "GREEK"])]
            plain = string.ascii_lowercase if letters[0] == "a" else letters
            text = "".join(rng.choice(rng.choice([letters, plain, plain])) for _ in range(rng.randint(3, 7)))
        else:
            pools = [
                string.ascii_letters,
                string.ascii_uppercase,
                string.digits,
                string.punctuation,
                _SYMBOLS,
            ]
            return "".join(rng.choice(rng.choice(pools)) for _ in range(rng.choice([1, 1, 2, 3, 5, 7])))
        return rng.choices([text, text[:1].upper() + text[1:], text.title(), text.upper()], [5, 3, 1, 1.2])[0]

    def _word(self, rng: Random) -> str:
        return rng.choice(rng.choice([self._words, self._common]))

    def _fill(self, rng: Random, pattern: str, number: str = "") -> str:
        word, other = self._word(rng).lower(), self._word(rng)
        parts = {
            "w": word,
            "W": other.title(),
            "U": other[:5].upper(),
            "n": rng.randrange(10 ** rng.randint(1, 3)),
        }
        return pattern.format(number, x=rng.choice(_SUFFIXES), c=rng.choice(string.ascii_uppercase), **parts)


def _accented(rng: Random, char: str, probability: float) -> str:
    twins = _ACCENTED.get(char.lower())
    if not twins or rng.random() > probability:
        return char
    twin = rng.choice(twins)
    return {"ı": "İ", "ß": "ß"}.get(twin, twin.upper()) if char.isupper() else twin


def _digits(rng: Random) -> str:
    count = rng.choice([1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7])
    digits = "".join(rng.choices(rng.choice([string.digits] * 5 + ["0011" + string.digits, "01"]), k=count))
    return digits if rng.random() < 0.1 else str(int(digits))


def _excerpt(rng: Random, words: list[str]) -> str:
    """Whole words from a message, about a dozen characters of them."""
    start, length = rng.choice([0, rng.randrange(len(words))]), rng.choice([2, 5, 8, 11, 16])
    text = words[start]
    for word in words[start + 1 :]:
        if len(text) >= length:
            break
        text += " " + word
    return text[:24]


def _messages(language: str, originals: bool = False) -> list[list[str]]:
    """The words of each message in the catalogues that GTK and iso-codes install."""
    found = []
    for name in CATALOGUES[: 3 if originals else None]:
        path = LOCALES / language / "LC_MESSAGES" / f"{name}.mo"
        if path.exists():
            with path.open("rb") as file:
                catalogue = gettext.GNUTranslations(file)._catalog
            for original, translated in catalogue.items():
                if isinstance(original, str) and original and original != translated:
                    text = original.split("\x04")[-1] if originals else translated
                    found.append(re.sub(r"%[\w$.]+|<[^>]*>|\(_.\)|_|[\u200b-\u202e]", "", text).split())
    return [words for words in found if words]
