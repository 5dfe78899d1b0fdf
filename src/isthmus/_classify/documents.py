"""What callers may pass for documents and labels."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from os import PathLike
from typing import Any

from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error
from isthmus._core.records import Document
from isthmus._formats.entries import Row
from isthmus._formats.reading import row_document
from isthmus._formats.tables.answer_sheets import labelled_by
from isthmus._formats.tables.columns import Columns, NoColumn, as_text
from isthmus._formats.tables.frames import frame_rows, is_missing, origin_of, series_values
from isthmus._formats.tables.tags import NotATick, label_and_tags, labelling

DocumentLike = Document | str | tuple[str, Any] | Mapping[str, Any]
# A data frame or a series will do too. Their types are those of optional libraries.
Documents = Iterable[DocumentLike] | Any

USUAL, UNLABELLED = Columns(), Columns(labelled=False)


def as_documents(items: Documents, columns: Columns = USUAL) -> Iterator[Document]:
    """A frame's columns are found as a file's are. Without an id, a row's is its index."""
    if isinstance(items, str | bytes | PathLike | Document | Mapping):
        raise Error(
            "Give a list of documents, not a single one. For a file, give isthmus.read(path)."
        )
    if (rows := frame_rows(items)) is not None:
        return (_from_row(row, id, columns) for row, id in zip(rows, _ids(items), strict=False))
    cells = series_values(items)
    found = map(_as_document, items) if cells is None else map(_from_cell, cells, _ids(items))
    return (replace(x, lang=columns.language) for x in found) if columns.language else found


def with_labels(
    documents: Iterable[Document], labels: Any, book: Codebook | None
) -> list[Document]:
    """`labels` has a label or a list of tags for each, or is a frame with a 0/1 column a tag.

    For a codebook's variables, it is a frame or rows with a column for each.
    """
    held, rows = list(documents), frame_rows(labels)
    if rows is not None and not (book and book.variables):
        given = [_ticked(row, id) for row, id in zip(rows, _ids(labels), strict=False)]
    else:
        given = list(rows or series_values(labels) or labels)
    if len(held) != len(given):
        raise Error(f"There are {len(held)} texts and {len(given)} labels. Give one label a text.")
    return [
        replace(x, by=None, **{"fields": y} if isinstance(y, Mapping) else labelling(y))
        for x, y in zip(held, given, strict=True)
    ]


def _ids(frame: Any) -> Iterator[str]:
    index = origin_of(frame).labels
    return map(as_text, count() if index is None else index)


def _from_row(row: Row, id: str, columns: Columns) -> Document:
    try:
        return row_document(row, columns, id)
    except NotATick as error:
        raise Error(f"Row {id} of the data frame: {error}.") from error
    except NoColumn as error:
        if len(row) == 1 and not columns.text:
            return replace(_from_cell(next(iter(row.values())), id), fields=row)
        cause = str(error).partition(" Name the right one")[0]
        raise Error(f"{cause} Rename the right one, or pass that column by itself.") from error


def _from_cell(cell: Any, id: str) -> Document:
    document = _as_document(as_text(cell) if isinstance(cell, int | float | bytes) else cell)
    return document if document.id else replace(document, id=id)


def _ticked(row: Row, id: str) -> Any:
    try:
        label, tags = label_and_tags(row, list(row))
    except NotATick as error:
        raise Error(f"Row {id} of the labels: {error}.") from error
    return label if tags is None else tags


def _as_document(item: Any) -> Document:
    match item:
        case Document():
            return item
        case str():
            return Document(item)
        case (text, label) if isinstance(text, str) or is_missing(text):
            return Document(text if isinstance(text, str) else "", **labelling(label))
        case {"text": text}:
            column = "label" if item.get("labels") is None else "labels"
            return Document(
                "" if is_missing(text) else text,
                **{key: None if is_missing(item.get(key)) else item[key] for key in ("id", "lang")},
                **labelling(item.get(column)),
                fields=item,
                by=labelled_by(item, [column]),
            )
        case _ if is_missing(item):
            return Document("")
    raise Error(
        f"A {type(item).__name__} is no document. Give strings, (text, label) pairs, "
        'mappings with a "text" key, Documents, or a data frame.'
    )
