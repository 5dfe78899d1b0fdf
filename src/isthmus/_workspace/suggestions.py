"""Sort the rest of a topic's passages by the labels that it has."""

from collections.abc import Sequence
from dataclasses import replace

from isthmus._classify.classifier import Classifier
from isthmus._core.errors import Error
from isthmus._core.records import Document
from isthmus._workspace.records import NONE, Assignment


def can_learn(passages: Sequence[Assignment]) -> bool:
    return len({passage.aspect for passage in passages if passage.by == "person"}) > 1


def suggest(
    passages: Sequence[Assignment], classifier: Classifier, allow_none: bool
) -> list[Assignment]:
    """Fit `classifier` as `classify` would, with the unlabelled passages as its target."""
    if not can_learn(passages):
        raise Error(
            f"Suggestions need labels for two aspects, or for one and {NONE!r}. Label two to four "
            "passages of each with `isthmus aspects label`."
        )
    documents = [Document(p.text, id=p.id, label=p.aspect, lang=p.lang) for p in passages]
    rest = [document for document in documents if document.label is None]
    classifier.fit([document for document in documents if document.label is not None], rest)
    answers = {answer.id: answer for answer in classifier.predict(rest, allow_none=allow_none)}
    sorted_passages = []
    for passage in passages:
        if answer := answers.get(passage.id):
            # An answer with scores but no label says that no aspect fits.
            aspect = answer.label or (NONE if answer.scores else None)
            passage = replace(
                passage,
                aspect=aspect,
                by="model" if aspect else None,
                confidence=answer.confidence,
                scores=answer.scores,
                reason=answer.reason,
            )
        sorted_passages.append(passage)
    return sorted_passages
