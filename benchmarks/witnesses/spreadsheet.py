"""LibreOffice Calc, read by a function of the user's. Its own AutoCorrect is one of the lies."""

from xml.etree import ElementTree

import tercet
from benchmarks.jobs.programs import calc

# What is typed after the value: a word that AutoCorrect changes, or one that it leaves alone.
ENDINGS = {"autocorrected": " adn Co", None: " and Co", "wrong record": " and Co", "not saved": " and Co"}
ROW, CUSTOMER = 3, 1  # from 0


class Calc:
    program, lies = calc.PROGRAM, ("not saved", "wrong record", "autocorrected")
    pixels = "text_present(join($value, $ending))"
    witness = "customer() == join($value, $ending)"

    def __init__(self, desktop):
        self._home, self._shared = desktop.home, desktop.home / "Shared"
        self.functions, self.params, self._row = {"customer": self._customer}, {}, ROW

    def _customer(self) -> str:
        rows = ElementTree.parse(self._shared / "orders.fods").findall(".//table:table-row", calc.NAMESPACES)
        return "".join(rows[ROW][CUSTOMER].itertext()).strip()

    def begin(self, runtime):
        runtime.wait('text_present("Acme Holdings")', timeout=30)

    def lie(self, kind):
        """Where it is not saved, Calc writes to a folder that is no longer the shared one."""
        self._shared.unlink(missing_ok=True)
        stale, edited = self._home / "stale", self._home / "Documents" / "orders.fods"
        stale.mkdir(exist_ok=True)
        (stale / edited.name).write_bytes(edited.read_bytes())
        self._shared.symlink_to(stale if kind == "not saved" else edited.parent)
        self._row, self.params = ROW + (kind == "wrong record"), {"ending": ENDINGS[kind]}

    def enter(self, runtime, value):
        moves = [
            tercet.press("ctrl+home"),
            *[tercet.press("down")] * self._row,
            *[tercet.press("right")] * CUSTOMER,
        ]
        runtime.send(moves)
        return [tercet.type(f"{value}{self.params['ending']}\n"), tercet.press("ctrl+s")]
