"""Precision, recall and both papers' F1, with bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from isthmus._core.arrays import Array, reciprocal

LEVEL = 0.95
TAILS = ((1 - LEVEL) / 2, (1 + LEVEL) / 2)
# More resamples steady an interval's last digit, and take longer.
RESAMPLES = 2000
_BLOCK = 500  # resamples drawn at once, which bounds memory with many labels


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

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f}–{self.high:.3f})"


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

    def _mean(self, values: Array) -> Array:
        return np.asarray(values.mean(axis=-1, where=self.gold > 0))


def confusion_matrix(gold: Array, answers: Array, labels: int) -> Array:
    """Rows are gold labels and columns answers, both numbered from 0."""
    return np.bincount(gold * labels + answers, minlength=labels**2).reshape(labels, labels)


def bootstrap(confusion: Array) -> Scores:
    """Scores of the documents drawn again with replacement, RESAMPLES times.

    That is the same as drawing the cells of the matrix, which costs nothing per document.
    """
    gold, answer = np.nonzero(confusion)
    total, random = confusion.sum(), np.random.default_rng(0)
    shares, one_hot = (
        confusion[gold, answer] / total,
        sparse.eye_array(len(confusion), format="csr"),
    )

    def block() -> list[Array]:
        cells = random.multinomial(total, shares, _BLOCK)
        correct = cells * (gold == answer)
        return [correct @ one_hot[gold], cells @ one_hot[gold], cells @ one_hot[answer]]

    return Scores(*np.hstack([block() for _ in range(RESAMPLES // _BLOCK)]))


def mean_of(values: Sequence[float] | Array) -> Estimate:
    """The mean, with the interval from drawing the values again."""
    draws = np.random.default_rng(0).choice(values, (RESAMPLES, len(values)))
    return Estimate.around(float(np.mean(values)), draws.mean(axis=1))


def _harmonic_mean(a: Array, b: Array) -> Array:
    return 2 * a * b * reciprocal(a + b)
