"""A back office made with Flask-AppBuilder."""

from functools import partial
from pathlib import Path

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs import database, web
from benchmarks.jobs.programs.program import Program, State

SITE = Path(__file__).parent / "sites" / "appbuilder_site.py"


def state(desktop: Desktop) -> State:
    """Without the tables of roles and permissions, which the server makes as it starts."""
    return {key: value for key, value in database.state(desktop).items() if key.startswith("orders/")}


PROGRAM = Program(
    "Flask-AppBuilder", "web", web.TITLE, partial(web.start, SITE, venv="demonstrations"), state
)
