"""The words, fonts and icons that every toolkit's pages use, and the folder that they are saved in."""

# ruff: noqa: SIM905
import json
import sys
from pathlib import Path
from random import Random

SIZE = (1024, 768)  # pixels of a page
FONTS = (
    "DejaVu Sans|DejaVu Sans|DejaVu Sans|DejaVu Sans|Liberation Sans|Liberation Sans|Noto Sans|Noto Sans|"
    "Inter|Inter|Roboto|Open Sans|Lato|Lato|Carlito|Tahoma|FreeSans|Cabin|Karla|Manrope|Liberation Serif"
).split("|")
MONOSPACED = ["DejaVu Sans Mono", "Liberation Mono", "Hack"]
COMMON = (
    "OK Cancel Apply Close Help Save Open File Edit View Tools Window Search Name Add Remove Delete New "
    "Yes No Next Back Options General Size Type Date Status Email Password Browse... Go Print Format "
    "Insert Settings Reset Default None All ID Total Amount Title Font Color Select Show Use Enable the of "
    "to in on for a and when with"
).split()


def vocabulary():
    listed = Path("/usr/share/dict/american-english").read_text(encoding="utf-8").split()
    return [word for word in listed if word.isalpha() and len(word) < 10][::7]


class Content(Random):
    """A seeded source of random choices and of texts."""

    WORDS = vocabulary()

    def chance(self, probability):
        return self.random() < probability

    def words(self, most=2, least=1):
        chosen = [
            self.choice(COMMON if self.chance(0.35) else self.WORDS) for _ in range(self.randint(least, most))
        ]
        text = " ".join(chosen)
        return text.title() if self.chance(0.3) else text.capitalize()

    def number(self):
        return self.choice(
            [str(self.randint(0, 10 ** self.randint(0, 5))), f"{self.uniform(0, 999):.2f}", "2024-03-18"]
        )

    def value(self):
        if self.chance(0.1):
            return "/" + self.words(4).lower().replace(" ", "/")
        return self.number() if self.chance(0.35) else self.words(self.choice([1, 2, 5]))

    def prose(self, lines):
        return "\n".join(self.words(12, 2) for _ in range(lines))


def job():
    """A toolkit's arguments: the folder for its pages, that of the assets, a seed, and how many pages."""
    folder, assets, seed, count = sys.argv[1:5]
    return Path(folder), Path(assets), Content(int(seed)), int(count)


def coloured_icons(assets):
    themes = (assets / "usr/share/icons" / name for name in ("Tango", "gnome", "elementary-xfce", "mate"))
    return [
        str(path)
        for theme in themes
        for path in sorted(theme.rglob("*.png"))
        if {"24", "24x24"} & set(path.parts) and not path.is_symlink()
    ]


def save_labels(stem, controls, popup=False):
    """Each control has a role, a box (left, top, right, bottom) and the states that are known.

    The role "unknown" marks an area that teaches nothing. A `loose` box only contains its check box or radio
    button, as the first ink in it. A popup is pasted over other pages in training.
    """
    Path(f"{stem}.json").write_text(json.dumps({"controls": controls, "popup": popup}), encoding="utf-8")
