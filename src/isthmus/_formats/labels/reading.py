"""The one reader of labels: examples, corrections, samples, gold, and a workspace's imports."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from isthmus._core.errors import Error
from isthmus._core.labels import Label
from isthmus._core.records import Document
from isthmus._formats.files import find_files
from isthmus._formats.labels.answer_sheets import author_of, is_blind
from isthmus._formats.labels.tags import NotATick, labelling
from isthmus._formats.reading import Reader, row_document
from isthmus._formats.tables.columns import Columns, NoColumn, find_column
from isthmus._formats.tables.frames import frame_rows, origin_of, series_values
from isthmus._formats.tables.nesting import field, has_field

# Where an item stands, the item, and whether its format tells a null from an empty cell.
_Placed = tuple[str, Any, bool]


def read_labels(
    source: Any,
    reader: Reader | None = None,
    *,
    variables: Sequence[str] = ("",),
    null_is_none: bool = False,
    blind: bool = False,
    of_target: bool = False,
    noun: str = "Row",
) -> Iterator[Label]:
    """A Label for each row and variable, as it was typed, filled or not, whoever gave it.

    `source` is a path, a data frame, rows, Documents, (text, label) pairs, or a mapping or series
    from id to label. With `null_is_none`, JSON's null says that no label fits, except on a sheet
    that was handed out to be filled. `noun` is what messages call an item that is in no file.
    """
    reader = reader or Reader()
    columns, names, has_labels = reader.columns, dict[str, None](), False
    for place, item, has_nulls in _placed(source, reader, noun):
        if isinstance(item, Mapping):
            names |= dict.fromkeys(item)
            try:
                item, found = _document(item, columns, null_is_none and has_nulls)
            except (NoColumn, NotATick) as error:
                raise type(error)(f"{place}: {str(error).removesuffix('.')}.") from error
            has_labels |= found
        value = item.labels if item.label is None or item.labels else (item.label,)
        author, is_hidden = author_of(item), blind or is_blind(item.fields)
        for variable in variables:
            yield Label(item, variable, value, author, is_hidden, of_target, place)
    if names and not has_labels:
        name = source if isinstance(source, str | PathLike) else "The table"
        wanted = f"column {columns.label[0]!r}" if columns.label else "label column"
        raise NoColumn(
            f"{name} has no {wanted}, only {', '.join(map(repr, names))}. "
            "Name the right one with --label-column."
        )


def _placed(source: Any, reader: Reader, noun: str) -> Iterator[_Placed]:
    if not isinstance(source, str | PathLike):
        has_nulls = origin_of(source).library is None
        for number, item in enumerate(_items(source), 1):
            if not isinstance(item, Document | Mapping):
                item = _paired(item)
            name = item.id if isinstance(item, Document) else None
            yield f"{noun} {name or number}", item, has_nulls
        return
    for file in find_files([source]):
        if file.label and Path(source).is_dir():  # a subfolder's name is the label
            yield from ((file.name, each, False) for each in reader.documents([file]))
        else:
            has_nulls = file.is_stream or file.suffix in (".json", ".jsonl", ".ndjson")
            yield from ((place, row, has_nulls) for place, row in reader.rows([file]))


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
    return source if isinstance(source, Iterable) else [source]


def _paired(item: Any) -> Document:
    match item:
        case (str() as text, label):
            return Document(text, **labelling(label))
    raise Error(
        f"A row has to be a mapping, not {type(item).__name__}. "
        "Give a file's path, a data frame, or a list of rows with an id and a label."
    )


def _document(row: Mapping[str, Any], columns: Columns, nulls: bool) -> tuple[Document, bool]:
    """The row's item, and whether it has a label column. In JSON, a row may leave one out."""
    absent = () if columns.optional else [x for x in columns.label if not _has(row, x)]
    whole = {**row, **dict.fromkeys(absent, "")}
    try:
        names = columns.roles(whole).label
    except NoColumn:  # unlike a document, a label needs no text
        whole["text"] = ""
        names = columns.roles(whole).label
    item = replace(row_document(whole, columns, None), fields=row)
    if names and item.label is None and item.labels is None:
        is_null = nulls and field(whole, names[0]) is None and "choices" not in row
        item = replace(item, labels=()) if is_null or item.by == "person" else item
    return item, len(names) > len(absent)


def _has(row: Mapping[str, Any], name: str) -> bool:
    try:
        return has_field(row, name) or bool(find_column(row, "label", name))
    except NoColumn:
        return False
