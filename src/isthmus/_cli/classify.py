"""isthmus classify"""

from typing import Any

import click

from isthmus._classify.choices import BUDGET, METHODS, RULES, TRANSFERS
from isthmus._cli.answers import (
    answer_options,
    give_answers,
    on_screen,
    summarise_answers,
    summarise_fit,
)
from isthmus._cli.inputs import input_options
from isthmus._cli.method_options import choice_option, encoder_option, lexicon_option


@click.command(short_help="Label a collection from examples in another language.")
@click.argument("train")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@answer_options
@choice_option("--method", METHODS, "auto")
@click.option("--save", metavar="MODEL", help="Keep the model, for predict and serve.")
@click.option("--report", metavar="FILE.html", help="Write a page for judging the answers.")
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
@choice_option("--transfer", TRANSFERS, "trtd", "For local-lsa.")
@choice_option("--rule", RULES, "franz", "For local-lsa.")
@input_options
def classify(
    train: str,
    targets: tuple[str, ...],
    output: str | None,
    allow_none: bool,
    explain: bool,
    keep_columns: bool,
    jobs: int | None,
    scheduler: str | None,
    save: str | None,
    report: str | None,
    reading: dict[str, Any],
    **settings: Any,
) -> None:
    """Label the documents of TARGET, learning from the labels in TRAIN and from TARGET itself.

    Each is a file, a folder, a glob, or - for standard input. Labels in TARGET are never read.
    """
    from isthmus._classify.classifier import Classifier
    from isthmus._cli.terminal import say
    from isthmus._formats import Reader, find_files
    from isthmus._parallel.destinations import check_destination, check_side_outputs
    from isthmus._parallel.fitting import fit, rereadable
    from isthmus._parallel.labelling import Labeller, Options
    from isthmus._parallel.runs import Run, workers
    from isthmus._reports.sample import Sample

    classifier, reader = Classifier(**settings), Reader.of(**reading).where_fitting()
    labelled, files, lexicons = find_files([train]), find_files(targets), settings["lexicon"]
    check_destination(output, (train, *targets), files, *lexicons)
    check_side_outputs(output, (save, report), (train, *targets), *lexicons)
    options = Options(allow_none, explain, keep_columns, with_text=on_screen(output))
    examples, seen = Sample(), Sample()
    with workers(jobs, scheduler) as pool, rereadable(files) as files:
        sample = fit(classifier, reader, labelled, files, pool.map, watch=examples.add)
        if save:  # now, so that a long run that is cut short keeps its model
            classifier.save(save)
        known = sample.documents if sample.whole else None
        run = Run(Labeller(classifier, options), reader.unlabelled(), files, pool, known)
        tally = give_answers(run, output)
    summarise_fit(classifier.summary)
    summarise_answers(tally, classifier.labels)
    if save:
        needs = " and ".join(classifier.summary["needs"])
        say(f"Saved {save}. " + (f"It needs the {needs}." if needs else "It stands alone."))
    if report:
        from isthmus._reports import classification

        for document in sample.documents:
            if not document.problem:
                seen.add(document)
        shown = (classifier, examples.documents, seen.documents, tally, train, targets)
        classification.write_classification_report(
            report, classification.Run(*shown, settings, reading, allow_none)
        )
        say(f"Wrote {report}.")
