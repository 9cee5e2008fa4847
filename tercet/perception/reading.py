"""What a recogniser reports about one line of text."""

from dataclasses import dataclass

from tercet.perception.alphabet import alike

# A glyph less probable than this is doubtful. `python -m training calibrate` shows what each value costs.
THRESHOLD = 0.8
CERTAIN = 0.97  # probability; so sure a glyph is not worth the second reader's time
RIVAL_FLOOR = 0.01  # probability; a runner-up below this is not worth keeping

# These stand in a reading for what is not a readable character.
ICON = "\ufffc"  # a picture, an arrow or a check box
DAMAGED = "\ufffd"  # one or more characters that are partly cut off or covered
FOREIGN = "\u2370"  # one or more characters of a script that the recogniser cannot read
OTHER = "\uffff"  # among the candidates for a glyph, all that are not listed


@dataclass(frozen=True, slots=True)
class Glyph:
    """One character, or one of ICON, DAMAGED and FOREIGN, with its box in the pixels of the crop.

    `char` is "" where the recogniser saw nothing, but thinks that one of the `rivals` may be there.
    `probability` includes the rivals that are `alike`, since hesitating between those is no doubt.
    """

    char: str
    left: float
    right: float
    top: float
    bottom: float
    probability: float
    rivals: tuple[tuple[str, float], ...] = ()  # what else it may be, likeliest first; "" is nothing

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def doubtful(self) -> bool:
        return self.probability < THRESHOLD or self.char in (DAMAGED, FOREIGN)

    @property
    def certain(self) -> bool:
        return self.char != FOREIGN and self.shares()[self.char] > CERTAIN

    def shares(self) -> dict[str, float]:
        """The probability of each candidate, and of OTHER."""
        own = self.probability - sum(share for char, share in self.rivals if char in alike(self.char))
        shares = dict(self.rivals) | {self.char: own}
        return shares | {OTHER: max(0.0, 1 - sum(shares.values()))}

    def moved(self, x: float, y: float) -> "Glyph":
        box = (self.left + x, self.right + x, self.top + y, self.bottom + y)
        return Glyph(self.char, *box, self.probability, self.rivals)


def likeliest(place: Glyph, weights: dict[str, float]) -> Glyph:
    """The glyph at `place`, given a weight for each candidate."""
    total = sum(weights.values()) or 1.0
    shares = {char: weight / total for char, weight in weights.items() if char != OTHER}
    empty = alike("")
    present = sum(shares.get(char, 0.0) for char in empty) < 0.5
    best = max(shares, key=lambda char: (present != (char in empty), shares[char]))
    rivals = [(char, share) for char, share in shares.items() if char != best and share > RIVAL_FLOOR]
    probability = shares[best] + sum(share for char, share in rivals if char in alike(best))
    box = (place.left, place.right, place.top, place.bottom)
    return Glyph(best, *box, probability, tuple(sorted(rivals, key=lambda rival: -rival[1])))


@dataclass(frozen=True, slots=True)
class Reading:
    """The glyphs of one line from left to right, spaces included."""

    glyphs: tuple[Glyph, ...]
    cut: bool = False  # a DAMAGED glyph lies at the left or right edge of the crop

    @property
    def text(self) -> str:
        """The line without its icons. It holds DAMAGED and FOREIGN where it could not be read."""
        return " ".join("".join(glyph.char for glyph in self.glyphs).replace(ICON, " ").split())

    @property
    def doubtful(self) -> bool:
        """Whether the recogniser abstains from the line as a whole. Its other glyphs still hold."""
        return any(glyph.doubtful for glyph in self.glyphs)

    @property
    def damaged(self) -> bool:
        """Whether the line is cut or covered."""
        return any(glyph.char == DAMAGED for glyph in self.glyphs)

    @property
    def foreign(self) -> bool:
        return any(glyph.char == FOREIGN for glyph in self.glyphs)
