"""The page of `classify --report`, for a reader who may not know the target's language."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from isthmus._classify.classifier import aids_of, settings_of, task_of
from isthmus._classify.task import Task
from isthmus._classify.training import with_languages
from isthmus._core.atomic import StrPath
from isthmus._core.progress import step
from isthmus._core.records import Document, Prediction
from isthmus._core.sampling import shuffle_key
from isthmus._core.wording import joined
from isthmus._models.encoders import lookup
from isthmus._models.lexicons.sources import DICTIONARY, open_lexicon
from isthmus._reports import codebook, evidence, overview
from isthmus._reports.checks import agreement_sections
from isthmus._reports.citation import methods_paragraph
from isthmus._reports.drift import drift
from isthmus._reports.page import Html, note, paragraph, section, table, tag, write_page
from isthmus._reports.run import Classification
from isthmus._reports.share_figure import inline_figure
from isthmus._reports.shares import ShareTable
from isthmus._reports.signature import signature
from isthmus._reports.teacher import prompt_section, teacher_section
from isthmus._reports.vocabulary import Collection, Translator

_DETAILED = 20  # labels that get plots, words and documents; the table has them all
_LOOKED_AT = 2_000  # documents of each collection: shares within two points or so


__all__ = ["Classification", "write_classification_report"]


def write_classification_report(path: StrPath, *runs: Classification) -> None:
    """There is a run for each variable."""
    with step("Writing the report"):
        leads = [overview.lead(x.classifier.summary, task_of(x.classifier)) for x in runs]
        prompt = prompt_section(aids_of(runs[0].classifier).prompt)
        ending = _signature(runs[0]), methods_paragraph(runs), prompt
        if not runs[0].variable:
            write_page(path, "Classification report", leads[0], *_blocks(runs[0]), *ending)
            return
        parts = (
            tag("div", tag("h1", f"Variable: {x.variable}"), paragraph(lead), *_blocks(x))
            for x, lead in zip(runs, leads, strict=True)
        )
        lead = f"Each document was coded for {joined(run.variable for run in runs)}."
        write_page(path, "Classification report", lead, *parts, *ending)


def _blocks(run: Classification) -> list[Html | None]:
    classifier, summary, tally = run.classifier, run.classifier.summary, run.tally
    settings, task = settings_of(classifier), task_of(classifier)
    labels = sorted(task.labels, key=lambda label: -tally.labels[label])
    shown = labels[:_DETAILED]
    pairs = _answered(run)
    target = Collection.of(
        [replace(x, label=y.label, labels=y.labels, lang=y.lang) for x, y in pairs]
    )
    answers = [answer for _, answer in pairs]
    scope = [f"the {_DETAILED} largest labels"] if labels[_DETAILED:] else []
    if (looked_at := min(len(run.target), _LOOKED_AT)) < tally.read:
        scope.append(f"a sample of {looked_at:,} documents")
    blocks = [
        *overview.headlines(summary, task, tally, answers, run.checked, run.cautions),
        note(f"Counts cover the whole run. The rest covers {' and '.join(scope)}.")
        if scope
        else None,
        _corrected(run.corrected)
        if run.corrected
        else overview.shares(labels, shown, summary, tally, answers),
        codebook.parents(task, tally),
        codebook.faults(task, tally, answers),
        *agreement_sections({"": run.checked.reliability if run.checked else None}),
        teacher_section(summary),
        *run.sections,
    ]
    if answers:
        labelled = _labelled(run.labelled, task)
        used = [encoder["name"] for encoder in summary["encoders"]]
        translator = Translator(
            labelled,
            target,
            next(iter(summary["labelled_languages"]), "en"),
            open_lexicon(settings.lexicon),
            lookup.first(used, download=False) if used else None,
        )
        blocks += [
            evidence.telling_words(shown, target, classifier, translator),
            overview.sureness(answers, summary),
            overview.convergence(summary),
            drift(shown, labelled, target, translator) if labelled.words else None,
            *evidence.documents(shown, target, answers, classifier, translator),
            evidence.missed_words(summary["missed"], labelled, target, translator),
        ]
    return blocks


def _corrected(shares: ShareTable) -> Html:
    headers, rows, numeric = shares.cells(len(shares.rows))
    figures = inline_figure(shares), table(headers, rows, numeric=numeric)
    return section("Corrected shares", paragraph(shares.note), *figures)


def _looked_at(documents: Sequence[Document]) -> list[int]:
    keys = np.array([shuffle_key(document.text) for document in documents], np.uint64)
    return sorted(np.argsort(keys, kind="stable")[:_LOOKED_AT].tolist())


def _labelled(examples: Sequence[Document], task: Task) -> Collection:
    """A label's entry in the codebook stands beside its examples, or in their place."""
    looked_at = map(examples.__getitem__, _looked_at(examples))
    documents = [replace(x, label=next(iter(x.labels or ()), x.label)) for x in looked_at]
    exemplified = {label for document in documents for label in document.labels or [document.label]}
    for label in task.labels:
        if (description := task.codebook.descriptions.get(label, "")) or label not in exemplified:
            documents.append(Document(f"{label}. {description}", label=label))
    return Collection.of(with_languages(documents))


def _answered(run: Classification) -> list[tuple[Document, Prediction]]:
    """The documents that the model itself judged, even if it found that no label fits."""
    places = _looked_at(run.target)
    documents = [run.target[place] for place in places]
    if run.answers is None:
        answers = list(run.classifier.predict(documents, allow_none=run.allows_none))
    else:
        answers = [run.answers[place] for place in places]
    return [
        (x, y) for x, y in zip(documents, answers, strict=True) if y.scores and y.by != "person"
    ]


def _signature(run: Classification) -> Html:
    settings = settings_of(run.classifier)
    specs = settings.lexicon or [DICTIONARY]
    inputs = {**run.sources, "Lexicons": [spec for spec in specs if spec != DICTIONARY]}
    options = vars(settings) | {"lexicon": " + ".join(Path(spec).name for spec in specs)}
    options = {name: value for name, value in options.items() if name != "encoders"}
    rows = {"Settings": ", ".join(f"{x}={y}" for x, y in {**options, **run.options}.items())}
    if encoders := run.classifier.summary["encoders"]:
        rows["Encoders"] = "; ".join(
            f"{Path(x['name']).name}, {x['revision'] or x.get('fingerprint')}" for x in encoders
        )
    inputs = {role: names for role, names in inputs.items() if names}
    return signature(inputs, rows, are_files=run.are_files)
