"""The programs: how each is seeded and started in a look, and how its stored state is read."""

from benchmarks.jobs.programs import (
    calc,
    geany,
    git_gui,
    idle,
    keepassxc,
    mousepad,
    sqlitebrowser,
    thunar,
    web,
)

PROGRAMS = {
    program.name: program
    for program in (
        calc.PROGRAM,
        sqlitebrowser.PROGRAM,
        mousepad.PROGRAM,
        thunar.PROGRAM,
        idle.PROGRAM,
        web.FLASK_ADMIN,
        web.SQLADMIN,
        keepassxc.PROGRAM,
        geany.PROGRAM,
        git_gui.PROGRAM,
        web.DJANGO,
    )
}
