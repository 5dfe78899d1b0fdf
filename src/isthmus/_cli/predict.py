"""isthmus predict"""

from typing import Any

import click

from isthmus._cli.answers import answer_options, give_answers, summarise_answers
from isthmus._cli.inputs import input_options


@click.command(short_help="Label documents with a saved model.")
@click.argument("model")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@answer_options
@input_options
def predict(
    model: str,
    inputs: tuple[str, ...],
    output: str | None,
    allow_none: bool,
    explain: bool,
    keep_columns: bool,
    reading: dict[str, Any],
) -> None:
    """Label each document of INPUT with a MODEL that `classify --save` made."""
    from isthmus._classify.classifier import Classifier
    from isthmus._core.mapping import batches
    from isthmus._formats import check_output, read

    check_output(output, (model, *inputs))
    classifier = Classifier.load(model)
    answers = (
        pair
        for batch in batches(read(*inputs, **reading), 512)
        for pair in zip(
            batch, classifier.predict(batch, allow_none=allow_none, explain=explain), strict=True
        )
    )
    summarise_answers(give_answers(answers, output, keep_columns=keep_columns), classifier.labels)
