"""A paragraph for a paper's methods section, made of nothing but the run's own facts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from isthmus._classify.classifier import Classifier, settings_of, task_of
from isthmus._classify.task import Task
from isthmus._core.version import __version__
from isthmus._core.wording import counted, joined
from isthmus._formats import Tally
from isthmus._models.lexicons.sources import DICTIONARY
from isthmus._reports.page import Html, note, paragraph, section, tag
from isthmus._reports.signature import file_names
from isthmus._reports.wording import CALIBRATED, language_names


class Checked(NamedTuple):
    """How the model's own answers fared on a random sample that a person labelled."""

    documents: int
    measure: str  # such as "accuracy"
    value: float
    low: float
    high: float


_LING, _WU = "Ling et al., 2008", "Wu and Oard, 2008"
_REFERENCES = {
    _LING: "Ling, Xue, Dai, Jiang, Yang and Yu (2008). Can Chinese Web Pages be Classified with "
    "English Data Source? WWW 2008.",
    _WU: "Wu and Oard (2008). Bilingual Topic Aspect Classification with A Few Training Examples. "
    "SIGIR 2008.",
    "Reimers and Gurevych, 2020": "Reimers and Gurevych (2020). Making Monolingual Sentence "
    "Embeddings Multilingual using Knowledge Distillation. EMNLP 2020.",
    "Awasthy et al., 2025": "Awasthy et al. (2025). Granite Embedding Models. arXiv:2502.20204.",
    "Feng et al., 2022": "Feng et al. (2022). Language-agnostic BERT Sentence Embedding. ACL 2022.",
    "CC-CEDICT": "CC-CEDICT, a Chinese-English dictionary. CC BY-SA 4.0.",
}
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
    "ib": f"the information bottleneck ({_LING})",
    "nb": f"naive Bayes, a baseline of the information bottleneck ({_LING})",
    "svm": f"a linear SVM, a baseline of the information bottleneck ({_LING})",
    "tsvm": f"a transductive SVM, a baseline of the information bottleneck ({_LING})",
    "local-lsa": f"nearest neighbours in local LSA spaces ({_WU})",
}


def methods_paragraph(
    classifier: Classifier,
    tally: Tally,
    sources: Mapping[str, Sequence[str]],
    checked: Checked | None,
    cautions: Sequence[str],
    *,
    allow_none: bool,
) -> Html:
    summary, task = classifier.summary, task_of(classifier)
    sentences = [
        _data(summary, task, tally, sources, allow_none),
        _evidence(summary, task, sources),
        _method(summary, settings_of(classifier).lexicon),
        _outcome(tally),
        _accuracy(summary, checked),
        cautioned(cautions),
    ]
    remark = "For a paper. Add where the documents came from, and who made the labels."
    return methods_section(sentences, remark, summary["version"])


def methods_section(sentences: Sequence[str], remark: str, version: str = __version__) -> Html:
    """The paragraph, with the works that it cites."""
    text = " ".join(filter(None, sentences))
    references = sorted(entry for key, entry in _REFERENCES.items() if key in text)
    references.append(f"Isthmus, version {version}. Software.")
    return section(
        "Methods paragraph",
        note(remark),
        paragraph(text),
        tag("ul", *(tag("li", entry) for entry in references), class_="note"),
    )


def cautioned(cautions: Sequence[str]) -> str:
    quoted = " ".join(f'"{caution.strip()}"' for caution in cautions)
    return quoted and f"Isthmus cautioned: {quoted}"


def _data(
    summary: Mapping[str, Any],
    task: Task,
    tally: Tally,
    sources: Mapping[str, Sequence[str]],
    allow_none: bool,
) -> str:
    question = {
        "classes": f"one of {len(task.labels):,} labels" + ", or none" * allow_none,
        "tags": f"any of {counted(len(task.labels), 'tag')}",
        "one": f'the label "{task.labels[0]}", or none',
    }
    documents = counted(tally.read, "document") + _in(summary["target_languages"])
    return (
        f"We classified {documents}{_from(sources, 'Target')} with Isthmus {summary['version']}, "
        f"giving each {question[task.kind]}."
    )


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
    return sentence.strip()


def _accuracy(summary: Mapping[str, Any], checked: Checked | None) -> str:
    if checked:
        return (
            f"On a random sample of {counted(checked.documents, 'document')} that a person "
            f"labelled and whose labels the model never saw, {checked.measure} was "
            f"{checked.value:.2f} (95% interval {checked.low:.2f} to {checked.high:.2f})."
        )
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
