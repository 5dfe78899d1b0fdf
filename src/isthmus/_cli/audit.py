"""isthmus audit"""

from typing import Any

import click

from isthmus._cli.inputs import input_options
from isthmus._core.errors import Error, log


@click.command(short_help="Draw a random sample of answers for a person to check.")
@click.argument("predictions")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="SHEET", required=True, help="The sheet: .xlsx, .csv or .jsonl."
)
@click.option(
    "--size", type=click.IntRange(1), default=100, show_default=True, help="Documents to draw."
)
@click.option("--seed", default=0, show_default=True, help="Another seed draws another sample.")
@input_options
def audit(
    predictions: str,
    inputs: tuple[str, ...],
    output: str,
    size: int,
    seed: int,
    reading: dict[str, Any],
) -> None:
    """Draw a random sample of the documents in PREDICTIONS, with their text from INPUT.

    Have a person fill in the sheet's label column, then give it to evaluate as GOLD.
    """
    from isthmus._formats import check_output, read, writing
    from isthmus._formats.labels import holds_labels, read_answers
    from isthmus._metrics.audit import COLUMNS, draw_sheet

    check_output(output, (predictions, *inputs))
    if holds_labels(output):
        raise Error(f"{output} already holds labels, which would be lost. Name another sheet.")
    rows = draw_sheet(read_answers(predictions), read(*inputs, **reading), size=size, seed=seed)
    with writing(output, COLUMNS) as write:
        for row in rows:
            write(row)
    log.info(
        f"Drew {len(rows):,} documents. Fill in the label column from the top, then run:\n"
        f"  isthmus evaluate {predictions} {output}"
    )
