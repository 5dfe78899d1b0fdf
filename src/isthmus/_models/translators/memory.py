"""A program's translations on disk. A cache that is damaged or cannot be written is only slower."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from isthmus._core.cache import cache_folder


def recall(keys: Iterable[bytes]) -> dict[bytes, str]:
    known: dict[bytes, str] = {}
    with suppress(sqlite3.Error, OSError), _store() as store:
        for key in keys:
            known.update(store.execute("SELECT key, text FROM translations WHERE key = ?", [key]))
    return known


def remember(translations: Mapping[bytes, str]) -> None:
    with suppress(sqlite3.Error, OSError), _store() as store:
        store.executemany("INSERT OR REPLACE INTO translations VALUES (?, ?)", translations.items())


@contextmanager
def _store() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "translations.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    with closing(sqlite3.connect(path, timeout=60)) as store, store:
        store.execute("CREATE TABLE IF NOT EXISTS translations (key BLOB UNIQUE, text TEXT)")
        yield store
