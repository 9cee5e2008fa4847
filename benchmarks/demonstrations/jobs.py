"""The jobs used in tuning. Each is shown with its first row of data. Its plan must then do the second."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from benchmarks.demonstrations.person import Person
from benchmarks.demonstrations.programs import appbuilder, filezilla, homebank, qbittorrent
from benchmarks.jobs.data import NOTE, ORDERS, PASSWORD
from benchmarks.jobs.programs import PROGRAMS, geany
from benchmarks.jobs.programs.program import Program, State

Row = dict[str, str]


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    program: Program
    show: Callable[[Person, Row], None]
    rows: tuple[Row, Row]
    stored: Callable[[Row], State]  # what must have changed after a row


JOBS: dict[str, Job] = {}


def job(
    program: str | Program,
    header: str,
    shown: str,
    other: str,
    stored: Callable[[Row], State],
    *,
    into: dict[str, Job] = JOBS,
):
    """A program of `benchmarks.jobs` is given by its name."""

    def register(show):
        first, second = (
            dict(zip(header.split("|"), each.split("|"), strict=True)) for each in (shown, other)
        )
        opened = PROGRAMS[program] if isinstance(program, str) else program
        into[show.__name__] = Job(show.__name__, opened, show, (first, second), stored)

    return register


def _order(row: Row, **values: object) -> State:
    return {f"orders/{ORDERS[row['customer']].id}/{column}": value for column, value in values.items()}


@job(
    "Flask-Admin",
    "customer|city|quantity|status",
    "Harbor|Tromsø|48|Paid",
    "Juniper|Malmö|315|Partly paid",
    lambda row: _order(row, city=row["city"], quantity=int(row["quantity"]), status=row["status"]),
)
def flask_edit_order(person, row):
    person.click("Orders")
    person.wander()
    person.click("Edit", row=row["customer"], exact=True, scroll=True)
    person.click(field="City")
    person.press("ctrl+a")
    person.type("Oslo")  # which is put right later
    person.press("Tab")
    person.type(row["quantity"])
    person.replace(row["city"], field="City")
    person.choose(row["status"], field="Status")
    person.click("Save", exact=True, scroll=True)


@job(
    "SQLAdmin",
    "payer|amount|method",
    "Zoë Müller|120.5|Bank transfer",
    "Fjord Tools|3075.25|Card",
    lambda row: {
        "payments/3/payer": row["payer"],
        "payments/3/amount": float(row["amount"]),
        "payments/3/method": row["method"],
        "payments/3/cleared": 1,
    },
)
def sqladmin_add_payment(person, row):
    person.click("Payments")
    person.click("New Payment")
    person.click("New Payment")  # the heading of the form, which does nothing
    person.click(field="Payer")
    person.type(row["payer"])
    person.press("Tab")
    person.type(row["amount"])
    person.choose(row["method"], field="Method")
    person.click(field="Cleared")
    person.click("Save", exact=True)


@job(
    "Mousepad",
    "width",
    "4",
    "12",
    lambda row: {
        "view/show-line-numbers": "true",
        "view/tab-width": row["width"],
        "view/insert-spaces": "true",
    },
)
def mousepad_preferences(person, row):
    person.click("View")
    person.press("Escape")
    person.click("Edit")
    person.click("Preferences...")
    person.click("Show line numbers")
    person.click("Editor", role="tab")
    box = person.see(field="Tab width").rect
    person.click_in(box._replace(width=30), count=2)
    person.type(row["width"])
    person.press("Tab")
    person.choose("Insert Spaces", field="Tab mode")


@job(
    "Mousepad",
    "line|file",
    "Acme Tools: 7 filter kits, to Porto|march.txt",
    "Delta: 30 hinges, to Bergen|april notes.txt",
    lambda row: {f"Sent/{row['file']}": f"{row['line']}\n{NOTE}"},
)
def mousepad_save_as(person, row):
    person.type(f"{row['line']}\n")
    person.click("File")
    person.click("Save As...")
    person.click("Sent", column="Name", count=2)
    person.replace(row["file"], field="Name")
    person.click("Save", role="button")


@job(
    "Thunar",
    "customer|new name|folder",
    "Summit|Summit paid|Archive",
    "Granite|Granite overdue|Reminders",
    lambda row: {
        f"{row['customer']}.txt": None,
        f"{row['new name']}.txt": f"Invoice {ORDERS[row['customer']].id}\n",
        f"{row['folder']}/": True,
    },
)
def thunar_rename(person, row):
    person.click(f"{row['customer']}.txt", exact=True, scroll=True, button=3)
    person.click("Rename...")
    person.see(field="Enter the new name")
    person.type(row["new name"])
    person.press("Return")
    person.wander()
    person.press("ctrl+shift+n")
    person.see(field="Enter the name")
    person.type(row["folder"])
    person.click("Create", role="button")


@job(
    "DB Browser",
    "index|column",
    "by_buyer|customer",
    "by_total|amount",
    lambda row: {f"index/{row['index']}": f"unique orders_old({row['column']})"},
)
def sqlite_create_index(person, row):
    person.click("Create Index")
    person.click(field="Name")
    person.type(row["index"])
    person.choose("orders_old", field="Table")
    person.click(field="Unique")
    person.click(row["column"], column="Table column", count=2)
    person.click("OK")
    person.click("Write Changes")


@job(
    "IDLE",
    "width|style",
    "96|parens",
    "132|opener",
    lambda row: {
        "EditorWindow/width": row["width"],
        "ParenMatch/style": row["style"],
        "EditorWindow/line-numbers-default": "True",
    },
)
def idle_settings(person, row):
    person.click("Options")
    person.click("Configure IDLE")
    person.click("Windows", role="tab")
    person.replace(row["width"], field="Width")
    person.click("Bell on Mismatch")
    person.click("Bell on Mismatch")
    person.click("expression")
    person.click(row["style"])
    person.click("Shell/Ed", role="tab")
    person.click(field="Show line numbers in new windows")
    person.click("Ok")


@job(
    "LibreOffice Calc",
    "customer|refund",
    "Borealis|12.5",
    "Cobalt|340.75",
    lambda row: {f"orders.fods/Orders/{ORDERS[row['customer']].id - 999}/6": float(row["refund"])},
)
def calc_refund(person, row):
    person.click(row=row["customer"], column="Refund", exact=True)
    person.type(row["refund"])
    person.press("Return")
    person.click("File")
    person.click("Close")
    person.click("Save", role="button", exact=True)
    person.see("Open File")


@job(
    "Django admin",
    "customer|quantity|status",
    "Juniper|64|Paid",
    "Harbor|208|Overdue",
    lambda row: _order(row, quantity=int(row["quantity"]), status=row["status"]),
)
def django_edit_order(person, row):
    person.click(field="Username")
    person.type("clerk")
    person.press("Tab")
    person.type(PASSWORD)
    person.press("Return")
    person.click("Orders")
    person.click(str(ORDERS[row["customer"]].id), exact=True, scroll=True)
    person.replace(row["quantity"], field="Quantity")
    person.wander()
    person.choose(row["status"], field="Status")
    person.click("SAVE", exact=True, scroll=True)


@job(
    "Geany",
    "old|new",
    "Acme|Zenith",
    "hinges|door springs",
    lambda row: {
        "deliveries.txt": geany.TEXT.replace(f"{row['old']}:", f"{row['new']}:").replace(
            f" {row['old']},", f" {row['new']},"
        )
    },
)
def geany_replace(person, row):
    person.click("Search")
    person.click("Replace...")
    person.click_in(person.see("Search for").rect.moved(200, 0), count=3)
    person.type(row["old"])
    person.click_in(person.see("Replace with").rect.moved(200, 0))
    person.type(row["new"])
    person.click("Case sensitive")
    person.click("Match only a whole word")
    person.click("Replace All")
    person.click("In Document")
    person.press("ctrl+s")


@job(
    "KeePassXC",
    "title|user|address",
    "Harbor|north-buyer|https://harbor.example",
    "Granite|south-desk|https://granite.example/login",
    lambda row: {f"{row['title']}/Username": row["user"], f"{row['title']}/URL": row["address"]},
)
def keepassxc_edit_entry(person, row):
    person.click(field="Enter Password")
    person.type(PASSWORD)
    person.click("Unlock", role="button")
    person.see("Borealis", exact=True)
    person.click(row=row["title"], column="Title", exact=True, scroll=True)
    person.click("Entries")
    person.click("Edit Entry")
    person.replace(row["user"], field="Username")
    person.click(field="URL")
    person.type(row["address"])
    person.click("OK")
    person.pause(2)


@job(
    "git gui",
    "branch|start",
    "spring-sale|acme",
    "winter-prices|acme-tools",
    lambda row: {row["branch"]: f"Prices for {row['start']}"},
)
def git_create_branch(person, row):
    person.click("Branch")
    person.click("Create...")
    person.click(field="Name", role="textbox")
    person.type(row["branch"])
    person.click(row["start"], exact=True)
    person.click("Checkout After Creation")
    person.click("Create", role="button")


@job(
    homebank.PROGRAM,
    "amount|account|payment|payee|memo",
    "86.50|Till|Cash|Harbor Freight|Toner for the printer",
    "1240.25|Savings|Debit card|Juniper Lettings|Deposit for March",
    lambda row: {
        "pay/16/key": "16",
        "pay/16/name": row["payee"],
        "ope/16/date": str(date.today().toordinal()),
        "ope/16/amount": str(-float(row["amount"])),
        "ope/16/account": str(homebank.ACCOUNTS.index(row["account"]) + 1),
        "ope/16/paymode": {"Cash": "3", "Debit card": "6"}[row["payment"]],
        "ope/16/payee": "16",
        "ope/16/wording": row["memo"],
    },
)
def homebank_add_expense(person, row):
    person.click_at(293, 96)  # Transactions
    person.click_at(297, 123)  # Add...
    person.wait("Add transaction")
    person.click_at(690, 352, count=3)  # Amount
    person.type(row["amount"])
    person.click_at(842, 410)  # the arrow of Account
    person.click_at(640, {"Savings": 287, "Till": 312}[row["account"]])
    person.click_at(720, 450)  # Payment
    person.click_at(660, {"Cash": 546, "Debit card": 608}[row["payment"]])
    person.click_at(700, 542)  # Payee
    person.type(row["payee"])
    person.click_at(720, 674)  # Memo
    person.type(row["memo"])
    person.click_at(820, 766)  # Add, which leaves an empty form
    person.wait("Add transaction")
    person.click_at(582, 766)  # Close
    person.wander()
    person.press("ctrl+s")


@job(
    qbittorrent.PROGRAM,
    "upload|days",
    "250|Weekdays",
    "1800|Saturday",
    lambda row: {
        r"BitTorrent/session\addtorrentpaused": "true",
        r"BitTorrent/session\globalupspeedlimit": row["upload"],
        r"BitTorrent/session\bandwidthschedulerenabled": "true",
        r"Preferences/scheduler\days": row["days"].removesuffix("s"),
    },
)
def qbittorrent_limits(person, row):
    person.click_at(197, 71)  # Tools
    person.click_at(240, 147)  # Preferences
    person.wait("Preferences")
    person.click_at(382, 265)  # Downloads
    person.click_at(477, 311)  # Do not start the download automatically
    person.click_at(382, 360)  # the icon of Speed
    person.click_at(850, 650)  # on nothing
    person.click_at(610, 209, count=3)  # the global Upload
    person.type(row["upload"])
    person.click_at(600, 377)  # Schedule the use of alternative rate limits
    person.click_at(570, 444)  # When
    person.click_at(560, {"Weekdays": 470, "Saturday": 645}[row["days"]])
    person.click_at(866, 710)  # OK


@job(
    filezilla.PROGRAM,
    "site|host|logon|user",
    "Harbor|ftp.harbor.example|Ask for password|north-buyer",
    "Granite Trading|files.granite.example|Interactive|accounts",
    lambda row: {
        f"{row['site']}/{field}": value
        for field, value in {
            **filezilla.DEFAULTS,
            "Name": row["site"],
            "Host": row["host"],
            "Logontype": {"Ask for password": "2", "Interactive": "3"}[row["logon"]],
            "User": row["user"],
            "PasvMode": "MODE_PASSIVE",
        }.items()
    },
)
def filezilla_add_site(person, row):
    person.click_at(79, 96)  # File
    person.click_at(137, 123)  # Site Manager...
    person.wait("Site Manager")
    person.click_at(372, 605)  # New site
    person.type(f"{row['site']}\n")
    person.click_at(950, 308)  # Host
    person.type(row["host"])
    person.click_at(1000, 395)  # Logon Type
    person.click_at(850, {"Ask for password": 429, "Interactive": 460}[row["logon"]])
    person.click_at(950, 432)  # User
    person.type(row["user"])
    person.wander()
    person.click_at(955, 228)  # Transfer Settings
    person.click_at(915, 292)  # Passive
    person.click_at(1087, 737)  # OK


@job(
    appbuilder.PROGRAM,
    "customer|city|quantity|status",
    "Acme|Antwerp|35|Overdue",
    "Borealis|San Sebastián|410|Paid",
    lambda row: _order(row, city=row["city"], quantity=int(row["quantity"]), status=row["status"], urgent=1),
)
def appbuilder_edit_order(person, row):
    person.click_at(268, 86)  # Sales
    person.click_at(272, 130)  # Orders
    person.wander()
    person.click_at(167, {"Acme": 471, "Borealis": 666}[row["customer"]])  # the row's pencil
    person.wait()
    person.click_at(500, 274, count=3)  # City
    person.type(row["city"])
    person.press("Tab")
    person.type(row["quantity"])
    person.click_at(700, 457)  # Status
    person.click_at(365, {"Paid": 559, "Overdue": 655}[row["status"]])
    person.click_at(336, 511)  # Urgent
    person.click_at(170, 587)  # Save
