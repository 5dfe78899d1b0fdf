"""Each label's share of a collection, by group, corrected for the errors that a sample shows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._core.labels import NONE
from isthmus._core.wording import joined
from isthmus._formats.labels.samples import SheetOptions, several
from isthmus._formats.labels.sheets import AnswerTable, Table
from isthmus._formats.tables.columns import NoColumn
from isthmus._formats.tables.dates import PERIODS, periods
from isthmus._jobs.comparing import Study, check_random, compare
from isthmus._jobs.groups import Key, natural, numbered, values_of
from isthmus._jobs.outputs import recorded, write_rows
from isthmus._metrics.comparison import Comparison, Sample, indicators
from isthmus._metrics.crossed_shares import crossed, crossed_shares
from isthmus._metrics.shares import Shares, corrected_shares, parent_shares
from isthmus._reports.shares import Grouping, ShareTable

_ROWS = 1_000_000  # of the table: what a spreadsheet holds
_SIMULATED = 10_000  # rows whose intervals are simulated, which takes some milliseconds each

_OWN_COLUMNS = ("label", "documents", "share", "low", "high", "level")
_NO_SAMPLE = (
    "No intervals: without a checked random sample the model's errors are unknown, and error "
    "bars that ignore them often miss the truth. These are the shares of its answers."
)


def shares(
    predictions: Table,
    *,
    sample: Any = None,
    by: str | Sequence[str] = (),
    variable: str | None = None,
    codebook: Any = None,
    output: StrPath | None = None,
    plot: StrPath | None = None,
    report: StrPath | None = None,
    day_first: bool | None = None,
    id: str | None = None,
    label: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """Each label's and parent's share of the documents, in each group.

    `predictions` and `sample` are each a path, a data frame, or rows (mappings or `Prediction`s).
    `sample` is a random sample of the predictions' ids, with a person's labels, or a list of
    several coders' sheets. It corrects the shares for the model's errors, and gives them 95%
    intervals. `id`, `label` and `encoding` say how to read it.

    `by` names columns of the predictions, such as "outlet" or "date:month", or other variables
    than `variable`; a date has a year, month, week and day. `day_first` settles dates such as
    03/04/2024. `output` is a file for the table, and `plot` one for the figure: .svg, .png or .pdf.

    Returns a row for each group and label: the `by` columns, `label`, `documents` (those with
    that answer), `share`, `low` and `high`. With parents, `level` is "label" or "parent".
    """
    return measure_shares(
        predictions,
        sample=sample,
        by=by,
        variable=variable,
        codebook=codebook,
        output=output,
        plot=plot,
        report=report,
        day_first=day_first,
        options=SheetOptions(id, label, encoding),
    ).rows


def measure_shares(
    predictions: Table,
    *,
    sample: Any = None,
    by: str | Sequence[str] = (),
    variable: str | None = None,
    codebook: Any = None,
    output: StrPath | None = None,
    plot: StrPath | None = None,
    report: StrPath | None = None,
    day_first: bool | None = None,
    options: SheetOptions | None = None,
    unit: str | None = None,
) -> ShareTable:
    sample = several(sample)
    inputs = {"Predictions": [predictions], "Checked sample": sample, "Codebook": [codebook]}
    with recorded(inputs, output, report, plot) as provenance:
        table = AnswerTable(predictions)
        groupings = _groupings([by] if isinstance(by, str) else by or ())
        coded = {x.name: own for x in groupings if not x.period and (own := table.find(x.column))}
        variable = _counted(table, variable, coded.values())
        plain = [grouping for grouping in groupings if grouping.name not in coded]
        keep = [grouping.column for grouping in plain]
        study = compare(table, [variable, *coded.values()], sample, options, codebook, keep=keep)
        if missing := [column for column in keep if column not in study.pile.kept]:
            hint = " After a date's column may come :year, :month, :week or :day."
            raise NoColumn(table.lacks(study.pile, missing[0]) + hint * (":" in missing[0]))
        columns = {x.name: _values(study.pile.kept[x.column], x, day_first) for x in plain}
        result = _table(study, variable, groupings, columns, coded, unit or table.unit)
        result = replace(result, note=f"{result.note} {table.cut}".strip())
        if table.cut:  # a file of the rows has no note
            result = replace(result, rows=[row | {"cut": table.cut} for row in result.rows])
    if output:
        write_rows(output, result.rows)
    if plot:
        from isthmus._reports.share_figure import write_figure

        write_figure(plot, result)
    if report:
        from isthmus._reports.results import write_shares_report

        write_shares_report(report, result, provenance)
    return result


def _counted(table: AnswerTable, named: str | None, groups: Collection[str]) -> str:
    rest = [variable for variable in table.variables if variable not in groups]
    variable = table.variable(named or (rest[0] if len(rest) == 1 else None))
    if variable in groups:
        raise Error(f"{variable!r} cannot be grouped by itself. Give --by another variable.")
    return variable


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
    return values_of(cells, grouping.column)


def _table(
    study: Study,
    variable: str,
    groupings: list[Grouping],
    columns: Mapping[str, Sequence[str | None]],
    coded: Mapping[str, str],
    unit: str,
) -> ShareTable:
    """`columns` has the plain groupings' values, and `coded` the others' variables."""
    comparison, others = study.comparisons[variable], [study.comparisons[x] for x in coded.values()]
    keys, groups = numbered([*zip(*columns.values(), strict=True)] or [()] * len(study.pile.ids))
    is_checked = any(each.sample.drawn.any() for each in (comparison, *others))
    most = _SIMULATED if others and is_checked else _ROWS
    if (
        len(keys) * np.prod([len(each.labels) for each in (comparison, *others)], dtype=float)
        > most
    ):
        raise Error(
            f"These groups would make over {most:,} rows. Group by a column with fewer values, or "
            "by a date's year or month, as in date:month."
        )
    for name in study.comparisons if is_checked else ():
        check_random(study, name, may_be_corrections=not others)
    sample = reduce(Sample.__and__, [each.sample for each in others], comparison.sample)
    if is_checked and not sample.labelled.any():
        raise Error("No document of the sample has a label for every variable. Check them all.")

    by = reduce(crossed, others) if others else None
    found: dict[Key, tuple[int, list[dict[str, Any]]]] = {}
    for number, labels in enumerate(product(*(each.labels for each in others))):
        inside = np.ones(len(groups), int) if by is None else by.listed[:, number].toarray()
        levels = _levels(comparison)
        if not is_checked:
            estimates = {}
        elif by is None:
            estimates = {x: corrected_shares(own, groups) for x, own in levels.items()}
        else:
            asked = [each.sample_of(x) for each, x in zip(others, labels, strict=True)]
            within = reduce(Sample.__and__, asked)
            estimates = {
                x: crossed_shares(own, by, number, groups, within) for x, own in levels.items()
            }
        if "parent" in estimates:
            estimates["parent"] = parent_shares(comparison, estimates["parent"], estimates["label"])
        for key, cells in zip(keys, _cells(levels, estimates, groups, inside), strict=True):
            if cells[0]:  # a group in which the model put no document has no row
                named = dict(zip([*columns, *coded], [*key, *labels], strict=True))
                found[tuple(named[x.name] for x in groupings)] = cells

    ordered = sorted(found, key=lambda key: tuple(map(natural, key)))
    names = [grouping.name for grouping in groupings]
    rows = [dict(zip(names, key, strict=True)) | x for key in ordered for x in found[key][1]]
    unasked = [
        label or NONE
        for each in (comparison, *others)
        for label in each.unasked
        if not each.sample_of(label).checked.any()
    ]
    note = _basis(sample, groups, unit, unasked) if is_checked else _NO_SAMPLE
    if coded and is_checked:
        note += f" The shares allow for errors in {joined(coded)} too; the groups' sizes do not."
    return ShareTable(
        [x._replace(is_coded=x.name in coded) for x in groupings],
        rows,
        note,
        {key: found[key][0] for key in ordered},
        unit,
        variable,
        tuple(unasked),
        sample,
        {name: x for name in study.comparisons if (x := study.reliability(name))},
    )


def _basis(sample: Sample, groups: Array, unit: str, unasked: Sequence[str]) -> str:
    """What the intervals rest on."""
    unseen = len(set(groups[~sample.by_person].tolist()) - set(groups[sample.drawn].tolist()))
    notes = {
        f"Corrected with a random sample of {sample.labelled.sum():,} checked {unit}, out of "
        f"{len(groups):,}. Intervals are 95%.": True,
        f"They allow for any label on the {sample.unsure.sum():,} drawn with no settled "
        "label.": sample.unsure.any(),
        f"They allow for any label on {sample.uncovered.sum():,} that the sample could not "
        "reach.": sample.uncovered.any(),
        f"Groups with nothing checked, whose share could be anything: {unseen:,}.": unseen,
        f"The sample was not asked about {', '.join(unasked)}, so those shares are of the model's "
        "answers, with no correction and no interval.": unasked,
        "The sample was used as corrections, which hides the model's errors, so the intervals are "
        "as wide as its own. A new sample would narrow them.": sample.was_corrected(),
    }
    return " ".join(filter(notes.get, notes))


def _levels(comparison: Comparison) -> dict[str, Comparison]:
    return {"label": comparison} | (
        {"parent": comparison.by_parent()} if comparison.parents else {}
    )


def _cells(
    levels: Mapping[str, Comparison], estimates: Mapping[str, Shares], groups: Array, inside: Array
) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """For each group, its size, and a row for each label and then for each parent."""
    comparison, members = levels["label"], indicators(groups, groups.max() + 1).T.multiply(inside)
    counts = {level: (members @ own.listed).toarray() for level, own in levels.items()}
    shown: dict[str, Sequence[str | None]] = {
        "label": [x for x in comparison.labels if x or comparison.kind == "classes"],
        "parent": sorted({y for x, y in comparison.parents.items() if x in comparison.labels}),
    }
    place = {level: {name: k for k, name in enumerate(x.labels)} for level, x in levels.items()}

    def cell(group: int, size: int, level: str, name: str | None) -> dict[str, Any]:
        k = place[level][name]
        documents = int(counts[level][group, k])
        row = {"label": name, "documents": documents, "share": documents / (size or 1)}
        row |= {"low": None, "high": None}
        if estimates and (estimate := estimates[level].at(group, k)):
            row |= {"share": estimate.value, "low": estimate.low, "high": estimate.high}
        return row | ({"level": level} if comparison.parents else {})

    for group, size in enumerate(members.sum(axis=1).tolist()):
        yield size, [cell(group, size, level, name) for level in levels for name in shown[level]]
