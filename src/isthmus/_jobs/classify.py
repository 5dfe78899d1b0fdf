"""Learn from a labelled set and a target, label the target, and save the model and a report."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from inspect import signature
from typing import Any

from isthmus._classify.choices import BUDGET, RULE, TRANSFER
from isthmus._classify.classifier import Classifier, aids_of, classifier_of, parts_of, settings_of
from isthmus._classify.documents import Documents
from isthmus._classify.training import Training
from isthmus._classify.verdicts import log_account
from isthmus._core.atomic import StrPath
from isthmus._core.cautions import cautions
from isthmus._core.errors import Error, log
from isthmus._core.mapping import mapped_by
from isthmus._core.wording import counted
from isthmus._formats import Reader, Tally
from isthmus._formats.entries import Row
from isthmus._formats.predictions import Predictions, collected, from_row
from isthmus._formats.tables.frames import origin_of
from isthmus._jobs.answers import Delivery, log_answers
from isthmus._jobs.fitting import Source, codebook_of_run, fit_sources, paths_in
from isthmus._jobs.record import recording
from isthmus._parallel.destinations import check_destination, check_side_outputs, is_folder
from isthmus._parallel.labelling import Labeller, Options
from isthmus._parallel.runs import LabellingPass, workers


def classify(
    train: StrPath | Documents,
    target: StrPath | Documents,
    *more_targets: StrPath,
    output: StrPath | None = None,
    codebook: Any = None,
    corrections: Any = None,
    multi_label: bool = False,
    method: str = "auto",
    lexicon: StrPath | Iterable[StrPath] = (),
    encoder: StrPath | Iterable[StrPath] | None = None,
    budget: int = BUDGET,
    transfer: str = TRANSFER,
    rule: str = RULE,
    translator: str | None = None,
    llm: str | None = None,
    llm_url: str | None = None,
    llm_documents: int | str | None = None,
    llm_record: StrPath | None = None,
    allow_none: bool = False,
    explain: bool = False,
    keep_columns: bool = False,
    save: StrPath | None = None,
    report: StrPath | None = None,
    sample: Any = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    text: str | Sequence[str] | None = None,
    id: str | None = None,
    label: str | Sequence[str] | None = None,
    lang: str | None = None,
    language: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
    strict: bool = False,
) -> Predictions | None:
    """Do what `isthmus classify` does, with options of the same names. The last are `read`'s.

    Each input is a path, a data frame or a list. The answers are returned, unless they are written
    to `output`, which takes any number of them. Other processes start only if `jobs` asks for them.
    """
    options = locals()  # those of a Classifier and of `read` are handed on by name
    classifier = Classifier(**{name: options[name] for name in signature(Classifier).parameters})
    reading = {name: options[name] for name in signature(Reader.of).parameters}
    rows: list[Row] = []
    columns: list[str] = []

    def keep(labelling: LabellingPass) -> Tally:
        columns.extend(labelling.labeller.columns)
        return labelling.stream(rows.append)

    deliver = Delivery(
        _name(output),
        Options(allow_none, explain, keep_columns),
        jobs if jobs or scheduler else 1,
        scheduler,
        keep if output is None else None,
    )
    run_classification(
        classifier,
        train,
        (target, *more_targets),
        reading,
        deliver,
        codebook=codebook,
        corrections=corrections,
        sample=sample,
        save=_name(save),
        report=_name(report),
        record=_name(llm_record),
    )
    if output is not None:
        return None
    return collected(
        map(from_row, rows), columns, origin_of(target), rows if keep_columns else None
    )


def run_classification(
    untrained: Classifier,
    train: Any,
    targets: Sequence[Any],
    reading: Mapping[str, Any],
    deliver: Delivery,
    *,
    codebook: Any,
    corrections: Any,
    sample: Any,
    save: str | None,
    report: str | None,
    record: str | None = None,
) -> None:
    """`reading` has keywords of `read`. Each applies to the inputs that it fits."""
    settings, reader = settings_of(untrained), Reader.of(**reading).where_fitting()
    aids = replace(aids_of(untrained), allow_none=deliver.options.allow_none)
    labelled, target = Source.of(train), Source.of(*targets)
    sources = {
        "Labelled set": labelled.names,
        "Codebook": paths_in([codebook]),
        "Target": target.names,
        "Corrections": paths_in(corrections),
        "Checked sample": paths_in(sample),
    }
    inputs, output = [name for names in sources.values() for name in names], deliver.output
    if output and is_folder(output) and not target.files:
        raise Error(f"{output} names a folder, which needs a target of files. Name a file.")
    if sample is not None and not report:
        raise Error("--sample is for the report: add --report, or give the sheet to evaluate.")
    check_destination(output, inputs, target.files, *settings.lexicon)
    check_side_outputs(output, (save, report), inputs, *settings.lexicon)

    with (
        cautions() as cautioned,
        recording(aids.llm, record, inputs, (output, save, report)),
        workers(*deliver.spread(aids)) as pool,
        labelled.rereadable() as labelled,
        target.rereadable() as target,
    ):
        book, examples = codebook_of_run(codebook, labelled, reader, settings.method)
        sheet = None
        if sample is not None:
            from isthmus._jobs.checking import CheckedSample

            sheet = CheckedSample(sample, list(book.by_variable()))
        with mapped_by(pool.map):
            fits, drawn = fit_sources(
                settings,
                reader,
                examples,
                target,
                book,
                corrections,
                sheet.see if sheet else None,
                aids,
            )
        classifier = classifier_of(fits, settings)
        if save:  # now, so that a long run that is cut short keeps its model
            classifier.save(save)
        labeller, known = (
            Labeller(classifier, deliver.options),
            drawn.documents if drawn.whole else None,
        )
        tally = deliver(LabellingPass(labeller, reader.unlabelled(), target.files, pool, known))
        parts = parts_of(classifier)
        for variable, part in parts.items():
            _log_fit(variable, fits[variable].training, part.summary)
        _log_bridges(classifier.summary)
        log_answers(tally, classifier)
    if save:
        needs = " and ".join(classifier.summary["needs"])
        log.info(f"Saved {save}. " + (f"It needs the {needs}." if needs else "It stands alone."))
    if report:
        from isthmus._reports.classification import Classification, write_classification_report

        allow_none = deliver.options.allow_none
        options = {"allow_none": allow_none} | {name: x for name, x in reading.items() if x}
        runs = (
            Classification(
                part,
                fits[variable].training.labelled,
                drawn.documents,
                tally.variables.get(variable, tally),
                sources,
                options,
                sheet.score(part, drawn.documents, variable, allow_none=allow_none)
                if sheet
                else None,
                variable=variable,
                cautions=cautioned,
            )
            for variable, part in parts.items()
        )
        write_classification_report(report, *runs)
        log.info(f"Wrote {report}.")


def _name(path: StrPath | None) -> str | None:
    return None if path is None else os.fspath(path)


def _log_fit(variable: str, training: Training, summary: Mapping[str, Any]) -> None:
    languages = ", ".join(summary["labelled_languages"])
    parts = [f"{training.examples:,} labelled documents ({languages})"] * bool(training.examples)
    if training.task.has_codebook:
        parts.append(f"a codebook of {counted(len(training.labels), 'label')}")
    if summary["corrections"]:
        parts.append(counted(summary["corrections"], "correction"))
    learned = f"{', '.join(parts)} and {summary['unlabelled']:,} unlabelled"
    if training.without_label:
        learned += f", {training.without_label:,} of them rows of TRAIN with no label"
    log.info(f"Method {summary['method']} learned {variable and f'{variable} '}from {learned}.")
    if summary["changed"] is not None:
        log.info(f"Answers changed by adaptation: {summary['changed']:,}.")
    for account in summary["trust"]:
        if account["lang"] in summary["target_languages"]:
            log_account(account)
    if training.kind == "one":
        log.info(
            f"The only label is {training.labels[0]!r}, so each answer is that label or null. "
            "To choose between labels, add examples of a second label."
        )


def _log_bridges(summary: Mapping[str, Any]) -> None:
    log.info(f"Bridges: {', '.join(summary['bridges']) or 'none needed'}.")
    for lang, share in summary["coverage"].items():
        log.info(f"The lexicon covered {share:.0%} of the words in {lang}.")
