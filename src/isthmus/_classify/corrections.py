"""A person's labels for documents of the target: read them, and find the documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

from isthmus._classify.documents import as_documents, labelling
from isthmus._classify.labelled import given_labels
from isthmus._core.errors import Error, log, some
from isthmus._core.labels import NONE, label_key
from isthmus._core.records import Document
from isthmus._formats import Reader, find_files
from isthmus._formats.labels.answer_sheets import VOUCH
from isthmus._formats.labels.tags import NotATick
from isthmus._formats.reading import row_document
from isthmus._formats.tables.columns import Columns, NoColumn, column_key, find_column
from isthmus._formats.tables.frames import frame_rows, origin_of, series_values
from isthmus._text.likeness import same_text, text_key


@dataclass(eq=False)
class _Row:
    """`given` may lack its id or its text. `text_columns` are those that its text came from."""

    place: str
    given: Document
    text_columns: tuple[str, ...] = ()
    by_id: list[Document] = field(default_factory=list)
    by_text: list[Document] = field(default_factory=list)


class Corrections:
    """Show it each document of the target with `see`, then ask for those that were `found`.

    A source is a file, a data frame, rows, Documents, or a mapping or series from id to label.
    Of several files, a later one overrules an earlier one.
    """

    def __init__(self, given: Any, reader: Reader) -> None:
        are_files = isinstance(given, list | tuple) and all(map(_is_path, given))
        sources = given if are_files else [] if given is None else [given]
        self._sheets = [_filled(source, reader) for source in sources]
        self._by_id: defaultdict[str | None, list[_Row]] = defaultdict(list)
        self._by_text: defaultdict[str, list[_Row]] = defaultdict(list)
        for row in (row for sheet in self._sheets for row in sheet):
            if row.given.id is not None:
                self._by_id[row.given.id].append(row)
            if row.given.text.strip():
                self._by_text[text_key(row.given.text)].append(row)

    def __len__(self) -> int:
        return sum(map(len, self._sheets))

    def see(self, document: Document) -> Document:
        for row in self._by_id.get(document.id, ()):
            row.by_id.append(document)
        for row in self._by_text.get(text_key(document.text), ()) if self._by_text else ():
            row.by_text.append(document)
        return document

    def found(self, *, or_own_text: bool = False) -> list[Document]:
        """The target's documents with the person's labels.

        With `or_own_text`, a row that brings its text need not be in the target.
        """
        found: dict[tuple[str | None, str], Document] = {}
        unknown = []
        for sheet in self._sheets:
            settled: dict[tuple[str | None, str], _Row] = {}
            for row in sheet:
                documents = _documents(row)
                if not documents and or_own_text and row.given.text.strip():
                    documents = [row.given]
                if not documents:
                    unknown.append(repr(row.given.id) if row.given.id else f"none ({row.place})")
                for document in documents:
                    key, given = (document.id, document.text), row.given
                    _check_agreement(settled.setdefault(key, row), row)
                    found[key] = replace(document, label=given.label, labels=given.labels)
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


def _documents(row: _Row) -> list[Document]:
    """By id, and the text has to agree. Where the id is missing or unknown, by text."""
    if not row.by_id:
        return row.by_text
    given, first = row.given, row.by_id[0]
    # A column such as `comment` is the text only if the target has it too.
    names = {"text", *map(column_key, first.fields)}
    if not given.text.strip() or not names.issuperset(map(column_key, row.text_columns)):
        if any(document.text != first.text for document in row.by_id):
            raise Error(
                f"{row.place}: {len(row.by_id):,} documents of the target have the id "
                f"{given.id!r}. Give the correction a `text` column, or each document its own id."
            )
        return row.by_id
    if row.by_text:  # the text is in the target as it stands, so a likeness will not do
        agreeing = [each for each in row.by_id if each in row.by_text]
    else:
        agreeing = [each for each in row.by_id if same_text(given.text, each.text)]
    if agreeing:
        return agreeing
    raise Error(
        f"{row.place}: the text is not that of the target's document {given.id!r}, which starts "
        f"{first.text[:30]!r}. The ids have slipped, or the target has changed. Mend the ids, or "
        "delete the id column so that rows are found by their text."
    )


def _check_agreement(first: _Row, second: _Row) -> None:
    keys = [{*map(label_key, given_labels(row.given, tags=True))} for row in (first, second)]
    if keys[0] != keys[1]:
        raise Error(
            f"{second.place} gives a document another label than {first.place} does. Keep one."
        )


def _filled(source: Any, reader: Reader) -> list[_Row]:
    """The rows that a person has labelled."""
    rows = list(_rows(source, reader))
    name = str(source) if _is_path(source) else "the corrections"
    if not rows and _is_path(source):
        log.warning(f"{name} holds no corrections.")
    labelled = [x for x in rows if x.given.labels is not None or label_key(x.given.label or "")]
    filled = [row for row in labelled if row.given.by != "model"]
    if labelled and not filled:
        raise Error(f"Every label in {name} is an answer that a model gave. {VOUCH}")
    if rows and not filled:
        raise Error(
            f"No row of {name} has a label. Fill in its `label` column; for a document that fits "
            f'no label, write "{NONE}".'
        )
    if len(filled) < len(labelled):
        count = len(labelled) - len(filled)
        log.warning(
            f"Rows of {name} left out, as their label is a model's answer: {count:,}. {VOUCH}"
        )
    if empty := sum(row.given.by != "model" for row in rows) - len(filled):
        log.info(f"Rows of {name} with no label yet: {empty:,}.")
    return filled


def _rows(source: Any, reader: Reader) -> Iterator[_Row]:
    columns = replace(reader.columns, optional=True, labelled=True)
    if _is_path(source):
        for file in find_files([source]):
            is_json = file.suffix in (".json", ".jsonl", ".ndjson")
            yield from (_from_table(*x, columns, null_is_none=is_json) for x in reader.rows([file]))
        return
    for number, item in enumerate(_items(source), 1):
        place = f"Correction {number:,}"
        if isinstance(item, Mapping):
            yield _from_table(place, dict(item), columns, null_is_none=False)
        else:
            yield _Row(place, next(as_documents([item])))


def _items(source: Any) -> Iterable[Any]:
    index = origin_of(source).labels
    if (rows := frame_rows(source)) is not None:
        if index is None or type(index).__name__ == "RangeIndex":
            return rows
        # A part of a frame keeps its index, which is the id of rows that have no other.
        indexed = zip(rows, index, strict=True)
        return (row if find_column(row, "id") else row | {"id": id} for row, id in indexed)
    if isinstance(source, Mapping):
        return (Document("", id=id, **labelling(label)) for id, label in source.items())
    if index is not None:
        return _items(dict(zip(index, series_values(source) or (), strict=True)))
    return source


def _from_table(place: str, row: dict[str, Any], columns: Columns, *, null_is_none: bool) -> _Row:
    """JSON's null says that no label fits, except on a sheet that was handed out to be filled."""
    try:
        if columns.text_rank(row) is None:
            row = row | {"text": ""}
        roles, given = columns.roles(row), row_document(row, columns, None)
    except (NoColumn, NotATick) as error:
        raise Error(f"{place}: {str(error).removesuffix('.')}.") from error
    if roles.label and given.label is None and given.labels is None:
        is_null = null_is_none and row.get(roles.label[0], "") is None and "choices" not in row
        given = replace(given, labels=()) if is_null or given.by == "person" else given
    if given.id is None and not given.text.strip() and (given.label or given.labels):
        raise Error(f"{place} has neither an id nor a text. Give the corrections an `id` column.")
    return _Row(place, given, roles.text)
