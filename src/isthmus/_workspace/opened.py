"""What the public Workspace, the commands and the app share: one file, and its search."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from sqlite3 import Connection
from typing import NamedTuple

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._core.records import Document
from isthmus._core.wording import counted, joined
from isthmus._models.encoders import lookup
from isthmus._workspace.contents import Contents, ResultSet, read_contents
from isthmus._workspace.ledger import Change, Ledger, Operation
from isthmus._workspace.queries import checked_query, checked_top
from isthmus._workspace.records import Hit, Outdated, Passage
from isthmus._workspace.search.retrieval import Retriever
from isthmus._workspace.store import documents, history, topics
from isthmus._workspace.store.columns import columns_of
from isthmus._workspace.store.database import Store
from isthmus._workspace.store.examples import read_examples
from isthmus._workspace.store.format_2 import fix_samples
from isthmus._workspace.store.labels import read_coders
from isthmus._workspace.store.passages import Size, sizes
from isthmus._workspace.store.sources import Source, read_sources

_RESULT_SETS = 4  # kept in memory, so that a label costs no new search


class Overview(NamedTuple):
    """Each of `topics` has a "name", an "id", and the ids of its "variables"."""

    languages: dict[str, Size]
    topics: Sequence[Mapping[str, object]]
    sources: list[Source]
    coders: list[str]


class OpenWorkspace:
    """An `id` is that of a topic's variable."""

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
        fix_samples(self.store, lambda topic, seed: ResultSet(self.retriever, topic, seed).shuffled)

    def overview(self) -> Overview:
        with self.store.reading() as db:
            named = [
                {"name": name, "id": ids[0], "variables": ids}
                for name, ids in topics.topic_ids(db).items()
            ]
            return Overview(sizes(db), named, read_sources(db), read_coders(db))

    def preview(self, operation: Operation) -> Change:
        """What `apply` would do."""
        ledger = Ledger(operation.description)
        with self.store.writing() as db:
            operation.run(db, ledger)
            db.rollback()
        return ledger.change()

    def apply(
        self, operation: Operation, agreed: str | None = None, *, force: bool = False
    ) -> Change:
        """Store all of it or nothing, so that it can be undone.

        `agreed` is the token of its preview. Without one it replaces no source unasked, and loses
        labels only with `force`.
        """
        cuts: dict[tuple[str, str], list[documents.Piece]] = {}
        cut = documents.cutter(operation.segmenter or documents.WHOLE, self.retriever.vectors)
        while True:
            ledger = Ledger(operation.description)
            with self.store.writing() as db:
                with history.recording(db, ledger):
                    operation.run(db, ledger)
                    _check_consent(change := ledger.change(), agreed, force)
                    texts = documents.read_texts(db, ledger.uncut)
                    if not (uncut := [text for text in texts.values() if text not in cuts]):
                        for number, text in texts.items():
                            documents.insert_passages(db, number, cuts[text])
                        break
                db.rollback()
            # Cutting takes long, and others would wait if the workspace were held meanwhile.
            cuts |= documents.cut_all(uncut, cut)
        if change.new_documents or change.count("remove", "document"):
            self.retriever.refresh()
        return change

    def last_change(self) -> tuple[int, str] | None:
        with self.store.reading() as db:
            return history.last_change(db)

    def undo(self, number: int) -> None:
        with self.store.rewriting() as db:
            history.undo(db, number)
        self.retriever.refresh()

    def forget(self) -> None:
        """Erase the history, and with it all text that was removed."""
        with self.store.writing() as db:
            history.forget(db)

    @contextmanager
    def editing(self, id: int) -> Iterator[tuple[Connection, int]]:
        """A transaction, and the variable's number in it."""
        with self.store.writing() as db:
            yield db, topics.variable_with_id(db, id)

    def recut(self, segmenter: str) -> None:
        documents.recut_documents(self.store, documents.cutter(segmenter, self.retriever.vectors))
        self.retriever.refresh()

    def search(self, query: str, lang: str | None, top: int, rerank: bool = False) -> list[Hit]:
        return self.retriever.search(checked_query(query), lang, checked_top(top), rerank)

    def id_of(self, topic: str, variable: str | None = None, *, or_first: bool = False) -> int:
        """Where the topic has several variables, one must be named, unless the first will do."""
        find = topics.variable_named if or_first else topics.meant_variable
        with self.store.reading() as db:
            return topics.read_variable(db, find(db, topic, variable)).id

    def result_set(self, id: int) -> ResultSet:
        with self.store.reading() as db:
            topic, seed = topics.read_search(db, topics.variable_with_id(db, id))
        key = (seed, self.retriever.refresh(), topic.query, *topic.queries.items(), topic.top)
        with self._lock:
            found = self._found.pop(key, None) or ResultSet(self.retriever, topic, seed)
            self._found = dict([*self._found.items(), (key, found)][-_RESULT_SETS:])
        return found

    def contents(self, id: int) -> Contents:
        found = self.result_set(id)
        with self.store.reading() as db:
            return read_contents(db, id, found)

    def examples(self, contents: Contents) -> list[Document]:
        with self.store.reading() as db:
            return read_examples(db, contents.number)

    def columns(self, passages: Iterable[Passage]) -> list[dict[str, object]]:
        with self.store.reading() as db:
            return columns_of(db, passages)


def _check_consent(change: Change, agreed: str | None, force: bool) -> None:
    if agreed is not None:
        if agreed != change.token:
            raise Outdated(
                "The workspace has changed since you were shown what this would do, so nothing was "
                "changed. Try again."
            )
    elif change.lost and not force:
        lost = [x for x in change.effects if x.verb == "remove" and x.noun in ("label", "example")]
        what = joined(counted(each.count, each.noun) for each in lost)
        raise Error(
            f"“{change.description}” would delete {what}, so nothing was changed. To delete "
            "labels too, add --force (force=True in Python)."
        )
    elif change.replaces:
        name, source = next(iter(change.replaces.items()))
        where = "" if name == source else f"--source {source} "
        raise Error(
            f"{name} is an edited version of the source {source}, and its changed documents would "
            f"count twice, so nothing was added. To update that source, add {where}--replace "
            "(replace=True in Python). To keep both, give this one a new name with --source."
        )
