"""How the texts in the target's languages resemble each other. It does not depend on the labels."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from isthmus._classify.adaptive.algebra import lsa
from isthmus._classify.adaptive.pool import Pool
from isthmus._core.arrays import Array, Sparse, row_shares, unit_rows

if TYPE_CHECKING:
    from isthmus._classify.adaptive.budget import Encoded

_DIMENSIONS = 64  # of LSA: finer topics against noise
_TEXTS_A_DIMENSION = 4
_PENALTY = 10.0  # of the leave-one-out regression: more trusts only broad patterns
_NEIGHBOURS = 10
_TEXTS_A_NEIGHBOUR = 15  # in a small target, ten neighbours would reach into other classes


@dataclass(frozen=True)
class Neighbourhood:
    """`coordinates` are a text's LSA, word vector and sentence vector, side by side and centred."""

    rows: Array
    coordinates: Array
    solver: Array
    leverage: Array
    graph: Sparse
    words: Sparse

    @cached_property
    def _overlap(self) -> Array:
        return self.words @ self.words.sum(axis=0)[:, None]

    def sharing_words(self, beliefs: Array) -> Array:
        """For each text, the mean over all others by the cosine of their words, shrunk if few."""
        own = np.diff(self.words.indptr)[:, None] > 0
        return (self.words @ (self.words.T @ beliefs) - own * beliefs) / np.maximum(
            self._overlap, 1
        )

    def regress(self, targets: Array) -> tuple[Array, Array]:
        """Ridge weights, and each text's prediction from all the other texts."""
        weights = (targets.T @ self.solver).T  # reads the solver by rows, which is quicker
        return weights, (self.coordinates @ weights - self.leverage * targets) / (1 - self.leverage)


@lru_cache(1)
def neighbourhood(
    pool: Pool, languages: frozenset[str], encoded: "Encoded | None"
) -> Neighbourhood:
    rows = np.flatnonzero(pool.speaking(languages))
    coordinates = wording_coordinates(pool, languages)
    if encoded:
        coordinates = np.hstack([coordinates, unit_rows(pool.centred(encoded.rows)[rows])])
    coordinates = coordinates - coordinates.mean(axis=0)
    size = coordinates.shape[1]
    gram = coordinates.T @ coordinates + _PENALTY * np.eye(size, dtype=np.float32)
    solver = coordinates @ np.linalg.inv(gram)
    leverage = (solver * coordinates).sum(axis=1, keepdims=True)
    return Neighbourhood(
        rows, coordinates, solver, leverage, _graph(coordinates), pool.native[rows]
    )


@lru_cache(1)
def wording_coordinates(pool: Pool, languages: frozenset[str]) -> Array:
    spoken = pool.speaking(languages)
    native = pool.native[spoken]
    shared = native[:, np.bincount(native.indices, minlength=native.shape[1]) > 1]
    topics = lsa(shared, min(_DIMENSIONS, native.shape[0] // _TEXTS_A_DIMENSION))
    topics[np.diff(shared.indptr) == 0] = 0
    return np.hstack([unit_rows(topics), unit_rows(pool.centred(pool.vectors.rows)[spoken])])


def _graph(coordinates: Array) -> Sparse:
    """Each row averages over a text's nearest neighbours, and over those that it is nearest to."""
    size = len(coordinates)
    k = min(_NEIGHBOURS, size // _TEXTS_A_NEIGHBOUR)
    nearest = []
    for start in range(0, size, 1_000):
        distance = -coordinates[start : start + 1_000] @ coordinates.T
        np.fill_diagonal(distance[:, start:], np.inf)
        nearest.append(np.argpartition(distance, k, axis=1)[:, :k].ravel())
    entries = np.ones(size * k, np.float32), np.concatenate(nearest), np.arange(size + 1) * k
    links = sparse.csr_array(entries, shape=(size, size))
    return row_shares((links + links.T).tocsr())
