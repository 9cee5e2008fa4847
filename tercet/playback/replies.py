"""What the program and the user's callbacks answered in a recorded run, for an agent that is played on it."""

from collections import deque
from typing import Any, NamedTuple

from tercet.recording.codec import decode_answer
from tercet.recording.reader import Recording


class Answer(NamedTuple):
    subject: str  # "ping", or what a callback was consulted on
    number: str  # of the recorded errand
    tick: int  # on which it came
    value: Any


class Replies:
    def __init__(self, recording: Recording, first: int) -> None:
        asked = {
            str(data["number"]): data.get("subject", "ping")
            for _, _, kind, data in recording.rows(first)
            if kind == "asked" and data["errand"] in ("ping", "consult")
        }
        self._answers = deque(
            Answer(asked[number], number, tick, decode_answer(answer))
            for tick, _, inputs in recording.inputs(first)
            for number, answer in inputs.get("answers", {}).items()
            if number in asked
        )

    def take(self, subject: str, since: float, until: float) -> Answer | None:
        """The first on this subject that came between two ticks and has not been taken."""
        while self._answers and self._answers[0].tick < since:
            self._answers.popleft()
        for answer in self._answers:
            if answer.tick > until:
                break
            if answer.subject == subject:
                self._answers.remove(answer)
                return answer
        return None
