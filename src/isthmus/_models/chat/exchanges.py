"""Every request and response, on disk as it arrives."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from isthmus._core.cache import cache_folder
from isthmus._core.errors import Error
from isthmus._models.chat.questions import Exchange

_SCHEMA = """
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS exchanges (
    question BLOB, time TEXT, request TEXT, status INTEGER, response TEXT, prompt_cut INTEGER
);
CREATE INDEX IF NOT EXISTS by_question ON exchanges (question);
"""


class Exchanges:
    """Threads share one. `question` is a digest of the address and of all that is asked."""

    def __init__(self, store: sqlite3.Connection) -> None:
        self._store, self._lock = store, threading.Lock()

    def add(self, question: bytes, exchange: Exchange) -> None:
        time, request, *rest = exchange
        sent = json.dumps(request, ensure_ascii=False)
        self._run("INSERT INTO exchanges VALUES (?, ?, ?, ?, ?, ?)", question, time, sent, *rest)

    def mark_cut(self, question: bytes) -> None:
        self._run("UPDATE exchanges SET prompt_cut = 1 WHERE question = ?", question)

    def of(self, question: bytes) -> list[Exchange]:
        """The oldest first."""
        rows = self._run("SELECT * FROM exchanges WHERE question = ? ORDER BY rowid", question)
        return [
            Exchange(time, json.loads(sent), status, response, bool(cut))
            for _, time, sent, status, response, cut in rows
        ]

    def close(self) -> None:
        with self._lock:
            self._store.close()

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock, self._store:
            return self._store.execute(statement, values).fetchall()


@contextmanager
def exchanges() -> Iterator[Exchanges]:
    """Replies cost time or money, so nothing is sent unless they can be kept."""
    path = cache_folder() / "replies.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # it holds the documents
        store = sqlite3.connect(path, timeout=60, check_same_thread=False)
        with closing(Exchanges(store)) as kept:
            store.executescript(_SCHEMA)
            yield kept
    except (sqlite3.Error, PermissionError, NotADirectoryError, FileExistsError) as error:
        raise Error(
            f"Cannot keep the language model's replies in {path}: {error}. "
            "Move that file away, or name another folder in ISTHMUS_CACHE."
        ) from error
