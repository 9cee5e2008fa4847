"""The four things that a model may be asked."""

import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from tercet.agents.pictures import Labels, Viewport
from tercet.agents.seat import answers, questions
from tercet.agents.seat.answers import Checker, GaveUp, Reached
from tercet.agents.seat.budget import Budget, PictureError, Spent, log
from tercet.agents.seat.clients import Model, ModelError, Question
from tercet.core.changes import in_words
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.images import Image
from tercet.core.secrets import secrets_in_force
from tercet.core.times import check_seconds
from tercet.core.verdict import Refuted, is_explained_by_changes
from tercet.perception.page import Line
from tercet.runtime.plan.steps import PlanCompiler
from tercet.runtime.plan.subgoal import Subgoal
from tercet.runtime.recovery import Recovery, Situation

T = TypeVar("T")

ROLES = ("advise", "choose", "attribute")
MAX_REJECTED = 3  # pictures in a row; more than one, since a picture may have been too large
READING = 30.0  # seconds beyond `timeout` that the runtime waits, for the screen's text to be read


class Seat:
    """A model under a budget.

        seat = Seat(OpenAICompatible("http://127.0.0.1:8080/v1", "my-model"))
        with tercet.attach("galculator", model=seat) as runtime:
            print(reach(runtime, "work out 12 times 34", seat))

    `calls` and `seconds` are for the seat's whole life, and `timeout` for one question with its retries and
    its repair. `roles` says what the runtime may ask by itself. Without `pictures` it sends only text.
    """

    def __init__(
        self,
        model: Model,
        *,
        calls: int = 50,
        seconds: float = 900,
        timeout: float = 60,
        roles: Collection[str] = ROLES,
        pictures: bool = True,
    ) -> None:
        if not callable(getattr(model, "ask", None)):
            raise TercetError("a seat takes a client, such as OpenAICompatible(url, name)")
        if not isinstance(calls, int) or calls < 1:
            raise TercetError(f"a model's calls are a count from 1 up, not {calls!r}")
        check_seconds("a model's seconds", seconds)
        check_seconds("a model's timeout", timeout)
        self.roles = frozenset([roles] if isinstance(roles, str) else roles)
        for role in self.roles.difference(ROLES):
            raise TercetError(f"the roles are {', '.join(ROLES)}, not {role!r}{did_you_mean(role, ROLES)}")
        self.pictures, self._timeout = pictures, timeout
        self._budget = Budget(model, calls, seconds, timeout)
        self._labels, self._reading = Labels(), threading.Lock()
        self._rejected = 0  # pictures in a row
        self._warned: set[str] = set()

    @property
    def spent(self) -> Spent:
        return self._budget.spent

    def seated(self, recovery: Recovery) -> Recovery:
        def role(name: str, callback: T) -> T | None:
            return callback if name in self.roles else None

        return replace(
            recovery,
            advisor=recovery.advisor or role("advise", self.advise),
            chooser=recovery.chooser or role("choose", self.choose if self.pictures else None),
            attributor=recovery.attributor or role("attribute", self.attribute),
            callback_seconds=max(recovery.callback_seconds, self._timeout + READING),
        )

    def propose(
        self,
        goal: str,
        account: Sequence[str],
        frame: Image,
        preparer: PlanCompiler,
        vet: Callable[[Subgoal | Reached | GaveUp], None] = lambda proposal: None,
    ) -> Subgoal | Reached | GaveUp:
        """The next subgoal. `vet` raises if the caller will not have it, as for an invalid answer."""
        viewport = Viewport.of(frame, preparer.program.size)

        def check(answer: dict[str, Any]) -> Subgoal | Reached | GaveUp:
            proposal = Checker(preparer, viewport).proposal(answer)
            vet(proposal)
            return proposal

        text = questions.joined(
            questions.sensors(viewport, preparer.program.source.text),
            questions.screen(viewport, self._read(frame, viewport)),
            questions.account(viewport, account),
            f"The goal: {viewport.words(goal)}",
        )
        return self._ask(
            Question(questions.PROPOSE, (text,), answers.PROPOSAL, viewport.picture(frame)), check
        )

    def advise(self, situation: Situation) -> Any:
        """For rung 4: subgoals to reach first, actions to send instead, or None."""
        frame, preparer = situation.frame, situation.preparer
        if frame is None or preparer is None:
            return None
        viewport = Viewport.of(frame, preparer.program.size)
        text = questions.joined(
            questions.sensors(viewport, preparer.program.source.text),
            questions.screen(viewport, self._read(frame, viewport)),
            questions.account(viewport, situation.account),
            *(f"The step that failed: {viewport.words(str(last))}" for last in situation.verdicts[-1:]),
            *(
                f"It changed: {viewport.words(in_words(last.changes))}."
                for last in situation.verdicts[-1:]
                if is_explained_by_changes(last)
            ),
        )
        question = Question(questions.ADVISE, (text,), answers.ADVICE, viewport.picture(frame))
        return self._ask(question, Checker(preparer, viewport).advice)

    def choose(self, picture: Image, text: str, labels: Sequence[str]) -> str | None:
        """The label of the mark or the cell that holds what `text` describes."""
        if not labels or not self.pictures:
            return None
        turn, shown = (
            f"Which box holds {questions.quoted(text)}?",
            Viewport.of(picture, None).picture(picture),
        )
        question = Question(questions.CHOOSE, (turn,), answers.choice_schema(labels), shown)
        return self._ask(question, partial(answers.choice, labels), needs_picture=True)

    def attribute(self, verdict: Refuted) -> tuple[str, str] | None:
        """A cause, and the model's reason for it."""
        before, after = verdict.frame_before, verdict.frame_after
        if before is None or after is None:
            return None
        viewport = Viewport.of(after, None)
        was, now = self._read(before, viewport), self._read(after, viewport)
        text = questions.failure(viewport, verdict, was, now)
        question = Question(questions.ATTRIBUTE, (text,), answers.ATTRIBUTION, viewport.picture(after))
        return self._ask(question, answers.attribution)

    def _read(self, image: Image, viewport: Viewport) -> list[Line]:
        with self._reading:
            return self._labels.read(image, viewport)

    def _ask(
        self, question: Question, check: Callable[[dict[str, Any]], T], needs_picture: bool = False
    ) -> T:
        question = question if self.pictures else replace(question, picture=None)
        question = replace(question, turns=tuple(map(secrets_in_force().message, question.turns)))
        try:
            answer = self._budget.ask(question, check)
        except PictureError as error:
            self._rejected += 1
            if error.always or self._rejected >= MAX_REJECTED:
                self.pictures = False
                self._warn(f"the model takes no pictures, so it gets only the screen's text ({error})")
            else:
                self._warn(f"the server rejected a picture ({error})")
            if needs_picture:
                raise
            return self._ask(replace(question, picture=None), check)
        except ModelError as error:
            if question.system is not questions.PROPOSE:  # the run goes on, and nothing else would tell of it
                self._warn(f"no answer from the model: {error}")
            raise
        if question.picture is not None:
            self._rejected = 0
        return answer

    def _warn(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            log.warning("%s", answers.sentence(warning))
