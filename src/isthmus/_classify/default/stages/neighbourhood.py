"""How the texts of the target resemble each other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from isthmus._classify.default.params import Params
from isthmus._core.arrays import Array, Sparse, row_shares, unit_rows

_CANDIDATES = 10_000  # the first texts, among which neighbours are sought: time against nearness
_TEXTS_A_NEIGHBOUR = 15  # in a small target, ten neighbours would reach into other classes
_LEAST_OVERLAP = 5.0  # summed cosines; with less, shared words are mostly chance


@dataclass(frozen=True)
class Neighbourhood:
    """`coordinates` has a unit row for each text, and `words` its TF-IDF in its own language."""

    coordinates: Array
    solver: Array
    leverage: Array
    graph: Sparse
    words: Sparse
    overlap: Array

    @classmethod
    def of(cls, coordinates: Array, words: Sparse, params: Params) -> Self:
        x = unit_rows(coordinates - coordinates.mean(axis=0))
        if len(x) < x.shape[1]:
            solver = np.linalg.solve(
                x @ x.T + params.vote_penalty * np.eye(len(x), dtype=x.dtype), x
            )
        else:
            solver = x @ np.linalg.inv(
                x.T @ x + params.vote_penalty * np.eye(x.shape[1], dtype=x.dtype)
            )
        leverage = (solver * x).sum(axis=1, keepdims=True)
        overlap = np.maximum(words @ words.sum(axis=0)[:, None] - 1, _LEAST_OVERLAP)
        return cls(x, solver, leverage, _graph(x, params.nearest), words, overlap)

    def regressed(self, values: Array) -> Array:
        """Each text's value as ridge predicts it from all others: (H v - h v) / (1 - h)."""
        values = values.astype(np.float32)
        weights = (values.T @ self.solver).T  # reads the solver by rows, which is quicker
        return (self.coordinates @ weights - self.leverage * values) / (1 - self.leverage)

    def by_shared_words(self, values: Array) -> Array:
        """The mean over all other texts, weighted by the cosine of their words."""
        values = values.astype(np.float32)
        own = np.diff(self.words.indptr)[:, None] > 0
        return (self.words @ (self.words.T @ values) - own * values) / self.overlap


def _graph(coordinates: Array, most: int) -> Sparse:
    """Each row averages over a text's nearest neighbours, and over those that it is nearest to."""
    size = len(coordinates)
    k = min(most, size // _TEXTS_A_NEIGHBOUR)
    nearest = []
    for start in range(0, size, 1_000):
        distance = -coordinates[start : start + 1_000] @ coordinates[:_CANDIDATES].T
        np.fill_diagonal(distance[:, start:], np.inf)
        nearest.append(np.argpartition(distance, k, axis=1)[:, :k].ravel())
    entries = np.ones(size * k, np.float32), np.concatenate(nearest), np.arange(size + 1) * k
    links = sparse.csr_array(entries, shape=(size, size))
    return row_shares((links + links.T).tocsr())
