"""A table of answers, from a file, a data frame or rows in memory."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.errors import Error, some
from isthmus._core.labels import Label, label_key, split_tags
from isthmus._core.records import Document, Prediction, prediction_row
from isthmus._formats.predictions import Predictions, rows_of
from isthmus._formats.reading import read_rows
from isthmus._formats.repair import cell_text
from isthmus._formats.tables import nesting
from isthmus._formats.tables.answer_sheets import is_blind, of_variable, scores_in, variables_in
from isthmus._formats.tables.columns import (
    Columns,
    NoColumn,
    Roles,
    as_text,
    column_key,
    find_column,
)
from isthmus._formats.tables.frames import indexed_rows
from isthmus._formats.tables.tags import as_tags, label_and_tags
from isthmus._formats.tally import ANSWER_COLUMNS

Table: TypeAlias = Any  # a path, a data frame, or an iterable of mappings or Predictions
Row = Mapping[str, Any]

_NOT_TEXT = {*ANSWER_COLUMNS, "labels", "parent", "by"}
_OF_THE_ANSWER = ("parent", "blind", "answer", "stratum", "asked")


@dataclass
class Answers:
    """One variable's answers, by row. `scores` is rows by `scored`, with NaN for none.

    `parents` has "" for a label that was given with none. A workspace's sheet carries its own
    sample: its blind labels are `checked`, and `strata` has each row's, or "".
    """

    labels: list[tuple[str, ...]] = field(default_factory=list)
    by_person: list[bool] = field(default_factory=list)
    has_tags: bool = False
    parents: dict[str, str] = field(default_factory=dict)
    scored: list[str] = field(default_factory=list)
    scores: Array = field(default_factory=lambda: np.empty((0, 0)))
    checked: dict[int, Label] = field(default_factory=dict)
    strata: list[str] = field(default_factory=list)


@dataclass
class Pile:
    """A table of predictions, by column. Its only variable is named "" if it has no others.

    `texts` and `cells` are by row number: the kept text, if a column has a usual name for one,
    and every kept string, among which it is if not.
    """

    ids: list[str] = field(default_factory=list)
    answers: dict[str, Answers] = field(default_factory=dict)
    kept: dict[str, list[Any]] = field(default_factory=dict)
    texts: dict[int, str] = field(default_factory=dict)
    cells: dict[int, list[str]] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)


def is_path(table: Table) -> bool:
    return isinstance(table, str | os.PathLike)


def name_of(table: Table, role: str) -> str:
    return os.fspath(table) if is_path(table) else role


def is_exported(row: Row) -> bool:
    """A workspace's sheet has its own id and label, beside any that its documents had."""
    return {"passage", "document", "start"} <= row.keys()


def exported_label(row: Row) -> str:
    """The column in which a workspace's sheet has its own label, or tags."""
    return "labels" if "labels" in row and not _is_inputs(row, "labels") else "aspect"


def tags_in(cell: Any) -> tuple[str, ...]:
    """Those of a list, or of `a; b`."""
    return split_tags(as_text(cell)) if (tags := as_tags(cell)) is None else tags


class AnswerTable:
    """It is read once, since it may be a pipe, but its variables are known before that."""

    def __init__(self, table: Table) -> None:
        self.name, rows = name_of(table, "The table of predictions"), table_rows(table)
        if (first := next(rows, None)) is None:
            raise Error(
                f"{self.name} holds no predictions. Name the output of classify or predict."
            )
        self.variables = list(variables_in(first)) or [""]
        self._rows, self._is_exported = chain([first], rows), is_exported(first)
        self.unit = "passages" if self._is_exported else "documents"
        self.cut = as_text(first.get("cut")) * self._is_exported  # says what a topic leaves out

    def find(self, name: str) -> str | None:
        return next((x for x in self.variables if x and column_key(x) == column_key(name)), None)

    def variable(self, named: str | None) -> str:
        """The one that the user means."""
        if not named and len(self.variables) == 1:
            return self.variables[0]
        if named and (found := self.find(named)):
            return found
        if self.variables == [""]:
            raise Error(
                f"{self.name} has no variables, only one label a row. Leave out --variable."
            )
        fault = f"has no variable {named!r}" if named else "has several variables"
        raise Error(f"{self.name} {fault}. Give --variable one of: {', '.join(self.variables)}.")

    def read(
        self,
        variables: Iterable[str],
        *,
        keep: Sequence[str] = (),
        with_text: Collection[str] | None = (),
    ) -> Pile:
        """Of the columns to `keep`, any that no row has are left out.

        `with_text` has the ids whose text is wanted; None is all.
        """
        pile, readers = Pile(), {name: _AnswerReader(self) for name in variables}
        kept: dict[str, list[Any]] = {column: [] for column in keep}
        met: set[str] = set()
        for row, roles in self._with_roles(readers):
            number = len(pile.ids)
            pile.ids.append(id := _cell(row, roles.id) or f"row {number + 1}")
            for name, reader in readers.items():
                reader.add(row, name, roles.label, id)
            for column, cells in kept.items():
                cells.append(_kept(row, column, met))
            if with_text is None or id in with_text:
                pile.cells[number] = _strings(row)
                if text := "\n\n".join(filter(None, (_cell(row, name) for name in roles.text))):
                    pile.texts[number] = cell_text(text)
        if not pile.ids:
            raise Error(f"No row of {self.name} is counted.")
        pile.answers = {name: reader.finished() for name, reader in readers.items()}
        pile.kept = {column: cells for column, cells in kept.items() if column in met}
        pile.columns = [name for name in row if "scores." not in name]
        return pile

    def lacks(self, pile: Pile, column: str) -> str:
        others = some(list(map(repr, pile.columns)), 30)
        return (
            f"{self.name} has no column {column!r}, only {others}. "
            "To keep the input's columns, classify with --keep-columns."
        )

    def _with_roles(self, variables: Iterable[str]) -> Iterator[tuple[Row, Roles]]:
        """Unlike documents, these rows need no text. In JSON a column may first appear late."""
        seen: dict[str, Any] = {}
        roles, has_variables = Roles((), None, (), None), self.variables != [""]
        flags = ["counted", *(f"{name}.counted" for name in variables)] * self._is_exported
        for row in self._rows:
            if any(label_key(as_text(row.get(flag))) in ("false", "0") for flag in flags):
                continue
            if not row.keys() <= seen.keys():
                seen |= row
                roles = _roles(seen, self._is_exported, has_variables)
            if not roles.label and not has_variables:
                raise Error(
                    f"{self.name} has no label column, so it holds no predictions. "
                    "Name the output of classify or predict first."
                )
            absent = {column: "" for column in roles.label if not nesting.has_field(row, column)}
            yield ({**row, **absent} if absent else row), roles


class _AnswerReader:
    def __init__(self, table: AnswerTable) -> None:
        self._name, self._found = table.name, Answers()
        self._places: dict[str, int] = {}
        self._scores: list[tuple[tuple[int, ...], Array]] = []
        self._singles: list[str] = []
        self._has_input_labels = False

    def add(self, whole: Row, variable: str, columns: Sequence[str], id: str) -> None:
        found, row = self._found, of_variable(whole, variable) if variable else whole
        if variable:
            own = {x: whole[key] for x in _OF_THE_ANSWER if (key := f"{variable}.{x}") in whole}
            columns = ["labels" if "labels" in row else "label"]
        else:
            own = {x: row[x] for x in _OF_THE_ANSWER if x in row and not _is_inputs(row, x)}
        label, tags = label_and_tags(row, columns)
        single = _cell(row, "aspect" if is_exported(row) and not variable else "label")
        if tags is None and "labels" in columns and is_exported(row):
            tags = tags_in(row["labels"])
        value = tags if tags is not None else (label,) if label else ()
        found.has_tags |= tags is not None
        self._singles.append(single)
        if tags is not None and single and single not in tags and not variable:
            self._has_input_labels |= _is_inputs(row, "labels")
        if "parent" in own:
            found.parents[single] = found.parents.get(single) or as_text(own["parent"]).strip()
        by_person = label_key(as_text(row.get("by"))) == "person"
        if "answer" in own and is_blind(own):
            item, place = Document("", id=id, fields=own), f"{self._name}, id {id}"
            said = value or ((single,) if single else ())
            found.checked[len(found.labels)] = Label(item, variable, said, blind=True, place=place)
            answer = as_text(own["answer"]).strip()
            value = tags_in(own["answer"]) if tags is not None else (answer,) if answer else ()
            by_person = False
        found.labels.append(value)
        found.by_person.append(by_person)
        found.strata.append(as_text(own.get("stratum")))
        given = scores_in(row)
        places = tuple(self._places.setdefault(name, len(self._places)) for name in given)
        if self._scores and self._scores[-1][0] == places:
            places = self._scores[-1][0]  # one copy
        self._scores.append((places, np.array(list(given.values()), np.float32)))

    def finished(self) -> Answers:
        found = self._found
        if self._has_input_labels:  # files from before there were tags kept an input's `labels`
            found.labels, found.has_tags = [(x,) if x else () for x in self._singles], False
        found.scored = list(self._places)
        found.scores = np.full((len(self._scores), len(self._places)), np.nan, np.float32)
        for number, (columns, values) in enumerate(self._scores):
            found.scores[number, columns] = values
        return found


def rereadable(table: Table) -> Table:
    """A path or a data frame as it is, and other rows as a list of mappings or documents."""
    if isinstance(table, Predictions):
        return list(rows_of(table))
    if isinstance(table, list | tuple | Iterator):
        return [prediction_row(x) if isinstance(x, Prediction) else x for x in table]
    return table


def table_rows(table: Table, encoding: str | None = None) -> Iterator[Row]:
    if is_path(table):
        yield from read_rows(table, encoding=encoding)
    elif isinstance(table, Predictions):
        yield from rows_of(table)
    elif (rows := indexed_rows(table)) is not None:
        yield from rows
    else:
        for row in table if isinstance(table, Iterable) else [table]:
            if not isinstance(row, Prediction | Mapping):
                raise Error(
                    f"A row has to be a mapping or a Prediction, not {type(row).__name__}. "
                    "Give a file's path, a data frame, or a list of rows with an id and a label."
                )
            yield prediction_row(row) if isinstance(row, Prediction) else row


def _roles(row: Row, exported: bool, has_variables: bool) -> Roles:
    if exported:
        label = exported_label(row)
        return Roles(("text",) * ("text" in row), "passage", (label,) * (not has_variables), None)
    try:
        return Columns(labelled=not has_variables).roles(row)
    except NoColumn:
        names = [*row, *nesting.inner_paths(row)]
        usual = "labels" if {"label", "labels"} <= row.keys() else None
        found = None if has_variables else find_column(names, "label", usual)
        return Roles((), find_column(names, "id"), (found,) if found else (), None)


def _is_inputs(row: Row, column: str) -> bool:
    """In an answer, the input's columns stand before the label."""
    label = "aspect" if is_exported(row) else "label"
    return [name for name in row if name in (label, column)] == [column, label]


def _cell(row: Row, column: str | None) -> str:
    if column is None or not nesting.has_field(row, column):
        return ""
    return as_text(nesting.field(row, column)).strip()


def _strings(row: Row) -> list[str]:
    """Each as it stands and as it was read, which is without its markup."""
    kept = (row[name] for name in row if name not in _NOT_TEXT and "scores." not in name)
    cells = [cell for cell in kept if isinstance(cell, str)]
    return list(dict.fromkeys([*cells, *map(cell_text, cells)]))


def _kept(row: Row, column: str, met: set[str]) -> Any:
    """The row's value in a column that the user named, which is noted in `met` if it is there."""
    path = column
    if not nesting.has_field(row, path):
        path = next((name for name in row if column_key(name) == column_key(column)), "")
    if not path:
        return None
    met.add(column)
    return nesting.field(row, path)
