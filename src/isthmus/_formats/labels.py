"""The ids and labels of a file of predictions or of gold labels."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error, log
from isthmus._formats.columns import NoColumn, as_text, find_column
from isthmus._formats.reading import read, read_rows

Labelled = tuple[str, str | None]


def read_answers(source: StrPath) -> list[Labelled]:
    """Each prediction's id and label. In a table, null is an empty cell."""
    try:
        rows = list(_cells(source, None, None, None))
    except NoColumn as error:
        raise Error(
            f"{source} has no label column, so it holds no predictions. "
            "Name the output of classify or predict first."
        ) from error
    if not rows:
        raise Error(f"{source} holds no predictions. Name the output of classify or predict.")
    return [(id or f"row {n}", label or None) for n, (id, label) in enumerate(rows, 1)]


def read_gold(
    source: StrPath,
    ids: Sequence[str],
    *,
    id: str | None = None,
    label: str | None = None,
    encoding: str | None = None,
) -> list[Labelled]:
    """The rows that have been labelled. JSON's null is a label; an empty cell is none yet.

    A table with no ids takes `ids`, in order. In a folder, a subfolder's name is the label.
    """
    if Path(source).is_dir():
        documents = read(source, id=id, label=label, encoding=encoding)
        rows: list[Labelled] = [(each.id or "", each.label or "") for each in documents]
    else:
        rows = list(_cells(source, id, label, encoding))
    if rows and not any(given for given, _ in rows):
        if len(rows) != len(ids):
            raise Error(
                f"{source} has no ids, and its {len(rows):,} rows cannot be paired in order with "
                f"{len(ids):,} predictions. Add an id column, or name it with --id-column."
            )
        log.info(f"{source} has no ids, so its rows are paired with the predictions in order.")
        rows = [(given, cell) for given, (_, cell) in zip(ids, rows, strict=True)]
    filled = [row for row in rows if row[1] != ""]
    if not filled:
        raise Error(f"No row of {source} has a label. Fill in its label column first.")
    if len(filled) < len(rows):
        log.warning(
            f"Rows of {source} with an empty label are left out: {len(rows) - len(filled):,}. "
            'For a document that fits no label, write "none of these".'
        )
    return filled


def holds_labels(path: StrPath) -> bool:
    try:
        return Path(path).is_file() and any(label for _, label in _cells(path, None, None, None))
    except Error:
        return False


def _cells(
    source: StrPath, id: str | None, label: str | None, encoding: str | None
) -> Iterator[Labelled]:
    """A missing id or label is "". Some row has to have a label column."""
    names: dict[str, None] = {}
    id_column = label_column = ""
    for row in read_rows(source, encoding=encoding):
        if not row.keys() <= names.keys():
            names |= dict.fromkeys(row)
            id_column = find_column(names, "id", id) or ""
            label_column = find_column(names, "label", label) or ""
        cell = row.get(label_column, "")
        yield as_text(row.get(id_column)).strip(), None if cell is None else as_text(cell).strip()
    if names and not label_column:
        raise NoColumn(
            f"{source} has no label column, only {', '.join(map(repr, names))}. "
            "Name the right one with --label-column."
        )
