"""isthmus audit"""

from typing import Any

import click

from isthmus._cli.inputs import input_options
from isthmus._cli.model_options import llm_options, translator_option
from isthmus._cli.sheets import variable_option
from isthmus._core.errors import log


@click.command(short_help="Draw a sheet of answers for a person to check: random, or doubtful.")
@click.argument("predictions")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="SHEET", required=True, help="The sheet: .xlsx, .csv or .jsonl."
)
@click.option(
    "--size", type=click.IntRange(1), default=100, show_default=True, help="Documents to draw."
)
@click.option("--seed", default=0, show_default=True, help="Another seed draws another sample.")
@click.option(
    "--doubtful",
    metavar="N",
    type=click.IntRange(1),
    help="Draw instead the N documents whose labels would teach most.",
)
@variable_option
@translator_option
@llm_options
@input_options
def audit(predictions: str, inputs: tuple[str, ...], reading: dict[str, Any], **given: Any) -> None:
    """Draw a random sample of the documents in PREDICTIONS, with their text from INPUT.

    Have a person fill in the sheet's label column, then give it to evaluate as GOLD, or to shares
    as --sample. A --doubtful sheet is no random sample: give it to classify as --corrections.
    With --translator or --llm, the sheet has a translation of each text.
    """
    from isthmus._jobs.audit import audit

    doubtful, output = given["doubtful"], given["output"]
    source = click.get_current_context().get_parameter_source("size")
    if doubtful and source is not click.core.ParameterSource.DEFAULT:
        raise click.UsageError("--size is for a random sample. Give it or --doubtful, not both.")
    rows = audit(predictions, inputs[0], *inputs[1:], **given, **reading)
    which = " --variable NAME" * ("choices" not in rows[0])
    step = (
        f"classify again, with:\n  --corrections {output}"
        if doubtful
        else f"run:\n  isthmus evaluate {predictions} {output}{which}"
    )
    log.info(f"Drew {len(rows):,} documents. Fill in the labels from the top, then {step}")
