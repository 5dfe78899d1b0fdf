"""Match answers to gold labels by id, and score them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from isthmus._core.errors import Error, log
from isthmus._core.labels import Spellings, label_key
from isthmus._core.limits import LABELS
from isthmus._metrics.scores import Estimate, Scores, bootstrap, confusion_matrix
from isthmus._metrics.shares import corrected_shares, proportion

# How a null label is shown, and how a person types one into a cell.
NONE = "none of these"
MEANS = ("macro_precision", "macro_recall", "macro_f1", "harmonic_f1")

Labelled = tuple[str, str | None]  # an id and its label


@dataclass(frozen=True)
class LabelResult:
    label: str | None
    support: int  # gold documents with this label
    precision: Estimate
    recall: Estimate
    f1: Estimate
    answered_share: float  # of all answers, checked or not
    corrected_share: Estimate


@dataclass(frozen=True)
class Evaluation:
    """`confusion[gold][answer]` follows the order of `labels`, where None comes last."""

    answers: int
    scored: int
    overall: dict[str, Estimate]  # "accuracy", then MEANS
    labels: list[LabelResult]
    confusion: list[list[int]]

    @property
    def is_sample(self) -> bool:
        return self.scored < self.answers

    def as_json(self) -> dict[str, Any]:
        return {
            "answers": self.answers,
            "scored": self.scored,
            **_plain(self.overall),
            "labels": [_plain(vars(result)) for result in self.labels],
            "confusion": self.confusion,
        }


def evaluate(predictions: Iterable[Labelled], gold: Iterable[Labelled]) -> Evaluation:
    """Score the answers whose ids have a gold label. None, on either side, is an outcome."""
    spellings = Spellings()

    def outcome(label: str | None) -> str | None:
        return None if label is None or label_key(label) == NONE else spellings(label)

    answers = [(id, outcome(label)) for id, label in predictions]
    truths = [(id, outcome(label)) for id, label in gold]
    spellings.warn()
    pairs = _matched(answers, truths)
    answered = Counter(label for _, label in answers)
    labels = sorted({*answered, *(truth for truth, _ in pairs)}, key=lambda x: (x is None, x))
    if len(labels) > LABELS + 1:
        raise Error(
            f"The files hold {len(labels):,} different labels, over the limit of {LABELS:,}. "
            "Check that the right column is read as the label."
        )
    if strangers := {truth for truth, _ in pairs} - {*answered, None}:
        log.warning(f"No answer has the gold labels {some(strangers)}. Check their spelling.")
    number = {label: position for position, label in enumerate(labels)}
    numbered = np.array([(number[truth], number[answer]) for truth, answer in pairs])
    confusion = confusion_matrix(numbered[:, 0], numbered[:, 1], len(labels))

    scores, resampled = Scores.of(confusion), bootstrap(confusion)
    shares = corrected_shares(confusion, np.array([answered[label] for label in labels]))
    overall = {"accuracy": proportion(int(confusion.trace()), len(pairs))}
    overall |= {x: Estimate.around(getattr(scores, x), getattr(resampled, x)) for x in MEANS}
    precision, recall, f1 = (
        list(map(Estimate.around, getattr(scores, name), getattr(resampled, name).T))
        for name in ("precision", "recall", "f1")
    )
    results = [
        LabelResult(
            label=label,
            support=int(scores.gold[k]),
            precision=precision[k],
            recall=recall[k],
            f1=f1[k],
            answered_share=answered[label] / len(answers),
            corrected_share=shares[k],
        )
        for k, label in enumerate(labels)
    ]
    return Evaluation(len(answers), len(pairs), overall, results, confusion.tolist())


def unambiguous(rows: Sequence[Labelled], name: str) -> dict[str, str | None]:
    """Labels by id, without the ids that several rows share, which are named in a warning."""
    clashes = {id for id, times in Counter(id for id, _ in rows).items() if times > 1}
    if clashes:
        log.warning(
            f"Several rows of the {name} have the same id, so they cannot be matched and are left "
            f"out: {some(clashes)}. Give each row its own id."
        )
    return {id: label for id, label in rows if id not in clashes}


def _matched(
    answers: Sequence[Labelled], truths: Sequence[Labelled]
) -> list[tuple[str | None, str | None]]:
    """(gold label, answer) for each id that both sides have once."""
    answer_of, truth_of = unambiguous(answers, "predictions"), unambiguous(truths, "gold labels")
    pairs = [(truth, answer_of[id]) for id, truth in truth_of.items() if id in answer_of]
    if not pairs:
        raise Error(
            f"No id is in both files exactly once: the predictions have {some(answer_of)}, and "
            f"the gold labels {some(truth_of)}. Give both the ids of the classified input."
        )
    if missing := truth_of.keys() - {id for id, _ in answers}:
        log.warning(f"Gold rows with no prediction are left out: {some(missing)}.")
    return pairs


def some(names: Collection[Any]) -> str:
    shown = ", ".join(map(repr, islice(sorted(names), 5))) or "no ids"
    return shown + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def _plain(fields: dict[str, Any]) -> dict[str, Any]:
    """Each estimate as a bare number, with the intervals gathered beside them."""
    estimates = {name: x for name, x in fields.items() if isinstance(x, Estimate)}
    values = {name: x.value for name, x in estimates.items()}
    intervals = {name: [x.low, x.high] for name, x in estimates.items()}
    return {**fields, **values, "intervals": intervals}
