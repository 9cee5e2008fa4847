"""The programs that are kept out of all tuning. Do not fit blame to their misses."""

from benchmarks.causes.kept_out import django_admin, geany, git_gui, gnome_mines

STORIES = [each.STORY for each in (gnome_mines, geany, git_gui, django_admin)]
