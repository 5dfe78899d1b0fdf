"""A table with a row for each label: `label`, and perhaps `description` and `parent`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from isthmus._core.atomic import StrPath
from isthmus._core.codebook import Code, Codebook
from isthmus._core.errors import Error
from isthmus._core.labels import label_key
from isthmus._core.records import clean
from isthmus._formats.files import find_files
from isthmus._formats.labels.tags import as_tags
from isthmus._formats.reading import Reader
from isthmus._formats.tables.columns import Columns, NoColumn, as_text, column_key, find_column

Placed = tuple[str, Mapping[str, Any]]  # where a row stands, and the row

# Examples have several rows to a label. A codebook has one, and a few more by mistake.
ROWS_TO_A_LABEL = 1.5

_LABEL = "name code 名称 名稱 代码 代碼"  # besides the names that any label column has
_DESCRIPTION = "description descriptions definition meaning 描述 说明 說明 定义 定義 释义 釋義"
_PARENT = "parent parents parentlabel parentcode 父类 父類 上级 上級 大类 大類 父标签 父標籤"


class _Roles(NamedTuple):
    label: str | None
    description: str | None
    parent: str | None


def read_codebook(source: StrPath, reader: Reader | None = None) -> Codebook:
    reader = reader or Reader()
    return placed_codebook(reader.rows(find_files([source])), str(source), reader.columns.label)


def codebook_of(
    rows: Iterable[Mapping[str, Any]], name: str = "The codebook", named: Sequence[str] = ()
) -> Codebook:
    return placed_codebook(((f"{name}, row {n}", x) for n, x in enumerate(rows, 1)), name, named)


def placed_codebook(rows: Iterable[Placed], name: str, named: Sequence[str] = ()) -> Codebook:
    """`named` is the column of the labels, if the table has such a column."""
    book = Codebook.of(_code(place, row, named) for place, row in rows)
    if not book.labels:
        raise Error(f"{name} holds no labels. Give it a `label` column, and a row for each label.")
    return book


def is_codebook(rows: Sequence[Mapping[str, Any]], columns: Columns) -> bool:
    """Whether a table's first rows describe labels, and are not examples of them.

    Examples may keep their text in a column `description` too, but they repeat their labels.
    """
    names = list(dict.fromkeys(name for row in rows for name in row))
    if len(columns.label) > 1 or {*map(column_key, names)} & {*map(column_key, columns.text)}:
        return False
    try:
        label, description, parent = _roles(names, columns.label)
        others = [name for name in names if name not in (label, description, parent)]
        texts = [name for name in others if find_column([name], "text")]
    except NoColumn:
        return False
    if description:  # beside it, a comment is a remark on the label
        texts = [name for name in texts if column_key(name) != "comment"]
    if not label or texts or any(as_tags(row.get(label)) is not None for row in rows):
        return False
    if not description and not parent:
        return all(find_column([name], "id") for name in others)
    keys = {label_key(as_text(row.get(label))) for row in rows} - {""}
    return len(rows) <= ROWS_TO_A_LABEL * len(keys) or (bool(parent) and not others)


def _code(place: str, row: Mapping[str, Any], named: Sequence[str]) -> Code:
    roles = _roles(list(row), named)
    if not roles.label:
        raise Error(
            f"{place}: a codebook needs a `label` column. It has {', '.join(map(repr, row))}."
        )
    label, *others = (clean(as_text(row[name])) if name else "" for name in roles)
    # A dash is how a sheet says that there is nothing.
    return Code(place, label, *(" ".join(x.split()) if x.strip(" -–—") else "" for x in others))


def _roles(names: Sequence[str], named: Sequence[str]) -> _Roles:
    label = _first(names, map(column_key, named if len(named) == 1 else ()))
    label = label or find_column(names, "label") or _first(names, _LABEL.split())
    return _Roles(label, _first(names, _DESCRIPTION.split()), _first(names, _PARENT.split()))


def _first(names: Sequence[str], keys: Iterable[str]) -> str | None:
    return next((name for key in keys for name in names if column_key(name) == key), None)
