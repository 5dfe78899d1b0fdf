"""A regression on the model's labels, corrected for the errors that a sample shows."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._core.labels import nearest
from isthmus._formats.labels.samples import SheetOptions, read_samples, several
from isthmus._formats.labels.sheets import AnswerTable, Pile, Table
from isthmus._formats.tables.columns import NoColumn
from isthmus._jobs.comparing import Study, check_random, compared, texts_in
from isthmus._jobs.factors import Coded, as_outcome, coded, column
from isthmus._jobs.formula import Categories, Factor, Formula, name_key, parse
from isthmus._jobs.outputs import recorded, write_rows
from isthmus._metrics.comparison import Comparison, Sample
from isthmus._metrics.regression import Design, corrected_regression
from isthmus._reports.regression import Regression

MODELS = ("logistic", "linear")

_WAYS = 512  # in which one row could be labelled, as far as the formula can tell


def regress(
    predictions: Table,
    formula: str,
    *,
    sample: Any = None,
    cluster: str | None = None,
    model: str | None = None,
    codebook: Any = None,
    output: StrPath | None = None,
    plot: StrPath | None = None,
    report: StrPath | None = None,
    day_first: bool | None = None,
    id: str | None = None,
    label: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """Fit a formula such as "blame ~ state + year", in which a label's name means having it.

    `sample` is a random sample with a person's labels, or a list of several coders' sheets; `id`,
    `label` and `encoding` say how to read it. `cluster` names a column whose rows are not
    independent. `model` is "logistic", as it is for an outcome of 0 and 1, or "linear".

    Returns a row for each `term`: the corrected `estimate`, its `std_error`, its 95% interval
    from `low` to `high`, and the `uncorrected` estimate with its own interval.
    """
    return measure_regression(
        predictions,
        formula,
        sample=sample,
        cluster=cluster,
        model=model,
        codebook=codebook,
        output=output,
        plot=plot,
        report=report,
        day_first=day_first,
        options=SheetOptions(id, label, encoding),
    ).rows


def measure_regression(
    predictions: Table,
    formula: str,
    *,
    sample: Any = None,
    cluster: str | None = None,
    model: str | None = None,
    codebook: Any = None,
    output: StrPath | None = None,
    plot: StrPath | None = None,
    report: StrPath | None = None,
    day_first: bool | None = None,
    options: SheetOptions | None = None,
) -> Regression:
    sample, parsed = several(sample), parse(formula)
    if model not in (None, *MODELS):
        raise Error(f"There is no model {model!r}. Choose from: {', '.join(MODELS)}.")
    inputs = {"Predictions": [predictions], "Checked sample": sample, "Codebook": [codebook]}
    with recorded(inputs, output, report, plot) as provenance:
        table = AnswerTable(predictions)
        grouping = Factor("", cluster, "C") if cluster else None
        study, labels = _study(table, parsed, grouping, sample, options, codebook)
        result = _fitted(table, study, parsed, labels, grouping, model, day_first)
    if output:
        write_rows(output, result.rows)
    if plot:
        from isthmus._reports.regression_figure import write_figure

        write_figure(plot, result)
    if report:
        from isthmus._reports.results import write_regression_report

        write_regression_report(report, result, provenance)
    return result


def _fitted(
    table: AnswerTable,
    study: Study,
    formula: Formula,
    labels: Mapping[Factor, Coded],
    grouping: Factor | None,
    model: str | None,
    day_first: bool | None,
) -> Regression:
    plain = {
        factor: column(study.pile.kept[factor.name], factor, day_first)
        for factor in filter(None, (formula.outcome, *formula.predictors, grouping))
        if factor not in labels
    }
    if formula.outcome in plain:
        plain[formula.outcome] = as_outcome(plain[formula.outcome], formula.outcome)
    is_whole = np.ones(len(study.pile.ids), bool)
    for values in plain.values():
        is_whole &= values.numbers >= 0 if isinstance(values, Categories) else ~np.isnan(values)
    if not is_whole.any():
        raise Error("No row has a value in every column of the formula. Leave out an empty one.")
    plain = {factor: _of_rows(values, is_whole) for factor, values in plain.items()}
    clusters = plain.pop(grouping)[0] if grouping else None
    drawn = _sample(study, labels)[is_whole]
    if drawn.uncovered.any():
        raise Error(
            f"The sample could not reach {drawn.uncovered.sum():,} {table.unit}, so their errors "
            "are unknown. They came later, share an id, or have an answer of which none was drawn. "
            "Draw a sample from them all."
        )

    terms, answered, true, possible = _designs(formula, study, labels, plain, is_whole, drawn)
    is_binary = np.isin(answered.y, (0, 1)).all()
    if model == "logistic" and not is_binary:
        raise Error(
            f"A logistic model needs an outcome of 0 and 1, and {formula.outcome.text} is not."
        )
    model = model or MODELS[not is_binary]
    found = corrected_regression(
        terms, answered, true, possible, drawn, clusters, logistic=model == "logistic"
    )
    return Regression(
        formula.text,
        model,
        terms,
        found,
        drawn,
        int((~is_whole).sum()),
        (grouping.name, len(np.unique(np.asarray(clusters)))) if grouping else None,
        table.unit,
        table.cut,
        {name: x for name in study.comparisons if (x := study.reliability(name))},
    )


def _study(
    table: AnswerTable,
    formula: Formula,
    cluster: Factor | None,
    sample: Sequence[Table],
    options: SheetOptions | None,
    codebook: Any,
) -> tuple[Study, dict[Factor, Coded]]:
    """The variables that the formula uses, and what each coded factor is of them."""
    factors = [formula.outcome, *formula.predictors]
    keep = [factor.name for factor in filter(None, (*factors, cluster))]
    sheets = read_samples(sample, table.variables, options)
    pile = table.read(table.variables, keep=keep, with_text=texts_in(sheets))

    def resolved(study: Study) -> dict[Factor, Coded]:
        pairs = ((x, coded(x, study.comparisons, is_outcome=x is factors[0])) for x in factors)
        return {factor: found for factor, found in pairs if found}

    whole = compared(pile, dict.fromkeys(table.variables, ()), codebook)
    labels = resolved(whole)
    for factor in filter(None, (*factors, cluster)):
        if factor not in labels and factor.name not in pile.kept:
            names = [x for each in whole.comparisons.values() for x in each.labels if x]
            near = nearest(factor.name, [*names, *pile.columns], 0.6)
            hint = f" The nearest name is {near!r}." if near else ""
            raise NoColumn(
                f"{factor.name!r} is no label, and {table.lacks(pile, factor.name)}{hint}"
            )
    for factor in formula.predictors:
        _check_predictor(factor, labels.get(factor), pile, table)
    if not labels:
        raise Error("The formula names no label, so there is nothing to correct. Add one.")
    if cluster and coded(cluster._replace(function=""), whole.comparisons, is_outcome=False):
        raise Error(f"{cluster.name!r} was coded by the model. Cluster by a column of the input.")
    study = compared(pile, {x.variable: sheets[x.variable] for x in labels.values()}, codebook)
    for variable in study.comparisons:
        check_random(study, variable)
    return study, resolved(study)


def _check_predictor(factor: Factor, label: Coded | None, pile: Pile, table: AnswerTable) -> None:
    key = name_key(factor.name)
    if label and factor.name in pile.kept and key != name_key(title := label.variable or "label"):
        raise Error(
            f"{factor.name!r} is both a label and a column. Write `{title}.{factor.name}` for the "
            "label, or rename the column."
        )
    for variable, answers in pile.answers.items():
        parts = ["llm", *["labels"] * answers.has_tags, *["parent"] * bool(answers.parents)]
        parts += ["aspect", "answer"] * (table.unit == "passages")
        own = [f"{variable}.{x}" for x in (*parts, "label", "answer")] if variable else parts
        if not label and key in map(name_key, own):
            raise Error(
                f"The column {factor.name!r} holds a model's answers, which would go uncorrected. "
                "Name a label or a parent in its place."
            )


def _sample(study: Study, labels: Mapping[Factor, Coded]) -> Sample:
    """The part that was asked about every label in the formula."""
    parts = []
    for factor, own in labels.items():
        comparison = study.comparisons[own.variable]
        parts.append(comparison.sample_of(*(comparison.labels[k] for k in own.labels)))
        if not parts[-1].checked.any():
            raise Error(f"The sample was not asked about {factor.name!r}. Check a new one.")
    return reduce(Sample.__and__, parts)


def _of_rows(values: Array | Categories, rows: Array) -> Array | Categories:
    if not isinstance(values, Categories):
        return values[rows]
    used, numbers = np.unique(values.numbers[rows], return_inverse=True)
    return Categories(numbers, [values.levels[k] for k in used])


def _designs(
    formula: Formula,
    study: Study,
    labels: Mapping[Factor, Coded],
    plain: Mapping[Factor, Array | Categories],
    rows: Array,
    sample: Sample,
) -> tuple[list[str], Design, Design, list[Design]]:
    """As the model answered, as people did, and in each way that the drawn rows could be."""
    size, known, drawn = rows.sum(), np.flatnonzero(sample.known), np.flatnonzero(sample.drawn)
    ways = list(_ways(study.comparisons, labels))
    places = np.concatenate([np.arange(size), known, *[drawn] * len(ways)])
    values: dict[Factor, Any] = {}
    for factor, own in plain.items():
        is_text = isinstance(own, Categories)
        values[factor] = Categories(own[0][places], own[1]) if is_text else own[places]
    for factor, label in labels.items():
        comparison = study.comparisons[label.variable]
        answers, truths = (label.values(x[rows]) for x in (comparison.answers, comparison.truths))
        supposed = np.repeat([way[factor] for way in ways], len(drawn))
        stacked = np.concatenate([answers, truths[known], supposed])
        values[factor] = Categories(stacked, label.levels) if label.levels else 1.0 * stacked
    outcome = values.pop(formula.outcome)
    for factor, own in values.items():
        if isinstance(own, Categories) and len(own.levels) < 2:
            raise Error(
                f"{factor.name!r} has only one value, so it explains nothing. Leave it out."
            )
    terms, matrix = formula.matrix(values, len(places))
    starts = np.cumsum([size, len(known), *[len(drawn)] * (len(ways) - 1)])
    answered, true, *possible = map(Design, np.split(matrix, starts), np.split(outcome, starts))
    return terms, answered, true, possible


def _ways(
    comparisons: Mapping[str, Comparison], labels: Mapping[Factor, Coded]
) -> Iterator[dict[Factor, int]]:
    """Each set of values that the coded factors can take together."""
    choices = []
    for variable, comparison in comparisons.items():
        own = {x: y for x, y in labels.items() if y.variable == variable}
        if comparison.kind == "tags":
            choices += [[{factor: 0}, {factor: 1}] for factor in own]
        else:
            each = np.eye(len(comparison.labels), dtype=int)
            distinct = np.unique([label.values(each) for label in own.values()], axis=1)
            choices.append([dict(zip(own, values, strict=True)) for values in distinct.T])
    if np.prod(list(map(len, choices)), dtype=float) > _WAYS:
        raise Error(f"The formula's labels combine in over {_WAYS} ways. Leave some of them out.")
    return ({x: y for part in parts for x, y in part.items()} for parts in product(*choices))
