"""isthmus themes"""

from typing import Any

import click

from isthmus._cli.inputs import input_options
from isthmus._cli.method_options import encoder_option, lexicon_option
from isthmus._cli.model_options import llm_options, record_option, translator_option


@click.command(short_help="Find a collection's themes, and write them as a codebook.")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="CODEBOOK", help="A .csv, .xlsx, .jsonl or other table.")
@click.option("--themes", metavar="N", type=int, help="How many. Default: chosen.")
@click.option("--answers", metavar="FILE", help="Write each document's id and theme too.")
@click.option("--report", metavar="FILE.html", help="Write a page that shows the themes.")
@lexicon_option
@encoder_option
@translator_option
@llm_options
@record_option
@input_options
def themes(
    inputs: tuple[str, ...], output: str | None, reading: dict[str, Any], **options: Any
) -> None:
    """Group the documents of INPUT by subject, in all their languages together.

    Each theme gets a label, a description and examples. Edit them, or give them to classify as they
    are. A language model names the themes, and it or a translator translates the examples.
    """
    from isthmus._jobs import themes as job

    job.themes(inputs[0], *inputs[1:], output=output or "-", **options, **reading)
