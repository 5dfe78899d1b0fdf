"""isthmus evaluate"""

import json
from typing import TYPE_CHECKING, Any

import click

from isthmus._cli.sheets import json_option, report_option, sheet_options, show, variable_option

if TYPE_CHECKING:
    from isthmus._metrics.evaluation import Evaluation

_WIDEST_MATRIX = 12  # labels; past this, the commonest confusions are listed instead


@click.command(short_help="Score answers against gold labels, or against an audited sample.")
@click.argument("predictions")
@click.argument("gold", nargs=-1)
@json_option
@report_option
@variable_option
@sheet_options("GOLD")
def evaluate(predictions: str, gold: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Score PREDICTIONS against the labels in GOLD, matched by id, with 95% intervals.

    GOLD may be a random sample, such as a sheet from audit, and then corrects the class shares of
    the whole collection. Of several coders' sheets, the majority counts. A sheet that the app
    exported needs no GOLD.
    """
    from isthmus._cli.terminal import printable, stdout
    from isthmus._jobs.evaluate import measure_accuracy

    result = measure_accuracy(predictions, list(gold), **given)
    if as_json:
        click.echo(json.dumps(result.as_json()))
        return
    stdout.print(printable(result.scope))
    if result.reliability and result.reliability.alpha:
        stdout.print(f"Alpha between the coders: {result.reliability.alpha}.")
    _show_scores(result, "Measure", "Tag" if result.kind == "tags" else "Label")
    if result.confusion:
        _show_confusion([each.name for each in result.labels], result.confusion)
    if result.parents:
        _show_scores(result.parents, "By parent", "Parent")
    if result.is_sample:
        _show_shares(result, "Share, if GOLD is a random sample")
        if result.parents:
            _show_shares(result.parents, "Share by parent")


def _show_scores(result: "Evaluation", heading: str, noun: str) -> None:
    show((heading, "Value (95% interval)"), result.headlines, 1)
    rows = [
        (x.name, f"{x.support:,}", f"{x.precision.value:.3f}", f"{x.recall.value:.3f}", x.f1)
        for x in result.labels
    ]
    show((noun, "Gold", "Precision", "Recall", "F1"), rows, 4)


def _show_confusion(names: list[str], confusion: list[list[int]]) -> None:
    if len(names) <= _WIDEST_MATRIX:
        # Columns are numbered like the rows, since whole names would not fit across a terminal.
        numbered = enumerate(zip(names, confusion, strict=True), 1)
        matrix = [(f"{number} {name}", *row) for number, (name, row) in numbered]
        headers = ("Gold \\ answer", *(str(number + 1) for number in range(len(names))))
        show(headers, matrix, len(names))
    else:
        confusions = [
            (names[gold], names[answer], count)
            for gold, row in enumerate(confusion)
            for answer, count in enumerate(row)
            if count and gold != answer
        ]
        commonest = sorted(confusions, key=lambda cell: -cell[2])[:_WIDEST_MATRIX]
        show(("Gold", "Most often taken for", "Times"), commonest, 1)


def _show_shares(result: "Evaluation", heading: str) -> None:
    rows = [(x.name, f"{x.answered_share:.3f}", x.corrected_share) for x in result.labels]
    show((heading, "As answered", "Corrected for errors"), rows, 2)
