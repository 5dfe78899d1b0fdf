"""From a model's scores to one Prediction for each document."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from isthmus._classify.model import Clue, Model, Scores
from isthmus._classify.task import Task, mark
from isthmus._classify.translated import original
from isthmus._classify.verdicts import text_mark, with_verdicts
from isthmus._core.labels import NONE
from isthmus._core.records import FITS_NO_LABEL, Document, Prediction
from isthmus._text.language import language_of

_DIGITS = 4


def answer(
    model: Model,
    task: Task,
    likely: Collection[str],
    documents: Sequence[Document],
    *,
    allow_none: bool,
    explain: bool,
) -> list[Prediction]:
    answers: dict[int, Prediction] = {}
    by_language = defaultdict(list)
    for position, document in enumerate(documents):
        if not document.problem and (lang := language_of(document, likely)):
            by_language[lang].append(position)
        else:
            answers[position] = without_words(task, document)
    for lang, positions in by_language.items():
        group = [documents[position] for position in positions]
        scores = model.score([document.text for document in group], lang, explain=explain)
        found = predictions(task, group, scores, lang=lang, allow_none=allow_none, explain=explain)
        answers.update(zip(positions, found, strict=True))
    return [answers[position] for position in range(len(documents))]


def predictions(
    task: Task,
    documents: Sequence[Document],
    scores: Scores,
    *,
    lang: str | None = None,
    allow_none: bool = False,
    explain: bool = False,
) -> list[Prediction]:
    """An answer for each row of `scores`. Without `lang`, each document has its own."""
    labels, parents, is_tags = task.labels, task.codebook.parents, task.kind == "tags"
    verdicts = [task.taught.get(text_mark(x)) if task.taught else None for x in documents]
    scores = with_verdicts(scores, verdicts) if task.taught else scores
    rounded = np.round(scores.probabilities.astype(float), _DIGITS).tolist()
    answers = []
    for row, (document, chosen) in enumerate(
        zip(documents, _chosen(task, scores, allow_none), strict=True)
    ):
        own = lang or document.lang
        if row in scores.reasons:
            answers.append(_unanswered(task, document, own, scores.reasons[row]))
            continue
        label = labels[chosen[0]] if chosen else None
        evidence = scores.evidence[row] if scores.evidence else []
        answers.append(
            Prediction(
                id=document.id,
                label=label,
                confidence=rounded[row][chosen[0]] if chosen else None,
                scores=dict(zip(labels, rounded[row], strict=True)),
                lang=own,
                reason=None if chosen else FITS_NO_LABEL,
                words=_whole_words(document.text, own, evidence) if explain else None,
                labels=tuple(labels[column] for column in chosen) if is_tags else None,
                parent=parents.get(label) if label else None,
                by="model" if task.corrected else None,
            )
        )
    for row, (document, verdict) in enumerate(zip(documents, verdicts, strict=True)):
        if verdict:
            said = tuple(verdict.answer) if is_tags else next(iter(verdict.answer), NONE)
            answers[row] = replace(answers[row], llm=said)
        if (source := original(document)) is not document:
            answers[row] = replace(answers[row], lang=source.lang)
    if not task.corrected:
        return answers
    return [_corrected(task, *pair) for pair in zip(documents, answers, strict=True)]


def together(variables: Mapping[str, Prediction]) -> Prediction:
    """One document's answers. A reason for having none is the whole's if it is every variable's."""
    first, *_ = answers = list(variables.values())
    is_shared = first.reason != FITS_NO_LABEL and all(x.reason == first.reason for x in answers)
    return Prediction(
        id=first.id,
        label=None,
        confidence=None,
        scores={},
        lang=first.lang,
        reason=first.reason if is_shared else None,
        variables=variables,
    )


def without_words(task: Task, document: Document) -> Prediction:
    """The answer for a document that is in no language."""
    reason = "the text has no words" if document.text.strip() else "the text is empty"
    return _corrected(task, document, _unanswered(task, document, None, document.problem or reason))


def _chosen(task: Task, scores: Scores, allow_none: bool) -> list[list[int]]:
    """For each row, the columns of the labels that apply, the strongest first."""
    probabilities = scores.probabilities
    if task.kind == "classes":
        chosen = probabilities.argmax(axis=1)[:, None].tolist()
        if scores.misfits is not None:
            for row in np.flatnonzero(scores.misfits & (allow_none | scores.is_clear)):
                chosen[row] = []
        return chosen
    applies = probabilities >= (0.5 if scores.thresholds is None else scores.thresholds)
    order = np.argsort(np.where(applies, -probabilities, 1), axis=1, kind="stable").tolist()
    return [row[:count] for row, count in zip(order, applies.sum(axis=1).tolist(), strict=True)]


def _unanswered(task: Task, document: Document, lang: str | None, reason: str) -> Prediction:
    return Prediction(
        id=document.id,
        label=None,
        confidence=None,
        scores={},
        lang=lang,
        reason=reason,
        labels=() if task.kind == "tags" else None,
        by="model" if task.corrected else None,
    )


def _corrected(task: Task, document: Document, guess: Prediction) -> Prediction:
    """A person's label is certain. The model's words stay only if they argue for the same one."""
    if not task.corrected or (given := task.corrected.get(mark(document))) is None:
        return guess
    label = guess.label if guess.label in given else next(iter(given), None)
    return replace(
        guess,
        label=label,
        confidence=1.0 if given else None,
        scores={name: float(name in given) for name in task.labels},
        reason=None if given else FITS_NO_LABEL,
        words=guess.words if label == guess.label or not guess.words else (),
        labels=tuple(sorted(given, key=lambda x: x != label)) if task.kind == "tags" else None,
        parent=task.codebook.parents.get(label or ""),
        by="person",
    )


def _whole_words(text: str, lang: str | None, evidence: list[Clue]) -> tuple[dict[str, Any], ...]:
    """A stem is shown as the document first spells it, with any negation."""
    from isthmus._text.negation import glossed

    glosses = {term: gloss for term, gloss, _ in evidence}
    written = {
        token.term: {"word": text[token.start : token.end], "gloss": gloss}
        for token, gloss in reversed([*glossed(text, lang or "", glosses.get)])
    }
    return tuple(
        written.get(term, {"word": term, "gloss": gloss}) | {"weight": round(weight, _DIGITS)}
        for term, gloss, weight in evidence
    )
