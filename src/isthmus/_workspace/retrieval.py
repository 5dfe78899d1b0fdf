"""Search the store's passages, keeping their index in step with it."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from isthmus._bridges import hub
from isthmus._bridges.sources import open_lexicon
from isthmus._bridges.vectors import WordVectors
from isthmus._core.mapping import batches
from isthmus._passages.search import Search
from isthmus._passages.search_index import Entry, open_index
from isthmus._text import analyzer
from isthmus._text.language import detect
from isthmus._workspace.passages import anchors_by_key, first_anchors, read_passages
from isthmus._workspace.records import Hit, Passage, Span, Topic
from isthmus._workspace.store import Store

_INDEX_SUFFIX = ".isthmus-index"
_BATCH = 2_000  # passages read for the index at once, while writers wait
_RESULT_SETS = 4  # kept in memory, so that a label costs no new search


class Retriever:
    def __init__(self, store: Store, lexicon: Sequence[str], encoder: str | None) -> None:
        self._store, self._encoder = store, encoder
        self._lexicon = cache(lambda: open_lexicon(lexicon))
        self._search: Search | None = None
        self._lock = threading.Lock()
        self._result_set = lru_cache(_RESULT_SETS)(self._retrieve)

    def vectors(self) -> WordVectors | None:
        checkpoint = hub.find(self._encoder)
        return checkpoint.vectors if checkpoint else None

    def refresh(self) -> Search:
        """A search over the passages as they are now."""
        corpus = _Corpus(self._store)
        with self._lock:
            if self._search is None or self._search.index.revision != corpus.revision():
                folder = self._store.path.with_name(self._store.path.name[:60] + _INDEX_SUFFIX)
                self._search = Search(open_index(folder, corpus), self._lexicon, self.vectors)
            return self._search

    def search(self, query: str, lang: str | None, top: int) -> list[Hit]:
        search = self.refresh()
        languages = [each for each in search.index.sizes if lang in (None, each)]
        scored = [pair for each in languages for pair in self._ranked(search, query, each, top)]
        scored = sorted(scored, key=lambda pair: -pair[1])[:top]
        marks = self.matches([passage for passage, _ in scored], query, {})
        return [
            Hit(**vars(passage), score=round(score, 4), matches=matches)
            for (passage, score), matches in zip(scored, marks, strict=True)
        ]

    def result_set(self, topic: Topic) -> Sequence[Passage]:
        """Language by language, the best first."""
        return self._result_set(
            self.refresh(), topic.query, tuple(topic.queries.items()), topic.top
        )

    def matches(
        self, passages: Sequence[Passage], query: str, queries: Mapping[str, str]
    ) -> list[tuple[Span, ...]]:
        """Where in its document each passage has a word that the query stands for."""
        search = self.refresh()
        terms = {
            lang: {
                t
                for g in search.groups(
                    queries.get(lang, query),
                    lang if lang in queries else detect(query, search.index.sizes),
                    lang,
                )
                for t in g
            }
            for lang in {passage.lang for passage in passages} & search.index.sizes.keys()
        }
        return [
            tuple(
                (passage.start + token.start, passage.start + token.end)
                for token in analyzer.tokens(passage.text, passage.lang)
                if token.term in terms.get(passage.lang, ())
            )
            for passage in passages
        ]

    def _retrieve(
        self, search: Search, query: str, queries: tuple[tuple[str, str], ...], top: int
    ) -> list[Passage]:
        passages = []
        for lang in search.index.sizes:
            if text := dict(queries).get(lang) or query or " ".join(dict(queries).values()):
                passages += [passage for passage, _ in self._ranked(search, text, lang, top)]
            else:
                with self._store.reading() as db:
                    passages += read_passages(db, first_anchors(db, lang, top)).values()
        return passages

    def _ranked(
        self, search: Search, query: str, lang: str, top: int
    ) -> list[tuple[Passage, float]]:
        groups = search.groups(query, detect(query, search.index.sizes), lang)
        scores = dict(search.index.best(groups, lang, top))
        with self._store.reading() as db:
            anchors = anchors_by_key(db, scores)
            passages = read_passages(db, anchors.values())
        return [(passages[anchor], scores[key]) for key, anchor in anchors.items()]


class _Corpus:
    def __init__(self, store: Store) -> None:
        self._store = store

    def revision(self) -> int:
        with self._store.reading() as db:
            return db.execute("SELECT revision FROM state").fetchone()[0]

    def keys(self) -> list[int]:
        with self._store.reading() as db:
            return [
                key for (key,) in db.execute("SELECT key FROM passages ORDER BY document, start")
            ]

    def entries(self, keys: Sequence[int]) -> Iterator[Entry]:
        for batch in batches(keys, _BATCH):
            with self._store.reading() as db:
                anchors = anchors_by_key(db, batch)
                passages = read_passages(db, anchors.values())
            for key, anchor in anchors.items():
                yield Entry(key, passages[anchor].lang, passages[anchor].text)
