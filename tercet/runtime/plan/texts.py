"""Texts of a plan that depend on its parameters: `$name`, and `{join: ["Hi ", $name]}`."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from tercet.core.actions import Type
from tercet.core.errors import TercetError, did_you_mean
from tercet.sensors.values import Params

PARAMETER = re.compile(r"\$([^\W\d]\w*)")
ONLY_TYPED = "a joined text with a secret part can only be typed, since it would be shown anywhere else"

_JOIN_FORM = 'join is a list of texts, such as ["Hi ", $name]; a secret one is {text: $word, secret: true}'
_NOT_SECRET = ("none", "false", "f", "no", "n", "off", "0")


@dataclass(frozen=True, slots=True)
class SecretText:
    """A joined text with a secret part. It is no `str`, so it cannot end up where a text is shown."""

    text: str = field(repr=False)


def folded(data: Any) -> dict[str, Any]:
    """A mapping or a form with its keys as the forms read them, in lower case. Anything else has no keys."""
    if isinstance(data, BaseModel):
        return {key: getattr(data, key) for key in data.model_fields_set}
    return {str(key).strip().lower(): item for key, item in data.items()} if isinstance(data, Mapping) else {}


def is_join(data: Any) -> bool:
    return isinstance(data, Mapping) and folded(data).keys() == {"join"}


def is_secret(data: Any) -> bool:
    """Whether it is `{text: ..., secret: true}`."""
    keys = folded(data)
    return "text" in keys and str(keys.get("secret")).lower() not in _NOT_SECRET


def with_params(data: Any, params: Params) -> Any:
    """`data` with each join made and each value that is just `$name` replaced. `$$` begins a plain `$`."""
    if is_join(data):
        return _joined(folded(data)["join"], params)
    if isinstance(data, Mapping):
        return {key: with_params(value, params) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [with_params(value, params) for value in data]
    if not isinstance(data, str):
        return data
    if not PARAMETER.fullmatch(data):
        return data[1:] if data.startswith("$") and PARAMETER.fullmatch(data[1:]) else data
    if data[1:] not in params:
        hint = did_you_mean(data[1:], params) or f"; give it one, or write ${data} for the text itself"
        raise TercetError(f"the parameter {data} has no value{hint}")
    return params[data[1:]]


def shown_text(written: Any, params: Params) -> str:
    """A text that is not typed, such as a window's title."""
    text = with_params(written, params)
    if isinstance(text, SecretText):
        raise TercetError(ONLY_TYPED)
    return str(text)


def _joined(parts: Any, params: Params) -> str | SecretText:
    if not isinstance(parts, list | tuple) or not parts:
        raise TercetError(_JOIN_FORM)
    texts, secret = [], False
    for part in parts:
        marked = folded(part).keys() == {"text", "secret"}
        value = with_params(folded(part)["text"] if marked else part, params)
        if isinstance(value, bool) or not isinstance(value, str | int | float | SecretText):
            raise TercetError(_JOIN_FORM)
        secret = secret or is_secret(part) or isinstance(value, SecretText)
        texts.append(value.text if isinstance(value, SecretText) else str(value))
    return SecretText("".join(texts)) if secret else "".join(texts)


def secret_texts(data: Any, *, secret: bool = False) -> Iterator[str]:
    """The texts and `$name`s of a plan that are marked as secret, each part of a join by itself."""
    built = {"kind": data.kind, "text": data.text, "secret": data.secret} if isinstance(data, Type) else data
    if is_secret(built) and folded(built).get("kind") == "type":  # In Python, `$name` is a plain text.
        text = str(folded(built)["text"])
        yield "$" * bool(PARAMETER.fullmatch(text)) + text
        return
    if secret and isinstance(data, str | int | float):
        yield str(data)
    for key, item in folded(data).items():
        within = (key == "text" and (secret or is_secret(data))) or (key == "join" and secret)
        yield from secret_texts(item, secret=within)
    for item in data if isinstance(data, list | tuple) else ():
        yield from secret_texts(item, secret=secret)


def secrets_of(data: Any, params: Params) -> list[str]:
    """What a plan, a subgoal or some actions would type as secrets, with these parameters."""
    found = []
    for text in secret_texts(data):
        if PARAMETER.fullmatch(text):
            found += _texts_in(params.get(text[1:]))
        else:
            found += [text, with_params(text, {})]
    return found


def _texts_in(value: Any) -> list[str]:
    """A parameter of the wrong type is a secret all the same, and an error may quote it."""
    if isinstance(value, Mapping | list | tuple):
        items = value.values() if isinstance(value, Mapping) else value
        return [text for item in items for text in _texts_in(item)]
    return [] if value is None or isinstance(value, bool) else [str(value)]


def with_secrets_marked(data: Any, secrets: Collection[str], *, is_part: bool = False) -> Any:
    """`data` with each part of a join that is one of the `secrets` marked as such.

    A parameter that one step types as a secret then stays one in every join, also if steps are run apart.
    """
    if is_part and isinstance(data, str) and data in secrets:
        return {"text": data, "secret": True}
    if isinstance(data, BaseModel):
        return data.model_copy(update=with_secrets_marked(folded(data), secrets))
    if isinstance(data, Mapping):
        part = is_join(data)
        return {key: with_secrets_marked(item, secrets, is_part=part) for key, item in data.items()}
    if isinstance(data, list | tuple):
        return [with_secrets_marked(item, secrets, is_part=is_part) for item in data]
    return data
