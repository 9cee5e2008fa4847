"""git gui, in a repository whose branches have nearly the same names."""

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State
from benchmarks.jobs.programs.toolkits import use_tk

FOLDER = "prices"
BRANCHES = ("acme-holdings", "acme", "acme-tools", "new-acme")
SETTINGS = "[user]\nname = Benchmark\nemail = benchmark@example.invalid\n"


def start(desktop: Desktop) -> None:
    use_tk(desktop)
    desktop.write(".gitconfig", SETTINGS)
    desktop.run("git", "init", "--initial-branch=main", FOLDER)
    _git(desktop, "commit", "--allow-empty", "--message=Start")
    for branch in BRANCHES:
        commit = _git(desktop, "commit-tree", "-p", "main", "-m", f"Prices for {branch}", "main^{tree}")
        _git(desktop, "branch", branch, commit)
    desktop.start("git", "gui", cwd=desktop.home / FOLDER)


def state(desktop: Desktop) -> State:
    """The subject of the commit that each branch points to, and the branch that is checked out."""
    lines = _git(desktop, "for-each-ref", "--format=%(refname:short) %(subject)").splitlines()
    return dict(line.split(" ", 1) for line in lines) | {"HEAD": _git(desktop, "branch", "--show-current")}


def _git(desktop: Desktop, *arguments: str) -> str:
    return desktop.run("git", "-C", FOLDER, *arguments)


PROGRAM = Program("git gui", "Tk", "Git Gui", start, state, kept_out=True)
