"""Ask a language model many questions: announced first, side by side, and never twice."""

import hashlib
import json
import math
import os
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from isthmus._core.errors import Error, log
from isthmus._core.progress import step
from isthmus._core.wording import counted
from isthmus._models.chat.exchanges import Exchanges, exchanges
from isthmus._models.chat.questions import (
    CUT_PROMPT,
    FAILED,
    LEAST_KEPT,
    Exchange,
    Question,
    Reply,
    fewest_tokens,
    read_reply,
)
from isthmus._models.chat.server import Server, checked_address, quoted
from isthmus._models.environment import positive

_AT_ONCE = 4  # requests: the slots of llama.cpp's server, and within a new account's rate limit
_FAILURES = 6  # in a row, after which the fault is the server's and not a document's
_NEWS_EVERY = 30  # seconds between lines of progress
_SHORT = 1_000  # estimated tokens that fit the smallest context in use, 2,048, in any language
_PADDING = " ." * 50


class Plan(NamedTuple):
    """What would be sent. `tokens` is an estimate, and `known` counts the replies already kept."""

    model: str
    address: str
    requests: int
    tokens: int
    known: int

    def __str__(self) -> str:
        if not self.requests:
            return f"All {self.known:,} replies of {self.model} are on disk: nothing is sent."
        return (
            f"Sending {counted(self.requests, 'request')}, about {self.tokens:,} tokens of "
            f"documents and instructions, to {self.model} at {self.address}."
        ) + f" Replies already on disk: {self.known:,}." * bool(self.known)


def language_model(name: str | None, url: str | None = None) -> "LanguageModel | None":
    """The model that the user named, if any. There is no default address."""
    if not name:
        if url:
            raise Error("--llm-url needs --llm, the name of a model on that server.")
        return None
    if not (url := url or os.environ.get("ISTHMUS_LLM_URL")):
        raise Error(
            "--llm needs the address of a server, as there is no default. Give --llm-url, such as "
            "http://localhost:11434/v1 for Ollama, or set ISTHMUS_LLM_URL."
        )
    return LanguageModel(name, str(checked_address(url)))


@dataclass(frozen=True)
class LanguageModel:
    name: str
    url: str
    _asked: dict[bytes, None] = field(default_factory=dict, compare=False, repr=False)

    def plan(self, questions: Sequence[Question]) -> Plan:
        with exchanges() as kept:
            asked = self._keyed(questions)
            return self._plan(asked, _final(asked, kept))

    def known(self, questions: Sequence[Question]) -> list[Reply | None]:
        """The replies that are on disk. Nothing is sent."""
        with exchanges() as kept:
            replies = _final(self._keyed(questions), kept)
        return [replies.get(self._key(question)) for question in questions]

    def ask(self, questions: Sequence[Question], doing: str) -> list[Reply]:
        asked = self._keyed(questions)
        is_new = not asked.keys() <= self._asked.keys()
        self._asked.update(dict.fromkeys(asked))
        with exchanges() as kept:
            known = _final(asked, kept)
            if is_new or len(known) < len(asked):
                log.info(f"{doing}. {self._plan(asked, known)}")
            if waiting := {key: each for key, each in asked.items() if key not in known}:
                # Beside others that were answered, a document that fails again is at fault itself.
                suspects = {key for key in waiting if known and kept.of(key)}
                self._collect(waiting, suspects, kept, doing)
            replies = _latest(asked, kept) if waiting else known
        found = [replies[self._key(question)] for question in questions]
        if cut := sum(reply.problem == CUT_PROMPT for reply in found):
            log.warning(
                f"The server cut or refused {counted(cut, 'prompt')} as too long, so those have no "
                "answer. Give it a longer context (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: -c), "
                "and run again."
            )
        elif any(
            0 < x.prompt_tokens < fewest_tokens(y) for x, y in zip(found, questions, strict=True)
        ):
            log.warning(
                "The server reports far fewer tokens than it was sent. Either it miscounts, or it "
                "cuts the prompts: make sure that its context holds them."
            )
        return found

    def record(self) -> Iterator[dict[str, Any]]:
        """Every request and response behind the replies that this object has given."""
        with exchanges() as kept:
            for each in (x for question in self._asked for x in kept.of(question)):
                yield {"url": self.url, **each._asdict(), "response": each.body}

    def _key(self, question: Question) -> bytes:
        """The address counts, since llama.cpp's server answers to any name."""
        return hashlib.sha256(json.dumps([self.url, question.request(self.name)]).encode()).digest()

    def _keyed(self, questions: Sequence[Question]) -> dict[bytes, Question]:
        """If the longest might be cut, it is also asked with padding: see `_silently_cut`."""
        asked = {self._key(question): question for question in questions}
        longest = max(questions, key=lambda question: question.tokens, default=None)
        if longest and longest.tokens > _SHORT:
            padded = replace(longest, instructions=longest.instructions + _PADDING)
            asked[self._key(padded)] = padded
        return asked

    def _plan(self, asked: Mapping[bytes, Question], known: Mapping[bytes, Reply]) -> Plan:
        tokens = [question.tokens for key, question in asked.items() if key not in known]
        return Plan(self.name, self.url, len(tokens), sum(tokens), len(known))

    def _collect(
        self, waiting: Mapping[bytes, Question], suspects: set[bytes], kept: Exchanges, doing: str
    ) -> None:
        requests = {key: question.request(self.name) for key, question in waiting.items()}
        spent, failures, told = _Spent(len(waiting)), 0, time.monotonic()
        try:
            with closing(Server(self.url)) as server, step(doing, len(waiting)) as advance:
                for arrived in _side_by_side(server, requests, kept):
                    if arrived:
                        key, exchange = arrived
                        spent.add(reply := read_reply(waiting[key], exchange))
                        failures = failures + 1 if reply.problem == FAILED else 0
                        if key not in suspects and failures >= min(_FAILURES, len(waiting)):
                            raise Error(
                                f"{self.url} gives no chat completions: {quoted(exchange)} "
                                "Check the server, and the address."
                            )
                    advance(1 if arrived else 0)
                    if time.monotonic() > told + _NEWS_EVERY:
                        told = time.monotonic()
                        log.info(spent)
        except Error as error:
            if not spent.answered:
                raise
            raise Error(f"{error} {spent} Those replies are kept: run again to go on.") from error
        log.info(spent)


@dataclass
class _Spent:
    requests: int
    answered: int = 0
    prompts: int = 0
    replies: int = 0

    def add(self, reply: Reply) -> None:
        self.answered += reply.problem != FAILED
        self.prompts += reply.prompt_tokens
        self.replies += reply.reply_tokens

    def __str__(self) -> str:
        tokens = f" Tokens used: {self.prompts:,} in prompts, {self.replies:,} in replies."
        done = f"Answered {self.answered:,} of {counted(self.requests, 'request')}."
        return done + tokens * bool(self.prompts)


def _final(asked: Mapping[bytes, Question], kept: Exchanges) -> dict[bytes, Reply]:
    return {key: reply for key, reply in _latest(asked, kept).items() if reply.is_final}


def _latest(asked: Mapping[bytes, Question], kept: Exchanges) -> dict[bytes, Reply]:
    replies = {key: read_reply(asked[key], x[-1]) for key in asked if (x := kept.of(key))}
    for key in _silently_cut(asked, replies):
        kept.mark_cut(key)
        replies[key] = replace(replies[key], value=None, problem=CUT_PROMPT)
    return replies


def _silently_cut(asked: Mapping[bytes, Question], replies: Mapping[bytes, Reply]) -> list[bytes]:
    """Ollama cuts each prompt that is too long to one length, and does not say so.

    If the padding did not add to the longest prompt's tokens, then it was cut, and so was every
    prompt with the same count, unless a short one has it too.
    """
    padded = [b"", *asked][-1]
    if padded not in replies or not asked[padded].instructions.endswith(_PADDING):
        return []
    text, limit = asked[padded].text, replies[padded].prompt_tokens
    plain = (x for key, x in replies.items() if key != padded and asked[key].text == text)
    if not any(LEAST_KEPT <= limit <= x.prompt_tokens for x in plain):
        return []
    alike = [key for key, reply in replies.items() if reply.prompt_tokens == limit]
    return alike if all(asked[key].tokens > _SHORT for key in alike) else []


def _side_by_side(
    server: Server, requests: Mapping[bytes, dict[str, Any]], kept: Exchanges
) -> Iterator[tuple[bytes, Exchange] | None]:
    """Each last exchange as it comes, and None twice a second while none does.

    The first request goes alone, so that a bad key costs one. The threads are daemons, since an
    executor's would keep an interrupted run waiting for their replies.
    """
    waiting, at_once = deque(requests), math.ceil(positive("ISTHMUS_LLM_REQUESTS", _AT_ONCE))
    arrivals: SimpleQueue[tuple[bytes, Exchange] | Exception] = SimpleQueue()

    def work(most: int) -> None:
        try:
            for _ in range(most):
                key = waiting.popleft()
                arrivals.put((key, server.post(requests[key], partial(kept.add, key))))
        except IndexError:  # none is left
            pass
        except Exception as error:
            waiting.clear()
            arrivals.put(error)

    threading.Thread(target=work, args=[1], daemon=True).start()
    for done in range(len(requests)):
        for _ in range(min(at_once, len(waiting)) if done == 1 else 0):
            threading.Thread(target=work, args=[len(requests)], daemon=True).start()
        while True:
            try:
                arrived = arrivals.get(timeout=0.5)
                break
            except Empty:
                yield None
        if isinstance(arrived, Exception):
            raise arrived
        yield arrived
