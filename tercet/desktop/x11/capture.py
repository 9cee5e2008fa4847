"""Opens mss on an X server, also on one that lists a depth twice, as TigerVNC's does."""

import threading
from typing import Any

import mss
from mss.linux import xcb, xcbgen

_PATCHING = threading.Lock()


def open_mss(display: str) -> mss.MSS:
    """mss looks for the root's visual only in the first list of its depth, so that list is put first.

    Its other back end, which needs no such help, is slower and ends the process when the server goes away.
    """

    def in_order(screen: Any) -> list[Any]:
        def lacks_root(depth: Any) -> bool:
            return all(visual.visual_id != screen.root_visual for visual in xcbgen.depth_visuals(depth))

        return sorted(as_listed(screen), key=lacks_root)

    with _PATCHING:
        as_listed = vars(xcb)["screen_allowed_depths"]
        vars(xcb)["screen_allowed_depths"] = in_order
        try:
            return mss.MSS(display=display)
        finally:
            vars(xcb)["screen_allowed_depths"] = as_listed
