"""Words that say that a program is busy, and words that say that it no longer is."""

import re

# These mean work under way even alone. A reader may lose the last letter in the dots, or add one for them.
_WORD = re.compile(
    r"\b(((re|up|down)?load|sav|process|connect|submitt|send)ing?|please wait|one moment"
    r"|just a (moment|second)|lädt|wird geladen|bitte warten|chargement|patientez|cargando|carregando"
    r"|caricamento|aguarde|загрузка)(?![^\W\d_]{2}|s)|加载中|正在加载|載入中|読み込み中|로딩"
    r"|^\W*(working?|wait(ing?)?|searching|fetching|updating|refreshing|syncing|verifying|calculating|thinking"
    r"|installing|buffering|busy|in progress|hold on|hang on)\W*$",
    re.IGNORECASE,
)
# Any other "-ing" needs its dots, or "Billing" would be loading. A reader may lose all but one of them.
_DOTTED = re.compile(r"\b[^\W\d]{2,}ing\b[\w ,']{0,30}(\.\s?\.|…)|^\W*[^\W\d]{2,}ing ?[.·]$", re.IGNORECASE)
# In a table or a list these are a status or the name of a thing: "Processing", "Processing fee".
_ALSO_A_NOUN = re.compile(r"(sav|process|connect|submitt|send|(up|down)load)in", re.IGNORECASE)
_OVER = re.compile(
    r"\b(complete|done|finished|fail|error|success|succeeded|cancel+ed|stopped|ok\b)", re.IGNORECASE
)
LONGEST_NOTICE = 7  # words; more is prose that happens to hold one
LONGEST_SENTENCE = 16  # words, of a sentence that begins with one
FEW_LINES = 3  # among more new lines, dots mark a menu's item or a title that was cut short


def loading_word(line: str, new_lines: int = 1) -> str | None:
    """The words of a line of text that say that the program is busy."""
    found = _WORD.search(line) or (_DOTTED.search(line) if new_lines <= FEW_LINES else None)
    if found is None:
        return None
    if new_lines > FEW_LINES and _ALSO_A_NOUN.match(found[0]) and not _DOTTED.search(line):
        return None
    longest = LONGEST_SENTENCE if found.re is _WORD and found[0][0].isupper() else LONGEST_NOTICE
    return found[0] if len(line.split()) <= longest and not says_over(line) else None


def says_over(line: str) -> bool:
    return _OVER.search(line) is not None
