"""What `accessibility="auto"`, `True` and `False` mean for a runtime."""

from tercet.core.errors import TercetError
from tercet.core.ports import Accessibility, Ports
from tercet.perception.dots import count_dots

PUBLISHING = 5.0  # seconds after its window opens within which a program publishes its tree


def check_choice(choice: object, *, on_a_desktop: bool) -> None:
    if not isinstance(choice, bool) and choice != "auto":
        raise TercetError(f'accessibility is "auto", True or False, not {choice!r}')
    if choice is True and not on_a_desktop:
        raise TercetError(
            "a world or a screen of your own has no accessibility tree; leave `accessibility` out"
        )


def tree_for(ports: Ports, display: str | None, choice: object, wait: float = 0) -> Accessibility | None:
    """For the ports that `open_desktop` gave. If it raises, it has closed them."""
    from tercet.desktop.accessibility.port import open_tree

    if choice is False:
        return None
    tree = None
    try:
        tree = open_tree(ports.windows, display, lambda picture, rect: count_dots(picture, rect) is not None)
        if choice is True:
            tree.require(max(wait, PUBLISHING))
    except BaseException as error:
        if choice == "auto" and isinstance(error, TercetError):
            return None
        if tree is not None:
            tree.close()
        ports.close()
        raise
    return tree
