"""The options and the printing that the commands on checked sheets share."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

Command = Callable[..., Any]

variable_option = click.option("--variable", metavar="NAME", help="Which of several variables.")
report_option = click.option(
    "--report", metavar="FILE.html", help="Also write a page, with a methods paragraph."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
sample_option = click.option(
    "--sample",
    metavar="SHEET",
    multiple=True,
    help="A random sample with a person's labels. Repeat for more sheets or coders.",
)


def table_options(command: Command) -> Command:
    """Where a table and its figure go, and how its dates are read."""
    output = click.option(
        "-o",
        "--output",
        metavar="FILE",
        help="A .csv, .tsv, .xlsx, .jsonl, .json or .parquet file.",
    )
    plot = click.option("--plot", metavar="FILE", help="Also draw a figure: .svg, .png or .pdf.")
    dates = click.option(
        "--day-first/--month-first",
        default=None,
        help="How to read a date such as 03/04/2024. Default: as the column's other dates show.",
    )
    return output(plot(report_option(dates(command))))


def sheet_options(name: str) -> Callable[[Command], Command]:
    """How to read the sheets that the help calls `name`. The command gets them as `options`."""
    added = (
        click.option("--codebook", metavar="FILE", help="Gives all labels, parents and any order."),
        click.option("--id-column", metavar="NAME", help=f"Column of the id in {name}."),
        click.option(
            "--label-column",
            metavar="NAME",
            multiple=True,
            help=f"Column of the label in {name}. Repeat for tags, with a 0/1 column each.",
        ),
        click.option(
            "--encoding", metavar="NAME", help=f"Of {name}, such as gb18030. Default: detected."
        ),
    )

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(
            id_column: str, label_column: Sequence[str], encoding: str, **rest: Any
        ) -> Any:
            from isthmus._formats.labels.samples import SheetOptions

            return command(options=SheetOptions(id_column, label_column, encoding), **rest)

        decorated: Command = gathered
        for option in reversed(added):
            decorated = option(decorated)
        return decorated

    return decorate


def show(headers: Sequence[str], rows: Sequence[Sequence[object]], numeric: int) -> None:
    from isthmus._cli.terminal import stdout, table

    stdout.print("", table(headers, rows, numeric=numeric))
