"""Score predictions against people's labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._formats.labels.samples import SheetOptions, several
from isthmus._formats.labels.sheets import AnswerTable, Table
from isthmus._jobs.comparing import Study, check_random, compare
from isthmus._jobs.outputs import recorded
from isthmus._metrics.evaluation import Evaluation, score


def evaluate(
    predictions: Table,
    *gold: Table,
    variable: str | None = None,
    codebook: Any = None,
    report: StrPath | None = None,
    id: str | None = None,
    label: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """The scores that `isthmus evaluate --json` prints, such as "accuracy" and its "intervals".

    Each table is a path, a data frame, or rows. Of several coders' sheets, the majority counts.
    `id`, `label` and `encoding` say how to read them.
    """
    return measure_accuracy(
        predictions,
        several(*gold),
        variable=variable,
        codebook=codebook,
        report=report,
        options=SheetOptions(id, label, encoding),
    ).as_json()


def measure_accuracy(
    predictions: Table,
    gold: Any = None,
    *,
    variable: str | None = None,
    codebook: Any = None,
    report: StrPath | None = None,
    options: SheetOptions | None = None,
) -> Evaluation:
    """With no `gold`, the predictions have to carry their own sample."""
    gold = several(gold)
    inputs = {"Predictions": [predictions], "Gold labels": gold, "Codebook": [codebook]}
    with recorded(inputs, report=report) as provenance:
        table = AnswerTable(predictions)
        variable = table.variable(variable)
        study = compare(table, [variable], gold, options, codebook)
        result = replace(scored(study, variable), cut=table.cut)
    if report:
        from isthmus._reports.evaluation import write_evaluation_report

        write_evaluation_report(report, result, provenance)
    return result


def scored(study: Study, variable: str) -> Evaluation:
    check_random(study, variable)
    comparison = study.comparisons[variable]
    if {*filter(None, comparison.labels)} <= comparison.unasked.keys() and comparison.unasked:
        raise Error("No label was on offer throughout the sample. Draw a new one with audit.")
    result = score(comparison)
    return replace(result, variable=variable, reliability=study.reliability(variable))
