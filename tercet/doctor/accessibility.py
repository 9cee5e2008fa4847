"""Whether locators have an accessibility tree here, and how to switch it on."""

from contextlib import closing

from tercet.core.errors import TercetError
from tercet.core.ports import Ports
from tercet.core.tree import decode_tree
from tercet.desktop.accessibility.port import open_tree
from tercet.desktop.check_results import Result

WITHOUT = "so locators go by the pixels alone"


def accessibility(ports: Ports, display: str | None) -> Result:
    """It is never a problem, since everything works without it."""
    try:
        with closing(open_tree(ports.windows, display)) as tree:
            tree.require(0)
            ports.screen.grab()
            _, nodes = decode_tree(tree.read(())) or (None, ())
    except TercetError as error:
        found, _, fix = str(error).partition("; ")
        return Result("warning" if fix else "skipped", f"{found}, {WITHOUT}", fix)
    return Result("ok", f"the tree names {len(nodes)} things in view")
