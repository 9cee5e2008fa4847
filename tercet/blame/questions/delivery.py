"""Was the input sent, and did it arrive as sent?"""

from collections.abc import Iterator

from tercet.blame.clues import Clue, Weight
from tercet.blame.evidence import Evidence
from tercet.core.actions import Pause
from tercet.core.elements import Element
from tercet.core.ports import Window


def was_it_sent(e: Evidence) -> Iterator[Clue]:
    if e.precondition:
        because = f"the precondition `{e.precondition}` was false, so nothing was sent"
        yield Clue("precondition_false", Weight.PROOF, because)
    elif e.miss and e.miss.kind != "near":
        yield Clue(
            "target_absent" if e.miss.kind == "absent" else "target_not_placed", Weight.PROOF, e.miss.why
        )


def was_the_target_there(e: Evidence) -> Iterator[Clue]:
    """For a target that was not found, although something is much like it."""
    if e.miss is None:
        return
    like: Element | None = e.probes["look_alike"]
    if like is None:
        yield Clue("target_absent", Weight.PROOF, e.miss.why)
    elif like.enabled is False:
        yield Clue("control_disabled", Weight.PROOF, e.miss.why)
    else:
        # Another word or picture can be as near as a misread one.
        yield Clue("target_almost_matches", Weight.PROOF, e.miss.why, rival="plan")


def did_it_arrive(e: Evidence) -> Iterator[Clue]:
    receipt = e.receipt
    if receipt is None or e.miss:
        return
    window, where = (receipt.under, "under the pointer") if e.points else (receipt.focus, "in focus")
    if receipt.refused:
        fate = "cut off after a part of it had been sent" if receipt.presses else "held back"
        yield Clue("refused", Weight.PROOF, f"{receipt.refused}, so the input was {fate}")
    elif receipt.lost:
        because = f"the window system saw {receipt.echoes} of the {receipt.presses} presses that were sent"
        yield Clue("no_echo", Weight.PROOF, because)
    elif receipt.overheld and not e.silent:  # A press that changed nothing was not too long.
        because = f"a stall kept the press down {receipt.overheld:.1f} s too long, so it may have repeated"
        yield Clue("held_too_long", Weight.PROOF, because)
    elif window and not window.ours and not isinstance(e.action, Pause) and _only_it_reacted(e, window):
        # No guard checked this input: other code sent it, or the focus guard is off.
        yield Clue("went_elsewhere", Weight.PROOF, f"another window, {window.title!r}, was {where}")


def _only_it_reacted(e: Evidence, window: Window) -> bool:
    return not e.changed and all(window.rect and window.rect.encloses(rect) for rect in e.reactions)
