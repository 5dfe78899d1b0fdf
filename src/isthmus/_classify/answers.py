"""From a model's scores to one Prediction for each document."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from isthmus._classify.model import Evidence, Model
from isthmus._core.records import Document, Prediction
from isthmus._text.analyzer import tokens
from isthmus._text.language import language_of

FITS_NO_LABEL = "it fits no label"

_DIGITS = 4


def answer(
    model: Model,
    labels: Sequence[str],
    likely: Collection[str],
    documents: Sequence[Document],
    *,
    allow_none: bool,
    explain: bool,
) -> list[Prediction]:
    answers: dict[int, Prediction] = {}
    by_language = defaultdict(list)
    for position, document in enumerate(documents):
        if document.problem or not document.text.strip():
            answers[position] = _unanswered(document, None, document.problem or "the text is empty")
        elif lang := language_of(document, likely):
            by_language[lang].append(position)
        else:
            answers[position] = _unanswered(document, None, "the text has no words")

    for lang, positions in by_language.items():
        scores = model.score([documents[at].text for at in positions], lang, explain=explain)
        best = scores.probabilities.argmax(axis=1).tolist()
        rounded = np.round(scores.probabilities.astype(float), _DIGITS).tolist()
        for row, position in enumerate(positions):
            document = documents[position]
            if row in scores.reasons:
                answers[position] = _unanswered(document, lang, scores.reasons[row])
                continue
            misfit = allow_none and scores.misfits is not None and scores.misfits[row]
            evidence = scores.evidence[row] if scores.evidence else []
            answers[position] = Prediction(
                id=document.id,
                label=None if misfit else labels[best[row]],
                confidence=None if misfit else rounded[row][best[row]],
                scores=dict(zip(labels, rounded[row], strict=True)),
                lang=lang,
                reason=FITS_NO_LABEL if misfit else None,
                words=_whole_words(document.text, lang, evidence) if explain else None,
            )
    return [answers[position] for position in range(len(documents))]


def _unanswered(document: Document, lang: str | None, reason: str) -> Prediction:
    return Prediction(
        id=document.id, label=None, confidence=None, scores={}, lang=lang, reason=reason
    )


def _whole_words(text: str, lang: str, evidence: list[Evidence]) -> tuple[dict[str, Any], ...]:
    """A stem is shown as the document spells it."""
    written = {token.term: text[token.start : token.end] for token in reversed(tokens(text, lang))}
    return tuple(
        {"word": written.get(term, term), "gloss": gloss, "weight": round(weight, _DIGITS)}
        for term, gloss, weight in evidence
    )
