"""Each label's share of a collection, by group, corrected for the errors that a sample shows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error, log, some
from isthmus._core.labels import label_key, trimmed
from isthmus._formats import as_text, check_output, writing
from isthmus._formats.labels.sheets import Table, is_path
from isthmus._formats.tables.dates import PERIODS, periods
from isthmus._jobs.comparing import GoldOptions, compare
from isthmus._metrics.comparison import Comparison
from isthmus._metrics.shares import Shares, answered_counts, corrected_shares, parent_shares
from isthmus._reports.shares import Grouping, ShareTable

_ROWS = 1_000_000  # of the table: what a spreadsheet holds

_OWN_COLUMNS = ("label", "documents", "share", "low", "high", "level")
_DIGITS = re.compile(r"(\d{1,30})")
_NO_SAMPLE = (
    "No intervals: without a checked random sample the model's errors are unknown, and error "
    "bars that ignore them often miss the truth. These are the shares of its answers."
)

Key = tuple[str | None, ...]


def shares(
    predictions: Table,
    *,
    sample: Table | None = None,
    by: str | Sequence[str] = (),
    output: StrPath | None = None,
    plot: StrPath | None = None,
    day_first: bool | None = None,
    id: str | None = None,
    label: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """Each label's and parent's share of the documents, in each group.

    `predictions` and `sample` are each a path, a data frame, or rows (mappings or `Prediction`s).
    `sample` is a random sample of the predictions' ids, with a person's labels. It corrects the
    shares for the model's errors, and gives them 95% intervals. `id`, `label` and `encoding` say
    how to read it.

    `by` names columns of the predictions, such as "outlet" or "date:month"; a date has a year,
    month, week and day. `day_first` settles dates such as 03/04/2024. `output` is a file for the
    table, and `plot` one for the figure: .svg, .png or .pdf.

    Returns a row for each group and label: the `by` columns, `label`, `documents` (those with
    that answer), `share`, `low` and `high`. With parents, `level` is "label" or "parent".
    """
    return save_shares(
        predictions,
        sample=sample,
        by=by,
        output=output,
        plot=plot,
        day_first=day_first,
        options=GoldOptions(id, label, encoding),
    ).rows


def save_shares(
    predictions: Table,
    *,
    sample: Table | None,
    by: str | Sequence[str],
    output: StrPath | None,
    plot: StrPath | None,
    day_first: bool | None,
    options: GoldOptions,
) -> ShareTable:
    inputs = [table for table in (predictions, sample) if table is not None and is_path(table)]
    check_output(output, inputs)
    if plot:
        from isthmus._reports.share_figure import check_figure, write_figure

        check_figure(plot, inputs)
    table = measure_shares(predictions, sample=sample, by=by, day_first=day_first, options=options)
    if output:
        with writing(output, table.columns) as write:
            for row in table.rows:
                write(row)
    if plot:
        write_figure(plot, table)
    return table


def measure_shares(
    predictions: Table,
    *,
    sample: Table | None = None,
    by: str | Sequence[str] = (),
    day_first: bool | None = None,
    options: GoldOptions = GoldOptions(),  # noqa: B008 (frozen)
) -> ShareTable:
    groupings = _groupings([by] if isinstance(by, str) else by or ())
    keep = [grouping.column for grouping in groupings]
    comparison, answers = compare(predictions, sample, options, keep=keep)
    columns = [_values(answers.kept[x.column], x, day_first) for x in groupings]
    keys, groups = _groups(list(zip(*columns, strict=True)) or [()] * len(answers.ids))
    if len(keys) * len(comparison.labels) > _ROWS:
        raise Error(
            f"{len(keys):,} groups would make over {_ROWS:,} rows. Group by a column with fewer "
            "values, or by a date's year or month, as in date:month."
        )
    note = _NO_SAMPLE if sample is None else _basis(comparison, groups)
    names = [grouping.name for grouping in groupings]
    cells = _cells(comparison, groups, corrected=sample is not None)
    rows = [
        dict(zip(names, key, strict=True)) | cell
        for key, own in zip(keys, cells, strict=True)
        for cell in own
    ]
    return ShareTable(groupings, rows, note)


def _groupings(by: Sequence[str]) -> list[Grouping]:
    """A column that would clash with another of the table takes a longer name."""
    parts = []
    for typed in dict.fromkeys(by):
        column, _, period = typed.rpartition(":")
        period = period.strip().lower()
        parts.append((column, period) if column and period in PERIODS else (typed, None))
    columns = [column for column, _ in parts]

    def name(column: str, period: str | None) -> str:
        if period and columns.count(column) > 1:
            return f"{column}:{period}"
        return f"input_{column}" if column in _OWN_COLUMNS else column

    return [Grouping(name(column, period), column, period) for column, period in parts]


def _values(cells: list[Any], grouping: Grouping, day_first: bool | None) -> list[str | None]:
    if grouping.period:
        return periods(cells, grouping.period, column=grouping.column, day_first=day_first)
    typed = list(map(as_text, cells))
    commonest = {label_key(x): trimmed(x) for x, _ in reversed(Counter(typed).most_common())}
    value_of = {cell: commonest[label_key(cell)] or None for cell in set(typed)}
    if merged := sorted(
        cell for cell, value in value_of.items() if value and value != cell.strip()
    ):
        pairs = some([f"{cell!r} as {value_of[cell]!r}" for cell in merged])
        log.warning(
            f"Values of {grouping.column!r} that are spelled alike form one group: {pairs}."
        )
    return [value_of[cell] for cell in typed]


def _groups(keys: Sequence[Key]) -> tuple[list[Key], Array]:
    """The different keys, with 9 before 10 and a missing value last, and each row's number."""

    def natural(value: str | None) -> tuple[Any, ...]:
        pieces = enumerate(_DIGITS.split((value or "").casefold()))
        return value is None, [int(piece) if at % 2 else piece for at, piece in pieces], value

    ordered = sorted(set(keys), key=lambda key: tuple(map(natural, key)))
    number = {key: position for position, key in enumerate(ordered)}
    return ordered, np.array([number[key] for key in keys])


def _basis(comparison: Comparison, groups: Array) -> str:
    """What the intervals rest on. A sample that is plainly not random is refused."""
    if comparison.sample_is_doubtful():
        raise Error(
            "The model was far less sure of the sample's documents than of the others, so it is "
            "no random sample, and would bias the shares. Draw one with audit, without --doubtful."
        )
    if not comparison.checked.any() and not comparison.is_audit:
        raise Error(
            "Every document of the sample was answered by a person, as a correction, so it shows "
            "none of the model's errors. Draw a new random sample with audit, or use the "
            "predictions from before the corrections."
        )
    note = (
        f"Corrected with a random sample of {comparison.sampled.sum():,} checked documents, out "
        f"of {len(groups):,}. Intervals are 95%."
    )
    if comparison.sample_was_corrected():
        log.warning(
            "Documents of the sample were used as corrections, which hides the model's errors on "
            "them. The intervals are therefore as wide as the sample's own. For narrower ones, "
            "draw a new random sample with audit."
        )
    if unseen := len(set(groups.tolist()) - set(groups[comparison.sampled].tolist())):
        note += f" Groups with no checked document, whose intervals are wide: {unseen:,}."
    return note


def _cells(
    comparison: Comparison, groups: Array, *, corrected: bool
) -> Iterator[list[dict[str, Any]]]:
    """For each group, a row for each label, and then for each parent."""
    levels = {"label": comparison}
    if comparison.parents:
        levels["parent"] = comparison.by_parent()
    counts = {level: answered_counts(x, groups) for level, x in levels.items()}
    found: dict[str, Shares] = {}
    if corrected:
        found["label"] = corrected_shares(comparison, groups)
    if corrected and comparison.parents:
        found["parent"] = parent_shares(comparison, groups, found["label"])
    shown: dict[str, Sequence[str | None]] = {
        "label": [x for x in comparison.labels if x or comparison.kind == "classes"],
        "parent": sorted({y for x, y in comparison.parents.items() if x in comparison.labels}),
    }
    place = {level: {name: k for k, name in enumerate(x.labels)} for level, x in levels.items()}

    def cell(group: int, size: int, level: str, name: str | None) -> dict[str, Any]:
        k = place[level][name]
        documents = int(counts[level][group, k])
        row = {"label": name, "documents": documents, "share": documents / size}
        row |= {"low": None, "high": None}
        if corrected:
            estimate = found[level].at(group, k)
            row |= {"share": estimate.value, "low": estimate.low, "high": estimate.high}
        return row | ({"level": level} if comparison.parents else {})

    for group, size in enumerate(np.bincount(groups).tolist()):
        yield [cell(group, size, level, name) for level in levels for name in shown[level]]
