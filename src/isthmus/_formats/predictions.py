"""Answers in memory, and their way into a data frame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

from isthmus._core.records import Prediction, prediction_row
from isthmus._formats.entries import Row
from isthmus._formats.tables.answer_sheets import of_variable, variables_in
from isthmus._formats.tables.frames import Origin, to_frame


class Predictions(list[Prediction]):
    """A list with a Prediction for each document, in order."""

    # Set by whoever makes the list. `_rows` have the input's columns too, where those are kept.
    _origin = Origin()
    _columns: Sequence[str] = ()
    _rows: Sequence[Row] | None = None
    _made: Sequence[Prediction] = ()

    def to_frame(self, library: str | None = None) -> Any:
        """The answers as a table, with a column such as `scores.sport` for each label.

        It is of the input's library and on the input's index, if the input was a data frame or a
        series. `library` is "pandas", "polars" or "pyarrow"; by default, the first one installed.
        """
        rows = list(rows_of(self))
        names = [name for row in rows for name in row if name not in self._columns[1:]]
        columns: dict[str, list[Any]] = {}
        for name in dict.fromkeys([*names, *self._columns]):
            if name not in self._spread():
                columns[name] = [row.get(name) for row in rows]
                continue
            for label in dict.fromkeys(label for row in rows for label in row[name]):
                columns[f"{name}.{label}"] = [row[name].get(label) for row in rows]
        index, places = self._origin.labels, _positions(self)
        index = None if index is None or places is None else index[places]
        return to_frame(columns, Origin(library or self._origin.library, index))

    def _spread(self) -> list[str]:
        return ["scores", *(name for name in self._columns if name.endswith(".scores"))]


def collected(
    answers: Iterable[Prediction],
    columns: Sequence[str],
    origin: Origin,
    rows: Sequence[Row] | None = None,
) -> Predictions:
    result = Predictions(answers)
    result._columns, result._origin, result._rows = columns, origin, rows
    result._made = tuple(result)
    return result


def rows_of(answers: Predictions) -> Iterator[Row]:
    """As they would be written to a file."""
    if answers._rows is not None and (places := _positions(answers)) is not None:
        return map(answers._rows.__getitem__, places)
    return (prediction_row(answer, answers._columns) for answer in answers)


def from_row(row: Row) -> Prediction:
    """The reverse of `prediction_row`, whose columns stand after any that were kept."""
    variables = variables_in(row) if "label" not in row else []
    names = list(row)
    own = {name: row[name] for name in ("id", *names[names.index([*variables, "label"][0]) :])}
    if not variables:
        return _prediction(own)
    each = {name: _prediction(of_variable(own, name)) for name in variables}
    return _prediction(own | {"label": None, "confidence": None, "scores": {}, "variables": each})


def _prediction(row: Row) -> Prediction:
    own = {x.name: row[x.name] for x in fields(Prediction) if x.name in row}
    own.update({name: tuple(own[name]) for name in own if isinstance(own[name], list)})
    return Prediction(**own)


def _positions(answers: Predictions) -> list[int] | None:
    """Each answer's place in the input, even once sorted or thinned. None if others were added."""
    places = {id(answer): place for place, answer in enumerate(answers._made)}
    found = [places.get(id(answer), -1) for answer in answers]
    return None if -1 in found else found
