"""Requests to the one server that the user named: the key, retries, and each server's dialect."""

import os
import random
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from typing import Any

import httpx

from isthmus._core.errors import Error
from isthmus._models.chat.questions import FILTERED, Exchange
from isthmus._models.environment import patience

KEY = "ISTHMUS_LLM_KEY"

_TRIES, _TRIES_WHEN_BUSY = 4, 8
_FIRST_WAIT = 0.5  # seconds, doubled with each try
_LONGEST_WAIT = 300  # a server that asks for more has reached a limit of the hour or the day
_REAL_KEY = 8  # characters; local servers are given dummies such as "none"
_REPLY_SECONDS = 600  # a laptop's server may work through the other requests first

_QUOTA = re.compile(r"insufficient_quota|credit.balance|(billing_hard|spend|usage)_limit", re.I)
_BAD_KEY = re.compile(r"api.key", re.I)
_UNSUPPORTED = re.compile(
    r"support|unknown|unrecogni[sz]ed|invalid(?!_req)|unavailable|permitted", re.I
)


def checked_address(url: str) -> httpx.URL:
    """What comes before /chat/completions."""
    example = "Give one such as http://localhost:11434/v1."
    try:
        address = httpx.URL(url.strip())
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise Error(f"--llm-url is not an address that begins with http:// or https://. {example}")
    if address.userinfo or re.search(rb"key|token", address.query, re.I):
        raise Error(f"--llm-url holds a password or a key. Take it out, and put it in {KEY}.")
    path = address.path.rstrip("/").removesuffix("/chat/completions")
    return address.copy_with(path=path, fragment=None)


class Server:
    """Threads share one. Once it is closed, none of them sends any more."""

    def __init__(self, url: str) -> None:
        address = httpx.URL(url)
        self._url = address.copy_with(path=f"{address.path.rstrip('/')}/chat/completions")
        self._key = os.environ.get(KEY, "").strip()
        if not re.fullmatch("[ -~]*", self._key):
            raise Error(f"{KEY} holds a character that no key has. Copy the key again.")
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else None,
            timeout=httpx.Timeout(patience(_REPLY_SECONDS), connect=10),
            follow_redirects=False,
            trust_env=not _is_loopback(address.host),  # a proxy would take local texts away
        )
        self._unsupported: set[str] = set()
        self._resume_at = 0.0
        self._has_answered = False
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()
        self._client.close()

    def post(self, request: dict[str, Any], keep: Callable[[Exchange], None]) -> Exchange:
        """The last exchange, after any retries. `keep` is given each. What no other request would
        escape, such as a bad key, is an Error.
        """
        tries = 0
        while True:
            while (pause := self._resume_at - time.monotonic()) > 0 and not self._closed.is_set():
                self._closed.wait(pause)
            if self._closed.is_set():
                raise Error("The run was stopped.")
            tries += 1
            sent = self._in_dialect(request)
            try:
                response = self._client.post(self._url, json=sent)
            except httpx.RequestError as error:
                self._check_connection(error, tries)
                self._closed.wait(_backoff(tries))
                continue
            self._has_answered = True
            now = datetime.now(UTC).isoformat(timespec="seconds")
            exchange = Exchange(now, sent, response.status_code, self._text(response))
            keep(exchange)
            self._check(exchange)
            if unsupported := _unsupported(exchange):
                self._unsupported.add(unsupported)
            elif not self._wait(exchange, _retry_after(response.headers), tries):
                return exchange

    def _in_dialect(self, request: dict[str, Any]) -> dict[str, Any]:
        sent = {name: x for name, x in request.items() if name not in self._unsupported}
        if "max_tokens" not in sent:
            sent["max_completion_tokens"] = request["max_tokens"]
        return sent

    def _text(self, response: httpx.Response) -> str:
        """Servers quote a key that they refuse. A very short one may be any word of a reply."""
        is_secret = len(self._key) >= (_REAL_KEY if response.is_success else 1)
        return re.sub(_in_json(self._key), "[key]", response.text) if is_secret else response.text

    def _wait(self, exchange: Exchange, asked: float | None, tries: int) -> bool:
        """Wait before the next try, if there is to be one. A busy server holds up all threads."""
        if exchange.status not in (408, 409, 429) and exchange.status < 500:
            return False
        if exchange.status != 429 and asked is None:
            return tries < _TRIES and not self._closed.wait(_backoff(tries))
        if tries >= _TRIES_WHEN_BUSY or (asked or 0) > _LONGEST_WAIT:
            raise Error(f"{self._url} takes no more requests: {quoted(exchange)} Try later.")
        wait = _backoff(tries) if asked is None else asked
        self._resume_at = max(self._resume_at, time.monotonic() + wait)
        return True

    def _check_connection(self, error: httpx.RequestError, tries: int) -> None:
        if isinstance(error, httpx.ReadTimeout):
            raise Error(
                f"{self._url} gave no reply in {patience(_REPLY_SECONDS):g} seconds. "
                "If it is only slow, allow more in ISTHMUS_TIMEOUT."
            )
        is_absent = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
        if tries >= _TRIES or (is_absent and not self._has_answered):
            cause = (str(error) or type(error).__name__).rstrip(".")
            raise Error(f"Cannot reach {self._url}: {cause}. Check that the server is running.")

    def _check(self, exchange: Exchange) -> None:
        status, said = exchange.status, exchange.response
        if status == 402 or (status >= 400 and _QUOTA.search(said)):
            cause, remedy = "says that the quota is spent", "Add credit, or use another server."
        elif FILTERED.search(said):
            return
        elif status in (401, 403) or (status == 400 and _BAD_KEY.search(said)):
            cause = "refused the key" if self._key else "wants a key"
            remedy = f"Put a valid one in {KEY}."
        elif 300 <= status < 400:
            cause = "answered with a redirect, which is never followed"
            remedy = "Give the server's final address in --llm-url."
        elif status in (404, 405):
            cause = f"knows no such address, or no model {exchange.request['model']!r}"
            remedy = "Check the name in --llm, and --llm-url, which mostly ends in /v1."
        else:
            return
        raise Error(f"{self._url} {cause}: {quoted(exchange)} {remedy}")


def quoted(exchange: Exchange) -> str:
    """The status and the server's own words, as a sentence."""
    said = exchange.body
    while isinstance(said, dict) and (inner := said.get("error") or said.get("message")):
        said = inner
    words = " ".join(str(said).split())[:300].rstrip(".")
    return f"status {exchange.status}{f', {words}' if words else ''}."


def _in_json(text: str) -> str:
    """A pattern for it, however a JSON writer escapes its signs: PHP's does /, and .NET's +."""
    return re.sub(r"\W", lambda x: rf"(?:\\?{re.escape(x[0])}|\\u(?i:{ord(x[0]):04x}))", text)


def _unsupported(exchange: Exchange) -> str | None:
    """The setting that a server objects to, as reasoning models do to two of them."""
    said = exchange.response.replace("json_schema", "response_format")
    if exchange.status not in (400, 422) or not _UNSUPPORTED.search(said):
        return None
    named = (x for x in ("max_tokens", "temperature", "response_format") if x in said)
    return next((name for name in named if name in exchange.request), None)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return f".{host.rstrip('.')}".endswith(".localhost")


def _backoff(tries: int) -> float:
    return _FIRST_WAIT * 2 ** (tries - 1) * random.uniform(1, 1.25)


def _retry_after(headers: httpx.Headers) -> float | None:
    asked = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(asked)
    with suppress(ValueError):
        return parsedate_to_datetime(asked).timestamp() - time.time()
    return None
