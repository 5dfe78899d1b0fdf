"""What a language model is asked, and what its response is taken to say."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

REFUSED = "refused"
CUT_REPLY = "cut short"
MALFORMED = "not in the schema"
CUT_PROMPT = "too long for the server's context"
FAILED = "failed on the server"

LEAST_KEPT = 256  # tokens; no server cuts a prompt to fewer, so a lower count is a faulty count
_BYTES_A_TOKEN = 4  # of UTF-8, which evens out the scripts better than characters do
_DENSEST = 8  # characters a token, which no tokenizer averages on text without repeats

FILTERED = re.compile(r"content[_ ](filter|policy|management)|moderation", re.I)
_OVERFLOW = re.compile(r"context[_ ](size|length|window)|too (long|large)|maximum context", re.I)
_WRAPPING = re.compile(r"\A(?:\s*<think>.*?</think>)?\s*(?:```(?:json)?)?|```\s*\Z", re.S)


@dataclass(frozen=True)
class Question:
    """`fields` are the properties of the reply's JSON schema, each a string or an array of them.

    The text is a message by itself, so nothing in it can pass for the `instructions`. `room` is the
    tokens that the reply may take, which have to hold a reasoning model's thinking too.
    """

    instructions: str
    text: str
    fields: Mapping[str, Mapping[str, Any]]
    room: int = 2_000

    @property
    def tokens(self) -> int:
        """An estimate for the prompt."""
        return len(f"{self.instructions}{self.text}".encode()) // _BYTES_A_TOKEN

    def request(self, model: str) -> dict[str, Any]:
        schema = {
            "type": "object",
            "properties": self.fields,
            "required": list(self.fields),
            "additionalProperties": False,
        }
        return {
            "model": model,
            "messages": [
                {"role": "system", "content": self.instructions},
                {"role": "user", "content": self.text},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
            "temperature": 0,
            "max_tokens": self.room,
        }


class Exchange(NamedTuple):
    """A request as it was sent, and the response. `time` is in UTC, in ISO 8601."""

    time: str
    request: dict[str, Any]
    status: int
    response: str
    prompt_cut: bool = False  # as another exchange showed

    @property
    def body(self) -> Any:
        try:
            return json.loads(self.response)
        except (ValueError, RecursionError):
            return self.response


@dataclass(frozen=True)
class Reply:
    """Either a `value` for each field or a `problem`. The rest is for the record.

    `model` is the server's own name for it, and `settings` what was sent besides the prompt.
    """

    value: Mapping[str, Any] | None
    problem: str | None
    time: str = ""
    model: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    prompt_tokens: int = 0
    reply_tokens: int = 0

    @property
    def is_final(self) -> bool:
        """Whether it is the model's doing. A fault of the server may be mended by the next run."""
        return self.problem not in (CUT_PROMPT, FAILED)


def read_reply(question: Question, exchange: Exchange) -> Reply:
    problem: str | None = None
    if exchange.status != 200:
        said = exchange.response
        is_long = exchange.status == 413 or _OVERFLOW.search(said)
        problem = REFUSED if FILTERED.search(said) else CUT_PROMPT if is_long else FAILED
        return Reply(None, problem, exchange.time)
    body = exchange.body
    try:
        choice, usage = body["choices"][0], body.get("usage") or {}
        message, ending = choice.get("message") or {}, choice.get("finish_reason")
        content, refusal = message.get("content"), message.get("refusal")
        read, written = (int(usage.get(f"{x}_tokens") or 0) for x in ("prompt", "completion"))
    except (AttributeError, LookupError, TypeError, ValueError):
        return Reply(None, FAILED, exchange.time)

    value = None
    if exchange.prompt_cut or LEAST_KEPT <= read < fewest_tokens(question):
        problem = CUT_PROMPT
    elif ending == "length":
        problem = CUT_REPLY
    elif refusal or ending == "content_filter" or not (content and isinstance(content, str)):
        problem = REFUSED
    elif (value := _value(content, question.fields)) is None:
        problem = MALFORMED
    settings = {k: x for k, x in exchange.request.items() if isinstance(x, int)}
    settings["json_schema"] = "response_format" in exchange.request
    model = str(body.get("model") or "")
    return Reply(value, problem, exchange.time, model, settings, read, written)


def fewest_tokens(question: Question) -> int:
    plain = re.sub(r"(.)\1+", r"\1", f"{question.instructions}{question.text}", flags=re.S)
    return len(plain) // _DENSEST


def _value(content: str, fields: Mapping[str, Mapping[str, Any]]) -> dict[str, Any] | None:
    """Some servers ignore the schema, and a model may then wrap its JSON, or answer bare."""
    text = _WRAPPING.sub("", content).strip()
    found: Any = text
    with suppress(ValueError, RecursionError):
        found = json.loads(text, parse_int=str, parse_float=str)
    if not isinstance(found, dict):
        if len(fields) > 1 or (found is text and text.startswith(("{", "[", "<think>"))):
            return None
        found = dict.fromkeys(fields, found)
    value = {name: found.get(name) for name in fields}
    for name, given in value.items():
        if fields[name]["type"] == "array" and isinstance(given, list):
            if not all(isinstance(item, str) for item in given):
                return None
        elif not isinstance(given, str):
            return None
        elif fields[name]["type"] == "array":
            value[name] = [given]
    return value
