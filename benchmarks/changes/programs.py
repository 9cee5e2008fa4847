"""The programs that this benchmark adds to those of the jobs."""

from benchmarks.jobs.data import ORDERS
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs import calc
from benchmarks.jobs.programs.program import Program
from benchmarks.jobs.programs.toolkits import use_gtk, use_qt


def _gtk(name: str, window: str, *command: str) -> Program:
    def start(desktop: Desktop) -> None:
        use_gtk(desktop)
        desktop.start(*command)

    return Program(name, "GTK", window, start, lambda desktop: {})


def _start_featherpad(desktop: Desktop) -> None:
    use_qt(desktop)
    lines = (f"{each.customer}: {each.quantity} crates, to {each.city}\n" for each in ORDERS.values())
    desktop.start("featherpad", "--standalone", desktop.write("notes.txt", "".join(lines)))


def _start_writer(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.environment["SAL_USE_VCLPLUGIN"] = "gtk3"
    profile = desktop.home / ".config" / "libreoffice"
    calc._copy_profile(desktop, profile)
    factory = calc.FACTORY.replace("sheet.SpreadsheetDocument", "text.TextDocument")
    calc._configure(
        profile, calc.SETTINGS | {(factory, "ooSetupFactoryWindowAttributes"): "60,60,900,600;1;"}
    )
    desktop.start("soffice", "--nologo", "--norestore", "--writer")


FEATHERPAD = Program("FeatherPad", "Qt", "notes.txt", _start_featherpad, lambda desktop: {})
WRITER = Program("LibreOffice Writer", "VCL on GTK", "LibreOffice Writer", _start_writer, lambda desktop: {})
DEMO = _gtk("GTK demo", "Application Class", "gtk3-demo")
SOLO = _gtk("Solo", "Solo", "/usr/games/sgt-solo", "3x3#1")
GALCULATOR = _gtk("galculator", "galculator", "galculator")
FIFTEEN = _gtk("Fifteen", "Fifteen", "/usr/games/sgt-fifteen", "4x4#1")
MINES = _gtk("Mines", "Mines", "/usr/games/sgt-mines", "9x9n10#1")  # its clock runs after the first move
WIDGETS = _gtk("GTK widget factory", "gtk3-widget-factory", "gtk3-widget-factory")  # with spinners and bars
GNUMERIC = _gtk("Gnumeric", "Gnumeric", "gnumeric", "--no-splash")
