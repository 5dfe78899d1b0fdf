"""Ling et al. (2008), "Can Chinese Web Pages be Classified with English Data Source?"."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import xlogy
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_non_negative

from isthmus._core.arrays import Array, Sparse, softmax
from isthmus.estimators._base import (
    UNLABELLED,
    PartlyLabelledClassifier,
    check_count,
    check_positive,
)

# Fixed, not taken from the number of workers, so that sums are made in the same order anywhere.
SHARD_ROWS = 4096


@dataclass(frozen=True)
class Round:
    """A hypothesis h(t), and the class distributions that follow from it."""

    labels: Array  # (unlabelled documents,) class numbers
    counts: Array  # (classes, terms) N, of labelled and guessed documents together
    log_theta: Array  # (classes, terms) log of N's smoothed distribution
    objective: float  # J = -sum (N + alpha) log theta


def bottleneck_rounds(
    labelled: Array,
    class_sizes: Array,
    unlabelled: Sparse,
    *,
    alpha: float = 1.0,
    weight: float = 1.0,
    max_rounds: int = 10,
    map: Callable[..., Iterable[Any]] = map,
) -> Iterator[Round]:
    """Algorithm 1 from step 2 on: yield h(0), h(1), ... until no label changes.

    Labelled documents never move (steps 8-10), so they enter only as each class's term counts,
    `labelled`, and its number of documents, `class_sizes`.
    """
    starts = range(0, unlabelled.shape[0], SHARD_ROWS)
    shards = [unlabelled[start : start + SHARD_ROWS] for start in starts]
    labels = np.full(unlabelled.shape[0], UNLABELLED)
    # Step 2: h(0) is naive Bayes, the only round with a class prior.
    log_theta, log_prior = log_distributions(labelled, alpha), np.log(class_sizes)
    for t in range(max_rounds + 1):  # step 4
        previous, labels, counts = labels, labels.copy(), labelled.copy()
        work = zip(shards, (previous[start : start + SHARD_ROWS] for start in starts), strict=True)
        moved = map(partial(_reassign, log_theta, log_prior), work)  # steps 5-7
        for start, (nearest, pooled) in zip(starts, moved, strict=True):
            labels[start : start + SHARD_ROWS] = nearest
            counts += weight * pooled.toarray()
        log_theta = log_distributions(counts, alpha)  # steps 3 and 11
        log_prior = np.zeros_like(log_prior)
        yield Round(labels, counts, log_theta, -float(((counts + alpha) * log_theta).sum()))
        if t > 0 and np.array_equal(labels, previous):
            return


def _reassign(
    log_theta: Array, log_prior: Array, work: tuple[Sparse, Array]
) -> tuple[Array, Sparse]:
    """Step 6 on one shard: its documents' new classes, and those classes' term counts.

    D(p(Y|x) || theta) = -H(Y|x) - x . log theta / |x|, so the nearest class is the likeliest.
    """
    documents, current = work
    scores = documents @ log_theta.T + log_prior
    tied = scores[np.arange(len(current)), current] == scores.max(axis=1)
    nearest = np.where(tied & (current != UNLABELLED), current, scores.argmax(axis=1))
    return nearest, pool(documents, nearest, len(log_theta))


def pool(counts: Sparse, labels: Array, classes: int) -> Sparse:
    """Each class's term counts, shape (classes, terms)."""
    rows = np.arange(len(labels))
    members = sparse.csr_array((np.ones(len(rows)), (labels, rows)), shape=(classes, len(rows)))
    return members @ counts


def log_distributions(counts: Array, alpha: float) -> Array:
    """log theta, where theta is each row's distribution after additive smoothing."""
    smoothed = counts + alpha
    return np.log(smoothed / smoothed.sum(axis=1, keepdims=True))


def _code_length(counts: Sparse) -> float:
    """H(Y | row) in nats, times the sum of all counts."""
    lengths = counts.sum(axis=1)
    return float(xlogy(lengths, lengths).sum() - xlogy(counts.data, counts.data).sum())


class InformationBottleneckClassifier(PartlyLabelledClassifier):
    """Move each unlabelled document to the class whose pooled words are nearest in KL divergence.

    X holds term counts, whole or fractional, and -1 in y marks an unlabelled row. The first
    guesses are those of naive Bayes. New documents go to the nearest of the final distributions.

    Parameters
    ----------
    alpha : additive smoothing of the class distributions.
    unlabelled_weight : what an unlabelled document's words count for, against a labelled one's.
    max_iter : the most rounds to run. They stop sooner once no label changes.

    Attributes
    ----------
    classes_ : (classes,) the labels.
    feature_log_prob_ : (classes, terms) log theta, the log of each class's distribution.
    transduction_ : (rows,) the label of each row given to `fit`.
    n_iter_ : the number of rounds run.
    objective_ : (n_iter_ + 1,) J = -sum (N + alpha) log theta for class counts N, after naive
        Bayes and after each round. It never rises.
    information_loss_ : (n_iter_ + 1,) the paper's I(X;Y) - I(X~;Y) at the same points, in nats.
        It is not smoothed, so it can rise.
    """

    def __init__(
        self, *, alpha: float = 1.0, unlabelled_weight: float = 1.0, max_iter: int = 10
    ) -> None:
        self.alpha = alpha
        self.unlabelled_weight = unlabelled_weight
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any) -> Self:
        check_positive(self.alpha, "alpha")
        check_scalar(self.unlabelled_weight, "unlabelled_weight", Real, min_val=0)
        check_count(self.max_iter, "max_iter")
        X, numbers = self._training_set(X, y)
        check_non_negative(X, type(self).__name__)
        X = sparse.csr_array(X, copy=True)
        X.sum_duplicates()
        known = numbers != UNLABELLED
        labelled, unlabelled, weight = X[known], X[~known], self.unlabelled_weight

        # I(X;Y) - I(X~;Y) = H(Y|X~) - H(Y|X), and only the first term changes.
        floor = _code_length(labelled) + weight * _code_length(unlabelled)
        objective, loss = [], []
        for state in bottleneck_rounds(
            pool(labelled, numbers[known], len(self.classes_)).toarray(),
            np.bincount(numbers[known]),
            unlabelled,
            alpha=self.alpha,
            weight=weight,
            max_rounds=self.max_iter,
        ):
            objective.append(state.objective)
            loss.append(_code_length(sparse.csr_array(state.counts)) - floor)

        numbers[~known] = state.labels
        self.transduction_ = self.classes_[numbers]
        self.feature_log_prob_ = state.log_theta
        self.objective_ = np.array(objective)
        self.information_loss_ = np.array(loss) / (state.counts.sum() or 1)
        self.n_iter_ = len(objective) - 1
        return self

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the likelihood. Like naive Bayes, it is overconfident."""
        return softmax(self._checked_scores(X))

    def _scores(self, X: Any) -> Array:
        return X @ self.feature_log_prob_.T

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # on the checks' Gaussian blobs, as MultinomialNB
        return tags
