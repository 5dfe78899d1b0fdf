"""The public Workspace."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE
from isthmus._core.records import clean
from isthmus._formats import Reader, check_output
from isthmus._jobs.topics import changes, coders
from isthmus._workspace.contents import Contents
from isthmus._workspace.ledger import Change, Ledger, Operation
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.queries import checked_language
from isthmus._workspace.records import Agreement, Assignment, Hit, Passage, Topic
from isthmus._workspace.store import aspects as aspect_table
from isthmus._workspace.store import codebooks, topics
from isthmus._workspace.store.documents import Input

if TYPE_CHECKING:
    from isthmus._classify.classifier import Classifier
    from isthmus._classify.documents import Documents


class Workspace:
    """Documents, their passages, topics and labels, in one file that is created if need be.

    Every change is on disk when its call returns, so there is nothing to save or close. Threads
    and processes may share a workspace. `lexicon` and `encoder` are as for `Classifier`, and
    serve both search and suggestions. Where a topic has several variables, `variable` names one.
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
        given = Input(documents, source=source and clean(source), update=replace)
        change = applied(self._open, changes.add_documents(self._open, [given], segmenter))
        return change.new_documents

    def remove(
        self, ids: str | Iterable[str] = (), *, source: str | None = None, force: bool = False
    ) -> int:
        """Remove documents by id, by source or by both. One that has labels needs `force`.

        Their text is erased, so neither this nor any earlier change can be undone.
        """
        names = [clean(str(name)) for name in _listed(ids)]
        removal = changes.remove_documents(names, clean(source) if source else None)
        change = applied(self._open, removal, force)
        self._open.forget()
        return change.count("remove", "document")

    def undo(self) -> str:
        """Take back the last import, replacement or change to a topic, and return what it was."""
        if (last := self._open.last_change()) is None:
            raise Error("There is no change to undo.")
        self._open.undo(last[0])
        return last[1]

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

    def topic(self, name: str, *, variable: str | None = None) -> Topic:
        """With the aspects of its first variable, unless another is named."""
        with self._store.reading() as db:
            return topics.read_topic(db, topics.variable_named(db, name, variable))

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
        variable: str | None = None,
    ) -> Topic:
        """Create a topic, or change what is given. `queries` and `aspects` add to those it has.

        So does `codebook`, which is as for `Classifier.fit`. `top` keeps only so many passages of
        each language, and 0 all. With `multi_label`, a passage may have any number of aspects.
        `rename` gives a topic that is there a new name. A `variable` that it lacks is added.
        """
        from isthmus._classify.codebooks import as_codebook

        book, names = as_codebook(codebook, Reader()), _listed(aspects)

        def run(db: Connection, ledger: Ledger) -> None:
            if rename is None and not topics.find_topic(db, name):
                topics.create_topic(db, name)
            number = topics.variable_named(db, name, None)
            if variable is not None:
                number = topics.ensure_variable(db, number, variable)
            elif names or multi_label is not None or (book and not book.variables):
                topics.meant_variable(db, name, None)
            topics.change_topic(
                db,
                number,
                name=rename,
                query=query,
                queries=queries,
                top=top,
                aspects=names,
                multi_label=multi_label,
            )
            if book:
                codebooks.import_codebook(db, ledger, number, book)

        applied(self._open, Operation(f"Change the topic “{name}”", run))
        return self.topic(rename or name, variable=variable)

    def delete_topic(self, name: str, *, force: bool = False, variable: str | None = None) -> None:
        """Or only one `variable` of it. What has labels needs `force`."""
        id = self._open.id_of(name, variable, or_first=True)
        delete = changes.delete_topic if variable is None else changes.delete_variable
        applied(self._open, delete(id), force)

    def rename_aspect(
        self,
        topic: str,
        aspect: str,
        name: str,
        *,
        merge: bool = False,
        variable: str | None = None,
    ) -> None:
        """With `merge`, `name` may be another aspect, which then gets this one's labels."""

        def run(db: Connection, ledger: Ledger) -> None:
            number = topics.meant_variable(db, topic, variable)
            old = aspect_table.aspect_number(db, number, aspect)
            aspect_table.rename_aspect(db, number, old, name, merge)

        applied(self._open, Operation(f"Turn “{aspect}” into “{name}”", run))

    def delete_aspect(
        self, topic: str, aspect: str, *, force: bool = False, variable: str | None = None
    ) -> None:
        """One that has labels needs `force`."""
        id = self._open.id_of(topic, variable)
        with self._store.reading() as db:
            number = aspect_table.aspect_number(db, topics.variable_with_id(db, id), aspect)
        applied(self._open, changes.delete_aspect(id, number), force)

    def label(
        self,
        topic: str,
        passage: Passage | str,
        aspect: str | Iterable[str] | None,
        *,
        coder: str | None = None,
        variable: str | None = None,
    ) -> str | tuple[str, ...] | None:
        """Give a passage an aspect, which may be new or "none of these". None clears its label.

        A multi-label topic takes a list too. Each `coder` has a label of their own. Return the one
        that they had given, so that passing that back undoes the call.
        """
        names = [] if aspect is None else _listed(aspect) or [NONE]
        id = self._open.id_of(topic, variable)
        (previous,) = coders.label_by_name(self._open, id, [passage], names, coder)
        return previous[0] if len(previous) == 1 else previous or None

    def import_labels(
        self,
        topic: str,
        rows: Iterable[Mapping[str, Any]],
        *,
        coder: str | None = None,
        force: bool = False,
        variable: str | None = None,
    ) -> int:
        """Store all of the rows' labels or none, and return their number.

        A row has "document" and "aspect". For a part of the document it has "start" and "end",
        or the "text" to look for. A row whose "by" is "model" is passed over. One with no "coder"
        is by `coder`. To overwrite a coder's own label needs `force`.
        """
        id = self._open.id_of(topic, variable, or_first=True)
        importing = changes.import_labels(id, rows, coder, force, is_meant=variable is not None)
        change = applied(self._open, importing)
        return sum(each.count for each in change.effects if each.noun == "label")

    def compare_labels(
        self, topic: str, rows: Iterable[Mapping[str, Any]], *, variable: str | None = None
    ) -> Agreement:
        """Cohen's kappa between the topic's labels and rows such as `import_labels` takes."""
        return coders.compare(self._open, self._open.id_of(topic, variable), list(rows))

    def passages(self, topic: str, *, variable: str | None = None) -> list[Assignment]:
        """The topic's result set with its labels: language by language, the best match first.

        Labelled text that is no passage of the result set follows as passages of its own, and
        stands in for any passage that it mostly covers.
        """
        from isthmus._jobs.topics.sheets import Coding, assignments

        return assignments(self._open, Coding(self._contents(topic, variable)))

    def suggest(
        self,
        topic: str,
        *,
        classifier: "Classifier | None" = None,
        allow_none: bool = False,
        variable: str | None = None,
    ) -> list[Assignment]:
        """The topic's passages, with a model's choice wherever a person made none.

        Pass a `classifier` to choose the method, or to keep the fitted model. With `allow_none`,
        a passage that fits no aspect gets "none of these" even if no label says so.
        """
        from isthmus._classify.classifier import aids_of, settings_of
        from isthmus._jobs.topics.sheets import assignments, coded

        contents = self._contents(topic, variable)
        settings = settings_of(classifier) if classifier else None
        if settings and settings.multi_label != contents.topic.multi_label:
            raise Error(f"This topic needs Classifier(multi_label={contents.topic.multi_label}).")
        if classifier and (aids_of(classifier).llm or aids_of(classifier).translator):
            raise Error(
                "A topic takes no llm= or translator=. Let a language model code in the app, or "
                "export the topic and classify that."
            )
        (coding,) = coded(self._open, [contents], settings, allow_none=allow_none, needed=True)
        if classifier and coding.model:
            vars(classifier).update(vars(coding.model.classifier()))
        return assignments(self._open, coding)

    def export(
        self,
        topic: str,
        output: StrPath,
        *,
        labels_only: bool = False,
        by_coder: bool = False,
        variable: str | None = None,
    ) -> None:
        """Write the table of `isthmus aspects export`, with every variable unless one is named.

        `labels_only` keeps what people labelled, and `by_coder` gives each coder's label a row.
        """
        from isthmus._jobs.topics.sheets import topic_sheet

        check_output(output, [self._store.path])
        sheet = topic_sheet(self._open, topic, variable, fit=not (labels_only or by_coder))
        sheet.write(output, labels_only=labels_only, by_coder=by_coder)

    def _contents(self, topic: str, variable: str | None) -> Contents:
        contents = self._open.contents(self._open.id_of(topic, variable))
        if contents.cut:
            log.warning(contents.cut)
        return contents


def applied(workspace: OpenWorkspace, operation: Operation, force: bool = False) -> Change:
    """Apply it with no preview, and log what it did."""
    change = workspace.apply(operation, force=force)
    for effect in change.effects:
        if (effect.verb, effect.noun) != ("add", "document"):  # the caller has their number
            log.info(effect.past)
    for note in change.notes:
        log.warning(note)
    return change


def _listed(values: Any) -> list[Any]:
    return [values] if isinstance(values, str | int) else list(values)
