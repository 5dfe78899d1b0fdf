"""How well a model's answers agree with the gold labels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from isthmus._core.arrays import Array, Sparse, reciprocal
from isthmus._core.labels import NONE
from isthmus._metrics.agreement import Reliability
from isthmus._metrics.comparison import Comparison, Kind, indicators
from isthmus._metrics.scores import (
    Estimate,
    Scores,
    average_precision,
    bootstrap_rows,
    plain,
    proportion,
)
from isthmus._metrics.shares import Shares, corrected_shares, parent_shares

_MEANS = ("macro_precision", "macro_recall", "macro_f1", "harmonic_f1")
_WHOLE = -1
_IF_ANY = ("variable", "unsure", "uncovered", "unasked", "cut")
# What is shown for each kind, the most telling first. JSON has more.
_HEADLINES = {
    "classes": {
        "accuracy": "Accuracy",
        "macro_f1": "Macro-F1",
        "macro_precision": "Macro precision",
        "macro_recall": "Macro recall",
        "harmonic_f1": "Harmonic F1",
    },
    "tags": {
        "macro_f1": "Macro-F1",
        "micro_f1": "Micro-F1",
        "micro_precision": "Micro precision",
        "micro_recall": "Micro recall",
        "accuracy": "All tags right",
    },
    "one": {
        "average_precision": "Average precision",
        "f1": "F1",
        "precision": "Precision",
        "recall": "Recall",
        "accuracy": "Accuracy",
    },
}


@dataclass(frozen=True)
class LabelResult:
    label: str | None
    support: int  # gold documents with this label
    precision: Estimate
    recall: Estimate
    f1: Estimate
    answered_share: float  # of all answers, checked or not
    corrected_share: Estimate | None

    @property
    def name(self) -> str:
        return NONE if self.label is None else self.label


@dataclass(frozen=True)
class Evaluation:
    """`confusion[gold][answer]` follows the order of `labels`, where None comes last.

    Tags have no confusion matrix. `parents` is the same evaluation, with each label's parent in
    its place. The intervals allow for any label on the `unsure` rows of the sample, and on the
    `uncovered` documents, from whose stratum none was drawn. `unasked` labels have no scores.
    """

    kind: Kind
    answers: int
    scored: int
    by_person: int
    overall: dict[str, Estimate]
    labels: list[LabelResult]
    confusion: list[list[int]] | None
    unsure: int = 0
    uncovered: int = 0
    unasked: tuple[str, ...] = ()
    parents: "Evaluation | None" = None
    variable: str = ""
    cut: str = ""  # says which passages a topic leaves out
    reliability: Reliability | None = None  # of the coders, if there were several

    @property
    def is_sample(self) -> bool:
        return self.scored + self.by_person < self.answers

    @property
    def headlines(self) -> list[tuple[str, Estimate]]:
        return [(name, self.overall[key]) for key, name in _HEADLINES[self.kind].items()]

    @property
    def headline(self) -> tuple[str, Estimate]:
        """The most telling measure, named as in the middle of a sentence."""
        name, estimate = self.headlines[0]
        return name[0].lower() + name[1:], estimate

    @property
    def scope(self) -> str:
        notes = {
            f"Scored {self.scored:,} of {self.answers:,} answers.": True,
            f"Those by a person are not scored: {self.by_person:,}.": self.by_person,
            f"Rows with no settled label, on which the intervals allow for any: {self.unsure:,}.": (
                self.unsure
            ),
            f"The intervals allow for any label on {self.uncovered:,} that the sample could not "
            "reach.": self.uncovered,
            f"Not scored, as the checker was not always asked: {', '.join(self.unasked)}.": (
                self.unasked
            ),
            self.cut: self.cut,
        }
        return " ".join(filter(notes.get, notes))

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "answers": self.answers,
            "scored": self.scored,
            "by_person": self.by_person,
            **plain(self.overall),
            "labels": [plain(vars(result)) for result in self.labels],
            "confusion": self.confusion,
            **({"parents": self.parents.as_json()} if self.parents else {}),
            **({"agreement": self.reliability.as_json()} if self.reliability else {}),
            **{x: vars(self)[x] for x in _IF_ANY if vars(self)[x]},
        }


def score(comparison: Comparison) -> Evaluation:
    """Score the checked answers, of which there has to be one. None is an outcome like a label."""
    everyone = np.zeros(comparison.answers.shape[0], int)
    shares = corrected_shares(comparison, everyone)
    result = _score(comparison, shares)
    if not comparison.parents or comparison.kind == "one":
        return result
    above = comparison.by_parent()
    totals = parent_shares(comparison, corrected_shares(above, everyone), shares)
    return replace(result, parents=_score(above, totals))


def _score(comparison: Comparison, shares: Shares) -> Evaluation:
    sample, kind = comparison.sample, comparison.kind
    asked = [k for k, label in enumerate(comparison.labels) if label not in comparison.unasked]
    truths, answers = comparison.truths[:, asked], comparison.answers[:, asked]
    ranking = np.nan_to_num(comparison.scores[:, 0], nan=-1) if kind == "one" else None

    def measured(gold: Sparse, rows: Array, weights: Array) -> dict[tuple[str, int], Estimate]:
        ranks = None if ranking is None else ranking[rows]
        return _measures(kind, gold, answers[rows], weights[rows], ranks)

    checked = np.flatnonzero(sample.checked)
    found = measured(truths[checked], checked, sample.weights(sample.checked))
    if len(unknown := np.flatnonzero(sample.unsure | sample.uncovered)):
        weights = sample.weights(sample.drawn & ~sample.by_person) + sample.uncovered
        given, rows = answers[unknown], np.concatenate([checked, unknown])
        wrong = sparse.csr_array(1 - given.toarray())
        best, worst = (
            measured(sparse.vstack([truths[checked], x]), rows, weights) for x in (given, wrong)
        )
        if kind != "tags" and len(asked) > 2:  # a document can be missed by one label only
            so_far = Scores.weighted(truths[checked], answers[checked], weights[checked])
            wrong = _most_harmful(so_far, given, weights[unknown])
            means = measured(sparse.vstack([truths[checked], wrong]), rows, weights)
            worst |= {key: x for key, x in means.items() if key[0] in _MEANS}
        found = {key: x.widened(worst[key].low, best[key].high) for key, x in found.items()}

    answered, support = answers.sum(axis=0) / answers.shape[0], truths[checked].sum(axis=0)
    results = [
        LabelResult(
            comparison.labels[column],
            int(support[k]),
            **{name: found[name, k] for name in ("precision", "recall", "f1")},
            answered_share=float(answered[k]),
            corrected_share=shares.at(0, column),
        )
        for k, column in enumerate(asked)
    ]
    return Evaluation(
        kind,
        answers.shape[0],
        len(checked),
        int(sample.by_person.sum()),
        {name: x for (name, k), x in found.items() if k == _WHOLE},
        results,
        None if kind == "tags" else (truths[checked].T @ answers[checked]).toarray().tolist(),
        int(sample.unsure.sum()),
        int(sample.uncovered.sum()),
        tuple(label or NONE for label in comparison.unasked),
    )


def _measures(
    kind: Kind, gold: Sparse, answers: Sparse, weights: Array, ranking: Array | None
) -> dict[tuple[str, int], Estimate]:
    """By name and label, where _WHOLE stands for all labels."""
    gold, weights = gold.tocsr(), weights / weights.max()
    scores, squares = (Scores.weighted(gold, answers, x) for x in (weights, weights**2))
    resampled, is_right = bootstrap_rows(gold, answers, weights), (gold != answers).sum(axis=1) == 0
    overall = {"accuracy": proportion(weights @ is_right, weights.sum(), weights @ weights)}
    micro = _of_label(scores.pooled, squares.pooled, 0)
    for name in _MEANS:
        mean = Estimate.around(getattr(scores, name), getattr(resampled, name))
        if is_right.all() or weights.min() < 1:  # too few rows may carry all that is resampled
            low, high = np.array([micro["f1"].low, micro["f1"].high]) - micro["f1"].value
            mean = mean.widened(*np.clip([mean.value + low, mean.value + high], 0, 1).tolist())
        overall[name] = mean
    by_label = [_of_label(scores, squares, k) for k in range(gold.shape[1])]
    if kind == "tags":
        again = resampled.pooled
        for name, x in micro.items():  # one document's tags are not independent trials
            spread = Estimate.around(x.value, getattr(again, name))
            overall[f"micro_{name}"] = x if is_right.all() else spread
    if ranking is not None:
        overall |= by_label[0]
        overall["average_precision"] = average_precision(gold[:, [0]].sum(axis=1), ranking, weights)
    parts = [*enumerate(by_label), (_WHOLE, overall)]
    return {(name, k): x for k, part in parts for name, x in part.items()}


def _of_label(scores: Scores, squares: Scores, k: int) -> dict[str, Estimate]:
    """F1 is 2J / (1 + J), where J is the share that is right of the documents in either set."""
    either = ((x.gold + x.answered - x.correct)[k] for x in (scores, squares))
    jaccard = proportion(scores.correct[k], *either)
    return {
        "precision": proportion(scores.correct[k], scores.answered[k], squares.answered[k]),
        "recall": proportion(scores.correct[k], scores.gold[k], squares.gold[k]),
        "f1": Estimate(*(2 * x / (1 + x) for x in vars(jaccard).values())),
    }


def _most_harmful(scores: Scores, answers: Sparse, weights: Array) -> Sparse:
    """For each answer, the other label that would lose most F1 by having been missed."""
    sizes, chosen = scores.gold + scores.answered, []
    for row, weight in zip(answers.toarray(), weights, strict=True):
        loss = scores.correct * (reciprocal(sizes) - 1 / (sizes + weight))
        chosen.append(np.where(row, -1, loss).argmax())
        sizes[chosen[-1]] += weight
    return indicators(np.array(chosen), len(sizes))
