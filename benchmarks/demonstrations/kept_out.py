"""The jobs on programs that nothing in Tercet is trained or tuned on."""

import re
from functools import partial

from benchmarks.demonstrations import jobs
from benchmarks.demonstrations.programs import jedit, osmo, pcmanfm, wagtail, zim
from benchmarks.jobs.data import ORDERS, PASSWORD
from benchmarks.jobs.programs.program import State

JOBS: dict[str, jobs.Job] = {}
job = partial(jobs.job, into=JOBS)


def _under(prefix: str, **values: object) -> State:
    return {f"{prefix}/{name}": value for name, value in values.items()}


@job(
    zim.PROGRAM,
    "customer|page|note",
    "Acme Tools|Call in May|Wants a quote for 200 hinges by Friday",
    "Borealis|Site visit|The loading bay closes at 4, so come early",
    lambda row: {
        f"{row['customer']}/{row['page']}/1": f"====== {row['page']} ======",
        f"{row['customer']}/{row['page']}/2": row["note"],
    },
)
def zim_add_note(person, row):
    person.click_at(115, {"Acme Tools": 278, "Borealis": 328}[row["customer"]])
    person.wander()
    person.click_at(83, 125)  # File
    person.click_at(145, 179)  # New Sub Page...
    person.wait("New Page")
    person.type(row["page"])
    person.click_at(816, 550)  # OK
    person.wait(f"{row['page']} - Office")
    person.type(row["note"])
    person.click_at(123, 87)  # the home button; leaving a page saves it


@job(
    osmo.PROGRAM,
    "summary|category|priority|description",
    "Chase invoice 1042|Billing|High|Second reminder, with a copy of the order",
    "Book the March pallets|Shipping|Low|Ask two carriers for a price",
    lambda row: _under(
        "task/1",
        **osmo.NEW_TASK,
        summary=row["summary"],
        category=row["category"],
        priority={"Low": "0", "High": "2"}[row["priority"]],
        description=row["description"],
    ),
)
def osmo_add_task(person, row):
    person.click_at(191, 101)  # Tasks
    person.click_at(84, 141)  # the icon for a new task
    person.wait("Add task")
    person.type(row["summary"])
    person.click_at(560, 269)  # Category
    person.click_at(380, {"Billing": 303, "Shipping": 365}[row["category"]])
    person.click_at(900, 269)  # Priority
    person.click_at(878, {"Low": 241, "High": 303}[row["priority"]])
    person.click_at(480, 400)  # Description
    person.type(row["description"])
    person.click_at(916, 647)  # OK


@job(
    osmo.PROGRAM,
    "group|first name|last name|phone|email",
    "Customers|Harbor|Reception|0113 496 0152|desk@harbor.example",
    "Suppliers|Granite|Dispatch|0117 496 0877|dispatch@granite.example",
    lambda row: _under(
        "contact/1",
        group=row["group"],
        first_name=row["first name"],
        last_name=row["last name"],
        work_phone_1=row["phone"],
        email_1=row["email"],
        birthday_date="0",
        name_day_date="0",
    ),
)
def osmo_add_contact(person, row):
    person.click_at(352, 101)  # Notes, by mistake
    person.click_at(271, 101)  # Contacts
    person.click_at(84, 141)  # the icon for a new contact
    person.wait("Add contact")
    person.click_at(620, 150)  # Group
    person.click_at(485, {"Customers": 215, "Suppliers": 246}[row["group"]])
    person.click_at(560, 192)  # First name
    person.type(row["first name"])
    person.press("Tab")
    person.type(row["last name"])
    person.scroll_at(390, 400, 12)
    person.click_at(560, 464)  # Work phone
    person.type(row["phone"])
    person.click_at(560, 588)  # E-Mail
    person.type(row["email"])
    person.click_at(775, 667)  # OK


@job(
    pcmanfm.PROGRAM,
    "customer|outcome|month",
    "Cobalt|Accepted|March",
    "Borealis|Declined|April 2025",
    lambda row: {
        f"{row['customer']}.txt": None,
        f"{row['outcome']}/{row['month']}/": True,
        f"{row['outcome']}/{row['month']}/{row['customer']}.txt": f"Quote {ORDERS[row['customer']].id}\n",
    },
)
def pcmanfm_file_quote(person, row):
    x, y = {"Cobalt": (366, 326), "Borealis": (972, 220)}[row["customer"]]
    person.click_at(x, y, button=3)
    person.click_at(x + 38, y + 64)  # Cut
    person.click_at({"Accepted": 265, "Declined": 366}[row["outcome"]], 190, count=2)
    person.wait(row["outcome"])
    person.press("ctrl+shift+n")
    person.wait("Create Folder")
    person.type(row["month"])
    person.click_at(664, 465)  # OK
    person.wander()
    person.click_at(265, 220, count=2)  # the new folder's name
    person.wait(row["month"])
    person.press("ctrl+v")


@job(
    pcmanfm.PROGRAM,
    "view|recent files",
    "Detailed List View|15",
    "Compact View|8",
    lambda row: {
        "FolderView/mode": row["view"].split()[0].lower(),
        "Behavior/confirmtrash": "true",
        "Behavior/recentfilesnumber": row["recent files"],
        "Thumbnail/thumbnaillocalfilesonly": "false",
    },
)
def pcmanfm_preferences(person, row):
    person.click_at(305, 71)  # Tools, by mistake
    person.press("Escape")
    person.click_at(115, 71)  # Edit
    person.click_at(160, 325)  # Preferences
    person.wait("Preferences")
    person.click_at(870, 351)  # Default view mode
    person.click_at(840, {"Compact View": 377, "Detailed List View": 427}[row["view"]])
    person.click_at(542, 483)  # Confirm before moving files into "trash can"
    person.click_at(680, 601, count=2)  # Number of recent files
    person.type(row["recent files"])
    person.click_at(450, 237)  # Thumbnail
    person.click_at(650, 258)  # Only show thumbnails for local files
    person.click_at(857, 686)  # OK


@job(
    jedit.PROGRAM,
    "old|new",
    "EUR|euros",
    "Leeds|Bristol docks",
    lambda row: {"prices.txt": re.sub(rf"\b{row['old']}\b", row["new"], jedit.TEXT)},
)
def jedit_replace(person, row):
    person.click_at(150, 93)  # Search
    person.click_at(187, 119)  # Find...
    person.wait("Search And Replace")
    person.type(row["old"])
    person.click_at(280, 262)  # Replace with
    person.type(row["new"])
    person.click_at(246, 457)  # Whole word
    person.click_at(543, 274)  # Replace All
    person.click_at(543, 313)  # Close
    person.wander()
    person.press("ctrl+s")


def _sign_in(person):
    person.type("clerk")
    person.press("Tab")
    person.type(PASSWORD)
    person.click_at(700, 533)  # Sign in
    person.wait("Dashboard")


@job(
    wagtail.PROGRAM,
    "path|address",
    "/spring-sale|https://shop.example/offers",
    "/catalogue/2024|https://files.shop.example/catalogue.pdf",
    lambda row: _under(
        "redirect/1",
        old_path=row["path"],
        redirect_link=row["address"],
        is_permanent=0,
        automatically_created=0,
        redirect_page_route_path="",
    ),
)
def wagtail_add_redirect(person, row):
    _sign_in(person)
    person.click_at(138, 503)  # Settings
    person.click_at(342, 542)  # Redirects
    person.wait("Redirects")
    person.click_at(568, 95)  # Add redirect
    person.wait("New: Redirect")
    person.click_at(600, 256)  # Redirect from
    person.type(row["path"])
    person.click_at(352, 488)  # Permanent
    person.click_at(600, 666)  # Redirect to any URL
    person.type(row["address"])
    person.click_at(420, 829)  # Create


@job(
    wagtail.PROGRAM,
    "user|email|group",
    "Sales Desk|orders@shop.example|Editors",
    "Marketing Desk|press.office@shop.example|Moderators",
    lambda row: {
        f"user/{wagtail.USERS[row['user']]}/email": row["email"],
        "role/1/user_id": wagtail.USERS[row["user"]],
        "role/1/group_id": wagtail.GROUPS[row["group"]],
    },
)
def wagtail_edit_user(person, row):
    _sign_in(person)
    person.click_at(138, 503)  # Settings
    person.click_at(330, 365)  # Users
    person.wait("Users")
    person.click_at(423, {"Marketing Desk": 314, "Sales Desk": 432}[row["user"]])
    person.wait("Editing")
    person.click_at(900, 200)  # on nothing
    person.click_at(700, 466)  # Email
    person.press("ctrl+a")
    person.type(row["email"])
    person.click_at(435, 235)  # Roles
    person.click_at(352, {"Moderators": 459, "Editors": 493}[row["group"]])
    person.click_at(420, 829)  # Save
