"""Osmo, a personal organiser, with categories for tasks and groups for contacts."""

from xml.etree import ElementTree

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State
from benchmarks.jobs.programs.toolkits import use_gtk

DATA = ".local/share/osmo"
# The panes and dialogs as a user would have left them: wide enough, and over the main window.
SETTINGS = """<osmo_config>
<general><enable_systray>0</enable_systray></general>
<tasks><pane_pos>620</pane_pos>
<tasks_addedit_win_x>200</tasks_addedit_win_x><tasks_addedit_win_y>100</tasks_addedit_win_y></tasks>
<contacts><pane_pos>620</pane_pos>
<contacts_addedit_win_x>325</contacts_addedit_win_x>
<contacts_addedit_win_y>70</contacts_addedit_win_y></contacts>
</osmo_config>"""
TASKS = """<osmo_tasks version="000404"><category_entries>
<name calendar="true" tasks="true">Billing</name>
<name calendar="true" tasks="true">Purchasing</name>
<name calendar="true" tasks="true">Shipping</name>
</category_entries><tasks_entries/></osmo_tasks>"""
CONTACTS = """<osmo_contacts version="000404"><contacts_groups>
<name>Carriers</name><name>Customers</name><name>Suppliers</name>
</contacts_groups><contacts_records/></osmo_contacts>"""
# A new task's other fields, as the dialog offers them.
NEW_TASK = {
    **dict.fromkeys(("id", "active", "sound_enable", "notification_dialog_enable"), "1"),
    **dict.fromkeys(
        ("status", "due_date", "done_date", "offline_ignore", "warning_days", "warning_time"), "0"
    ),
    **dict.fromkeys(("repeat", "repeat_month_interval", "repeat_day_interval", "repeat_start_day"), "0"),
    **dict.fromkeys(("repeat_time_start", "repeat_time_interval", "repeat_counter"), "0"),
    "due_time": "-1",
    "repeat_day": "127",
    "repeat_time_end": "1439",
    "postpone_time": "10",
}


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.write(".config/osmo/config.xml", SETTINGS)
    desktop.write(f"{DATA}/tasks_entries.xml", TASKS)
    desktop.write(f"{DATA}/contacts_records.xml", CONTACTS)
    desktop.start("osmo")


def state(desktop: Desktop) -> State:
    """Each field that is not empty, by "kind/number/field", without the day a task was made."""
    lists = {"task": ("tasks_entries.xml", "entry"), "contact": ("contacts_records.xml", "record")}
    return {
        f"{kind}/{number}/{field.tag}": field.text
        for kind, (file, tag) in lists.items()
        for number, entry in enumerate(ElementTree.parse(desktop.home / DATA / file).iter(tag), 1)
        for field in entry
        if field.text and field.tag != "start_date"
    }


PROGRAM = Program("Osmo", "GTK", "Osmo", start, state, kept_out=True)
