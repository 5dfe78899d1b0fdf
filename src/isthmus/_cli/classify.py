"""isthmus classify"""

from typing import Any

import click

from isthmus._classify.choices import BUDGET, METHODS, RULES, TRANSFERS
from isthmus._cli.answers import answer_options, give_answers, summarise_answers, summarise_fit
from isthmus._cli.inputs import input_options


def _choice(values: tuple[str, ...], default: str) -> dict[str, Any]:
    choice = click.Choice(values, case_sensitive=False)
    return {"type": choice, "default": default, "show_default": True}


@click.command(short_help="Label a collection from examples in another language.")
@click.argument("train")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@answer_options
@click.option("--method", **_choice(METHODS, "auto"))
@click.option("--save", metavar="MODEL", help="Keep the model, for predict and serve.")
@click.option(
    "--lexicon",
    metavar="FILE",
    multiple=True,
    help='Translate with this lexicon. Repeat to blend; "dictionary" is the installed one.',
)
@click.option("--encoder", metavar="NAME", help='A sentence-transformers name, a folder or "none".')
@click.option(
    "--budget",
    metavar="TOKENS",
    type=click.IntRange(0),
    default=BUDGET,
    show_default=True,
    help="How much auto may encode while fitting.",
)
@click.option("--transfer", **_choice(TRANSFERS, "trtd"), help="For local-lsa.")
@click.option("--rule", **_choice(RULES, "franz"), help="For local-lsa.")
@input_options
def classify(
    train: str,
    targets: tuple[str, ...],
    output: str | None,
    allow_none: bool,
    explain: bool,
    keep_columns: bool,
    save: str | None,
    reading: dict[str, Any],
    **settings: Any,
) -> None:
    """Label the documents of TARGET, learning from the labels in TRAIN and from TARGET itself.

    Each is a file, a folder, a glob, or - for standard input. Labels in TARGET are never read.
    """
    from isthmus._classify.classifier import Classifier
    from isthmus._cli.terminal import say
    from isthmus._core.atomic import check_writable
    from isthmus._formats import Reader, Tally, check_not_input, check_output, find_files

    inputs = (train, *targets)
    check_output(output, inputs)
    if save:
        check_writable(save)
        check_not_input(save, inputs)
    reader, labelled = Reader.of(**reading).where_fitting(), Tally()
    target = list(reader.documents(find_files(targets)))
    classifier = Classifier(**settings).fit(
        labelled.readable(reader.documents(find_files([train]))), target
    )
    if labelled.unreadable:
        labelled.report("training row")
    predictions = classifier.predict(target, allow_none=allow_none, explain=explain)
    tally = give_answers(zip(target, predictions, strict=True), output, keep_columns=keep_columns)
    summarise_fit(classifier.summary)
    summarise_answers(tally, classifier.labels)
    if save:
        classifier.save(save)
        needs = " and ".join(classifier.summary["needs"])
        say(f"Saved {save}. " + (f"It needs the {needs}." if needs else "It stands alone."))
