"""The public Workspace."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._core.labels import NONE
from isthmus._core.records import clean
from isthmus._formats import Reader
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.records import Agreement, Assignment, Hit, Passage, Topic
from isthmus._workspace.search.queries import checked_language
from isthmus._workspace.store import labels, topics
from isthmus._workspace.store.aspects import (
    aspect_number,
    delete_aspect,
    import_codebook,
    rename_aspect,
)
from isthmus._workspace.store.passages import anchor_of
from isthmus._workspace.store.spans import read_spans

if TYPE_CHECKING:
    from isthmus._classify.classifier import Classifier
    from isthmus._classify.documents import Documents


class Workspace:
    """Documents, their passages, topics and labels, in one file that is created if need be.

    Every change is on disk when its call returns, so there is nothing to save or close. Threads
    and processes may share a workspace. `lexicon` and `encoder` are as for `Classifier`, and
    serve both search and suggestions.
    """

    def __init__(
        self,
        path: StrPath,
        *,
        lexicon: StrPath | Iterable[StrPath] = (),
        encoder: StrPath | Iterable[StrPath] | None = None,
    ) -> None:
        self._open = OpenWorkspace(path, lexicon, encoder)
        self._store = self._open.store

    def add(
        self,
        new: "Documents",
        /,
        *,
        source: str | None = None,
        replace: bool = False,
        segmenter: str = "cohesion",
    ) -> int:
        """Cut documents into passages and index them. Return how many were not there before.

        Their columns are kept. `source` names where they come from. With `replace`, a document
        takes the place and the labels of one with the same id and source, unless labelled text has
        changed. `segmenter` is "cohesion", "texttiling", or "none" to keep each document whole.
        """
        from isthmus._classify.documents import UNLABELLED, as_documents

        documents = list(as_documents(new, UNLABELLED))
        return self._open.add(documents, segmenter, source and clean(source), replace=replace)

    def remove(
        self, ids: str | Iterable[str] = (), *, source: str | None = None, force: bool = False
    ) -> int:
        """Remove documents by id, by source or by both. One that has labels needs `force`."""
        names = [clean(str(name)) for name in _listed(ids)]
        return self._open.remove(names, clean(source) if source else None, _allowed(force))

    def recut(self, *, segmenter: str = "cohesion") -> None:
        """Cut every document anew. Labels stay on the characters that they were given to."""
        self._open.recut(segmenter)

    def search(
        self, query: str, *, lang: str | None = None, top: int = 10, rerank: bool = False
    ) -> list[Hit]:
        """The best passages for a query in any language: in all languages, or only in `lang`.

        With `rerank`, the encoder reads the best of them, which ranks better and takes seconds.
        """
        return self._open.search(query, lang and checked_language(lang), top, rerank)

    def topics(self) -> list[Topic]:
        """The oldest first."""
        with self._store.reading() as db:
            return topics.read_topics(db)

    def topic(self, name: str) -> Topic:
        with self._store.reading() as db:
            return topics.read_topic(db, topics.topic_number(db, name))

    def set_topic(
        self,
        name: str,
        *,
        query: str | None = None,
        queries: Mapping[str, str] | None = None,
        top: int | None = None,
        aspects: str | Iterable[str] = (),
        codebook: Any = None,
        multi_label: bool | None = None,
        rename: str | None = None,
    ) -> Topic:
        """Create a topic, or change what is given. `queries` and `aspects` add to those it has.

        So does `codebook`, which is as for `Classifier.fit`. With `multi_label`, a passage may
        have any number of aspects. `rename` gives a topic that is there a new name.
        """
        from isthmus._classify.codebooks import as_codebook

        book = as_codebook(codebook, Reader())
        with self._store.writing() as db:
            if rename is None and not topics.find_topic(db, name):
                topics.create_topic(db, name)
            number = topics.topic_number(db, name)
            topics.change_topic(
                db,
                number,
                name=rename,
                query=query,
                queries=queries,
                top=top,
                aspects=_listed(aspects),
                multi_label=multi_label,
            )
            if book:
                import_codebook(db, number, book)
            return topics.read_topic(db, number)

    def delete_topic(self, name: str, *, force: bool = False) -> None:
        """One that has labels needs `force`."""
        with self._store.writing() as db:
            topics.delete_topic(db, topics.topic_number(db, name), _allowed(force))

    def rename_aspect(self, topic: str, aspect: str, name: str, *, merge: bool = False) -> None:
        """With `merge`, `name` may be another aspect, which then gets this one's labels."""
        with self._store.writing() as db:
            number = topics.topic_number(db, topic)
            rename_aspect(db, number, aspect_number(db, number, aspect), name, merge)

    def delete_aspect(self, topic: str, aspect: str, *, force: bool = False) -> None:
        """One that has labels needs `force`."""
        with self._store.writing() as db:
            number = topics.topic_number(db, topic)
            delete_aspect(db, number, aspect_number(db, number, aspect), _allowed(force))

    def label(
        self, topic: str, passage: Passage | str, aspect: str | Iterable[str] | None
    ) -> str | tuple[str, ...] | None:
        """Give a passage an aspect, which may be new or "none of these". None clears its label.

        A multi-label topic takes a list too. Return the label that the passage had, so that passing
        that back undoes the call.
        """
        names = [] if aspect is None else _listed(aspect) or [NONE]
        with self._store.writing() as db:
            number = topics.topic_number(db, topic)
            previous = labels.set_label(db, number, anchor_of(db, passage), names)
        return previous[0] if len(previous) == 1 else previous or None

    def import_labels(self, topic: str, rows: Iterable[Mapping[str, Any]]) -> int:
        """Store all of the rows' labels or none, and return their number.

        A row has "document" and "aspect". For a part of the document it has "start" and "end",
        or the "text" to look for. A row whose "by" is "model" is passed over.
        """
        rows = list(rows)
        with self._store.writing() as db:
            number = topics.topic_number(db, topic)
            given = read_spans(db, rows, topics.is_multi_label(db, number))
            return labels.set_labels(db, number, given)

    def compare_labels(self, topic: str, rows: Iterable[Mapping[str, Any]]) -> Agreement:
        """Cohen's kappa between the topic's labels and rows such as `import_labels` takes."""
        rows = list(rows)
        with self._store.reading() as db:
            number = topics.topic_number(db, topic)
            theirs = read_spans(db, rows, topics.is_multi_label(db, number))
            return labels.agreement(db, labels.read_labels(db, number), theirs)

    def passages(self, topic: str) -> list[Assignment]:
        """The topic's result set with its labels: language by language, the best match first.

        Labelled text that is no passage of the result set follows as passages of its own, and
        stands in for any passage that it mostly covers.
        """
        return self._open.assignments(self._open.named(topic))

    def suggest(
        self, topic: str, *, classifier: "Classifier | None" = None, allow_none: bool = False
    ) -> list[Assignment]:
        """The topic's passages, with a model's choice wherever a person made none.

        Pass a `classifier` to choose the method, or to keep the fitted model. With `allow_none`,
        a passage that fits no aspect gets "none of these" even if no label says so.
        """
        from isthmus._classify.choices import Settings
        from isthmus._classify.classifier import settings_of
        from isthmus._jobs.topics.suggest import fit_topic

        contents = self._open.named(topic)
        settings = Settings(lexicon=self._open.lexicon, encoders=self._open.encoder)
        if classifier:
            settings = settings_of(classifier)
            if settings.multi_label != contents.topic.multi_label:
                raise Error(
                    f"This topic needs Classifier(multi_label={contents.topic.multi_label})."
                )
        model = fit_topic(contents, self._open.examples(contents), settings, allow_none=allow_none)
        if classifier:
            vars(classifier).update(vars(model.classifier()))
        return self._open.assignments(contents, model.answers)


def _listed(values: Any) -> list[Any]:
    return [values] if isinstance(values, str | int) else list(values)


def _allowed(force: bool) -> float:
    """How many labels a change may delete."""
    return math.inf if force else 0
