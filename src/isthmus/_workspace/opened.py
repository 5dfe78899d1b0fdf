"""What the public Workspace, the commands and the app share: one file, and its search."""

import os
import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from isthmus._core.atomic import StrPath
from isthmus._core.errors import log
from isthmus._core.records import Document, Prediction
from isthmus._models.encoders import lookup
from isthmus._workspace.contents import Contents, ResultSet, read_contents
from isthmus._workspace.records import Assignment, Hit, Passage
from isthmus._workspace.search.queries import checked_query, checked_top
from isthmus._workspace.search.retrieval import Retriever
from isthmus._workspace.store import topics
from isthmus._workspace.store.columns import columns_of
from isthmus._workspace.store.database import Store
from isthmus._workspace.store.examples import read_examples
from isthmus._workspace.store.passages import sizes
from isthmus._workspace.store.sources import Origin

if TYPE_CHECKING:
    from isthmus._workspace.store.documents import Cut

_RESULT_SETS = 4  # kept in memory, so that a label costs no new search


class OpenWorkspace:
    def __init__(
        self,
        path: StrPath,
        lexicon: StrPath | Iterable[StrPath] = (),
        encoder: lookup.Names = None,
    ) -> None:
        lexicons = [lexicon] if isinstance(lexicon, str | os.PathLike) else lexicon
        self.lexicon, self.encoder = [os.fspath(spec) for spec in lexicons], lookup.given(encoder)
        self.store = Store(path)
        self.retriever = Retriever(self.store, self.lexicon, self.encoder)
        self._found: dict[object, ResultSet] = {}
        self._lock = threading.Lock()

    def add(
        self,
        documents: Sequence[Document],
        segmenter: str,
        source: str | None,
        origin: Origin | None = None,
        *,
        replace: bool = False,
        prune: bool = False,
    ) -> int:
        from isthmus._workspace.store.documents import add_documents

        cut = self._cutter(segmenter)
        added = add_documents(
            self.store, documents, cut, source, origin, replace=replace, prune=prune
        )
        self.retriever.refresh()
        if added:
            self._warn_of_full_topics()
        return added

    def remove(self, ids: Sequence[str], source: str | None, allowed: float) -> int:
        from isthmus._workspace.store.documents import remove_documents

        with self.store.writing() as db:
            removed = remove_documents(db, ids, source, allowed)
        self.retriever.refresh()
        return removed

    def recut(self, segmenter: str) -> None:
        from isthmus._workspace.store.documents import recut_documents

        recut_documents(self.store, self._cutter(segmenter))
        self.retriever.refresh()

    def search(self, query: str, lang: str | None, top: int, rerank: bool = False) -> list[Hit]:
        return self.retriever.search(checked_query(query), lang, checked_top(top), rerank)

    def contents(self, id: int) -> Contents:
        with self.store.reading() as db:
            topic = topics.read_topic(db, topics.topic_with_id(db, id))
        key = (id, self.retriever.refresh(), topic.query, *topic.queries.items(), topic.top)
        with self._lock:
            found = self._found.pop(key, None) or ResultSet(self.retriever, topic, id)
            self._found = dict([*self._found.items(), (key, found)][-_RESULT_SETS:])
        return read_contents(self.store, id, found)

    def named(self, name: str) -> Contents:
        """The contents of the topic of this name, with a warning if it is full."""
        with self.store.reading() as db:
            id, _ = topics.read_sampling(db, topics.topic_number(db, name))
        contents = self.contents(id)
        _warn_if_full(contents.topic.name, contents.topic.top, contents.found.full)
        return contents

    def examples(self, contents: Contents) -> list[Document]:
        with self.store.reading() as db:
            return read_examples(db, contents.number)

    def assignments(
        self, contents: Contents, answers: Iterable[Prediction] = ()
    ) -> list[Assignment]:
        """The topic's passages with their columns and labels, or else their answers."""
        by_id = {answer.id: answer for answer in answers}
        return [
            contents.assignment(passage, by_id.get(passage.id), columns)
            for passage, columns in zip(
                contents.passages, self.columns(contents.passages), strict=True
            )
        ]

    def columns(self, passages: Iterable[Passage]) -> list[dict[str, object]]:
        with self.store.reading() as db:
            return columns_of(db, passages)

    def _cutter(self, segmenter: str) -> "Cut":
        from isthmus._workspace.store.documents import cutter

        return cutter(segmenter, self.retriever.vectors)

    def _warn_of_full_topics(self) -> None:
        with self.store.reading() as db:
            saved = topics.read_topics(db)
            largest = max((size.passages for size in sizes(db).values()), default=0) if saved else 0
        for topic in saved:
            if largest > topic.top:
                _warn_if_full(topic.name, topic.top, ResultSet(self.retriever, topic, 0).full)


def _warn_if_full(name: str, top: int, languages: Sequence[str]) -> None:
    if languages:
        log.warning(
            f"The topic {name!r} is full: it keeps {top:,} passages in {' and '.join(languages)}, "
            "and leaves out the rest. Raise its --top for more."
        )
