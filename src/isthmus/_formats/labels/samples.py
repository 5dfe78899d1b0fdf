"""Sheets that coders have filled in, and the columns that say how their rows were drawn."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from isthmus._core.errors import Error, some
from isthmus._core.labels import NONE, Label, label_key
from isthmus._core.records import Document
from isthmus._formats.files import find_files
from isthmus._formats.labels.reading import read_labels
from isthmus._formats.labels.sheets import (
    Row,
    Table,
    exported_label,
    is_exported,
    is_path,
    name_of,
    rereadable,
    table_rows,
    tags_in,
)
from isthmus._formats.reading import Reader, read_rows
from isthmus._formats.tables.columns import NoColumn, as_text, column_key

# In the column `drawn` of a sheet that is no random sample.
BY_DOUBT, TO_SETTLE = "by doubt", "to settle"

_BETWEEN_CHOICES = " | "
_OF_ANY = {"label", "labels", "variable"}  # columns that can hold whichever variable is meant
_MACHINES = {"model", "teacher", "llm", "isthmus"}  # as a coder's name
_SORTED = 20  # filled rows, from which on labels in runs show that a sheet was sorted


@dataclass(frozen=True)
class SheetOptions:
    """How a sheet of labels is read. Several `label` columns are tags, a 0/1 column each."""

    id: str | None = None
    label: str | Sequence[str] | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Sheet:
    """One coder's rows of one table, filled or not, in its order."""

    name: str
    coder: str
    labels: list[Label]

    @property
    def is_audit(self) -> bool:
        return "choices" in self.labels[0].item.fields

    def skipped(self, documents: int) -> list[bool]:
        """Which rows the coder passed over. Those at the end were only not reached.

        A table of all the `documents`, with labels on a few, is no drawn sheet.
        """
        values = [label.value for label in self.labels]
        filled = [number for number, value in enumerate(values) if value is not None]
        if not self.is_audit and len(values) >= documents > 2 * len(filled):
            return [False] * len(values)
        runs = [value for value, _ in groupby(values[number] for number in filled)]
        is_sorted = 1 < len(runs) == len(set(runs)) <= len(filled) / 3 and len(filled) >= _SORTED
        end = len(values) if is_sorted else max(filled, default=0)
        return [value is None and number < end for number, value in enumerate(values)]


class Tables(list[Table]):
    """Not to be taken for one table's rows."""


def several(*given: Any) -> Tables:
    """Each is a table or a list of them. They come back once each, and can be read many times."""
    tables: list[Table] = []
    for each in given:
        own = each if isinstance(each, Tables) else rereadable(each)
        is_list = isinstance(own, Tables) or (
            isinstance(own, list)
            and not any(isinstance(x, Mapping | Document | tuple) for x in own)
        )
        tables += own if is_list else [] if own is None else [own]
    distinct = {Path(x).resolve() if is_path(x) else id(x): x for x in tables}
    return Tables(_held(x) if is_path(x) else rereadable(x) for x in distinct.values())


def _held(path: Any) -> Table:
    """A pipe can be read only once."""
    is_pipe = any(file.is_stream for file in find_files([path]))
    return list(read_rows(path)) if is_pipe else path


def read_sheet(table: Table, variables: Sequence[str], options: SheetOptions) -> list[Label]:
    reader = Reader.of(**vars(options))
    labels = list(read_labels(table, reader, variables=variables, null_is_none=True))
    if labels and is_exported(row := labels[0].item.fields) and not options.id:
        column = None if any(variables) else exported_label(row)
        if any(variables):
            table = list(map(_with_one_label, table_rows(table, options.encoding)))
        own = replace(options, id="passage", label=options.label or column)
        return read_sheet(table, variables, own)
    for label in labels[:1] if any(variables) and not options.label else ():
        # A column with a usual name for labels, such as `topic`, may well be another variable.
        if (names := [*map(str, label.item.fields)]) and _OF_ANY.isdisjoint(map(column_key, names)):
            raise NoColumn(
                f"{name_of(table, 'The sheet')} has no column {label.variable!r}, only "
                f"{some(list(map(repr, names)), 30)}. Name the right one with --label-column."
            )
    return labels


def _with_one_label(row: Row) -> Row:
    """In a workspace's sheet, `label` is the document's own, and `aspect` may name a variable."""
    if "variable" not in row:
        return row
    rest = {name: cell for name, cell in row.items() if name not in ("labels", "aspect")}
    return rest | {"label": row.get(exported_label(row)) or row.get("aspect")}


def by_coder(name: str, coder: str, labels: Iterable[Label]) -> list[Sheet]:
    """`coder` is the name for rows that give none."""
    rows, names = defaultdict(list), dict[str, str]()
    for label in labels:
        own = label.author.name or coder
        rows[names.setdefault(label_key(own), own)].append(label)
    return [Sheet(name, own, found) for own, found in rows.items()]


def coder_names(tables: Sequence[Table]) -> list[str]:
    """Each table's coder is named after its file."""
    whole = [name_of(table, f"coder {number}") for number, table in enumerate(tables, 1)]
    short = [Path(name).stem or name for name in whole]
    return short if len(set(short)) == len(short) else whole


def read_samples(
    tables: Sequence[Table], variables: Sequence[str], options: SheetOptions | None = None
) -> dict[str, list[Sheet]]:
    """People's rows only, by variable: no model checks another, and none checks itself."""
    options = options or SheetOptions()
    named = [options.label] if isinstance(options.label, str) else options.label or ()
    if machine := [x for x in named if x.lower() == "llm" or x.endswith((".llm", ".answer"))]:
        raise Error(f"The column {machine[0]!r} holds a model's answers, which check nothing.")
    sheets: dict[str, list[Sheet]] = {variable: [] for variable in variables}
    for table, coder in zip(tables, coder_names(tables), strict=True):
        name, labels = (
            name_of(table, "the table of checked labels"),
            read_sheet(table, variables, options),
        )
        own = _by_people(labels, name)
        if all(label.value is None for label in own):
            raise Error(f"No row of {name} has a label. Fill in its labels first.")
        for variable, found in sheets.items():
            found += by_coder(name, coder, (label for label in own if label.variable == variable))
    return sheets


def _by_people(labels: Sequence[Label], name: str) -> list[Label]:
    """Of an answer sheet, only rows marked `by` person count: the edited ones are all errors."""
    if any(label.blind for label in labels):  # the others taught the model
        labels = [label for label in labels if label.blind]
    own = [x for x in labels if x.author.kind == "person"]
    own = [x for x in own if label_key(x.author.name) not in _MACHINES]
    vouched = [x.author.name or x.item.by for x in own if x.value is not None]
    if len(own) < len(labels) and not (vouched and all(vouched)):
        raise holds_answers(name, len(labels) - len(own))
    return own


def holds_answers(name: str, rows: int) -> Error:
    return Error(
        f"{name} holds a model's answers, not a person's labels, in {rows:,} rows. Draw a sheet "
        "with audit and have it filled in. Or, if someone has checked these rows, write `person` "
        "in a column `by` of each, changed or not."
    )


def choices(labels: Iterable[str | None]) -> str:
    """The cell of a sheet that lists what a coder may write."""
    return _BETWEEN_CHOICES.join([*filter(None, labels), NONE])


def choices_of(label: Label) -> list[str]:
    cell = as_text(label.item.fields.get("choices"))
    is_ours = cell.rstrip().endswith(_BETWEEN_CHOICES + NONE)
    return cell.split(_BETWEEN_CHOICES)[:-1] if is_ours else []


def asked_of(label: Label) -> set[str] | None:
    """The keys of the labels that were on offer, or None if the row does not say."""
    if as_text(cell := label.item.fields.get("asked")).strip(" []"):
        return set(map(label_key, tags_in(cell)))
    return set(map(label_key, choices_of(label))) or None


def how_drawn(label: Label) -> str:
    row = label.item.fields
    return BY_DOUBT if as_text(row.get("runner_up")) else as_text(row.get("drawn"))


def chance_of(label: Label) -> float | None:
    if not (cell := as_text(label.item.fields.get("chance")).strip()):
        return None
    try:
        chance = float(cell.rstrip("%").replace(",", ".")) / (100 if "%" in cell else 1)
    except ValueError:
        chance = 0
    if not 0 < chance <= 1:
        raise Error(f"{label.place}: the chance of being drawn is {cell!r}. Give one up to 1.")
    return chance
