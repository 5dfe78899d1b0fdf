"""Find the characters that a row names: by a passage's id, by offsets, or by quoting them."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from sqlite3 import Connection
from typing import Any

from isthmus._core.errors import Error
from isthmus._core.records import clean
from isthmus._workspace.records import Span
from isthmus._workspace.store.passages import Anchor, digest_of, document_text
from isthmus._workspace.store.sources import holders

Namesakes = list[tuple[int, str | None, str]]  # number, source and text of documents with one id


def cells_of(row: Mapping[str, Any]) -> dict[str, str]:
    """The cells that are filled, as text. NaN, a data frame's blank, alone differs from itself."""
    return {
        str(column).strip().lower(): cell
        for column, value in row.items()
        if value is not None and (cell := clean(str(value))).strip()
        if not isinstance(value, float) or value == value
    }


def locator(db: Connection) -> Callable[[Mapping[str, str]], Anchor]:
    """A function from a row's cells to its characters."""

    @lru_cache(1)  # a long document has many rows in a run
    def namesakes(id: str) -> Namesakes:
        return [(number, source, document_text(db, number)) for number, source in holders(db, id)]

    def locate(cells: Mapping[str, str]) -> Anchor:
        document = cells.get("document") or cells.get("passage") or cells.get("id")
        if found := namesakes(document := document or _document_of(db, cells)):
            return _anchor(document, found, cells)
        # A spreadsheet may have changed the document's id, and the text shows which was meant.
        if passage := Anchor.named(cells.get("passage", document) if "text" in cells else document):
            offsets = {"start": str(passage.start), "end": str(passage.end)}
            text = document_text(db, passage.document)
            return _anchor(document, [(passage.document, None, text)], {**cells, **offsets})
        raise Error(f"the workspace has no document {document!r}. Add it, or correct the id.")

    return locate


def _anchor(document: str, namesakes: Namesakes, cells: Mapping[str, str]) -> Anchor:
    fits = [
        (Anchor(number, *span), source)
        for number, source, text in namesakes
        if (span := _span(text, cells))
    ]
    if not fits:
        raise Error(
            f"document {document!r} does not hold that text, or not at those offsets. Offsets "
            "count characters from 0, and 'end' is the first one left out."
        )
    anchors = {anchor for anchor, _ in fits}
    chosen = {x for x, source in fits if len(anchors) == 1 or source == cells.get("source")}
    if (passage := Anchor.named(cells.get("passage", ""))) and passage in chosen:
        return passage
    if len(chosen) != 1:
        raise Error(
            f"{len(anchors)} documents have the id {document!r}. Add a column 'source' or 'text' "
            "that tells them apart."
        )
    return chosen.pop()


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
