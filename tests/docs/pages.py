"""The manual's pages, and the code blocks in them.

A page's blocks run in order in one empty folder. With no marker, a block is tested by its language:

    python     is run; the blocks of a page share their names
    sh         each command is run, and must end with status 0
    console    likewise for each line that starts with "$ ", and it must print the lines below it
    yaml       must be a valid plan

A marker is an HTML comment on the line above a block, such as `<!-- test: needs galculator; exit 1 -->`:

    needs NAME       starts a fixture for the rest of the page, and gives it to Python blocks by that name
    file NAME        saves the block instead of running it; a later block must name the file
    contents NAME    the block is what that file now holds
    output           the block is what the block before it printed
    exit 0 1         the statuses of the block's commands, in order
    raises           the Python block ends in a TercetError, whose message counts as printed
    plan, steps, sensors    the block is a valid plan, list of steps, or sensor file
    tested by FILE::TEST    another test covers the block
    skip REASON      the block cannot run in CI, and is only parsed

After `needs desktop`, a command that ends with `&` starts a program on a private display.
A block inside a comment that starts with the line `<!-- test: hidden` is tested but not shown.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
WORDS = "needs|file|contents|output|exit|raises|plan|steps|sensors|tested by|skip|hidden"
MARKER = re.compile(r"\s*<!-- test:(.*?)(?:\n(.*))?-->\s*", re.DOTALL)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    marks: dict[str, str] = field(default_factory=dict)

    @property
    def needs(self):
        return self.marks.get("needs", "").split()


def read_blocks(text, name, first_line=1):
    blocks, marks = [], {}
    for token in MarkdownIt().parse(text):
        line = first_line + (token.map[0] if token.map else 0)
        if token.type in ("fence", "code_block"):
            blocks.append(Block(f"{name}:{line}", token.info.strip(), token.content, marks))
            marks = {}
            continue
        assert not marks, f"{name}:{line}: a marker must stand right above its block"
        if token.type == "html_block" and (found := MARKER.fullmatch(token.content)):
            marks = _marks(found[1], f"{name}:{line}")
            if "hidden" in marks:
                (inner,) = read_blocks(found[2], name, line + 1)
                blocks.append(Block(inner.place, inner.language, inner.text, marks))
                marks = {}
    return blocks


def _marks(text, place):
    found = [re.fullmatch(rf"({WORDS})\b *(.*)", part.strip()) for part in text.split(";")]
    assert all(found), f"{place}: each part of a marker starts with one of {WORDS}"
    return {each[1]: each[2] for each in found}


def blocks_of(page):
    return read_blocks((ROOT / page).read_text(), (ROOT / page).relative_to(ROOT))


def blocks(language, page):
    """The texts of a page's blocks in one language, for a test that covers them by itself."""
    return [block.text for block in blocks_of(page) if block.language == language]
