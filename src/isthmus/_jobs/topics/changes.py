"""Imports, replacements and removals. The workspace can preview each, apply it and undo it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from sqlite3 import Connection
from typing import Any, TypeVarTuple

from isthmus._core.codebook import Code, Codebook
from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._formats import Reader
from isthmus._formats.labels.reading import read_labels
from isthmus._formats.tables.answer_sheets import variable_column
from isthmus._text.language import languages_of, main_languages
from isthmus._workspace.ledger import Ledger, Operation
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.store import (
    aspects,
    codebooks,
    documents,
    examples,
    label_sheets,
    labels,
    topics,
)
from isthmus._workspace.store.documents import Input

Arguments = TypeVarTuple("Arguments")


def add_documents(workspace: OpenWorkspace, inputs: Sequence[Input], segmenter: str) -> Operation:
    with workspace.store.reading() as db:
        known = main_languages(documents.read_languages(db))
    inputs = [replace(each, likely=known) for each in inputs]
    for each in inputs:
        _ = each.given  # before the workspace is locked

    def run(db: Connection, ledger: Ledger) -> None:
        for each in inputs:
            documents.add_documents(db, ledger, each)
        if len(inputs) == 1 and (old := inputs[0].replaces or ledger.replaces.get(inputs[0].name)):
            new = inputs[0].name
            ledger.description = f"Replace {old}" + f" with {new}" * (new != old)

    name = inputs[0].name if len(inputs) == 1 else counted(len(inputs), "file")
    return Operation(f"Add {name}", run, segmenter)


def remove_documents(ids: Sequence[str], source: str | None) -> Operation:
    name = counted(len(ids), "document") if ids else source or "the documents with no source"
    return Operation(f"Remove {name}", partial(documents.remove_documents, ids=ids, source=source))


def remove_source(source: str | None) -> Operation:
    return remove_documents((), source or "")


def add_examples(id: int, given: Sequence[Document], name: str) -> Operation:
    """Where the rows have a column for each of the topic's variables, all of those get them."""
    placed = [replace(x, lang=lang) for x, lang in zip(given, languages_of(given), strict=True)]

    def run(db: Connection, ledger: Ledger, variable: int) -> None:
        every = topics.siblings(db, variable)
        named = [
            x for x in every if x.name and placed and variable_column(placed[0].fields, x.name)
        ]
        for each in named if len(every) > 1 else ():
            own = read_labels(placed, Reader(), variables=[each.name])
            examples.add_examples(db, ledger, each.number, list(own), name)
        if not named or len(every) == 1:
            examples.add_examples(db, ledger, variable, list(read_labels(placed)), name)

    return _on(id, f"Bring the examples of {name}", run)


def remove_examples(id: int, name: str) -> Operation:
    return _on(id, f"Remove the examples of {name}", examples.remove_examples, name)


def import_codebook(id: int, book: Codebook, description: str = "Bring the codebook") -> Operation:
    return _on(id, description, codebooks.import_codebook, book)


def codebook_from_themes(workspace: OpenWorkspace, id: int, count: int | None = None) -> Operation:
    """Find the themes of the topic's passages, which takes a while."""
    from isthmus._classify.choices import Settings
    from isthmus._classify.themes.finding import find_themes
    from isthmus._jobs.topics.suggest import as_document

    passages = list(map(as_document, workspace.result_set(id).passages))
    settings = Settings(lexicon=workspace.lexicon, encoders=workspace.encoder)
    themes = find_themes(passages, count, settings=settings).themes
    codes = (Code("A theme", x.label, x.description, examples=tuple(x.examples)) for x in themes)
    return import_codebook(id, Codebook.of(codes), f"Start from {counted(len(themes), 'theme')}")


def import_labels(
    id: int,
    rows: Iterable[Mapping[str, Any]],
    coder: str | None = None,
    force: bool = False,
    *,
    is_meant: bool = True,
) -> Operation:
    """Only with `force` may a row overwrite its coder's own label.

    Rows that name no variable go to this one, if it `is_meant` or the only one.
    """
    given = list(rows), coder or "", force, is_meant
    return _on(id, "Bring the labels", label_sheets.import_labels, *given)


def remove_teacher(id: int) -> Operation:
    def run(db: Connection, ledger: Ledger, variable: int) -> None:
        ledger.lose("label", labels.delete_teachers(db, variable))

    return _on(id, "Remove the language model's labels", run)


def merge_aspect(id: int, aspect: int, into: int) -> Operation:
    def run(db: Connection, ledger: Ledger, variable: int) -> None:
        names = {each.number: each.name for each in aspects.read_aspects(db, variable)}
        moved = aspects.uses(db, aspect)
        aspects.merge_aspect(db, variable, aspect, into)
        ledger.description = f"Merge “{names[aspect]}” into “{names[into]}”"
        ledger.enter("remove", "aspect", [names[aspect]])
        for noun, count in zip(("label", "example"), moved, strict=True):
            ledger.enter("change", noun, count, f"to {names[into]!r}")

    return _on(id, "Merge the aspects", run)


def delete_aspect(id: int, aspect: int) -> Operation:
    return _on(id, "Delete the aspect", aspects.delete_aspect, aspect)


def delete_variable(id: int) -> Operation:
    return _on(id, "Delete the variable", topics.delete_variable)


def delete_topic(id: int) -> Operation:
    return _on(id, "Delete the topic", topics.delete_topic)


def _on(
    id: int,
    description: str,
    run: Callable[[Connection, Ledger, int, *Arguments], None],
    *arguments: *Arguments,
) -> Operation:
    """An operation on one variable."""
    return Operation(
        description, lambda db, ledger: run(db, ledger, topics.variable_with_id(db, id), *arguments)
    )
