"""Read a labelling from rows that name a document, characters in it, and an aspect."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from sqlite3 import Connection
from typing import Any

from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE, Spellings, split_tags
from isthmus._core.records import clean
from isthmus._core.wording import counted
from isthmus._formats.labels.tags import as_tags
from isthmus._workspace.records import Span
from isthmus._workspace.store.labels import Label, Labelling
from isthmus._workspace.store.passages import Anchor, digest_of

Row = Mapping[str, Any]
Namesakes = list[tuple[int, str | None, str]]  # number, source and text of documents with one id


def read_spans(db: Connection, rows: Iterable[Row], are_tags: bool) -> Labelling:
    """Rows with no aspect are passed over, and so are a model's: a suggestion is no label."""
    labelling: dict[Anchor, Label] = {}
    spelling, suggested = Spellings(), 0
    namesakes = lru_cache(1)(partial(_namesakes, db))  # a long document has many rows in a run
    for position, row in enumerate(rows, 1):
        cells = _cells(row)
        label = tuple(filter(None, map(spelling, _label(row, are_tags))))
        if not label:
            continue
        if cells.get("by") == "model":
            suggested += 1
            continue
        try:
            document = cells.get("document") or cells.get("id") or _document_of(db, cells)
            anchor = _anchor(document, namesakes(document), cells)
            if are_tags:
                labelling[anchor] = tuple(dict.fromkeys((*labelling.get(anchor, ()), *label)))
            elif labelling.setdefault(anchor, label) != label:
                raise Error("an earlier row gives the same text another aspect. Keep one of them.")
        except Error as error:
            raise Error(f"No label was read, because of row {position}: {error}") from None
    spelling.warn()
    if suggested:
        log.warning(
            f"Passed over {counted(suggested, 'suggestion')}. To make a label of one, change its "
            "'by' column to 'person'."
        )
    if not labelling:
        raise Error(
            "No row has a label. Give the columns 'document' and 'aspect', and for a part of a "
            "document either 'start' and 'end', or 'text'."
        )
    return labelling


def _label(row: Row, are_tags: bool) -> Label:
    """Beside `aspect`, a column `label` is one of the document's own, and says nothing here."""
    values = {str(column).strip().lower(): value for column, value in row.items()}
    for column in ("labels",) * are_tags + ("aspect",) + ("label",) * ("aspect" not in values):
        value = values.get(column)
        if are_tags and (tags := as_tags(value)) is not None:
            if tags or "aspect" not in values:
                return tags or (NONE,)
        elif cell := _cells({column: value}).get(column):
            return (split_tags(cell) or (NONE,)) if are_tags else (cell,)
    return ()


def _cells(row: Row) -> dict[str, str]:
    """The cells that are filled, as text. NaN, a data frame's blank, alone differs from itself."""
    return {
        str(column).strip().lower(): clean(str(value))
        for column, value in row.items()
        if value is not None and value == value and str(value).strip()
    }


def _namesakes(db: Connection, document: str) -> Namesakes:
    query = "SELECT number, source, text FROM documents WHERE id = ?"
    namesakes = db.execute(query, (document,)).fetchall()
    if not namesakes:
        raise Error(f"the workspace has no document {document!r}. Add it, or correct the id.")
    return namesakes


def _anchor(document: str, namesakes: Namesakes, cells: Mapping[str, str]) -> Anchor:
    fits = {
        Anchor(number, *span): source
        for number, source, text in namesakes
        if (span := _span(text, cells))
    }
    if not fits:
        raise Error(
            f"document {document!r} does not hold that text, or not at those offsets. Offsets "
            "count characters from 0, and 'end' is the first one left out."
        )
    chosen = [anchor for anchor in fits if len(fits) == 1 or fits[anchor] == cells.get("source")]
    if len(chosen) != 1:
        raise Error(
            f"{len(fits)} documents have the id {document!r}. Add a column 'source' or 'text' "
            "that tells them apart."
        )
    return chosen[0]


def _document_of(db: Connection, cells: Mapping[str, str]) -> str:
    query = "SELECT id FROM documents WHERE digest = ?"
    if row := db.execute(query, (digest_of(cells.get("text", "")),)).fetchone():
        return row[0]
    raise Error("it names no document. Give the document's id in a column 'document'.")


def _span(text: str, cells: Mapping[str, str]) -> Span | None:
    quote = cells.get("text", "").strip()
    if "start" in cells or "end" in cells:
        start, end = _offset(cells, "start"), _offset(cells, "end")
        found = text[start:end] if 0 <= start < end <= len(text) else ""
        # A spreadsheet may change line ends, guard a formula or cut a long cell short.
        holds = found.strip() and _letters(found).startswith(_letters(quote))
        return (start, end) if holds else None
    quote = quote or text.strip()
    start = text.find(quote)
    return (start, start + len(quote)) if start >= 0 else None


def _offset(cells: Mapping[str, str], column: str) -> int:
    try:
        return int(cells[column].removesuffix(".0"))
    except (KeyError, ValueError):
        raise Error(f"{column!r} is not a whole number. Give both 'start' and 'end'.") from None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
