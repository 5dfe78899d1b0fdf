"""A person's labels for documents of the target: read them, and find the documents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

from isthmus._core.errors import Error, log, some
from isthmus._core.labels import NONE, Label, label_key, split_tags
from isthmus._core.records import Document
from isthmus._formats import Reader
from isthmus._formats.labels.reading import read_labels
from isthmus._formats.tables.answer_sheets import VOUCH, changed_tag
from isthmus._formats.tables.columns import Columns, NoColumn, column_key
from isthmus._text.likeness import id_key, same_text, text_key


@dataclass(eq=False)
class _Row:
    """A label, and the documents of the target that have its id, and its text."""

    label: Label
    by_id: list[Document] = field(default_factory=list)
    by_text: list[Document] = field(default_factory=list)


class Corrections:
    """Show it each document of the target with `see`, then ask for those that were `found`.

    `given` is what `read_labels` takes, or several files, of which a later overrules an earlier.
    """

    def __init__(self, given: Any, reader: Reader, variables: Sequence[str] = ("",)) -> None:
        are_files = isinstance(given, list | tuple) and all(map(_is_path, given))
        sources = given if are_files else [] if given is None else [given]
        self._columns = replace(reader.columns, optional=True, labelled=True)
        reader = replace(reader, columns=self._columns)
        self._sheets = [list(map(_Row, _filled(source, reader, variables))) for source in sources]
        self._by_id: defaultdict[str, list[_Row]] = defaultdict(list)
        self._by_text: defaultdict[str, list[_Row]] = defaultdict(list)
        for row in (row for sheet in self._sheets for row in sheet):
            if (item := row.label.item).id is not None:
                self._by_id[id_key(item.id)].append(row)
            if item.text.strip():
                self._by_text[text_key(item.text)].append(row)

    def __len__(self) -> int:
        return sum(map(len, self._sheets))

    def see(self, document: Document) -> Document:
        for row in self._by_id.get(id_key(document.id or ""), ()):
            row.by_id.append(document)
        for row in self._by_text.get(text_key(document.text), ()) if self._by_text else ():
            row.by_text.append(document)
        return document

    def found(self, *, or_own_text: bool = False) -> list[Label]:
        """The labels, each with its document of the target as the item.

        With `or_own_text`, a row that brings its text need not be in the target.
        """
        found: dict[object, Label] = {}
        unknown = []
        for sheet in self._sheets:
            settled: dict[object, Label] = {}
            for row in sheet:
                label, documents = row.label, _documents(row, self._columns)
                if not documents and or_own_text and label.item.text.strip():
                    documents = [label.item]
                if not documents:
                    unknown.append(repr(label.item.id or label.place))
                for document in documents:
                    key = (document.id, document.text, label.variable, label.author.kind)
                    _check_agreement(settled.setdefault(key, label), label)
                    found[key] = replace(label, item=document)
        if unknown and not found:
            raise Error(
                f"No correction is of a document in the target. Their ids: {some(unknown)}. "
                "Check that they were made for this target, with the same --id-column."
            )
        if unknown:
            log.warning(f"Corrections left out, as the target has no such id: {some(unknown)}.")
        return list(found.values())


def _is_path(source: Any) -> bool:
    return isinstance(source, str | PathLike)


def _documents(row: _Row, columns: Columns) -> list[Document]:
    """By id, and the text has to agree. Where the id is missing or unknown, by text."""
    if not row.by_id:
        return row.by_text
    given, place = row.label.item, row.label.place
    by_id = [each for each in row.by_id if each.id == given.id] or row.by_id
    first = by_id[0]
    # A column such as `comment` is the text only if the target has it too.
    names = {"text", *map(column_key, first.fields)}
    if not given.text.strip() or not names.issuperset(_text_columns(given, columns)):
        if any(document.text != first.text for document in by_id):
            raise Error(
                f"{place}: {len(by_id):,} documents of the target have the id "
                f"{given.id!r}. Give the correction a `text` column, or each document its own id."
            )
        return by_id
    if row.by_text:  # the text is in the target as it stands, so a likeness will not do
        agreeing = [each for each in by_id if each in row.by_text]
    else:
        agreeing = [each for each in by_id if same_text(given.text, each.text)]
    if agreeing:
        return agreeing
    raise Error(
        f"{place}: the text is not that of the target's document {given.id!r}, which starts "
        f"{first.text[:30]!r}. The ids have slipped, or the target has changed. Mend the ids, or "
        "delete the id column so that rows are found by their text."
    )


def _text_columns(item: Document, columns: Columns) -> list[str]:
    try:
        return list(map(column_key, columns.roles(item.fields).text))
    except NoColumn:  # it came from no table
        return []


def _check_agreement(first: Label, second: Label) -> None:
    keys = [{*map(label_key, split_tags(";".join(x.value or ())))} for x in (first, second)]
    if keys[0] != keys[1]:
        raise Error(
            f"{second.place} gives a document another label than {first.place} does. Keep one, "
            "or for tags write all in one cell, as `a; b`."
        )


def _filled(source: Any, reader: Reader, variables: Sequence[str]) -> list[Label]:
    """The labels that may teach: those that are not the model's own, nor given blind."""
    is_file = _is_path(source)
    name = str(source) if is_file else "the corrections"
    rows = list(
        read_labels(
            source,
            reader,
            variables=variables,
            null_is_none=is_file,
            of_target=True,
            noun="Correction",
        )
    )
    if not rows and is_file:
        log.warning(f"{name} holds no corrections.")
    labelled = [row for row in rows if row.value is not None]
    filled = [row for row in labelled if row.author.kind != "model"]
    if clash := changed_tag(rows):
        raise Error(
            f"Someone has changed tags in {name}, and it does not say where: {clash}. "
            "Write `person` in a column `by` of each row that was checked, and delete the rest."
        )
    if labelled and not filled:
        raise Error(f"Every label in {name} is an answer that a model gave. {VOUCH}")
    if rows and not filled:
        raise Error(
            f"No row of {name} has a label. Fill in its `label` column; for a document that fits "
            f'no label, write "{NONE}".'
        )
    if answers := len(labelled) - len(filled):
        log.warning(
            f"Rows of {name} left out, as their label is a model's answer: {answers:,}. {VOUCH}"
        )
    if empty := sum(row.author.kind != "model" for row in rows) - len(filled):
        log.info(f"Rows of {name} with no label yet: {empty:,}.")
    if blind := sum(row.blind for row in filled):
        log.info(f"Rows of {name} that were labelled blind, which test and never teach: {blind:,}.")
    for row in filled:
        if row.item.id is None and not row.item.text.strip():
            raise Error(f"{row.place} has neither an id nor a text. Give it an `id` column.")
    return [row for row in filled if not row.blind]
