"""GNOME Mines. Each case begins on a new board of 8 by 8, whose mines are laid at the first click."""

from benchmarks.causes.cases import (
    Story,
    action,
    execution,
    game,
    grounding,
    perception,
    plan,
    rises,
    shows,
    works,
)
from benchmarks.causes.stage import covered, focus_taken, hung, pointer_held
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program
from benchmarks.jobs.programs.toolkits import use_gtk
from tercet import click, press, right_click


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.start("/usr/games/gnome-mines")


FLAGS = "region_integer([535, 105, 62, 20], nth=1)"
FLAGGED, BEGUN, MENU = rises(FLAGS), "84,94", "565,383 ~"
PAUSED, DARK = f"{BEGUN} 565,447 ~", "region_brightness([66, 76, 36, 36]) > 0.8"
CASES = [
    works(right_click(186, 196), FLAGGED),
    works(click(84, 94), DARK),
    plan("the game has not begun", click(text="Pause"), shows("Resume")),
    plan("the game has not begun", click(565, 319), "reacted"),
    plan("the square is open already", right_click(84, 94), FLAGGED, BEGUN),
    plan("a flag protects the square", click(84, 94), DARK, "right:84,94"),
    plan("the game is paused", right_click(186, 196), FLAGGED, PAUSED, "565,447"),
    plan("the game is not paused", click(text="Resume"), shows("Pause"), BEGUN),
    plan("no size was chosen", right_click(441, 451), shows("1/10"), MENU),
    works(click(text="Pause"), shows("Resume"), BEGUN, "565,447"),
    works(click(text="Change Difficulty"), shows("Custom")),
    works(click(text="10 mines"), shows("Start Over"), MENU),
    grounding("beside the board", right_click(28, 196), FLAGGED),
    grounding("the clock in place of the button", click(565, 240), shows("Custom")),
    grounding("the size beside the right one", click(456, 165), shows("0/10"), MENU),
    grounding("an offset that misses", click(text="Change Difficulty", offset=(105, 0)), shows("Custom")),
    grounding(
        "a name that fits three buttons",
        click(text="mines", within=(100, 60, 500, 420)),
        shows("Start Over"),
        MENU,
    ),
    grounding("the title bar in place of its button", click(480, 27), shows("Scores")),
    works(right_click(441, 451), "reacted"),
    works(right_click(186, 196), f"{FLAGS} == 0", "right:186,196"),
    action("the left button to flag", click(186, 196), FLAGGED),
    action("the right button to open", right_click(84, 94), DARK),
    action("another game's key to flag", press("f"), FLAGGED, "over:186,196"),
    action("another game's key to pause", press("p"), shows("Resume"), BEGUN),
    action("the right button on a button", right_click(text="Change Difficulty"), shows("Custom")),
    works(click(545, 27), shows("Scores")),
    perception(
        "it reads the total", right_click(237, 196), rises("region_integer([535, 105, 62, 20], nth=2)")
    ),
    perception(
        "it searches the board", click(text="Pause"), shows("Resume", (50, 60, 430, 200)), BEGUN, "565,447"
    ),
    perception(
        "another form of the count", right_click(288, 196), 'region_text([535, 105, 62, 20]) == "1 of 10"'
    ),
    perception("it measures another square", right_click(84, 94), "region_changed([117, 76, 36, 36]) > 0.05"),
    execution("a window over the square", right_click(237, 298), FLAGGED, trouble=covered(237, 298)),
    execution("another window has the focus", press("ctrl+n"), shows("Custom"), trouble=focus_taken),
    execution("another program holds the pointer", right_click(186, 196), FLAGGED, trouble=pointer_held),
    works(press("ctrl+n"), shows("Custom")),
    game("it hangs", right_click(186, 196), FLAGGED, trouble=hung),
    game("it hangs", click(text="Change Difficulty"), shows("Custom"), trouble=hung),
]
PROGRAM = Program("GNOME Mines", "GTK", "Mines", start, lambda desktop: {}, kept_out=True)
# The first point is "Start New Game" if the game asks, and else lies beside the sizes.
RESET = "escape ctrl+n ~ 559,314 ~ 243,165 over:660,250"
STORY = Story(PROGRAM, (700, 500), RESET, CASES)
