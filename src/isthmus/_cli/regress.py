"""isthmus regress"""

from typing import Any

import click

from isthmus._cli.answers import on_screen
from isthmus._cli.sheets import sample_option, sheet_options, show, table_options


@click.command(short_help="Fit a regression on the labels, corrected for the model's errors.")
@click.argument("predictions")
@click.argument("formula")
@sample_option
@click.option("--cluster", metavar="COLUMN", help="A column whose rows are not independent.")
@click.option(
    "--model",
    type=click.Choice(["logistic", "linear"]),
    help="Default: logistic for an outcome of 0 and 1.",
)
@table_options
@sheet_options("SHEET")
def regress(predictions: str, formula: str, output: str | None, **given: Any) -> None:
    """Fit a FORMULA such as "blame ~ state + year" to PREDICTIONS made with --keep-columns.

    On either side, a label's name stands for whether a row has it. The --sample, from audit,
    corrects the estimates, which are shown beside the uncorrected ones.
    """
    from isthmus._cli.terminal import say
    from isthmus._jobs.regress import measure_regression

    written = None if on_screen(output) else output or "-"
    result = measure_regression(predictions, formula, output=written, **given)
    if on_screen(output):
        show(*result.cells())
        say("")
    say(result.note)
