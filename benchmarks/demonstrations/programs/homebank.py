"""HomeBank, with a shop's accounts open."""

from xml.etree import ElementTree

from benchmarks.jobs.data import ORDERS
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State
from benchmarks.jobs.programs.toolkits import use_gtk

FILE = "shop.xhb"
SETTINGS = "[General]\nVersion=50602\nShowSplash=false\n"
ACCOUNTS = ("Checking", "Savings", "Till")
CATEGORIES = ("Freight", "Office supplies", "Rent", "Repairs", "Travel")
PAYEES = tuple(ORDERS)[:15]
FIRST_DAY = 738_900  # in January 2024, counted from the year 1


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.write(".config/homebank/preferences", SETTINGS)
    desktop.start("homebank", desktop.write(FILE, _accounts()))


def state(desktop: Desktop) -> State:
    """Each attribute by "tag/number/name", such as "ope/3/amount" for the third transaction by date."""
    root = ElementTree.parse(desktop.home / FILE).getroot()
    return {
        f"{tag}/{number}/{name}": value
        for tag in {element.tag for element in root}
        for number, element in enumerate(sorted(root.iter(tag), key=lambda each: each.get("date", "")), 1)
        for name, value in element.items()
    }


def _accounts() -> str:
    lines = [
        '<homebank v="1.4" d="050602">',
        '<properties title="Shop" curr="1" auto_smode="1" auto_weekday="1" auto_nbmonths="1"/>',
        '<cur key="1" flags="0" iso="EUR" name="Euro" symb="€" syprf="0" dchar="." gchar="," frac="2"'
        ' rate="0" mdate="0"/>',
    ]
    for key, name in enumerate(ACCOUNTS, 1):
        lines += [
            f'<account key="{key}" pos="{key}" type="1" curr="1" name="{name}" initial="5000" minimum="0"'
            ' maximum="0"/>'
        ]
    lines += [f'<pay key="{key}" name="{name}"/>' for key, name in enumerate(PAYEES, 1)]
    lines += [f'<cat key="{key}" name="{name}"/>' for key, name in enumerate(CATEGORIES, 1)]
    for key, name in enumerate(PAYEES, 1):
        lines += [
            f'<ope date="{FIRST_DAY + key}" amount="-{ORDERS[name].quantity}" account="1" payee="{key}"'
            f' category="{key % len(CATEGORIES) + 1}" wording="Invoice {ORDERS[name].id}"/>'
        ]
    return "\n".join(['<?xml version="1.0"?>', *lines, "</homebank>\n"])


PROGRAM = Program("HomeBank", "GTK", "HomeBank", start, state)
