"""isthmus predict"""

from typing import TYPE_CHECKING, Any

import click

from isthmus._cli.answers import answer_options
from isthmus._cli.inputs import input_options
from isthmus._cli.model_options import llm_options, translator_option

if TYPE_CHECKING:
    from isthmus._jobs.answers import Delivery


@click.command(short_help="Label documents with a saved model.")
@click.argument("model")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@answer_options
@translator_option
@llm_options
@input_options
def predict(
    model: str,
    inputs: tuple[str, ...],
    deliver: "Delivery",
    reading: dict[str, Any],
    **translating: Any,
) -> None:
    """Label each document of INPUT with a MODEL that `classify --save` made.

    A model that was fitted on translations needs its --translator, or the --llm that translated.
    """
    from isthmus._jobs.predict import predict

    predict(model, inputs, reading, deliver, **translating)
