"""Tables of predictions and of gold labels, from a file, a data frame or rows in memory."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.errors import Error, some
from isthmus._core.labels import Label, label_key
from isthmus._core.records import Prediction, prediction_row
from isthmus._formats.labels.answer_sheets import scores_in
from isthmus._formats.labels.reading import read_labels
from isthmus._formats.labels.tags import label_and_tags
from isthmus._formats.outputs.predictions import Predictions, rows_of
from isthmus._formats.reading import Reader, read_rows
from isthmus._formats.tables import nesting
from isthmus._formats.tables.columns import (
    Columns,
    NoColumn,
    Roles,
    as_text,
    column_key,
    find_column,
)
from isthmus._formats.tables.frames import frame_rows
from isthmus._formats.tally import ANSWER_COLUMNS

Table: TypeAlias = Any  # a path, a data frame, or an iterable of mappings or Predictions

BY_DOUBT = "by doubt"  # in the column `drawn` of a sheet that is no random sample

_NOT_TEXT = {*ANSWER_COLUMNS, "labels", "parent", "by"}


@dataclass
class Answers:
    """A table of predictions, by column. `scores` is rows by `scored`, with NaN for none.

    `parents` has "" for a label that was given with none.
    `texts` and `cells` are by row number: the kept text, if a column has a usual name for one,
    and every kept string, among which it is if not.
    """

    ids: list[str] = field(default_factory=list)
    labels: list[tuple[str, ...]] = field(default_factory=list)
    by_person: list[bool] = field(default_factory=list)
    has_tags: bool = False
    parents: dict[str, str] = field(default_factory=dict)
    scored: list[str] = field(default_factory=list)
    scores: Array = field(default_factory=lambda: np.empty((0, 0)))
    kept: dict[str, list[Any]] = field(default_factory=dict)
    texts: dict[int, str] = field(default_factory=dict)
    cells: dict[int, list[str]] = field(default_factory=dict)


def is_path(table: Table) -> bool:
    return isinstance(table, str | os.PathLike)


def name_of(table: Table, role: str) -> str:
    return os.fspath(table) if is_path(table) else role


def read_answers(
    table: Table, *, keep: Sequence[str] = (), with_text: Collection[str] | None = ()
) -> Answers:
    """`keep` names columns to keep. `with_text` has the ids whose text is wanted; None is all."""
    name, found = name_of(table, "The table of predictions"), Answers()
    places: dict[str, int] = {}
    scores: list[tuple[tuple[int, ...], Array]] = []
    names: dict[str, None] = {}
    singles, has_input_labels = [], False
    found.kept = {column: [] for column in keep}
    for number, (row, roles) in enumerate(_with_roles(_rows(table), Columns())):
        if not roles.label:
            raise Error(
                f"{name} has no label column, so it holds no predictions. "
                "Name the output of classify or predict first."
            )
        label, tags = label_and_tags(row, roles.label)
        found.ids.append(_cell(row, roles.id) or f"row {number + 1}")
        found.labels.append(tags if tags is not None else (label,) if label else ())
        found.has_tags |= tags is not None
        singles.append(single := _cell(row, "label"))
        if tags is not None and single and single not in tags:
            has_input_labels |= _stands_before_label(row, "labels")
        found.by_person.append(_is_by_person(row))
        if "parent" in row and not _stands_before_label(row, "parent"):
            found.parents[single] = found.parents.get(single) or _cell(row, "parent")
        given = scores_in(row)
        columns = tuple(places.setdefault(label, len(places)) for label in given)
        columns = scores[-1][0] if scores and scores[-1][0] == columns else columns  # one copy
        scores.append((columns, np.array(list(given.values()), np.float32)))
        for column, cells in found.kept.items():
            cells.append(_kept(row, column, names))
        if with_text is None or found.ids[-1] in with_text:
            found.cells[number] = _strings(row)
            if text := _text(row, roles):
                found.texts[number] = text
    if not found.ids:
        raise Error(f"{name} holds no predictions. Name the output of classify or predict.")
    if missing := [column for column in keep if column not in names]:
        hint = " After a date's column may come :year, :month, :week or :day."
        raise NoColumn(
            f"{name} has no column {missing[0]!r}, only {some(list(map(repr, row)), 30)}. "
            "To keep the input's columns, classify with --keep-columns."
            + (hint if ":" in missing[0] else "")
        )
    if has_input_labels:  # files from before there were tags kept an input's `labels` as it was
        found.labels, found.has_tags = [(x,) if x else () for x in singles], False
    found.scored = list(places)
    found.scores = np.full((len(scores), len(places)), np.nan, np.float32)
    for number, (columns, values) in enumerate(scores):
        found.scores[number, columns] = values
    return found


def read_checked(table: Table, name: str, reader: Reader | None = None) -> list[Label]:
    """Every row, filled or not. Of an answer sheet, only those marked `by` person count: the
    edited ones are all errors."""
    rows = rows_of(table) if isinstance(table, Predictions) else table
    if isinstance(rows, list):
        rows = [prediction_row(x) if isinstance(x, Prediction) else x for x in rows]
    labels = list(read_labels(rows, reader, null_is_none=True, blind=True))
    found = [x for x in labels if x.author.kind == "person"]
    filled = [x for x in found if x.value is not None]
    answers = len(labels) - len(found)
    if answers and not (filled and all(x.item.by for x in filled)):
        raise holds_answers(name, answers)
    if not filled:
        raise Error(f"No row of {name} has a label. Fill in its label column first.")
    return found


def is_by_doubt(label: Label) -> bool:
    row = label.item.fields
    return _cell(row, "drawn") == BY_DOUBT or bool(_cell(row, "runner_up"))


def holds_answers(name: str, rows: int) -> Error:
    return Error(
        f"{name} holds a model's answers, not a person's labels, in {rows:,} rows. Draw a sheet "
        "with audit and have it filled in. Or, if someone has checked these rows, write `person` "
        "in a column `by` of each, changed or not."
    )


def _is_by_person(row: Mapping[str, Any]) -> bool:
    return label_key(as_text(row.get("by"))) == "person"


def _rows(table: Table) -> Iterator[Mapping[str, Any]]:
    if is_path(table):
        yield from read_rows(table)
    elif isinstance(table, Predictions):
        yield from rows_of(table)
    elif (rows := frame_rows(table)) is not None:
        yield from rows
    else:
        for row in table if isinstance(table, Iterable) else [table]:
            if not isinstance(row, Prediction | Mapping):
                raise Error(
                    f"A row has to be a mapping or a Prediction, not {type(row).__name__}. "
                    "Give a file's path, a data frame, or a list of rows with an id and a label."
                )
            yield prediction_row(row) if isinstance(row, Prediction) else row


def _with_roles(
    rows: Iterable[Mapping[str, Any]], columns: Columns
) -> Iterator[tuple[Mapping[str, Any], Roles]]:
    """Unlike documents, these rows need no text. In JSON a column may first appear late."""
    seen: dict[str, Any] = {}
    roles = Roles((), None, (), None)
    for row in rows:
        if not row.keys() <= seen.keys():
            seen |= row
            try:
                roles = columns.roles(seen)
            except NoColumn:
                names = [*seen, *nesting.inner_paths(seen)]
                usual = "labels" if {"label", "labels"} <= seen.keys() else None
                labels = (find_column(names, "label", x) for x in columns.label or [usual])
                id = find_column(names, "id", columns.id)
                roles = Roles((), id, tuple(filter(None, labels)), None)
        absent = {column: "" for column in roles.label if not nesting.has_field(row, column)}
        yield ({**row, **absent} if absent else row), roles


def _stands_before_label(row: Mapping[str, Any], column: str) -> bool:
    """As the input's columns do, in an answer."""
    return [name for name in row if name in ("label", column)] == [column, "label"]


def _cell(row: Mapping[str, Any], column: str | None) -> str:
    if column is None or not nesting.has_field(row, column):
        return ""
    return as_text(nesting.field(row, column)).strip()


def _text(row: Mapping[str, Any], roles: Roles) -> str:
    return "\n\n".join(filter(None, (_cell(row, column) for column in roles.text)))


def _strings(row: Mapping[str, Any]) -> list[str]:
    kept = (name for name in row if name not in _NOT_TEXT and not name.startswith("scores."))
    return [row[name] for name in kept if isinstance(row[name], str)]


def _kept(row: Mapping[str, Any], column: str, met: dict[str, None]) -> Any:
    """The row's value in a column that the user named, which is noted in `met` if it is there."""
    path = column
    if not nesting.has_field(row, path):
        path = next((name for name in row if column_key(name) == column_key(column)), "")
    if not path:
        return None
    met[column] = None
    return nesting.field(row, path)
