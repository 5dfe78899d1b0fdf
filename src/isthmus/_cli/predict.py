"""isthmus predict"""

from pathlib import Path
from typing import Any

import click

from isthmus._cli.answers import answer_options, give_answers, on_screen, summarise_answers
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
    jobs: int | None,
    scheduler: str | None,
    reading: dict[str, Any],
) -> None:
    """Label each document of INPUT with a MODEL that `classify --save` made."""
    from isthmus._classify.classifier import Classifier
    from isthmus._formats import Reader, find_files
    from isthmus._parallel.destinations import check_destination
    from isthmus._parallel.labelling import Labeller, Options
    from isthmus._parallel.runs import Run, workers

    reader, files = Reader.of(**reading).unlabelled(), find_files(inputs)
    classifier = Classifier.load(model)
    check_destination(output, inputs, files, model)
    options = Options(allow_none, explain, keep_columns, with_text=on_screen(output))
    labeller = Labeller(classifier, options, Path(model))
    with workers(jobs, scheduler) as pool:
        tally = give_answers(Run(labeller, reader, files, pool), output)
    summarise_answers(tally, classifier.labels)
