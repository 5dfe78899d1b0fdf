"""Sentence vectors on disk. A cache that is damaged or cannot be written is only slower."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress

from isthmus._core.cache import cache_folder

_MOST = 300_000  # vectors, about 600 MB at a width of 384; the oldest make way


def recall(keys: Iterable[bytes]) -> dict[bytes, bytes]:
    known: dict[bytes, bytes] = {}
    with suppress(sqlite3.Error, OSError), _store() as store:
        for key in keys:
            known.update(store.execute("SELECT key, vector FROM vectors WHERE key = ?", [key]))
    return known


def remember(vectors: dict[bytes, bytes]) -> None:
    with suppress(sqlite3.Error, OSError), _store() as store:
        store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors.items())
        store.execute(
            "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [_MOST]
        )


@contextmanager
def _store() -> Iterator[sqlite3.Connection]:
    cache_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_folder() / "encodings.sqlite")) as store, store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
        store.execute("BEGIN")
        yield store
