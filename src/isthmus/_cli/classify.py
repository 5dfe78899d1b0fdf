"""isthmus classify"""

from typing import TYPE_CHECKING, Any

import click

from isthmus._classify.choices import (
    BUDGET,
    LLM_DOCUMENTS,
    METHODS,
    RULE,
    RULES,
    TRANSFER,
    TRANSFERS,
)
from isthmus._cli.answers import (
    answer_options,
)
from isthmus._cli.inputs import input_options
from isthmus._cli.method_options import choice_option, encoder_option, lexicon_option
from isthmus._cli.model_options import llm_options, record_option, translator_option

if TYPE_CHECKING:
    from isthmus._jobs.answers import Delivery


@click.command(short_help="Label a collection from examples in another language.")
@click.argument("train")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@answer_options
@click.option(
    "--codebook",
    metavar="FILE",
    help="Beside examples: a table of label, and perhaps description and parent.",
)
@click.option("--multi-label", is_flag=True, help="Labels are tags, written a; b in a cell.")
@click.option(
    "--corrections",
    metavar="FILE",
    multiple=True,
    help="A person's labels for documents of TARGET: id and label. Repeat for later rounds.",
)
@choice_option("--method", METHODS, "auto")
@click.option("--save", metavar="MODEL", help="Keep the model, for predict and serve.")
@click.option("--report", metavar="FILE.html", help="Write a page for judging the answers.")
@click.option(
    "--sample",
    metavar="SHEET",
    multiple=True,
    help="A checked random sample, whose accuracy the report states. Can be repeated.",
)
@llm_options
@click.option(
    "--llm-documents",
    metavar="N|all",
    help=f"How many documents it reads as a teacher. Default: {LLM_DOCUMENTS}.",
)
@record_option
@translator_option
@lexicon_option
@encoder_option
@click.option(
    "--budget",
    metavar="TOKENS",
    type=click.IntRange(0),
    default=BUDGET,
    show_default=True,
    help="How much auto may encode while fitting.",
)
@choice_option("--transfer", TRANSFERS, TRANSFER, "For local-lsa.")
@choice_option("--rule", RULES, RULE, "For local-lsa.")
@input_options
def classify(
    train: str,
    targets: tuple[str, ...],
    deliver: "Delivery",
    codebook: str | None,
    corrections: tuple[str, ...],
    sample: tuple[str, ...],
    save: str | None,
    report: str | None,
    llm_record: str | None,
    reading: dict[str, Any],
    **settings: Any,
) -> None:
    """Label the documents of TARGET, learning from the labels in TRAIN and from TARGET itself.

    Each is a file, a folder, a glob, or - for standard input. Labels in TARGET are never read.
    TRAIN holds examples, or is a codebook. With examples of one label only, each answer is that
    label or null.
    """
    from isthmus._classify.classifier import Classifier
    from isthmus._jobs.classify import run_classification

    run_classification(
        Classifier(**settings),
        train,
        targets,
        reading,
        deliver,
        codebook=codebook,
        corrections=corrections,
        sample=list(sample) or None,
        save=save,
        report=report,
        record=llm_record,
    )
