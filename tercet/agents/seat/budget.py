"""Gets a checked answer out of a model, within so many calls and seconds."""

import json
import logging
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from tercet.agents.seat.clients import REJECTING, CutOffError, Model, ModelError, Question, StatusError
from tercet.core.errors import TercetError
from tercet.reflex import callbacks

T = TypeVar("T")

RETRIES = 3  # of one request, after a 429, a 5xx, a lost connection or a parameter that the server refuses
BACK_OFF = 0.25  # seconds before the first retry, and twice as long before each next
MAX_ANSWER = 50_000  # characters that are searched for JSON
ECHOED = 2000  # characters of an invalid answer that are shown to the model again
WAKE = 0.1  # seconds; on Windows a waiting thread sees Ctrl-C only when it wakes

# These are whole words, and not parts of a model's name such as llama3.2-vision:11b.
_PICTURES = re.compile(
    r"(?<![\w./:-])(images?|image_url|vision|multi-?modal|mmproj)(?![\w/-]|[.:]\w)", re.IGNORECASE
)
_UNSUPPORTED = re.compile(r"support|not an? (vision|multi-?modal)", re.IGNORECASE)

log = logging.getLogger("tercet")


@dataclass(slots=True)
class Spent:
    calls: int = 0  # requests, with retries and repairs
    seconds: float = 0.0
    repairs: int = 0
    unanswered: int = 0  # questions


class PictureError(ModelError):
    """The server rejected the request's picture. If `always`, it said that the model takes none."""

    def __init__(self, message: str, always: bool) -> None:
        super().__init__(message)
        self.always = always


class Budget:
    """Any thread may ask."""

    def __init__(self, model: Model, calls: int, seconds: float, timeout: float) -> None:
        self.spent = Spent()
        self._model, self._calls, self._seconds, self._timeout = model, calls, seconds, timeout
        self._lock = threading.Lock()

    def ask(self, question: Question, check: Callable[[dict[str, Any]], T]) -> T:
        """What `check` makes of the answer. If it raises, the model is told why, and may answer once more."""
        began = time.monotonic()
        deadline = began + min(self._timeout, self._seconds - self.spent.seconds)
        try:
            answer = ""
            for repair in (False, True):
                try:
                    answer = self._with_retries(question, deadline)
                except CutOffError as error:
                    fault, advice = str(error), "Answer again, briefly, with one JSON object."
                else:
                    try:
                        return check(json_in(answer))
                    except TercetError as error:
                        fault, advice = str(error), "Answer again, with one JSON object."
                self.spent.repairs += not repair
                told = f"That answer cannot be used: {fault}\n{advice}"
                question = replace(
                    question, turns=(*question.turns, answer[-ECHOED:].strip() or "(nothing)", told)
                )
            raise ModelError(f"its answer was invalid twice: {fault}")
        except ModelError as error:
            self.spent.unanswered += not isinstance(error, PictureError)
            raise
        finally:
            with self._lock:
                self.spent.seconds += time.monotonic() - began

    def _with_retries(self, question: Question, deadline: float) -> str:
        retry = 0
        while True:
            try:
                return self._request(question, deadline)
            except ModelError as error:
                if question.picture is not None and _rejects_picture(error):
                    raise PictureError(str(error), bool(_UNSUPPORTED.search(str(error)))) from None
                pause = max(error.retry_after or 0, BACK_OFF * 2**retry)
                if error.retry_after is None or retry == RETRIES or time.monotonic() + pause >= deadline:
                    raise
                log.info("asking the model again in %g s: %s", pause, error)
            time.sleep(pause)
            retry += 1

    def _request(self, question: Question, deadline: float) -> str:
        """On a thread of its own, since a socket's time-out does not end an answer that trickles."""
        left = deadline - time.monotonic()
        with self._lock:
            if self.spent.calls >= self._calls:
                raise ModelError(f"its budget of {self._calls} calls is spent")
            if self.spent.seconds >= self._seconds:
                raise ModelError(f"its budget of {self._seconds:g} s is spent")
            self.spent.calls += left > 0
        answer: Future[str] = Future()

        def serve() -> None:
            try:
                answer.set_result(str(self._model.ask(question, left + WAKE)))
            except Exception as error:  # a user's own client may raise anything
                known = isinstance(error, ModelError)
                answer.set_exception(error if known else ModelError(f"{type(error).__name__}: {error}"))
            except BaseException as exit_:
                answer.set_exception(exit_)

        if left > 0:
            threading.Thread(target=callbacks.with_roles(serve), name="tercet-model", daemon=True).start()
        while (waiting := deadline - time.monotonic()) > 0:
            try:
                return answer.result(min(waiting, WAKE))
            except TimeoutError:
                continue
        raise ModelError("it did not answer in time")


def _rejects_picture(error: ModelError) -> bool:
    """A server that is busy or down says nothing about pictures, whatever its message mentions."""
    if not isinstance(error, StatusError):  # a user's own client
        rejects = error.retry_after is None
    elif error.retry_after is not None:
        rejects = error.status in REJECTING and bool(_UNSUPPORTED.search(str(error)))
    else:
        rejects = error.status in REJECTING
    return rejects and bool(_PICTURES.search(str(error)))


def json_in(answer: str) -> dict[str, Any]:
    """The last whole object, since models put fences, thoughts and examples before it."""
    after_thoughts = answer.rpartition("</think>")[2]
    if after_thoughts.lstrip().startswith("<think>"):
        raise TercetError("it ends inside <think>, before the answer")
    text, found, end = after_thoughts[-MAX_ANSWER:], None, 0
    fault = "it holds no JSON object"
    while (start := text.find("{", end)) >= 0:
        try:
            found, end = json.JSONDecoder().raw_decode(text, start)
        except RecursionError:
            raise TercetError("it is nested too deeply") from None
        except json.JSONDecodeError as error:
            # What lies inside an object that is broken or cut off is not the answer.
            fault, end = f"it is not valid JSON: {error.msg}", max(error.pos, start + 1)
            if text[start + 1 :].lstrip().startswith('"'):
                raise TercetError(fault) from None
    if found is None:
        raise TercetError(fault)
    return found  # type: ignore[no-any-return]
