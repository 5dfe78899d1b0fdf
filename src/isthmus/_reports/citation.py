"""A paragraph for a paper's methods section, made of nothing but the run's own facts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from isthmus._classify.classifier import settings_of, task_of
from isthmus._classify.task import Task
from isthmus._core.wording import counted, joined
from isthmus._formats import Tally
from isthmus._models.lexicons.sources import DICTIONARY
from isthmus._reports.checks import accuracy_sentences
from isthmus._reports.methods import LING, WU, cautioned, methods_section
from isthmus._reports.page import Html
from isthmus._reports.run import Classification
from isthmus._reports.signature import file_names
from isthmus._reports.teacher import teacher_sentences, translator_sentence
from isthmus._reports.wording import CALIBRATED, language_names

# By the start of a name on the hub.
_ENCODERS = {
    "sentence-transformers/paraphrase-multilingual-": "Reimers and Gurevych, 2020",
    "ibm-granite/granite-embedding-": "Awasthy et al., 2025",
    "sentence-transformers/LaBSE": "Feng et al., 2022",
}
_ADAPTED = "adapted to the unlabelled documents by self-training"
_METHODS = {
    "auto": f"kernel ridge classifiers, {_ADAPTED}",
    "fast": f"ridge classifiers on words, {_ADAPTED}",
    "ib": f"the information bottleneck ({LING})",
    "nb": f"naive Bayes, a baseline of the information bottleneck ({LING})",
    "svm": f"a linear SVM, a baseline of the information bottleneck ({LING})",
    "tsvm": f"a transductive SVM, a baseline of the information bottleneck ({LING})",
    "local-lsa": f"nearest neighbours in local LSA spaces ({WU})",
}


def methods_paragraph(runs: Sequence[Classification]) -> Html:
    """There is a run for each variable. What they share is said once."""
    first = runs[0]
    lexicons = settings_of(first.classifier).lexicon
    sentences = [_data(runs)]
    for says in (
        lambda x: _evidence(x.classifier.summary, task_of(x.classifier), x.sources),
        lambda x: _method(x.classifier.summary, lexicons),
        lambda x: translator_sentence(x.classifier.summary),
        lambda x: " ".join(teacher_sentences(x.classifier.summary)),
        lambda x: " ".join(x.sentences),
        lambda x: _outcome(x.tally),
        lambda x: "" if x.checked else _unchecked(x.classifier.summary),
    ):
        each = {run.variable: says(run) for run in runs}
        if len(set(each.values())) == 1:
            sentences.append(each[first.variable])
        else:
            sentences += [f"For {name}, {x[0].lower()}{x[1:]}" for name, x in each.items() if x]
    sentences += [accuracy_sentences(run.checked) for run in runs if run.checked]
    sentences.append(cautioned(list(dict.fromkeys(x for run in runs for x in run.cautions))))
    return methods_section(sentences, version=first.classifier.summary["version"])


def _data(runs: Sequence[Classification]) -> str:
    first, summary = runs[0], runs[0].classifier.summary
    documents = counted(first.tally.read, "document") + _in(summary["target_languages"])
    return (
        f"We classified {documents}{_from(first.sources, 'Target')} with Isthmus "
        f"{summary['version']}, giving each {joined(map(_question, runs))}."
    )


def _question(run: Classification) -> str:
    task, named = task_of(run.classifier), run.variable and f" for {run.variable}"
    ordered = " ordered" * bool(task.codebook.order)
    return {
        "classes": f"one of {len(task.labels):,}{ordered} labels{named}"
        + ", or none" * (run.allows_none or bool(run.tally.misfits)),
        "tags": f"any of {counted(len(task.labels), 'tag')}{named}",
        "one": f'the label "{task.labels[0]}"{named}, or none',
    }[task.kind]


def _evidence(summary: Mapping[str, Any], task: Task, sources: Mapping[str, Sequence[str]]) -> str:
    parts = []
    if summary["examples"]:
        examples = counted(summary["examples"], "labelled example")
        parts.append(examples + _in(summary["labelled_languages"]) + _from(sources, "Labelled set"))
    if task.has_codebook:
        described = sum(label in task.codebook.descriptions for label in task.labels)
        book = _from(sources, "Codebook") or _from(sources, "Labelled set") * (not parts)
        parts.append(
            f"a codebook{book} that names the labels"
            + f" and describes {described:,} of them" * bool(described)
        )
    if summary["corrections"]:
        parts.append(
            f"{counted(summary['corrections'], 'document')} of the collection that a person "
            f"labelled{_from(sources, 'Corrections')}, which kept those labels"
        )
    return f"It learned from {', and from '.join(parts)}."


def _method(summary: Mapping[str, Any], lexicons: Sequence[str]) -> str:
    sentence = f"The method, {summary['method']}, used {_METHODS[summary['method']]}."
    if summary["sampled"]:
        sentence += f" It was fitted on a random sample of {summary['unlabelled']:,} documents."
    bridges = [encoder_name(encoder) for encoder in summary["encoders"]]
    if "lexicon" in summary["bridges"]:
        bridges += [
            "the dictionary CC-CEDICT" if x == DICTIONARY else f"the lexicon {Path(x).name}"
            for x in lexicons or [DICTIONARY]
        ]
    return sentence + f" Texts were compared through {joined(bridges)}." * bool(bridges)


def encoder_name(about: Mapping[str, Any]) -> str:
    name, revision = about["name"], about["revision"]
    if not revision:  # a folder, whose place is nobody else's business
        return f"the encoder {Path(name).name} (fingerprint {about.get('fingerprint')})"
    papers = [paper for start, paper in _ENCODERS.items() if name.startswith(start)]
    return f"the encoder {name} ({'; '.join([f'revision {revision[:12]}', *papers])})"


def _outcome(tally: Tally) -> str:
    counts = {
        "fitted no label": tally.misfits,
        "got no answer": tally.reasons.total() - tally.misfits,
    }
    parts = [f"{count:,} {what}" for what, count in counts.items() if count]
    sentence = f"Of the documents, {joined(parts)}." * bool(parts)
    if tally.unreadable:
        sentence += f" A further {counted(tally.unreadable, 'record')} could not be read."
    return " ".join([sentence, *tally.omissions]).strip()


def _unchecked(summary: Mapping[str, Any]) -> str:
    return "No random sample of the answers was checked, so accuracy is unknown, and " + (
        "each answer's confidence is an estimate by the model."
        if summary["method"] in CALIBRATED
        else "each answer's confidence is an estimate that only ranks the answers."
    )


def _in(languages: Sequence[str]) -> str:
    return f" in {language_names(languages)}" if languages else ""


def _from(sources: Mapping[str, Sequence[str]], role: str) -> str:
    names = [name for name in sources.get(role, ()) if name != "-"]
    return f" ({file_names(names)})" if names else ""
