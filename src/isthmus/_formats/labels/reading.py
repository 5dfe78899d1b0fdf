"""The one reader of labels: examples, corrections, samples, gold, and a workspace's imports."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from isthmus._core.errors import Error, some
from isthmus._core.labels import Label, label_key, nearest
from isthmus._core.records import Document
from isthmus._formats.files import find_files
from isthmus._formats.reading import Reader, row_document
from isthmus._formats.tables.answer_sheets import (
    author_of,
    is_blind,
    of_variable,
    variable_column,
    variables_in,
)
from isthmus._formats.tables.columns import Columns, NoColumn, as_text, find_column
from isthmus._formats.tables.frames import indexed_rows, origin_of, series_values
from isthmus._formats.tables.nesting import field, has_field
from isthmus._formats.tables.tags import NotATick, labelling

# Where an item stands, the item, and whether its format tells a null from an empty cell.
_Placed = tuple[str, Any, bool]
_ALIKE = 0.75  # of difflib's ratio: one slip in a name of four letters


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
    names, found, named = dict[str, None](), set[str](), dict[str, str]()
    for place, given, has_nulls in _placed(source, reader, noun):
        row = given if isinstance(given, Mapping) else given.fields
        if any(variables) or row is given:
            names |= dict.fromkeys(row or ["label"])
        if not any(variables):
            _check_one_variable(row, place, named)
        elif len(variables) > 1:
            _check_spelling(as_text(row.get("variable")), variables, place)
        nulls = null_is_none and has_nulls
        for variable in variables:
            try:
                item, is_asked = _item(given, reader.columns, variable, len(variables) == 1, nulls)
            except (NoColumn, NotATick) as error:
                raise type(error)(f"{place}: {str(error).removesuffix('.')}.") from error
            if is_asked:
                found.add(variable)
            if item is not None:
                value = item.labels if item.label is None or item.labels else (item.label,)
                is_hidden = blind or is_blind(item.fields)
                yield Label(item, variable, value, author_of(item), is_hidden, of_target, place)
    name = source if isinstance(source, str | PathLike) else f"The table of {noun.lower()}s"
    if names and not found:
        raise _no_column(str(name), list(names), reader.columns.label, variables)
    others = [x for x in map(str, names) if label_key(x) not in map(label_key, found)]
    for variable in (x for x in variables if x not in found):
        if column := nearest(variable, others, _ALIKE):
            raise Error(
                f"{name} has the column {column!r}, and none for the variable {variable!r}. "
                "Mend its spelling, or give it an unlike name if it is something else."
            )


def _no_column(
    name: str, columns: Sequence[str], named: Sequence[str], variables: Sequence[str]
) -> NoColumn:
    wanted = " or ".join(map(repr, named[:1] or filter(None, variables)))
    remedy = "Name the right one with --label-column."
    return NoColumn(
        f"{name} has no {f'column {wanted}' if wanted else 'label column'}, only "
        f"{some(list(map(repr, columns)), 30)}. "
        + ("Give each variable a column of its name." if any(variables) else remedy)
    )


def _check_one_variable(row: Mapping[str, Any], place: str, named: dict[str, str]) -> None:
    if name := as_text(row.get("variable")).strip():
        named.setdefault(label_key(name), repr(name))
    if len(named) > 1:
        raise Error(
            f"{place}: the column `variable` names {' and '.join(named.values())}. Give a "
            "--codebook that has these variables, or choose one with --variable. If the column "
            "means something else, rename it."
        )


def _check_spelling(typed: str, variables: Sequence[str], place: str) -> None:
    near = typed and nearest(typed, variables, _ALIKE)
    if near and label_key(near) != label_key(typed):
        raise Error(f"{place}: there is no variable {typed!r}; the nearest is {near!r}. Mend it.")


def _item(
    given: Document | Mapping[str, Any], columns: Columns, variable: str, alone: bool, nulls: bool
) -> tuple[Document | None, bool]:
    """The item with this variable's label, and whether the row has a place for one.

    That is the variable's own column, or the label column if the row's `variable` names it or
    there is no other. A row that is about other variables gives no item.
    """
    row = given if isinstance(given, Mapping) else given.fields
    if not variable:
        return (given, True) if isinstance(given, Document) else _document(row, columns, nulls)
    if variable_column(row, variable) and not (alone and columns.label):
        row, columns = of_variable(row, variable), replace(columns, label=())
    elif named := variable_column(row, "variable"):
        if label_key(as_text(row[named])) != label_key(variable):
            return None, False
    elif not alone or variables_in(row):
        return None, False
    elif isinstance(given, Document) and (given.label or given.labels):
        return given, True
    item, found = _document(row, columns, nulls)
    if isinstance(given, Document):
        item = replace(item, text=given.text, id=given.id, lang=given.lang)
    return item, found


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
    if (rows := indexed_rows(source)) is not None:
        return rows
    if isinstance(source, Mapping):
        return (Document("", id=id, **labelling(label)) for id, label in source.items())
    if (index := origin_of(source).labels) is not None:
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
        is_vouched = item.by == "person" and "confidence" in row  # an answer of no label
        item = replace(item, labels=()) if is_null or is_vouched else item
    return item, len(names) > len(absent)


def _has(row: Mapping[str, Any], name: str) -> bool:
    try:
        return has_field(row, name) or bool(find_column(row, "label", name))
    except NoColumn:
        return False
