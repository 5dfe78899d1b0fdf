"""The three nearest-neighbour rules of Wu and Oard (2008)."""

from typing import Any, Self

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.utils import gen_batches

from isthmus._core.arrays import Array
from isthmus.estimators._base import UNLABELLED, MarginClassifier, check_count

RULES = ("classical", "franz", "yang")
# Similarities held at once: more is a little quicker, and takes more memory.
BATCH_CELLS = 1 << 22


def default_neighbors(labels: Array) -> int:
    """k = 2m + 1 for m classes; but n where no class has more than n <= 2 examples."""
    sizes = np.bincount(labels)
    return int(sizes.max() if sizes.max() <= 2 else 2 * np.count_nonzero(sizes) + 1)


def neighbor_scores(vectors: Any, examples: Any, labels: Array, rule: str, k: int) -> Array:
    """Scores of shape (vectors, classes), where `labels` numbers the classes from 0."""
    batches = gen_batches(vectors.shape[0], max(1, BATCH_CELLS // len(labels)))
    return np.vstack(
        [
            rule_scores(cosine_similarity(vectors[rows], examples), labels, rule, k)
            for rows in batches
        ]
    )


def rule_scores(cosines: Array, labels: Array, rule: str, k: int) -> Array:
    """The same, from cosines of shape (vectors, examples)."""
    classes = np.arange(labels.max() + 1)
    if rule == "yang":
        # The k nearest negatives are among the other classes' k nearest, so only those are sorted.
        best = [np.sort(cosines[:, labels == c], axis=1)[:, -k:] for c in classes]
        owners = np.repeat(classes, [own.shape[1] for own in best])
        pooled = np.hstack(best)
        rivals = (pooled[:, owners != c] for c in classes)
        return np.column_stack(
            [_mean_of_best(a, k) - _mean_of_best(b, k) for a, b in zip(best, rivals, strict=True)]
        )
    nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :k]
    worth = np.take_along_axis(cosines, nearest, axis=1)
    if rule == "classical":
        worth = 1 + worth / (2 * k)  # all k cosines together are less than a vote: they break ties
    scores = np.zeros((len(cosines), len(classes)))
    np.add.at(scores, (np.arange(len(cosines))[:, None], labels[nearest]), worth)
    return scores


def _mean_of_best(cosines: Array, k: int) -> Array:
    best = np.sort(cosines, axis=1)[:, -k:]
    return best.sum(axis=1) / max(1, best.shape[1])


class NeighborsClassifier(MarginClassifier):
    """Label by the nearest examples in cosine similarity. Rows marked -1 in y are left out.

    Parameters
    ----------
    rule : "classical", a vote of the k nearest, with ties going to summed similarity; "franz", the
        sum of their cosines; or "yang", the mean cosine of a class's k nearest examples minus that
        of the k nearest from other classes. The largest score wins, even if it is not positive.
    n_neighbors : k. By default 2m + 1 for m classes, or n if no class has over n <= 2 examples.

    Attributes
    ----------
    classes_ : (classes,) the labels.
    n_neighbors_ : the k in use, which is at most the number of examples.
    """

    def __init__(self, *, rule: str = "franz", n_neighbors: int | None = None) -> None:
        self.rule = rule
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        if self.rule not in RULES:
            raise ValueError(f"rule must be one of {RULES}, not {self.rule!r}.")
        X, numbers = self._training_set(X, y)
        known = numbers != UNLABELLED
        self._examples, self._labels = X[known], numbers[known]
        k = default_neighbors(self._labels) if self.n_neighbors is None else self.n_neighbors
        check_count(k, "n_neighbors")
        self.n_neighbors_ = min(k, len(self._labels))
        return self

    def _scores(self, X: Any) -> Array:
        return neighbor_scores(X, self._examples, self._labels, self.rule, self.n_neighbors_)
