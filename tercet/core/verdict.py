"""The answer to "did that work?": one of three classes, each with its evidence."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field
from typing import Any, ClassVar, Literal, NoReturn, Protocol, get_args

from tercet.core.actions import Action, describe
from tercet.core.changes import Change
from tercet.core.images import Image
from tercet.core.receipt import Receipt

Outcome = Literal["confirmed", "refuted", "undetermined"]
Cause = Literal["grounding", "action", "perception", "plan", "execution", "game"]
Basis = Literal["evidence", "probe", "recovery", "model", "default"]
Reason = Literal[
    "unreadable", "unsettled", "loading", "blank", "no_frames", "held_before", "overlapped", "interrupted"
]

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
CAUSES: tuple[Cause, ...] = get_args(Cause)

REASONS: Mapping[Reason, str] = {
    "unreadable": "it could not be read",
    "unsettled": "the screen never settled",
    "loading": "the program was still loading",
    "blank": "the frame was blank",
    "no_frames": "there were too few frames",
    "held_before": "it was already true before the action",
    "overlapped": "another action may have brought it about",
    "interrupted": "the run was interrupted",
}


class ChangeSource(Protocol):
    """Works out a verdict's changes, once, on the thread that asks."""

    def changes(self, verdict: "Judged") -> tuple[Change, ...]: ...

    def without_frames(self) -> "ChangeSource":
        """One that holds no frame."""


class _Sourced:
    """The source is in no field, so that equality, `repr`, `asdict` and pickling pass it over."""

    __slots__ = ("_source",)


_SOURCE = property(lambda self: getattr(self, "_source", None))


@dataclass(frozen=True, slots=True, kw_only=True)
class Judged(_Sourced):
    """What every verdict carries."""

    outcome: ClassVar[Outcome]

    expect: str
    actions: tuple[Action, ...] = ()
    step: str | None = None
    before: Mapping[str, Any] = field(default_factory=dict)  # the sensors that `expect` names
    after: Mapping[str, Any] = field(default_factory=dict)
    sent_at: float = 0.0  # the runtime's seconds when the action had been delivered
    decided_after: float = 0.0  # seconds from then
    receipts: tuple[Receipt, ...] = field(default=(), repr=False)
    route: str | None = None  # how the target became a point
    scene: str | None = field(default=None, repr=False)
    only_reacted: bool = False  # it rests on `reacted` alone, and a wrong button reacts too
    disturbed_by: tuple[str, ...] = ()  # reflexes that fired meanwhile
    warnings: tuple[str, ...] = ()  # what else its reader should know, in words
    number: int = field(default=0, repr=False)  # in the run, from 1
    frame_before: Image | None = field(default=None, repr=False, compare=False)
    frame_after: Image | None = field(default=None, repr=False, compare=False)
    # `dataclasses.replace` reads it back through the property, which must therefore stand as its default.
    change_source: InitVar[Any] = _SOURCE

    def __post_init__(self, source: Any) -> None:
        if source is not None and source is not _SOURCE:
            pictured = self.frame_before is not None or self.frame_after is not None
            object.__setattr__(self, "_source", source if pictured else source.without_frames())

    @property
    def changes(self) -> tuple[Change, ...]:
        """What changed on the screen, the most telling first. It is worked out when first asked for."""
        source: ChangeSource | None = getattr(self, "_source", None)
        return () if source is None else source.changes(self)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a verdict is confirmed, refuted or undetermined, not true or false; "
            "use `match`, or `isinstance(verdict, tercet.Confirmed)`"
        )

    def _sentence(self, finding: str) -> str:
        sentence = (
            f"{describe(self.actions)}: `{self.expect}` {finding}{changes_in_words(self.before, self.after)}"
        )
        disturbed = [f"disturbed by {', '.join(self.disturbed_by)}"] if self.disturbed_by else []
        return "; ".join([sentence, *disturbed, *self.warnings])


def changes_in_words(before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    """A clause such as " (ammo 26 -> 25, menu false)"."""
    changes = [
        f"{name} {'' if before.get(name) == value else f'{shown(before.get(name))} -> '}{shown(value)}"
        for name, value in after.items()
    ]
    return f" ({', '.join(changes)})" if changes else ""


def shown(value: Any) -> str:
    """A sensor's value as the language writes it."""
    if value is None or isinstance(value, bool):
        return {None: "undefined", True: "true", False: "false"}[value]
    return f"{round(value, 4):.12g}" if isinstance(value, float) else repr(value)


@dataclass(frozen=True, slots=True, kw_only=True)
class Confirmed(Judged):
    """The postcondition became true and stayed so."""

    outcome: ClassVar[Outcome] = "confirmed"

    def __str__(self) -> str:
        return self._sentence(f"was confirmed after {self.decided_after:.2f} s") + "."


@dataclass(frozen=True, slots=True, kw_only=True)
class Refuted(Judged):
    """The program had its time and the postcondition is false, or the input never arrived."""

    outcome: ClassVar[Outcome] = "refuted"

    cause: Cause
    basis: Basis
    evidence: str  # the id of the clue that weighed most
    because: str  # the same in words

    def __str__(self) -> str:
        unsent = self.actions and not self.receipts and not self.decided_after
        when = " before it was sent" if unsent else f" after {self.decided_after:.2f} s"
        finding = self._sentence(f"was refuted{when}")
        return f"{finding}; cause {self.cause}, by {self.basis}: {self.because}."


@dataclass(frozen=True, slots=True, kw_only=True)
class Undetermined(Judged):
    """The pixels do not say. The action may have worked, so do not simply send it again."""

    outcome: ClassVar[Outcome] = "undetermined"

    reason: Reason
    because: str = ""

    def __str__(self) -> str:
        finding = self._sentence(f"was undetermined after {self.decided_after:.2f} s")
        return f"{finding}; {self.reason}: {self.because or REASONS[self.reason]}."


Verdict = Confirmed | Refuted | Undetermined


def is_explained_by_changes(verdict: Verdict) -> bool:
    """Whether it is a failure after which the screen was watched. An interrupted run must end at once."""
    watched = not verdict.actions or any(not each.never_arrived for each in verdict.receipts)
    return watched and verdict.outcome != "confirmed" and getattr(verdict, "reason", None) != "interrupted"


@dataclass(frozen=True, slots=True, kw_only=True)
class Pursued:
    verdicts: tuple[Verdict, ...] = field(default=(), repr=False)

    def __bool__(self) -> NoReturn:
        raise TypeError("use `match`, or `isinstance(result, tercet.Done)`")


@dataclass(frozen=True, slots=True, kw_only=True)
class Done(Pursued):
    """Every step was confirmed, or had no need to run."""

    status: ClassVar[str] = "done"

    def __str__(self) -> str:
        return f"Done, with {len(self.verdicts)} verdict{'s' * (len(self.verdicts) != 1)}."


@dataclass(frozen=True, slots=True, kw_only=True)
class HandedOff(Pursued):
    """Everything is released and nothing more is sent. It is a person's turn."""

    status: ClassVar[str] = "handed_off"

    step: str
    why: str
    unknown: bool  # the last action may or may not have had its effect
    account: tuple[str, ...] = ()  # what was tried, in order
    safe: bool = False  # the plan's safe state was run to its end

    @property
    def stalled(self) -> bool:
        """It was ended by a sign of no progress."""
        return self.why.startswith("no progress")

    def __str__(self) -> str:
        return "\n".join(
            [f"Handed off at {self.step!r}: {self.why}.", *(f"  - {line}" for line in self.account)]
        )


Result = Done | HandedOff
