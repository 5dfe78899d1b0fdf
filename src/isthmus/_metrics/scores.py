"""Precision, recall and both papers' F1, with bootstrap intervals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse, special

from isthmus._core.arrays import Array, Sparse, reciprocal

LEVEL = 0.95
TAILS = ((1 - LEVEL) / 2, (1 + LEVEL) / 2)
Z = float(special.ndtri(TAILS[1]))
# More resamples steady an interval's last digit, and take longer.
RESAMPLES = 2000
_BLOCK = 2_000_000  # counts drawn at once, which bounds memory


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float | Array, resampled: Array) -> "Estimate":
        low, high = np.quantile(resampled, TAILS)
        return cls(float(value), float(low), float(high))

    def widened(self, low: float, high: float) -> "Estimate":
        return Estimate(self.value, min(self.low, low), max(self.high, high))

    def __str__(self) -> str:
        between = " to " if self.low < 0 else "–"
        return f"{self.value:.3f} ({self.low:.3f}{between}{self.high:.3f})"


def plain(fields: Mapping[str, Any], *missing: str) -> dict[str, Any]:
    """Each estimate as a bare number, with the intervals gathered beside them."""
    estimates = {name: x for name, x in fields.items() if isinstance(x, Estimate)}
    values = {name: x.value for name, x in estimates.items()}
    intervals = {name: [x.low, x.high] for name, x in estimates.items()}
    return {**fields, **values, "intervals": dict.fromkeys(missing) | intervals}


@dataclass(frozen=True)
class Scores:
    """Counts for each label along the last axis. Any axes before it are resamples or rounds.

    Means run over the labels that occur in the gold labels.
    """

    correct: Array
    gold: Array
    answered: Array

    @classmethod
    def of(cls, confusion: Array) -> "Scores":
        return cls(confusion.diagonal(0, -2, -1), confusion.sum(axis=-1), confusion.sum(axis=-2))

    @classmethod
    def weighted(cls, gold: Sparse, answers: Sparse, weights: Array) -> "Scores":
        """From 0/1 matrices of documents by labels, with each document counted `weights` times."""
        return cls(weights @ gold.multiply(answers), weights @ gold, weights @ answers)

    @property
    def precision(self) -> Array:
        return self.correct * reciprocal(self.answered)

    @property
    def recall(self) -> Array:
        return self.correct * reciprocal(self.gold)

    @property
    def f1(self) -> Array:
        return _harmonic_mean(self.precision, self.recall)

    @property
    def macro_precision(self) -> Array:
        return self._mean(self.precision)

    @property
    def macro_recall(self) -> Array:
        return self._mean(self.recall)

    @property
    def macro_f1(self) -> Array:
        """The mean of the labels' F1, as in Wu and Oard."""
        return self._mean(self.f1)

    @property
    def harmonic_f1(self) -> Array:
        """The harmonic mean of macro precision and macro recall, as in Ling et al."""
        return _harmonic_mean(self.macro_precision, self.macro_recall)

    @property
    def pooled(self) -> "Scores":
        """All the labels' counts as one label's, whose scores are the micro averages."""
        counts = self.correct, self.gold, self.answered
        return Scores(*(x.sum(axis=-1, keepdims=True) for x in counts))

    def _mean(self, values: Array) -> Array:
        occurs = self.gold > 0
        return np.asarray(values.sum(axis=-1, where=occurs) * reciprocal(occurs.sum(axis=-1)))


def confusion_matrix(gold: Array, answers: Array, labels: int) -> Array:
    """Rows are gold labels and columns answers, both numbered from 0."""
    return np.bincount(gold * labels + answers, minlength=labels**2).reshape(labels, labels)


def bootstrap(confusion: Array) -> Scores:
    """Scores of the documents drawn again with replacement, RESAMPLES times.

    That is the same as drawing the cells of the matrix, which costs nothing per document.
    """
    gold, answer = np.nonzero(confusion)
    one_hot = sparse.eye_array(len(confusion), format="csr")
    return _resampled(one_hot[gold], one_hot[answer], confusion[gold, answer], 1)


def bootstrap_rows(gold: Sparse, answers: Sparse, weights: Array) -> Scores:
    """The same for 0/1 matrices of documents by labels. Documents that are alike make one cell."""
    rows = np.packbits(sparse.hstack([gold, answers]).astype(bool).toarray(), axis=1)
    rows = np.column_stack([rows, weights.astype(np.float32)[:, None].view(np.uint8)])
    _, first, counts = np.unique(rows, axis=0, return_index=True, return_counts=True)
    return _resampled(gold[first], answers[first], counts, weights[first])


def _resampled(gold: Sparse, answers: Sparse, counts: Array, weights: Array | int) -> Scores:
    blocks = (Scores.weighted(gold, answers, times * weights) for times in draws(counts))
    return Scores(*np.hstack([[x.correct, x.gold, x.answered] for x in blocks]))


def draws(counts: Array) -> Iterator[Array]:
    """Blocks of resamples by cells."""
    random, block = np.random.default_rng(0), max(1, _BLOCK // len(counts))
    for done in range(0, RESAMPLES, block):
        yield random.multinomial(counts.sum(), counts / counts.sum(), min(block, RESAMPLES - done))


def average_precision(fits: Array, scores: Array, weights: Array) -> Estimate:
    """The mean, over the documents that fit, of the precision among all that score as high."""
    cells, counts = np.unique([-scores, fits, weights], axis=1, return_counts=True)
    last = np.searchsorted(cells[0], cells[0], side="right") - 1  # of those that score alike

    def of(times: Array) -> Array:
        everything = times * cells[2]
        found = everything * cells[1]
        precision = found.cumsum(axis=-1) * reciprocal(everything.cumsum(axis=-1))
        return (found * precision[..., last]).sum(axis=-1) * reciprocal(found.sum(axis=-1))

    return Estimate.around(of(counts), np.concatenate([of(x) for x in draws(counts)]))


def proportion(successes: float, trials: float, squares: float | None = None) -> Estimate:
    """With Wilson's interval, which unlike a bootstrap's stays open when all trials agree.

    Weighted trials are worth Kish's effective number, for which `squares` sums their squares.
    """
    if trials <= 0:
        return Estimate(0.0, 0.0, 1.0)
    share, n = min(float(successes / trials), 1.0), trials**2 / (squares or trials)
    centre = (share * n + Z**2 / 2) / (n + Z**2)
    half = Z * np.sqrt(share * (1 - share) * n + Z**2 / 4) / (n + Z**2)
    return Estimate(share, *np.clip([centre - half, centre + half], 0, 1).tolist()).widened(
        share, share
    )


def mean_of(values: Sequence[float] | Array) -> Estimate:
    """The mean, with the interval from drawing the values again."""
    draws = np.random.default_rng(0).choice(values, (RESAMPLES, len(values)))
    return Estimate.around(float(np.mean(values)), draws.mean(axis=1))


def _harmonic_mean(a: Array, b: Array) -> Array:
    return 2 * a * b * reciprocal(a + b)
