"""Search the store's passages, keeping their index in step with it."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from heapq import nlargest
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from isthmus._core.errors import Error
from isthmus._core.mapping import batches
from isthmus._models.encoders import lookup
from isthmus._models.encoders.vectors import WordVectors
from isthmus._passages.search import RERANKED, Query, Search, meaning_bonuses
from isthmus._passages.search_index import Entry, open_index
from isthmus._passages.search_lexicon import SearchLexicon
from isthmus._workspace.records import Hit, Passage, Span, Topic
from isthmus._workspace.store.database import Store
from isthmus._workspace.store.passages import (
    first_anchors,
    passages_by_key,
    read_passages,
    texts_by_key,
)

if TYPE_CHECKING:
    from isthmus._models.lexicons.lexicon import Lexicon

Ranking = list[tuple[Passage, float]]

_INDEX_SUFFIX = ".isthmus-index"
_BATCH = 2_000  # passages read for the index at once, while writers wait
_RESULT_SETS = 32  # kept in memory, one a topic and language, so that a label costs no new search


class Retriever:
    def __init__(self, store: Store, lexicon: Sequence[str], encoder: lookup.Names) -> None:
        self._store = store
        self.lexicon = cache(lambda: _opened(lexicon))
        if lexicon:
            self.lexicon()  # a wrong path is refused now, not at the first query that needs it
        self._lexicon_identity = repr([(spec, _written(Path(spec))) for spec in lexicon])
        self._names = lookup.given(encoder)
        self._encoder = cache(lambda: lookup.first(self._names))
        self._search: Search | None = None
        self._lock = threading.Lock()
        self._results = lru_cache(_RESULT_SETS)(self._retrieve)

    def vectors(self) -> WordVectors | None:
        encoder = self._encoder()
        return encoder.vectors if encoder else None

    def refresh(self) -> Search:
        """A search over the passages as they are now."""
        corpus = _Corpus(self._store)
        with self._lock:
            if self._search is None or self._search.index.revision != corpus.revision():
                folder = self._store.path.with_name(self._store.path.name[:60] + _INDEX_SUFFIX)
                index = open_index(folder, corpus)
                lexicon = SearchLexicon(index, self.lexicon, self._lexicon_identity)
                self._search = Search(index, lexicon, self.vectors)
                self._results.cache_clear()
            return self._search

    def search(self, text: str, lang: str | None, top: int, rerank: bool) -> list[Hit]:
        search = self.refresh()
        queries = {
            each: search.query(text, each) for each in search.index.sizes if lang in (None, each)
        }
        ranked = []
        for query in queries.values():
            found = self._ranked(query, max(top, RERANKED))
            ranked += self._reranked(text, found) if rerank else found
        return [
            Hit(
                **vars(passage),
                score=round(score, 4),
                matches=_marks(queries[passage.lang], passage),
            )
            for passage, score in nlargest(top, ranked, key=itemgetter(1))
        ]

    def result_set(self, topic: Topic) -> Sequence[Passage]:
        """Language by language, the best first."""
        search = self.refresh()
        texts = {lang: _wording(topic.query, topic.queries, lang) for lang in search.index.sizes}
        return [p for lang in texts for p in self._results(search, texts[lang], lang, topic.top)]

    def matches(
        self, passages: Sequence[Passage], text: str, texts: Mapping[str, str]
    ) -> list[tuple[Span, ...]]:
        search = self.refresh()
        query_in = cache(lambda lang: search.query(_wording(text, texts, lang), lang))
        return [_marks(query_in(passage.lang), passage) for passage in passages]

    def _retrieve(self, search: Search, text: str, lang: str, top: int) -> list[Passage]:
        if text:
            return [passage for passage, _ in self._ranked(search.query(text, lang), top)]
        with self._store.reading() as db:
            return list(read_passages(db, first_anchors(db, lang, top)).values())

    def _ranked(self, query: Query, top: int) -> Ranking:
        scores = query.best(max(top, RERANKED))
        with self._store.reading() as db:
            passages = passages_by_key(db, scores)
        for key in islice(passages, RERANKED):
            scores[key] += query.bonus(passages[key].text)
        return nlargest(top, [(passages[key], scores[key]) for key in passages], key=itemgetter(1))

    def _reranked(self, text: str, ranked: Ranking) -> Ranking:
        encoder = self._encoder()
        if encoder is None:
            raise Error(f"Reranking needs the multilingual model. {lookup.why_none(self._names)}")
        best, rest = ranked[:RERANKED], ranked[RERANKED:]
        bonuses = meaning_bonuses(text, [passage.text for passage, _ in best], encoder)
        return [(p, score + bonus) for (p, score), bonus in zip(best, bonuses, strict=True)] + rest


def _opened(specs: Sequence[str]) -> "Lexicon":
    from isthmus._models.lexicons.sources import open_lexicon  # it brings SciPy, which takes 0.2 s

    return open_lexicon(specs)


def _written(path: Path) -> tuple[int, ...]:
    """What changes when a file does. The installed dictionary has no file of that name."""
    about = path.stat() if path.is_file() else None
    return (about.st_ino, about.st_mtime_ns, about.st_size) if about else ()


def _wording(query: str, queries: Mapping[str, str], lang: str) -> str:
    """A language with no query of its own, and no general one, is searched with all the others."""
    return queries.get(lang) or query or " ".join(queries.values())


def _marks(query: Query, passage: Passage) -> tuple[Span, ...]:
    return tuple((passage.start + a, passage.start + b) for a, b in query.matches(passage.text))


class _Corpus:
    def __init__(self, store: Store) -> None:
        self._store = store

    def revision(self) -> int:
        with self._store.reading() as db:
            return db.execute("SELECT revision FROM state").fetchone()[0]

    def keys(self) -> list[int]:
        with self._store.reading() as db:
            rows = db.execute("SELECT key FROM passages ORDER BY document, start")
            return [key for (key,) in rows]

    def entries(self, keys: Sequence[int]) -> Iterator[Entry]:
        for batch in batches(keys, _BATCH):
            with self._store.reading() as db:
                entries = list(map(Entry._make, texts_by_key(db, batch)))
            yield from entries
