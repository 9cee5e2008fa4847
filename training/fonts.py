"""Which fonts the training uses, how often, and which it must never see."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

from fontTools.ttLib import TTFont
from PIL import ImageFont

from tercet.perception.alphabet import CHARACTERS

# File names of the families that are kept out, so that benchmarks can report on unseen fonts.
HELD_OUT = re.compile(
    r"Cantarell|Caladea|Oxygen|JetBrains|^PT|ClearSans|^ter-|P052|URWGothic|DSEG7Modern|^lu"
)
# For each family: a pattern for its file names, and its share of the lines. Interface fonts count most.
FAMILIES = {
    r"DejaVuSans(Condensed)?[-.]": 9, r"DejaVuSansMono": 5, r"DejaVuSerif": 2, r"LiberationSans": 9,
    r"LiberationSerif": 4, r"LiberationMono": 3, r"NotoSans(Display)?-": 7, r"NotoSerif-": 2,
    r"Noto(Sans)?Mono-": 2, r"Roboto(Condensed)?-": 6, r"RobotoSlab": 1, r"OpenSans": 4, r"Inter-": 5,
    r"Lato": 2, r"Carlito": 3, r"tahoma": 3, r"FreeSans": 2, r"FreeSerif": 1, r"FreeMono": 1,
    r"NimbusSans": 2, r"NimbusMono|Courier Prime": 1.5, r"C059|URWBookman": 1.5, r"Go-": 1.5, r"Hack": 1,
    r"FiraCode": 1, r"Inconsolata": 1, r"mononoki|agave|Hermit|Fantasque|Anonymous": 2, r"LeagueMono": 1,
    r"B612": 1, r"Cabin": 1, r"ComicNeue": 1, r"Dosis|Quicksand|Comfortaa": 2,
    r"EBGaramond12-(Reg|Ital|Bold)": 0.5, r"Gemunu|Jura|Play-": 2, r"LeagueSpartan": 1.5,
    r"Lin(Biolinum|Libertine)_R[BIZ]*\.": 1.5, r"Mplus[12]-|MplusCodeLatin": 2.5, r"Sora": 1,
    r"Yanone|lobster|allerta_m": 1, r"Gillius|Universalis|Verana": 2, r"Andika": 1.5, r"Charis": 1,
    r"cmun(ss|sx|bmr|rm|bx|tt|ti)\.": 1, r"Karla-": 1, r"Manrope": 1.5, r"Tuffy": 1,
    r"Vollkorn|OldStandard": 1, r"tiresias_(pc|info|lp)": 1, r"OCRA|3270": 0.7, r"BebasNeue|OSP-DIN": 0.7,
    r"Px[-_]|Amiga|DotGothic|unifont\.": 2, r"NanumGothic\.|NanumSquareRound": 1,
    r"6x13\.pcf": 0.8, r"DSEG7Classic|DSEG14(Classic|Modern)": 2.5,
    r"(\d+x\d+[BO]?|micro|cl[RB]\d+x\d+)\.pcf": 4,
    r"(helv|tim|cour|ncen)[RB]\d+\.pcf": 3, r"(sserif[ef]|smalle|vgasys|vgafix|coure)\.fon": 1.5,
    r"CherryBomb|Lemonada-Bold|millimetreA.(Bold|Extra)|NationalPark-Heavy": 0.8,
    r"AveriaSansGWF-Bold\.|BetecknaGS-Bold|Blankenburg|eurof75|Leckerli|Reggae|RocknRoll|SmileySans": 0.8,
    r"BM(DOHYEON|EULJIROTTF|HANNAPro|HANNA_11|JUA)": 0.8,
}  # fmt: skip
FOREIGN_FONTS = re.compile(
    r"wqy|Nanum(Gothic|Myeongjo)|Noto(Sans|Serif|Naskh)(Arabic|Hebrew|Thai|Devanagari|Bengali|Tamil|Telugu|"
    r"Georgian|Armenian|Kannada|Malayalam|Gujarati|Ethiopic|Khmer|Myanmar|Sinhala|Gurmukhi)-"
)
ICON_FONTS = re.compile(
    r"(fontawesome-webfont|materialdesignicons-webfont|glyphicons-halflings-regular)\.ttf"
)
_TOO_FAINT_OR_ODD = re.compile(
    r"Hairline|Thin|ExtraLight|UltraLight|Math|Outline|Initials|Smallcaps|SC-", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Face:
    path: Path
    share: float
    characters: frozenset[str]
    family: str = ""  # as fontconfig knows it
    weight: int = 400
    italic: bool = False
    pixels: int | None = None  # the one size of a bitmap font

    @property
    def heavy(self) -> bool:
        return self.weight >= 700 or bool(
            re.match("Cherry|BM|Leckerli|Reggae|Rockn|Smiley|mill", self.path.name)
        )

    @property
    def segments(self) -> bool:
        return self.path.name.startswith("DSEG")


@functools.cache
def font_files(folder: Path) -> list[Path]:
    """One file for each name below `folder`, without the families that are kept out."""
    suffixes = (".ttf", ".otf", ".ttc", ".gz", ".fon")
    files = {
        path.name: path for path in sorted(folder.rglob("*")) if path.suffix in suffixes and path.exists()
    }
    return [path for name, path in files.items() if not HELD_OUT.search(name)]


def held_out_faces(folder: Path) -> list[Face]:
    paths = {path.name: path for path in sorted(folder.rglob("*.[ot]tf")) if HELD_OUT.search(path.name)}
    return [
        _face(path, _style_share(name)) for name, path in paths.items() if not _TOO_FAINT_OR_ODD.search(name)
    ]


def training_faces(folder: Path) -> list[Face]:
    faces = []
    for pattern, share in FAMILIES.items():
        paths = [path for path in font_files(folder) if re.match(pattern, path.name)]
        paths = [path for path in paths if not _TOO_FAINT_OR_ODD.search(path.name)]
        if not paths:
            raise SystemExit(f"{folder}: no font matches {pattern}; see training/font-packages.txt")
        shares = [_style_share(path.name) for path in paths]
        faces += [_face(path, share * part / sum(shares)) for path, part in zip(paths, shares, strict=True)]
    return [face for face in faces if set("0123456789") <= face.characters]


def _style_share(name: str) -> float:
    slanted = 0.15 if re.search("Ital|Obli", name) else 1
    return slanted * (0.35 if re.search("Bold|Black|Heavy|Light|Cond|Narrow|Medium", name) else 1)


def _face(path: Path, share: float) -> Face:
    if path.suffix in (".gz", ".fon"):
        return _bitmap_face(path, share)
    with TTFont(path, lazy=True) as font:
        known = frozenset(CHARACTERS).intersection(map(chr, font.getBestCmap()))
        family, style = font["name"].getBestFamilyName(), font["OS/2"]
        weight, italic = style.usWeightClass, bool(style.fsSelection & 1)
    if path.name.startswith("DSEG"):
        known = frozenset("0123456789-.:")
    elif re.match("Bebas|OSP-DIN", path.name):  # their small letters are capitals
        known = frozenset(char for char in known if not char.islower())
    return Face(path, share, known, family, weight, italic)


def _bitmap_face(path: Path, share: float) -> Face:
    for pixels in range(4, 40):
        try:
            font = ImageFont.truetype(path, pixels, layout_engine=ImageFont.Layout.BASIC)
        except OSError:
            continue
        missing = bytes(font.getmask("\u0f00"))
        # Below 9 pixels only ASCII is legible.
        listed = [char for char in CHARACTERS if pixels >= 9 or (char.isascii() and not char.islower())]
        known = frozenset(char for char in listed if char == " " or bytes(font.getmask(char)) != missing)
        return Face(path, share, known, pixels=pixels)
    return Face(path, 0, frozenset())
