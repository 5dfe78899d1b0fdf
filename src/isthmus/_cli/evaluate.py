"""isthmus evaluate"""

import json
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from isthmus._metrics.evaluation import Evaluation

_OVERALL = {
    "accuracy": "Accuracy",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "macro_f1": "Macro-F1 (mean of the labels' F1)",
    "harmonic_f1": "Harmonic F1 (of macro precision and recall)",
}
_WIDEST_MATRIX = 12  # labels; past this, the commonest confusions are listed instead


@click.command(short_help="Score answers against gold labels, or against an audited sample.")
@click.argument("predictions")
@click.argument("gold")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--report", metavar="FILE.html", help="Also write a page with plots.")
@click.option("--id-column", metavar="NAME", help="Column of the id in GOLD.")
@click.option("--label-column", metavar="NAME", help="Column of the label in GOLD.")
@click.option("--encoding", metavar="NAME", help="Of GOLD, such as gb18030. Default: detected.")
def evaluate(
    predictions: str,
    gold: str,
    as_json: bool,
    report: str | None,
    id_column: str | None,
    label_column: str | None,
    encoding: str | None,
) -> None:
    """Score PREDICTIONS against the labels in GOLD, matched by id, with 95% intervals.

    GOLD may cover only a sample, such as a sheet from audit. The class shares of the whole
    collection are then corrected for the errors found in it.
    """
    from isthmus._core.atomic import check_writable
    from isthmus._formats import check_not_input
    from isthmus._formats.labels import read_answers, read_gold
    from isthmus._metrics import evaluation

    if report:
        check_writable(report)
        check_not_input(report, (predictions, gold))
    answers = read_answers(predictions)
    ids = [id for id, _ in answers]
    truths = read_gold(gold, ids, id=id_column, label=label_column, encoding=encoding)
    result = evaluation.evaluate(answers, truths)
    if report:
        from isthmus._reports.evaluation import write_evaluation_report

        write_evaluation_report(report, result, predictions, gold)
    if as_json:
        click.echo(json.dumps(result.as_json()))
    else:
        _show(result)


def _show(result: "Evaluation") -> None:
    from isthmus._cli.terminal import stdout, table
    from isthmus._metrics.evaluation import NONE

    names = [NONE if each.label is None else each.label for each in result.labels]
    named = list(zip(names, result.labels, strict=True))
    stdout.print(f"Scored {result.scored:,} of {result.answers:,} answers.\n")
    overall = [(name, result.overall[key]) for key, name in _OVERALL.items()]
    stdout.print(table(("Measure", "Value (95% interval)"), overall, numeric=1), "")
    rows = [
        (name, f"{x.support:,}", f"{x.precision.value:.3f}", f"{x.recall.value:.3f}", x.f1)
        for name, x in named
    ]
    stdout.print(table(("Label", "Gold", "Precision", "Recall", "F1"), rows, numeric=4), "")

    if len(names) <= _WIDEST_MATRIX:
        # Columns are numbered like the rows, since whole names would not fit across a terminal.
        numbered = enumerate(zip(names, result.confusion, strict=True), 1)
        matrix = [(f"{number} {name}", *row) for number, (name, row) in numbered]
        headers = ("Gold \\ answer", *(str(number + 1) for number in range(len(names))))
        stdout.print(table(headers, matrix, numeric=len(names)))
    else:
        confusions = [
            (names[gold], names[answer], count)
            for gold, row in enumerate(result.confusion)
            for answer, count in enumerate(row)
            if count and gold != answer
        ]
        commonest = sorted(confusions, key=lambda cell: -cell[2])[:_WIDEST_MATRIX]
        stdout.print(table(("Gold", "Most often taken for", "Times"), commonest, numeric=1))

    if result.is_sample:
        shares = [(name, f"{x.answered_share:.3f}", x.corrected_share) for name, x in named]
        headers = ("Share of the whole collection", "As answered", "Corrected for errors")
        stdout.print("", table(headers, shares, numeric=2))
        stdout.print("The correction holds only if GOLD is a random sample, as audit draws.")
