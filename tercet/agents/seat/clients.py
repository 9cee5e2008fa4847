"""The protocol of a model, and clients for the two common wire formats. They talk to one given address."""

import ipaddress
import json
import math
import ssl
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol
from urllib.parse import SplitResult, urlsplit

import httpx2

from tercet.agents.pictures import png
from tercet.core.errors import TercetError
from tercet.core.images import Image

MAX_REPLY = 4 << 20  # bytes
MAX_TOKENS = 2048  # an answer needs a tenth of it, but some models think first
QUOTED = 300  # characters of a server's complaint
TRANSIENT = frozenset([408, 409, 425, 429, 500, 502, 503, 504, 529])  # statuses that may not come again
# Statuses with which servers reject what a request holds. llama.cpp uses 500 for that too.
REJECTING = frozenset([400, 404, 413, 415, 422, 500])

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Question:
    system: str
    turns: tuple[str, ...]  # the question; then, for a repair, the model's answer and what is wrong with it
    schema: Mapping[str, Any]  # of the JSON that is wanted
    picture: Image | None = field(default=None, repr=False)  # BGR; it goes with the first turn


class Model(Protocol):
    def ask(self, question: Question, timeout: float) -> str:
        """The model's answer, from one request. It raises `ModelError` if there is none."""


class ModelError(TercetError):
    """No usable answer. With `retry_after`, asking again after so many seconds may bring one."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class StatusError(ModelError):
    """The server answered with an HTTP error."""

    def __init__(self, place: str, status: int, complaint: str, retry_after: float | None) -> None:
        super().__init__(f"{place} answered {status}: {complaint[:QUOTED]}", retry_after)
        self.status, self.complaint = status, complaint


class CutOffError(ModelError):
    """The model reached its limit of tokens, so what it wrote may be a draft."""


class _Endpoint:
    def __init__(self, url: str, model: str, key: str | None, path: str, max_tokens: int) -> None:
        try:
            parts = urlsplit(url)
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound or parts.username or not url.isascii() or not url.isprintable() or " " in url:
            raise TercetError(
                "a model's address is a URL such as http://127.0.0.1:8080/v1, with no key in it"
            )
        key = key.strip() if key else None
        if key and not (key.isascii() and key.isprintable()):
            raise TercetError("the model's key has a character that no key has")
        base = parts.path.rstrip("/").removesuffix(path) or "/v1"
        self.model, self.url = model, parts._replace(path=base + path).geturl()
        self._key, self._max_tokens, self._place = key, max_tokens, parts.netloc
        self._proxy, self._tls = _proxy_for(parts), ssl.create_default_context()

    def _post(self, body: Json, headers: Mapping[str, str], timeout: float) -> Any:
        try:
            # A redirect would take the key and the picture to an address that nobody configured.
            with httpx2.stream(
                "POST",
                self.url,
                content=json.dumps(body),
                headers={"Content-Type": "application/json", **headers},
                timeout=timeout,
                follow_redirects=False,
                proxy=self._proxy,
                verify=self._tls,
                trust_env=False,
            ) as reply:
                data = next(reply.iter_bytes(MAX_REPLY), b"")
        except httpx2.HTTPError as error:
            raise ModelError(f"{self._place} did not answer: {error}", 0) from None
        except (httpx2.InvalidURL, ImportError, ValueError):  # the message would quote the proxy's password
            raise ModelError(f"{self._place} cannot be reached; its proxy must be an HTTP address") from None
        if not reply.is_success:
            complaint = self._without_key(data.decode(errors="replace"))
            wait = _seconds(reply.headers.get("Retry-After")) if reply.status_code in TRANSIENT else None
            raise StatusError(self._place, reply.status_code, complaint, wait)
        try:
            return json.loads(data)
        except (ValueError, RecursionError):
            raise ModelError(
                f"{self._place} did not answer in JSON of at most {MAX_REPLY >> 20} MiB"
            ) from None

    def _without_key(self, text: str) -> str:
        line = " ".join(text.split())
        return line.replace(self._key, "•••") if self._key else line

    def _cut_off(self, reason: str) -> ModelError:
        return CutOffError(f"it was cut off ({reason}; max_tokens is {self._max_tokens})")

    def _declined(self, reason: str) -> ModelError:
        return ModelError(f"the model declined to answer: {self._without_key(reason)[:QUOTED]}")

    def _unlike(self, api: str) -> ModelError:
        return ModelError(f"{self._place} did not answer as {api} does")


class OpenAICompatible(_Endpoint):
    """Chat completions, as OpenAI, llama.cpp, Ollama and vLLM serve them. `url` ends in /v1, as a rule."""

    def __init__(self, url: str, model: str, key: str | None = None, *, max_tokens: int = MAX_TOKENS) -> None:
        super().__init__(url, model, key, "/chat/completions", max_tokens)
        self._refused: set[str] = set()

    def ask(self, question: Question, timeout: float) -> str:
        messages = _messages(question.turns)
        if question.picture is not None:
            image = {
                "type": "image_url",
                "image_url": {"url": f"data:image/png;base64,{png(question.picture)}"},
            }
            messages[0]["content"] = [image, {"type": "text", "text": question.turns[0]}]
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        shape = {"type": "json_schema", "json_schema": {"name": "answer", "schema": question.schema}}
        if "json_schema" in self._refused:
            shape = {"type": "json_object", "schema": question.schema}  # as llama-cpp-python wants it
        wishes = {limit: self._max_tokens, "temperature": 0, "response_format": shape}
        wishes = {name: wish for name, wish in wishes.items() if name not in self._refused}
        body = {"model": self.model, "messages": [{"role": "system", "content": question.system}, *messages]}
        try:
            reply = self._post(
                body | wishes, {"Authorization": f"Bearer {self._key}"} if self._key else {}, timeout
            )
        except StatusError as error:
            if not self._drop_rejected(error, list(wishes)):
                raise
            raise ModelError(str(error), 0) from None
        try:
            choice = reply["choices"][0]
            reason, message = choice.get("finish_reason"), choice["message"]
            if message.get("refusal") or reason == "content_filter":
                raise self._declined(str(message.get("refusal") or reason))
            if reason in ("length", "model_length", "abort", "error"):  # the last three are not OpenAI's own
                raise self._cut_off(reason)
            content = message.get("content") or ""
            return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        except (KeyError, IndexError, TypeError, AttributeError):
            raise self._unlike("a chat completions API") from None

    def _drop_rejected(self, error: StatusError, sent: list[str]) -> bool:
        """Servers differ in which optional parameters they take, and name one that they do not."""
        if error.status not in REJECTING:
            return False
        said = error.complaint[:QUOTED].replace("json_schema", "response_format")
        # A 500 may have any cause, but it is how llama-cpp-python rejects a response_format.
        rejected = [
            name for name in sent if name in said and (error.status != 500 or name == "response_format")
        ]
        if "response_format" in rejected and "json_object" in said and "json_schema" not in self._refused:
            rejected = ["json_schema"]
        self._refused.update(rejected)
        return bool(rejected)


class AnthropicMessages(_Endpoint):
    """Anthropic's Messages API."""

    def __init__(self, url: str, model: str, key: str | None = None, *, max_tokens: int = MAX_TOKENS) -> None:
        super().__init__(url, model, key, "/messages", max_tokens)

    def ask(self, question: Question, timeout: float) -> str:
        messages = _messages(question.turns)
        if question.picture is not None:
            source = {"type": "base64", "media_type": "image/png", "data": png(question.picture)}
            messages[0]["content"] = [
                {"type": "image", "source": source},
                {"type": "text", "text": question.turns[0]},
            ]
        body = {
            "model": self.model,
            "max_tokens": self._max_tokens,
            "system": question.system,
            "messages": messages,
        }
        headers = {"anthropic-version": "2023-06-01", **({"x-api-key": self._key} if self._key else {})}
        reply = self._post(body, headers, timeout)
        try:
            reason = reply.get("stop_reason")
            if reason == "refusal":
                raise self._declined(reason)
            if reason not in (None, "end_turn", "stop_sequence"):
                raise self._cut_off(reason)
            return "".join(block["text"] for block in reply["content"] if block["type"] == "text")
        except (KeyError, TypeError, AttributeError):
            raise self._unlike("the Messages API") from None


def _messages(turns: tuple[str, ...]) -> list[Json]:
    return [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(turns)]


def _seconds(header: str | None) -> float:
    try:
        seconds = float(header or 0)
    except ValueError:  # a date
        return 0.0
    return seconds if 0 <= seconds < math.inf else 0.0


def _proxy_for(url: SplitResult) -> str | None:
    """The system's proxy for this scheme. httpx2's own choice would add ALL_PROXY, and proxy loopback too."""
    proxy = urllib.request.getproxies().get(url.scheme)
    if not proxy or _is_local(url.hostname or "") or urllib.request.proxy_bypass(url.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _is_local(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
