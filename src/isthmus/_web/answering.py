"""The service's answers, made so that no request holds up the others."""

import threading
from bisect import bisect
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from isthmus._core.records import Document
from isthmus._formats import page_text
from isthmus._formats.outputs.writers import json_line
from isthmus._formats.repair import cell_text
from isthmus._parallel.chunks import chunks
from isthmus._parallel.labelling import Labeller, Options
from isthmus._parallel.pool import worker_pool

# Characters. Native code holds Python's lock for a whole text, so longer ones would stall a server.
_LONG = 200_000
# Characters at which one lane ends and the next begins. A text counts as `_LEAST` at least.
_LANES, _LEAST = (1_000, 10_000), 100
_THREADS = 2  # of a lane. Each more would slow the rest, since they share Python's lock


class Text(NamedTuple):
    id: str | None
    content: str
    is_html: bool
    lang: str | None

    def document(self) -> Document:
        text = page_text(self.content) if self.is_html else cell_text(self.content)
        return Document(text, id=self.id, lang=self.lang)


class Question(NamedTuple):
    texts: Sequence[Text]
    options: Options


class Answerer:
    """A request waits only for those in its own lane, which are of about its size.

    One with a long text goes to a second process, which starts when it is first needed.
    """

    def __init__(self, labeller: Labeller) -> None:
        self._answer = partial(_answer, labeller)
        self._submit: Callable[[Question], Future[Any]] | None = None
        self._pool = ExitStack()
        self._turn = threading.Lock()
        self._lanes = [ThreadPoolExecutor(_THREADS) for _ in range(len(_LANES) + 1)]

    def submit(self, question: Question) -> Future[bytes]:
        """The body of the response, or BrokenExecutor if the second process dies of it."""
        work = sum(max(len(text.content), _LEAST) for text in question.texts)
        return self._lanes[bisect(_LANES, work)].submit(self._answered, question)

    def close(self) -> None:
        for lane in self._lanes:
            lane.shutdown(wait=False, cancel_futures=True)
        self._pool.close()

    def _answered(self, question: Question) -> bytes:
        if all(len(text.content) <= _LONG for text in question.texts):
            return self._answer(question)
        with self._turn:
            if self._submit is None:
                self._submit = self._pool.enter_context(worker_pool(1)).ship(self._answer)
            try:
                return self._submit(question).result()
            except BrokenExecutor:
                self._submit = None
                self._pool.close()
                raise


def _answer(model: Labeller, question: Question) -> bytes:
    labeller = Labeller(model.classifier, question.options)
    parts = chunks(map(Text.document, question.texts))
    return json_line({"predictions": [row for part in parts for row in labeller(part).rows]})
