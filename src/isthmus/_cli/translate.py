"""isthmus translate"""

from typing import Any

import click

from isthmus._cli.inputs import input_options
from isthmus._cli.model_options import llm_options, record_option, translator_option


@click.command(short_help="Translate documents, by a program or a language model.")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE", help="A .jsonl, .csv, .xlsx or other table.")
@click.option("--to", metavar="CODE", default="en", show_default=True, help="The language wanted.")
@translator_option
@llm_options
@record_option
@click.option("--keep-columns", is_flag=True, help="Keep the input's columns too.")
@input_options
def translate(
    inputs: tuple[str, ...], output: str | None, reading: dict[str, Any], **options: Any
) -> None:
    """Write the id and the translation of each document of INPUT.

    In a translator's command, {lang} stands for the language of the lines that it is given.
    """
    from isthmus._jobs import translate as job

    job.translate(inputs[0], *inputs[1:], output=output or "-", **options, **reading)
