"""isthmus shares"""

from typing import Any

import click

from isthmus._cli.answers import on_screen
from isthmus._cli.sheets import sample_option, sheet_options, show, table_options, variable_option

_ROWS_SHOWN = 100


@click.command(short_help="Count each label's share, by group or date, with intervals.")
@click.argument("predictions")
@sample_option
@variable_option
@click.option(
    "--by",
    metavar="COLUMN[:PERIOD]",
    multiple=True,
    help="A column or variable to group by. For dates, add :year, :month, :week or :day. "
    "Can be repeated.",
)
@table_options
@sheet_options("SHEET")
def shares(predictions: str, output: str | None, **given: Any) -> None:
    """Give each label's and parent's share of the documents in PREDICTIONS.

    To group by a column of the input, classify with --keep-columns. With a --sample from audit,
    the shares are corrected for the model's errors, and have 95% intervals.
    """
    from isthmus._cli.terminal import say
    from isthmus._jobs.shares import measure_shares

    table = measure_shares(
        predictions, output=None if on_screen(output) else output or "-", **given
    )
    if on_screen(output):
        show(*table.cells(_ROWS_SHOWN))
        if more := len(table.rows[_ROWS_SHOWN:]):
            say(f"... and {more:,} more. Add -o FILE to keep them all.")
        say("")
    say(table.note)
    if not table.sample.drawn.any():
        say("For intervals, draw a sheet with audit, have it filled in, and give it as --sample.")
