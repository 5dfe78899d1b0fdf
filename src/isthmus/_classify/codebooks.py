"""What callers may pass for a codebook, and what to make of one given in the place of examples."""

from collections.abc import Iterable, Mapping
from itertools import islice
from os import PathLike
from typing import Any

from isthmus._classify.documents import as_documents
from isthmus._classify.methods import TABLE
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error, log
from isthmus._core.limits import LABELS
from isthmus._core.records import Document
from isthmus._formats import Reader
from isthmus._formats.entries import peek
from isthmus._formats.labels.codebooks import (
    Placed,
    codebook_of,
    is_codebook,
    placed_codebook,
    read_codebook,
)
from isthmus._formats.tables.frames import frame_rows, series_values

_HEAD = 2 * LABELS  # rows that hold any codebook whole


def as_codebook(given: Any, reader: Reader) -> Codebook | None:
    """A file, a data frame, rows, a list of labels, or a mapping from label to description."""
    if given is None or isinstance(given, Codebook):
        return given
    if isinstance(given, str | PathLike):
        return read_codebook(given, reader)
    if isinstance(given, Mapping):
        given = [{"label": label, "description": text} for label, text in given.items()]
    rows = frame_rows(given) or series_values(given) or given
    rows = (row if isinstance(row, Mapping) else {"label": row} for row in rows)
    return codebook_of(rows, named=reader.columns.label)


def codebook_in(rows: Iterable[Placed], name: str, reader: Reader, method: str) -> Codebook | None:
    """The codebook that a labelled set turns out to be, or None if it holds examples."""
    try:
        head = list(islice(rows, _HEAD))
    except Error:  # reading it as examples says what is wrong, and may go on
        return None
    if not is_codebook([row for _, row in head], reader.columns):
        return None
    try:
        book = placed_codebook(head, name, reader.columns.label)
    except Error as error:
        names = {name for _, row in head for name in row}
        if "variable" in names or ("description" not in names and "parent" in names):
            raise
        remedy = "add --text-column description" if "description" in names else "add their `text`"
        hint = f"If these rows are examples and no codebook, {remedy}."
        raise Error(f"{error} {hint}") from error
    if not TABLE[method].any_kind and book.descriptions and not book.parents:
        log.warning(
            f"The method {method} cannot learn from a codebook, so it takes each description for "
            "one example. The methods auto and fast can."
        )
        return None
    return book


def codebook_in_frame(frame: Any, reader: Reader, method: str) -> Codebook | None:
    """A list of rows, as `themes` returns, is a frame too."""
    is_rows = isinstance(frame, list) and all(isinstance(row, Mapping) for row in frame)
    name, rows = ("The list", frame) if is_rows else ("The data frame", frame_rows(frame) or ())
    placed = ((f"{name}, row {number}", row) for number, row in enumerate(rows, 1))
    return codebook_in(placed, name, reader, method)


def examples_or_codebook(labelled: Any, method: str) -> tuple[Iterable[Document], Codebook | None]:
    """What a labelled set in memory holds, of which `isthmus.read` may have made documents."""
    if book := codebook_in_frame(labelled, Reader(), method):
        return (), book
    head, documents = peek(as_documents(labelled), 1)
    # Only these tell that the column `description` was not read as the text on purpose.
    if head and head[0].fields.keys() & {"parent", "variable", "exclusions", "description_md"}:
        head, documents = peek(documents, _HEAD)
        book = codebook_in(((str(x.id), x.fields) for x in head), "The codebook", Reader(), method)
    return ((), book) if book else (documents, None)
