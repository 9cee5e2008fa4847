"""The programs on which blame was developed."""

from benchmarks.causes.tuned import db_browser, fifteen, flask_admin, galculator, idle, mines, mousepad

STORIES = [each.STORY for each in (galculator, fifteen, mines, mousepad, idle, db_browser, flask_admin)]
